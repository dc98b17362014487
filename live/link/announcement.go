package link

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/borrow"
	"github.com/reprise-live/reprise/live/fault"
	"github.com/reprise-live/reprise/live/script"
)

// Announcement is the file in which a script says where it listens.
type Announcement struct {
	Epoch       live.Epoch    `json:"epoch"`
	PID         int           `json:"pid"`
	Port        int           `json:"port"`
	Secret      string        `json:"secret"`
	AnnouncedAt live.UnixTime `json:"announcedAt"`
	// Version is the script's protocol, and ScriptPath is its folder.
	Version     int     `json:"version"`
	ScriptPath  string  `json:"scriptPath"`
	Label       string  `json:"label"`
	LiveVersion Version `json:"liveVersion"`
	// Edition is Suite, Standard, Intro, Lite, Trial or Beta. Live 11 does not tell.
	Edition string `json:"edition"`
}

// Version is Live's major, minor and bugfix number.
type Version [3]int

func (v Version) String() string { return fmt.Sprintf("%d.%d.%d", v[0], v[1], v[2]) }

// OldestLive is the first version that tells a Set's path.
var OldestLive = Version{11, 3, 25}

// Unsupported returns why Reprise will not work with this Live and script, or nil.
func (a Announcement) Unsupported() error {
	if slices.Compare(a.LiveVersion[:], OldestLive[:]) < 0 {
		return fault.New(fault.LiveUnsupported, "this is Live %s, and Reprise needs Live %s or later", a.LiveVersion, OldestLive)
	}
	if a.Version != script.Version {
		return fault.New(fault.LiveUnsupported, "Live runs version %d of the Remote Script and this Reprise needs version %d; "+
			"run `reprise install` and restart Live", a.Version, script.Version).WithNext("reprise install")
	}
	return nil
}

// Instance is an announced script whose Live is running.
type Instance struct {
	Announcement
	Process Process
}

var epochPattern = regexp.MustCompile(`^[0-9a-f]{12}$`)

func folder(home string) string { return filepath.Join(home, "live") }

// The endings of the files that a script keeps in the home.
const (
	announcementExtension = ".json"
	logExtension          = ".log"
)

// fileOf returns the path of one of an epoch's files.
func fileOf(home string, epoch live.Epoch, extension string) string {
	return filepath.Join(folder(home), string(epoch)+extension)
}

// epochsWith lists the epochs that have a file with this extension.
func epochsWith(home, extension string) ([]live.Epoch, error) {
	entries, err := os.ReadDir(folder(home))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("list Live's files: %w", err)
	}
	var epochs []live.Epoch
	for _, entry := range entries {
		if name, ok := strings.CutSuffix(entry.Name(), extension); ok && epochPattern.MatchString(name) {
			epochs = append(epochs, live.Epoch(name))
		}
	}
	return epochs, nil
}

func readAnnouncement(home string, epoch live.Epoch) (Announcement, bool) {
	var a Announcement
	text, err := borrow.ReadFile(fileOf(home, epoch, announcementExtension))
	ok := err == nil && json.Unmarshal(text, &a) == nil
	return a, ok && a.Epoch == epoch && a.PID > 0 && a.Port > 0 && a.Port < 1<<16 && len(a.Secret) <= 64
}

// startSlack allows for the grain of the clock from which a process's start is known.
const startSlack = 5 * time.Second

// Announcements returns the scripts that are running, oldest first. Dead and unreadable announcements are ignored.
func Announcements(home string) ([]Instance, error) {
	epochs, err := epochsWith(home, announcementExtension)
	if err != nil {
		return nil, err
	}
	var running []Instance
	for _, epoch := range epochs {
		a, ok := readAnnouncement(home, epoch)
		if !ok {
			continue
		}
		// A process that began after the announcement has only inherited the pid, unless the
		// clock has been set since. Then the script's port, still taken, shows that it is there.
		process, began, err := findProcess(a.PID)
		if err == nil && !logClosed(home, epoch) && (began.Before(a.AnnouncedAt.Time().Add(startSlack)) || portTaken(a.Port)) {
			running = append(running, Instance{a, process})
		}
	}
	slices.SortFunc(running, func(a, b Instance) int { return cmp.Compare(a.AnnouncedAt, b.AnnouncedAt) })
	return running, nil
}

func portTaken(port int) bool {
	socket, err := net.ListenUDP("udp4", &net.UDPAddr{IP: net.IPv4(127, 0, 0, 1), Port: port})
	if err != nil {
		return !errors.Is(err, fs.ErrPermission)
	}
	_ = socket.Close() // nothing was sent
	return false
}
