package install

import (
	"bytes"
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/reprise-live/reprise/live/script"
)

// place says how Live treats the folder that a copy of the script is in.
type place string

const (
	inLibrary place = "in the User Library"
	inBundle  place = "inside Live itself" // wins over the User Library
	astray    place = "in a folder that Live does not read"
)

// scriptCopy is a folder that has the script's name.
type scriptCopy struct {
	dir       string
	place     place
	ours      bool // Reprise wrote it
	version   int  // 0 if unknown
	current   bool // it holds this build's files and no others
	loadable  bool // Live would list it
	ourHome   bool // it reports to the home in use
	installed time.Time
}

var scriptVersionPattern = regexp.MustCompile(`(?m)^VERSION\b[^=\n]*= *(\d+)`)

// inspect reads what it can of the copy in dir; a damaged copy is just not current.
func inspect(dir, home string) scriptCopy {
	found := scriptCopy{dir: dir, current: holdsSources(dir), loadable: isScript(dir)}
	source, _ := os.ReadFile(filepath.Join(dir, "version.py"))
	if match := scriptVersionPattern.FindSubmatch(source); match != nil {
		found.version, _ = strconv.Atoi(string(match[1]))
	}
	file := filepath.Join(dir, script.ConfigFile)
	info, err := os.Stat(file)
	found.ours = err == nil || found.current
	if err != nil {
		return found
	}
	found.installed = info.ModTime()
	var config script.Config
	text, _ := os.ReadFile(file)
	found.ourHome = json.Unmarshal(text, &config) == nil && config.Home != "" && samePath(config.Home, home)
	return found
}

// isScript reports whether Live would list dir as a Control Surface.
func isScript(dir string) bool {
	return slices.ContainsFunc([]string{"__init__.py", "__init__.pyc"}, func(name string) bool {
		_, err := os.Stat(filepath.Join(dir, name))
		return err == nil
	})
}

func holdsSources(dir string) bool {
	want, err := fs.ReadDir(script.Sources(), ".")
	if err != nil {
		return false
	}
	for _, entry := range want {
		ours, _ := fs.ReadFile(script.Sources(), entry.Name())
		theirs, err := os.ReadFile(filepath.Join(dir, entry.Name()))
		if err != nil || !bytes.Equal(ours, theirs) {
			return false
		}
	}
	names, err := contents(dir)
	delete(names, script.ConfigFile)
	return err == nil && len(names) == len(want)
}

// contents names what is in dir, apart from what Live and file browsers leave everywhere.
func contents(dir string) (map[string]bool, error) {
	entries, err := os.ReadDir(dir)
	names := map[string]bool{}
	for _, entry := range entries {
		name := entry.Name()
		// On a drive that is not formatted for it, macOS keeps a "._" file beside every file.
		if !slices.Contains([]string{"__pycache__", ".DS_Store", "desktop.ini", "Thumbs.db"}, name) && !strings.HasPrefix(name, "._") {
			names[name] = true
		}
	}
	return names, err
}
