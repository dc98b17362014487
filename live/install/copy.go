package install

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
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
	intact    bool // it holds the files that some build installed, and no others
	loadable  bool // Live would list it
	ourHome   bool // it reports to the home in use
	installed time.Time
}

var scriptVersionPattern = regexp.MustCompile(`(?m)^VERSION\b[^=\n]*= *(\d+)`)

// sourcesDigest is the digest of this build's script.
var sourcesDigest = sync.OnceValue(func() string { return digest(script.Sources()) })

// inspect reads what it can of the copy in dir; a damaged copy is just not current.
func inspect(dir, home string) scriptCopy {
	found := scriptCopy{dir: dir, loadable: isScript(dir)}
	source, _ := os.ReadFile(filepath.Join(dir, "version.py"))
	if match := scriptVersionPattern.FindSubmatch(source); match != nil {
		found.version, _ = strconv.Atoi(string(match[1]))
	}
	var config script.Config
	file := filepath.Join(dir, script.ConfigFile)
	info, err := os.Stat(file)
	configured := err == nil
	if configured {
		found.installed = info.ModTime()
		text, _ := os.ReadFile(file)
		found.ourHome = json.Unmarshal(text, &config) == nil && config.Home != "" && samePath(config.Home, home)
	}
	if !configured && !found.loadable {
		return found // it may be a producer's folder, with hours of audio that must not be read
	}
	sum := digest(os.DirFS(dir))
	found.current = sum == sourcesDigest()
	found.intact = found.current || sum != "" && sum == config.Digest
	found.ours = configured || found.current
	return found
}

// isScript reports whether Live would list dir as a Control Surface.
func isScript(dir string) bool {
	return slices.ContainsFunc([]string{"__init__.py", "__init__.pyc"}, func(name string) bool {
		_, err := os.Stat(filepath.Join(dir, name))
		return err == nil
	})
}

// digest sums up the names and contents of a script's files, or is empty if one cannot be read.
// Installed copies hold it, so the way in which it is computed must not change.
func digest(files fs.FS) string {
	names, err := contents(files)
	if err != nil {
		return ""
	}
	sum := sha256.New()
	for _, name := range names {
		if name == script.ConfigFile {
			continue
		}
		text, err := fs.ReadFile(files, name)
		if err != nil {
			return ""
		}
		fmt.Fprintf(sum, "%q %x\n", name, sha256.Sum256(text))
	}
	return hex.EncodeToString(sum.Sum(nil))
}

// contents names what is in a folder, in order, apart from what Live and file browsers leave everywhere.
func contents(folder fs.FS) ([]string, error) {
	entries, err := fs.ReadDir(folder, ".")
	var names []string
	for _, entry := range entries {
		name := entry.Name()
		// On a drive that is not formatted for it, macOS keeps a "._" file beside every file.
		if !slices.Contains([]string{"__pycache__", ".DS_Store", "desktop.ini", "Thumbs.db"}, name) && !strings.HasPrefix(name, "._") {
			names = append(names, name)
		}
	}
	return names, err
}
