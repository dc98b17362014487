package judge

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/reprise-live/reprise/bridge/api"
)

const (
	bass, drums, made Serial = 1, 2, 3
	pid                      = 7
)

// story writes the evidence of a round, a step of time to an event, for a test to doctor.
type story struct {
	Evidence
	now      time.Time
	step     time.Duration
	callback int
}

func newStory() *story {
	s := &story{now: time.Unix(1_000_000, 0), step: time.Second}
	s.Deaths, s.Switches = map[int]time.Time{}, map[Serial]map[string]bool{}
	s.event(Event{Event: "start", Tracks: []struct{ Serial Serial }{{bass}, {drums}}})
	s.event(Event{Event: "id", ID: "bass", Serial: bass, Track: bass})
	return s
}

func (s *story) tick() time.Time {
	s.now = s.now.Add(s.step)
	return s.now
}

func (s *story) event(e Event) {
	e.Time, e.PID = float64(s.tick().UnixMicro())/1e6, pid
	s.Record = append(s.Record, e)
}

func (s *story) call(client, name string, args Args, reply Reply) {
	s.Calls = append(s.Calls, Call{Client: client, Name: name, Args: args, Sent: s.tick(), Answered: s.tick(), Reply: &reply})
}

func put(track Serial, field string, from, to any) Event {
	old, _ := json.Marshal(from)
	now, _ := json.Marshal(to)
	return Event{Member: "Track." + field, Changes: []Change{{Serial: track, Track: track, Field: field, Old: old, New: now}}}
}

func copying(source Serial, track Serial) Event {
	return Event{Member: "Song.duplicate_track", Source: source, Changes: []Change{{Field: "tracks", Added: []Serial{track}}}}
}

func deleting(track Serial) Event {
	return Event{Member: "Song.delete_track", Changes: []Change{{Field: "tracks", Removed: []Serial{track}}}}
}

func (s *story) byHand(e Event) {
	e.Event, e.Script = "call", "Hand"
	s.event(e)
}

// show tells the auditor of a comparison of these tracks, which get the letters from A on.
func (s *story) show(handle string, tracks ...Serial) *api.Comparison {
	c := &api.Comparison{ComparisonID: handle}
	for at, track := range tracks {
		s.event(Event{Event: "id", ID: fmt.Sprint(track), Serial: track, Track: track})
		c.Alternatives = append(c.Alternatives, api.Side{Letter: string(rune('A' + at)), TrackID: new(api.TrackID(fmt.Sprint(track)))})
	}
	c.Original, c.Alternatives = c.Alternatives[0], c.Alternatives[1:]
	s.call(Auditor, api.GetInstrumentComparison.Name, Args{}, Reply{Comparison: c})
	return c
}

// holds has the witness say that, by the last event, a track has come to hold these values, given in pairs. With none it has gone.
func (s *story) holds(track Serial, pairs ...string) {
	var values map[string]string
	if len(pairs) > 0 {
		values = map[string]string{}
		maps.Copy(values, truthOf(s.Record).at(track, s.now))
	}
	for pair := range slices.Chunk(pairs, 2) {
		values[pair[0]] = pair[1]
	}
	cause := s.Record[len(s.Record)-1]
	s.Record = append(s.Record, Event{Event: "truth", Script: cause.Script, Time: cause.Time, PID: pid, Holds: map[Serial]map[string]string{track: values}})
}

// edit is a change by hand, of which the witness tells.
func (s *story) edit(track Serial, what, value string) {
	s.byHand(Event{Changes: []Change{{
		Serial: track, Track: track, Field: what, Old: []byte(truthOf(s.Record).at(track, s.now)[what]), New: []byte(value),
	}}})
	s.holds(track, what, value)
}

// told is one operation of a story.
type told struct {
	*story
	id, name string
	args     Args
	// confirmation indexes the call that confirmed it.
	confirmation int
}

func (s *story) plan(name string, args Args) *told {
	o := &told{story: s, id: fmt.Sprint("op", len(s.Calls)), name: name, args: args}
	s.call("a1", name, args, Reply{WriteReply: api.WriteReply{OperationID: o.id, Confirmation: &api.Confirmation{Token: o.id}}})
	o.args.Token = o.id
	return o
}

func (o *told) confirm() *told {
	o.confirmation = len(o.Calls)
	o.Calls = append(o.Calls, Call{Client: "a1", Name: o.name, Args: o.args, Sent: o.tick()})
	o.Journal = append(o.Journal, Entry{
		ID: o.id, Name: o.name, Handle: "handle", PID: pid, StartedAt: o.now, LastSent: o.now,
		Writes: []string{"write " + o.id}, Leases: []string{"lease " + o.id},
	})
	return o
}

func (o *told) bracket(write, lease string, calls []Event) *told {
	o.callback++
	for _, e := range append(append([]Event{{Member: beginStep}}, calls...), Event{Member: endStep}) {
		e.Event, e.Script, e.Callback, e.Write, e.Lease = "call", "Reprise", o.callback, write, lease
		o.event(e)
	}
	return o
}

func (o *told) run(calls ...Event) *told { return o.bracket("write "+o.id, "", calls) }

func (o *told) cleanUp(calls ...Event) *told { return o.bracket("", "lease "+o.id, calls) }

func (o *told) reply(outcome api.Outcome) Reply {
	return Reply{WriteReply: api.WriteReply{Operation: &api.OperationRecord{OperationID: o.id, Outcome: outcome}}}
}

// answer tells the client an outcome, and the auditor the same.
func (o *told) answer(outcome api.Outcome) *told {
	o.Calls[o.confirmation].Reply, o.Calls[o.confirmation].Answered = new(o.reply(outcome)), o.tick()
	o.call(Auditor, api.GetOperation.Name, Args{}, o.reply(outcome))
	return o
}
