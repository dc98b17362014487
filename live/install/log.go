package install

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"
	"time"

	"github.com/reprise-live/reprise/live/script"
)

const logName = "Log.txt"

// launch is what Log.txt says about the last time that Live was started.
type launch struct {
	started  time.Time // zero if the log does not say
	listed   bool      // the log lists the Control Surfaces
	selected bool      // and the script is in the latest list
	failure  *traceback
}

// traceback is a Python error that passed through the script.
type traceback struct {
	where     string // file and line within the script, with no folder
	exception string // the type alone
	message   string // may hold paths and names
}

var (
	surfacePattern   = regexp.MustCompile(`MidiRemoteScript (\d+) \[Control Surface="([^"]*)"`)
	framePattern     = regexp.MustCompile(`[/\\]` + script.Name + `[/\\]+(\w+\.py)", line (\d+)`)
	exceptionPattern = regexp.MustCompile(`^\s*([\w.]*(?:Error|Exception))\b`)
)

// readLaunch scans a Log.txt, whose times are those of zone.
func readLaunch(log io.Reader, zone *time.Location) (launch, error) {
	var scan logScan
	lines := bufio.NewReader(log)
	for {
		line, err := lines.ReadString('\n')
		scan.read(strings.TrimRight(line, "\r\n"), zone)
		if errors.Is(err, io.EOF) {
			return scan.launch, nil
		}
		if err != nil {
			return launch{}, fmt.Errorf("read %s: %w", logName, err)
		}
	}
}

type logScan struct {
	launch
	slots   map[string]bool // those of the latest list
	pending traceback       // whoever's it turns out to be
}

func (s *logScan) read(line string, zone *time.Location) {
	if _, text, found := strings.Cut(line, "RemoteScriptError:"); found {
		s.readError(text)
	} else if strings.Contains(line, ": Started: Live ") {
		stamp, _, _ := strings.Cut(strings.TrimPrefix(line, "\ufeff"), ": ")
		*s = logScan{}
		s.started, _ = time.ParseInLocation("2006-01-02T15:04:05", stamp, zone)
	} else if match := surfacePattern.FindStringSubmatch(line); match != nil {
		if s.slots == nil || s.slots[match[1]] { // a slot seen again starts a new list
			s.slots, s.selected = map[string]bool{}, false
		}
		s.slots[match[1]], s.listed = true, true
		s.selected = s.selected || match[2] == script.Name
	}
}

// readError follows a traceback. Live may break even its last line into several entries.
func (s *logScan) readError(text string) {
	frame, exception := framePattern.FindStringSubmatch(text), exceptionPattern.FindStringSubmatch(text)
	switch {
	case strings.Contains(text, "Traceback (most recent call last)"):
		s.pending = traceback{}
	case frame != nil && s.pending.exception == "":
		s.pending.where = frame[1] + ", line " + frame[2]
	case exception != nil && s.pending.exception == "":
		s.pending.exception, s.pending.message = exception[1], strings.TrimSpace(text)
	case s.pending.exception != "" && len(s.pending.message) < 300:
		s.pending.message += strings.TrimPrefix(text, " ")
	}
	if s.pending.exception != "" && (s.pending.where != "" || strings.Contains(s.pending.message, script.Name)) {
		failure := s.pending
		s.failure = &failure
	}
}
