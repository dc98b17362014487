package install

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/reprise-live/reprise/live/link"
	"github.com/reprise-live/reprise/live/script"
)

const (
	defaultLibraryName = "User Library"
	scriptsFolder      = "Remote Scripts"
	libraryMarker      = "Ableton Folder Info"
)

// Library is a User Library.
type Library struct {
	Path string
	// Versions are the versions of Live that use it, newest first, if any is known to.
	Versions []string
}

// LibraryAt takes a folder that a person gave for their User Library. They
// may as well have pointed at its Remote Scripts folder, or at the script in that.
func LibraryAt(dir string) (Library, error) {
	path, err := filepath.Abs(dir)
	if err != nil {
		return Library{}, fmt.Errorf("find %s: %w", dir, err)
	}
	for _, inner := range []string{filepath.Join(scriptsFolder, script.Name), scriptsFolder} {
		if suffix := string(filepath.Separator) + inner; strings.HasSuffix(path, suffix) {
			return Library{Path: strings.TrimSuffix(path, suffix)}, nil
		}
	}
	return Library{Path: path}, nil
}

// ScriptDir is where the script belongs in this library.
func (l Library) ScriptDir() string { return filepath.Join(l.Path, scriptsFolder, script.Name) }

// Recognised reports whether Live has marked the folder as one of its own.
func (l Library) Recognised() bool { return isDir(filepath.Join(l.Path, libraryMarker)) }

// Libraries finds the User Libraries of the versions of Live in use, each once.
// Each problem is about one Live, and does not spoil what was found for another.
func (m Machine) Libraries() (libraries []Library, problems []error) {
	for _, live := range inUse(m.allPreferences()) {
		if tooOld(live.name) {
			problems = append(problems, fmt.Errorf("update Live %s: Reprise needs %s or later", live.name, link.OldestLive))
		}
		path, err := readLibraryPath(filepath.Join(live.dir, "Library.cfg"))
		if err != nil {
			problems = append(problems, fmt.Errorf("find the User Library of Live %s: %w", live.name, err))
			continue
		}
		// A library that is forbidden is still the one to install into, and what fails there says why.
		if path = cmp.Or(path, m.DefaultLibrary); !isDir(path) && refusal(path) == nil {
			problems = append(problems, fmt.Errorf(
				"the User Library of Live %s, %s, is not there; is its drive connected?", live.name, path))
			continue
		}
		at := slices.IndexFunc(libraries, func(l Library) bool { return samePath(l.Path, path) })
		if at < 0 {
			at, libraries = len(libraries), append(libraries, Library{Path: path})
		}
		libraries[at].Versions = append(libraries[at].Versions, live.name)
	}
	if len(libraries) == 0 && len(problems) == 0 && isDir(m.DefaultLibrary) {
		libraries = []Library{{Path: m.DefaultLibrary}}
	}
	return libraries, problems
}

// LastLibrary returns the library that was last installed into for a home. It may have been named by hand.
func LastLibrary(home string) (Library, bool) {
	path, err := os.ReadFile(filepath.Join(home, lastInstallFile))
	return Library{Path: string(path)}, err == nil
}

// readLibraryPath returns the User Library that a Library.cfg names, or "" if it names none.
func readLibraryPath(file string) (string, error) {
	text, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	if err != nil {
		return "", err
	}
	path, err := parseLibraryPath(text)
	if err != nil {
		return "", fmt.Errorf("read %s: %w", file, err)
	}
	return path, nil
}

func parseLibraryPath(text []byte) (string, error) {
	type value struct {
		Value string `xml:",attr"`
	}
	var config struct {
		Project struct{ ProjectPath, ProjectName value } `xml:"ContentLibrary>UserLibrary>LibraryProject"`
	}
	decoder := xml.NewDecoder(transform.NewReader(bytes.NewReader(text), unicode.BOMOverride(transform.Nop)))
	decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	if err := decoder.Decode(&config); errors.Is(err, io.EOF) {
		return "", errors.New("it is empty, or not XML")
	} else if err != nil {
		return "", err
	}
	parent := config.Project.ProjectPath.Value
	if parent == "" {
		return "", nil
	}
	// The separator is written out because Join reads a bare "D:" as that drive's current folder.
	return filepath.Clean(parent + "/" + cmp.Or(config.Project.ProjectName.Value, defaultLibraryName)), nil
}
