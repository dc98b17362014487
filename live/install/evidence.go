package install

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/reprise-live/reprise/live/script"
)

// Running is a Live that is running the script now.
type Running struct {
	PID           int
	LiveVersion   string
	ScriptVersion int
	// ScriptDir is the folder that Live loaded the script from.
	ScriptDir string
	Label     string
	// InUse marks the Live that the daemon keeps to.
	InUse bool
	// PassedOver marks one that a running daemon knows of and does not use.
	PassedOver bool
}

// Evidence is all that Diagnose goes by.
type Evidence struct {
	running   []Running
	libraries []Library
	copies    []scriptCopy
	lastLive  string // the version that ran last
	launch    launch
	problems  []error
	// forbidden is why a library cannot be looked into.
	forbidden error
}

// Examine gathers evidence and changes nothing. What it cannot read becomes a note on the diagnosis.
func (m Machine) Examine(home string, running []Running) Evidence {
	e := Evidence{running: slices.Clone(running)}
	e.libraries, e.problems = m.Libraries()
	others := append([]string{m.DefaultLibrary}, m.Lookalikes...)
	if last, known := LastLibrary(home); known {
		others = append(others, last.Path)
		if len(e.libraries) == 0 { // nothing contradicts the person who named it
			e.libraries = []Library{last}
		}
	}
	all := m.allPreferences()
	for _, live := range all {
		if path, err := readLibraryPath(filepath.Join(live.dir, "Library.cfg")); err == nil {
			others = append(others, path)
		}
		e.look(home, astray, live.dir, "User Remote Scripts")
	}
	if len(all) > 0 {
		e.readLog(lastRun(all))
	}
	for _, library := range e.libraries {
		e.forbidden = cmp.Or(e.forbidden, refusal(library.ScriptDir()))
		e.look(home, inLibrary, library.Path, scriptsFolder)
		e.look(home, astray, library.Path)
		e.look(home, astray, library.ScriptDir())
		e.look(home, astray, library.Path, "MIDI Remote Scripts")
		e.look(home, astray, filepath.Dir(library.Path), scriptsFolder)
	}
	for _, folder := range m.Applications {
		for _, app := range subfolders(folder) {
			if !e.mayBeInUse(app) {
				continue
			}
			e.look(home, inBundle, app, "Contents", "App-Resources", "MIDI Remote Scripts")
			e.look(home, inBundle, app, "Resources", "MIDI Remote Scripts")
		}
	}
	for _, path := range others {
		e.look(home, astray, path, scriptsFolder)
	}
	for i, live := range e.running { // one spelling for each folder keeps Diagnose off the disk
		if at := e.index(live.ScriptDir); at >= 0 {
			e.running[i].ScriptDir = e.copies[at].dir
		}
	}
	return e
}

var applicationName = regexp.MustCompile(`Live (\d+)`)

// mayBeInUse reports whether an installed Live is one that runs the script, or could be the one that ran last.
// Its folder's name tells only its major version, and whether it is a beta.
func (e *Evidence) mayBeInUse(app string) bool {
	name := filepath.Base(app)
	major := applicationName.FindStringSubmatch(name)
	if major == nil || e.lastLive == "" {
		return true
	}
	inVersion := func(version string) bool { return strings.HasPrefix(version, major[1]+".") }
	return slices.ContainsFunc(e.running, func(r Running) bool { return inVersion(r.LiveVersion) }) ||
		inVersion(e.lastLive) && strings.Contains(name, "Beta") == strings.Contains(e.lastLive, "b")
}

func (e *Evidence) index(dir string) int {
	return slices.IndexFunc(e.copies, func(c scriptCopy) bool { return samePath(c.dir, dir) })
}

func (e *Evidence) look(home string, where place, parent ...string) {
	dir := filepath.Join(append(parent, script.Name)...)
	if parent[0] == "" || !isDir(dir) || e.index(dir) >= 0 {
		return
	}
	// Inside Live, anybody's folder of this name hides ours.
	if found := inspect(dir, home); found.ours || found.loadable || found.version != 0 || where == inBundle {
		found.place = where
		e.copies = append(e.copies, found)
	}
}

func (e *Evidence) readLog(live preferences) {
	e.lastLive = live.name
	file, err := os.Open(filepath.Join(live.dir, logName))
	if err == nil {
		defer file.Close()
		e.launch, err = readLaunch(file, time.Local)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		e.problems = append(e.problems, err)
	}
}

// Report lists the evidence for a bug report. It is built from numbers and
// fixed words only, so it holds no path, name or secret.
func (e Evidence) Report() []string {
	lines := []string{
		fmt.Sprintf("user libraries: %d", len(e.libraries)),
		fmt.Sprintf("problems reading Live's files: %d", len(e.problems)),
		"Live last run: " + versionOnly(e.lastLive),
		fmt.Sprintf("log: start found %t, Control Surfaces listed %t, selected %t",
			!e.launch.started.IsZero(), e.launch.listed, e.launch.selected),
	}
	if failure := e.launch.failure; failure != nil {
		lines = append(lines, strings.TrimSpace("script error: "+failure.exception+" "+failure.where))
	}
	for _, found := range e.copies {
		lines = append(lines, fmt.Sprintf("script %s: version %d, this build's %t, reports to this home %t, newer than Live's start %t",
			found.place, found.version, found.current, found.ourHome, e.installedSinceLaunch(found)))
	}
	for _, live := range e.running {
		lines = append(lines, fmt.Sprintf("running: Live %s, script version %d, labelled %t, in use %t",
			versionOnly(live.LiveVersion), live.ScriptVersion, live.Label != "", live.InUse))
	}
	return lines
}

func versionOnly(text string) string {
	if version := versionPattern.FindString(text); version != "" {
		return version
	}
	return "unknown"
}

func (e Evidence) installedSinceLaunch(found scriptCopy) bool {
	return !e.launch.started.IsZero() && found.installed.After(e.launch.started)
}
