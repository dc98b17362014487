package install

import (
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"time"

	"github.com/reprise-live/reprise/live/link"
)

const notBeta = math.MaxInt

// liveVersion is major, minor, bugfix and beta, so that a release sorts after its betas.
type liveVersion [4]int

var versionPattern = regexp.MustCompile(`^(\d+)(?:\.(\d+))?(?:\.(\d+))?(?:b(\d+))?`)

func parseVersion(text string) (liveVersion, bool) {
	match := versionPattern.FindStringSubmatch(text)
	if match == nil {
		return liveVersion{}, false
	}
	version := liveVersion{3: notBeta}
	for i, digits := range match[1:] {
		if number, err := strconv.Atoi(digits); err == nil {
			version[i] = number
		}
	}
	return version, true
}

func tooOld(text string) bool {
	version, known := parseVersion(text)
	return known && slices.Compare(version[:3], link.OldestLive[:]) < 0
}

// preferences is the folder in which one version of Live keeps Library.cfg and Log.txt.
type preferences struct {
	name    string // as in "12.4.25b1"
	version liveVersion
	dir     string
	lastRun time.Time
}

var preferencesPattern = regexp.MustCompile(`^Live (\d[\d.b]*)$`)

// allPreferences lists every version of Live that has left preferences, newest first.
func (m Machine) allPreferences() []preferences {
	var all []preferences
	for _, dir := range subfolders(m.Preferences) {
		match := preferencesPattern.FindStringSubmatch(filepath.Base(dir))
		if match == nil {
			continue
		}
		found := preferences{name: match[1], dir: dir}
		found.version, _ = parseVersion(found.name)
		if inner := filepath.Join(dir, "Preferences"); isDir(inner) { // Windows
			found.dir = inner
		}
		if log, err := os.Stat(filepath.Join(found.dir, logName)); err == nil {
			found.lastRun = log.ModTime()
		}
		all = append(all, found)
	}
	slices.SortFunc(all, func(a, b preferences) int { return slices.Compare(b.version[:], a.version[:]) })
	return all
}

// lastRun picks the Live that wrote to its log most recently. all must not be empty.
func lastRun(all []preferences) preferences {
	return slices.MaxFunc(all, func(a, b preferences) int { return a.lastRun.Compare(b.lastRun) })
}

// inUse leaves out the folders that updates leave behind, which may name a
// library that has since moved. It keeps the Live that ran last, and the newest
// release and newest beta of each major version that Reprise supports.
func inUse(all []preferences) []preferences {
	type line struct {
		major int
		beta  bool
	}
	var kept []preferences
	seen := map[line]bool{}
	for _, found := range all {
		key := line{found.version[0], found.version[3] != notBeta}
		if found.dir == lastRun(all).dir || !seen[key] && !tooOld(found.name) {
			kept = append(kept, found)
		}
		seen[key] = true
	}
	return kept
}
