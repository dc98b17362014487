package judge

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"
)

// The files of a round's folder, beside the transcripts.
const (
	RecordFile  = "record.jsonl"
	ClosingFile = "closing.json"
)

// The clients whose calls have a meaning of their own.
const (
	// Auditor asks for everything again once the faults have ended.
	Auditor = "auditor"
	// Rescuer asks for all lost work after each crash, until it is told that nothing is left.
	Rescuer = "rescuer"
	// OSCSurface is what the journal calls whoever presses over OSC.
	OSCSurface = "OSC surface"
)

// OSCPress is the name that a press over OSC has in a transcript. It gets no reply.
const OSCPress = "osc"

// Evidence is all that is known of a round.
type Evidence struct {
	Record []Event
	// Calls are in the order in which they were sent.
	Calls []Call
	Closing
}

// Serial is the simulator's own name for an object.
type Serial int64

// Event is a line of the simulator's record, with what the witness adds.
type Event struct {
	Event, Script, Member string
	Time                  float64
	PID, Callback         int
	Write, Lease          string
	ID, Name, Path, Error string
	Fault, Cargo, Reason  string
	Seconds               float64
	Serial, Track, Source Serial
	Device                Serial
	Tracks                []struct{ Serial Serial }
	Args                  []any
	Changes               []Change
	// Holds has the values of each track that a truth event tells of, and nil for one that has gone.
	Holds map[Serial]map[string]string
}

func (e Event) at() time.Time { return time.UnixMicro(int64(e.Time * 1e6)) }

func (e Event) ours() bool { return e.Event == "call" && e.Script == "Reprise" }

// acts tells a call that does something from the undo bracket around it.
func (e Event) acts() bool {
	return e.ours() && e.Member != beginStep && e.Member != endStep && !e.dropsMarks()
}

// marksKey is where the script notes, in the Set's hidden data, which values its leases hold.
const marksKey = "reprise.held"

// dropsMarks is true of a call that only takes marks away, which the script does unasked once the producer has changed their values.
func (e Event) dropsMarks() bool {
	if e.Member != "Song.set_data" || len(e.Args) == 0 || e.Args[0] != marksKey {
		return false
	}
	return !slices.ContainsFunc(e.Changes, func(c Change) bool {
		before, after := marksIn(c.Old), marksIn(c.New)
		maps.DeleteFunc(after, func(mark string, value json.RawMessage) bool { return bytes.Equal(before[mark], value) })
		return after == nil || len(after) > 0
	})
}

// marksIn unwraps the marks from a Set's data, where each layer is JSON in a string. It returns nil if there are none to read.
func marksIn(field json.RawMessage) (marks map[string]json.RawMessage) {
	var text string
	var data map[string]json.RawMessage
	if json.Unmarshal(field, &text) != nil || json.Unmarshal([]byte(text), &data) != nil ||
		json.Unmarshal(data[marksKey], &text) != nil || json.Unmarshal([]byte(text), &marks) != nil {
		return nil
	}
	return marks
}

const beginStep, endStep = "Song.begin_undo_step", "Song.end_undo_step"

// Change is one field of one object taking a new value.
type Change struct {
	Serial, Track  Serial
	Name, Field    string
	Old, New       json.RawMessage
	Added, Removed []Serial
}

// Closing is what the campaign itself notes down when a round ends.
type Closing struct {
	// Journal says only which writes and leases belong to which operation. No outcome is taken from it.
	Journal []Entry
	// Quirks names those that the round ran under.
	Quirks []string
	// Deaths holds, by process id, when each Live that was killed was told to die.
	Deaths map[int]time.Time
	// Switches holds each track's arm, solo and mute as Live has them at the end.
	Switches map[Serial]map[string]bool
	// Files holds the SHA-256 of each kept copy of a capture, by its path.
	Files map[string]string
}

// Entry is an operation of the journal.
type Entry struct {
	ID, Name, Client, Handle string
	PID                      int
	StartedAt, LastSent      time.Time
	Writes, Leases           []string
}

// TranscriptPath returns where a client's calls are written.
func TranscriptPath(dir, client string) string { return filepath.Join(dir, client+".calls.jsonl") }

// ReadTranscript returns a client's calls, each with its reply if one came.
func ReadTranscript(path string) ([]Call, error) {
	lines, err := readLines[Call](path)
	var calls []Call
	for _, line := range lines {
		if line.Reply != nil {
			calls = calls[:len(calls)-1]
		}
		calls = append(calls, line)
	}
	return calls, err
}

// ReadRecord returns the simulator's record so far.
func ReadRecord(dir string) ([]Event, error) { return readLines[Event](filepath.Join(dir, RecordFile)) }

// ReadCalls returns every client's calls, in the order in which they were sent.
func ReadCalls(dir string) ([]Call, error) {
	names, err := fs.Glob(os.DirFS(dir), TranscriptPath("", "*"))
	var calls []Call
	for _, name := range names {
		more, failure := ReadTranscript(filepath.Join(dir, name))
		calls, err = append(calls, more...), errors.Join(err, failure)
	}
	slices.SortStableFunc(calls, func(a, b Call) int { return a.Sent.Compare(b.Sent) })
	return calls, err
}

// Read returns the evidence in the folder of a round that has ended.
func Read(dir string) (e Evidence, err error) {
	text, err := os.ReadFile(filepath.Join(dir, ClosingFile))
	if err == nil {
		err = json.Unmarshal(text, &e.Closing)
	}
	if err == nil {
		e.Record, err = ReadRecord(dir)
	}
	if err == nil {
		e.Calls, err = ReadCalls(dir)
	}
	return e, err
}

// readLines passes over a last line that a kill cut short. A process that was killed at once leaves no file.
func readLines[T any](path string) (values []T, err error) {
	text, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	for line := range bytes.Lines(text[:bytes.LastIndexByte(text, '\n')+1]) {
		var value T
		if err := json.Unmarshal(line, &value); err != nil {
			return nil, fmt.Errorf("read %s: %w", path, err)
		}
		values = append(values, value)
	}
	return values, nil
}
