package install

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/reprise-live/reprise/live/script"
)

const (
	logName        = "Log.txt"
	tracebackStart = "Traceback (most recent call last)"
)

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
	// caught is set if the script logged it itself. That stops it only while it is starting, or announcing itself.
	caught, starting bool
}

var (
	surfacePattern = regexp.MustCompile(`MidiRemoteScript (\d+) \[Control Surface="([^"]*)"`)
	framePattern   = regexp.MustCompile(`[/\\]` + script.Name + `[/\\]+(\w+\.py)", line (\d+)(, in (?:__init__|_announce))?`)
	startPattern   = regexp.MustCompile(`^(\S*): \w+: (?:Started: |Init: Version: ')Live `)
	// importPattern tells an error about the script from one about a track or a Set that has its name.
	importPattern    = regexp.MustCompile(`(?i:import|module).*\b` + script.Name + `\b`)
	exceptionPattern = regexp.MustCompile(`^\s*([\w.]*(?:Error|Exception))\b`)
)

// readLaunch scans a Log.txt, whose times are those of zone. Its lines may end in LF, CR or both.
func readLaunch(log io.Reader, zone *time.Location) (launch, error) {
	var scan logScan
	lines := bufio.NewReader(transform.NewReader(log, unicode.BOMOverride(transform.Nop)))
	for {
		line, err := lines.ReadString('\n')
		for each := range strings.FieldsFuncSeq(line, func(r rune) bool { return r == '\r' || r == '\n' }) {
			scan.read(each, zone)
		}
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
	within  bool            // the last line was part of it
}

func (s *logScan) read(line string, zone *time.Location) {
	continued := s.within && (line[0] < '0' || line[0] > '9') // each entry begins with its time
	s.within = false
	if _, text, found := strings.Cut(line, "RemoteScriptError:"); found {
		s.readError(text)
	} else if strings.Contains(line, script.Name+": "+tracebackStart) {
		s.pending, s.within = traceback{caught: true}, true
	} else if continued && s.pending.exception == "" {
		s.readError(line)
	} else if match := startPattern.FindStringSubmatch(line); match != nil {
		*s = logScan{}
		s.started, _ = time.ParseInLocation("2006-01-02T15:04:05", match[1], zone)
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
	s.within = true
	switch {
	case strings.Contains(text, tracebackStart):
		s.pending = traceback{}
	case frame != nil:
		if s.pending.exception != "" { // a syntax error may come with no heading
			s.pending = traceback{}
		}
		s.pending.where = frame[1] + ", line " + frame[2]
		s.pending.starting = s.pending.starting || frame[1] == "instance.py" && frame[3] != ""
	case exception != nil && s.pending.exception == "":
		s.pending.exception, s.pending.message = exception[1], strings.TrimSpace(text)
	case s.pending.exception != "" && len(s.pending.message) < 300:
		s.pending.message += strings.TrimPrefix(text, " ")
	}
	ours := s.pending.where != "" || importPattern.MatchString(s.pending.message)
	if ours && (!s.pending.caught || s.pending.starting) {
		failure := s.pending
		failure.message = cmp.Or(failure.message, "an error in "+failure.where)
		s.failure = &failure
	}
}
