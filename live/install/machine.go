// Package install puts the Remote Script where Live looks for it, and tells
// why Live is not running it.
//
// An installed script is replaced whole or not at all, and nothing that
// Reprise did not write is ever deleted. Live's own files are only read.
// Library.cfg and Log.txt have no published format: what this package expects
// of them comes from other people's reports, and where they say nothing it
// says so instead of guessing.
package install

import (
	"cmp"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"github.com/reprise-live/reprise/live/fault"
)

// Machine says where Live keeps things for one user of one computer.
// Any of its folders may be empty or absent.
type Machine struct {
	// Preferences holds a folder for each version of Live that has run.
	Preferences string
	// DefaultLibrary is the User Library of someone who has not moved it.
	DefaultLibrary string
	// Applications holds Live itself.
	Applications []string
	// Lookalikes are folders that pass for the User Library although Live may not read them.
	Lookalikes []string
	// Media are the folders that may hold Live's "Ableton" folder, and so its recordings of unsaved Sets.
	Media []string
}

// ThisMachine describes the current user's computer. Where Live does not run, it looks where Windows would
// if APPDATA is set, and otherwise where macOS would, so that a copy of someone's folders can be diagnosed.
func ThisMachine() Machine {
	user, err := os.UserHomeDir()
	if err != nil {
		return Machine{}
	}
	appData := os.Getenv("APPDATA")
	if runtime.GOOS == "windows" || runtime.GOOS != "darwin" && appData != "" {
		user = cmp.Or(os.Getenv("USERPROFILE"), user)
		return windowsMachine(user, documentsFolder(user), appData, os.Getenv("ProgramData"))
	}
	return macMachine(user, "/Applications")
}

func macMachine(user, applications string) Machine {
	return Machine{
		Preferences:    filepath.Join(user, "Library", "Preferences", "Ableton"),
		DefaultLibrary: libraryUnder(user, "Music"),
		Applications:   []string{applications, filepath.Join(user, "Applications")},
		Lookalikes:     []string{libraryUnder(user, "Documents")},
		Media:          []string{filepath.Join(user, "Music"), filepath.Join(user, "Documents")},
	}
}

func windowsMachine(user, documents, appData, programData string) Machine {
	return Machine{
		Preferences:    filepath.Join(appData, "Ableton"),
		DefaultLibrary: libraryUnder(documents),
		Applications:   []string{filepath.Join(programData, "Ableton")},
		Lookalikes:     []string{libraryUnder(user, "Documents"), libraryUnder(user, "OneDrive", "Documents")},
		Media:          []string{documents, filepath.Join(user, "Documents"), filepath.Join(user, "OneDrive", "Documents"), filepath.Join(user, "Music")},
	}
}

// TemporaryProjects lists the projects in which Live, unless told otherwise, records for Sets that have not been saved.
func (m Machine) TemporaryProjects() (projects []string) {
	for i, folder := range m.Media {
		if !slices.ContainsFunc(m.Media[:i], func(earlier string) bool { return samePath(earlier, folder) }) {
			projects = append(projects, subfolders(filepath.Join(folder, "Ableton", "Live Recordings"))...)
		}
	}
	return projects
}

func libraryUnder(parent ...string) string {
	return filepath.Join(append(parent, "Ableton", defaultLibraryName)...)
}

// subfolders lists the paths in dir; one that cannot be read has none.
func subfolders(dir string) []string {
	entries, _ := os.ReadDir(dir)
	var paths []string
	for _, entry := range entries {
		if path := filepath.Join(dir, entry.Name()); isDir(path) {
			paths = append(paths, path)
		}
	}
	return paths
}

// refusal returns why the system keeps this process out of a folder, with the cure, or nil if it does not.
func refusal(dir string) error {
	if _, err := os.ReadDir(dir); fault.Forbidden(err) {
		return fault.WithCure(err)
	}
	return nil
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// samePath sees through links, and through case and accents where the file system does.
func samePath(a, b string) bool {
	if filepath.Clean(a) == filepath.Clean(b) {
		return true
	}
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}
