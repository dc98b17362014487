package main

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
)

// homePlaces are the folders that may be a user's home when REPRISE_HOME names none.
//
// Windows diverts a folder that a packaged app, such as Claude Desktop, makes in AppData into that app's package,
// where Live and terminals do not look. So a new home is made outside AppData, and an older one is used where it is.
type homePlaces struct {
	fresh string
	// roaming is in AppData, and packaged are its diverted copies, by their real paths.
	roaming  string
	packaged []string
}

func defaultHomePlaces() (homePlaces, error) {
	config, err := os.UserConfigDir()
	if err != nil || runtime.GOOS != "windows" {
		return homePlaces{fresh: filepath.Join(config, "reprise")}, err
	}
	user, err := os.UserHomeDir()
	return windowsHomePlaces(user, config, os.Getenv("LOCALAPPDATA")), err
}

func windowsHomePlaces(user, roaming, local string) homePlaces {
	places := homePlaces{fresh: filepath.Join(user, ".reprise"), roaming: filepath.Join(roaming, "reprise")}
	diverted, _ := fs.Glob(os.DirFS(local), "Packages/*/LocalCache/Roaming/reprise") // the pattern is sound
	for _, name := range diverted {
		places.packaged = append(places.packaged, filepath.Join(local, name))
	}
	return places
}

// chosen is the home, by a path that means the same folder inside a package and outside.
func (p homePlaces) chosen() string {
	if exists(p.fresh) {
		return p.fresh
	}
	if used := p.used(); len(used) > 0 {
		return used[0]
	}
	if exists(p.roaming) && len(p.packaged) == 0 { // Live's script reports there already
		return p.roaming
	}
	return p.fresh
}

// used lists the older places that hold a database, each once: inside a package, roaming is only a view of its copy.
func (p homePlaces) used() []string {
	used := slices.DeleteFunc(slices.Clone(p.packaged), func(home string) bool { return !exists(databaseIn(home)) })
	view := slices.ContainsFunc(used, func(home string) bool { return sameFile(databaseIn(home), databaseIn(p.roaming)) })
	if p.roaming != "" && exists(databaseIn(p.roaming)) && !view {
		return append([]string{p.roaming}, used...)
	}
	return used
}

// notes tells of a home that is at risk, and of any that is passed over.
func (p homePlaces) notes(home string) (notes []string) {
	if home != p.chosen() {
		return nil
	}
	if slices.Contains(p.packaged, home) {
		notes = append(notes, fmt.Sprintf("The home is inside an app's package, and Windows deletes it with that app. "+
			"Quit that app, run `reprise shutdown`, move the folder to %s, run `reprise install` and restart Live.", p.fresh))
	}
	for _, other := range p.used() {
		if other != home {
			notes = append(notes, fmt.Sprintf("%s is a second home. An agent that does not see Live may be using it: "+
				"quit that agent's app and move the folder away.", other))
		}
	}
	return notes
}

func databaseIn(home string) string { return filepath.Join(home, "reprise.db") }

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}
