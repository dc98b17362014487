package judge

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"time"
)

// The controls that the judge follows. A device's parameter goes by its own name.
const (
	arm, solo, mute = "arm", "solo", "mute"
	name, volume    = "name", "volume"
	pan, notes      = "pan", "notes"
	sendA, sendB    = "Send A", "Send B"
	tag             = "data"
	frozen          = "frozen"
	// knob is the one device parameter that the campaign moves.
	knob = "Filter Freq"
)

// control is one thing on a track that the producer and Reprise can both change.
type control struct {
	track, object Serial
	what          string
}

// move is a control taking a new value, as JSON.
type move struct {
	control
	from, to string
	// removes is true if it takes a clip or a device away.
	removes bool
}

func moveOf(c Change) move {
	m := move{control: control{c.Track, c.Serial, c.Field}, from: string(c.Old), to: string(c.New), removes: len(c.Removed) > 0}
	switch {
	case c.Field == "clip":
		m.from, m.to = fmt.Sprint(c.Removed), fmt.Sprint(c.Added)
	case c.Field != "value":
	case c.Name == "Speaker On":
		m.control, m.from, m.to = control{c.Track, c.Track, mute}, strconv.FormatBool(number(m.from) == 0), strconv.FormatBool(number(m.to) == 0)
	case c.Name == "Track Volume":
		m.control = control{c.Track, c.Track, volume}
	case c.Name == "Track Panning":
		m.control = control{c.Track, c.Track, pan}
	default:
		m.what = c.Name
	}
	return m
}

func number(text string) float64 {
	value, _ := strconv.ParseFloat(text, 64) // zero for what is no number
	return value
}

// set is what the record has shown of the open Set. Saving keeps a copy, and opening brings it back.
type set struct {
	present map[Serial]bool
	marks   map[control]mark
	debts   map[control]debt
}

func newSet() set { return set{map[Serial]bool{}, map[control]mark{}, map[control]debt{}} }

func (s set) clone() set { return set{maps.Clone(s.present), maps.Clone(s.marks), maps.Clone(s.debts)} }

// replaying goes through the record in order.
type replaying struct {
	*trial
	set
	files   map[string]set
	history map[control][]moment
	// sources holds, for each track that the producer copied by hand, the track that it is a copy of.
	sources map[Serial]Serial
	// makers holds the operation that made each of Reprise's tracks.
	makers map[Serial]*operation
	// recorded holds the recording tracks whose take a lease has wound up. From then on their arm is like any other.
	recorded map[Serial]bool
	// ignored holds the arms that Live took no notice of, and that nothing has moved since.
	ignored map[control]*operation
	// touched holds the tracks that each handle or operation has been given, has made or has changed.
	members, touched map[string][]Serial
	// moved holds what each operation has done, and opened each value as it was before its first move in this Live.
	moved  map[string][]move
	opened map[control]string
	// devices holds the device of each knob that a call has moved.
	devices map[Serial]Serial
	// Live makes some changes a moment after their cause, and these are the latest causes.
	handShifted time.Time
	lastShifter *operation
	clicks      clicks
	// now is when the callback that is being judged began.
	now time.Time
}

func (t *trial) replay() {
	r := &replaying{
		trial: t, set: newSet(), files: map[string]set{}, history: map[control][]moment{}, sources: map[Serial]Serial{},
		makers: map[Serial]*operation{}, members: map[string][]Serial{}, touched: map[string][]Serial{},
		recorded: map[Serial]bool{}, ignored: map[control]*operation{}, moved: map[string][]move{}, opened: map[control]string{},
		devices: map[Serial]Serial{},
	}
	events := slices.DeleteFunc(slices.Clone(t.Record), func(e Event) bool { return e.Event == "id" || e.Event == "packet" || e.Event == "truth" })
	for len(events) > 0 {
		first, run := events[0], 1
		switch {
		case first.Event == "start":
			r.open(first)
		case first.Event == "save":
			r.files[first.Path] = r.clone()
		case first.ours():
			// What one write or lease does in one callback is taken as a whole: nobody can see the states between.
			for run < len(events) && events[run].ours() && events[run].Callback == first.Callback &&
				events[run].Write == first.Write && events[run].Lease == first.Lease {
				run++
			}
			r.byReprise(events[:run], run < len(events) && events[run].Event == "crash")
		case first.Script == "Hand" || r.clicks.redone(first):
			r.byHand(first)
		default:
			r.byLive(first)
		}
		events = events[run:]
	}
	r.judgeLeftovers()
	for c := range r.ignored {
		r.judgeIgnored(c, time.Time{})
	}
}

func (r *replaying) open(event Event) {
	r.set, r.clicks = newSet(), clicks{}
	if saved, found := r.files[event.Path]; found {
		r.set = saved.clone()
	}
	clear(r.history)
	clear(r.opened)
	for c := range r.ignored {
		r.judgeIgnored(c, event.at())
	}
	for _, track := range event.Tracks {
		r.present[track.Serial] = true
	}
}

// rearrange follows the list of tracks, and returns those that came and went.
func (r *replaying) rearrange(event Event) (added, removed []Serial) {
	for _, change := range event.Changes {
		if change.Field == "tracks" {
			added, removed = append(added, change.Added...), append(removed, change.Removed...)
		}
	}
	for _, track := range removed {
		delete(r.present, track)
	}
	for _, track := range added {
		r.present[track] = true
	}
	return added, removed
}

// byReprise judges one callback's calls. cutShort is true if Live died before they were over.
func (r *replaying) byReprise(events []Event, cutShort bool) {
	first := events[0]
	clicked, mistaken := r.clicks.followReprise(events)
	if mistaken {
		r.verdict.MistakenClicks++
	}
	o := r.owners[first.Write]
	if first.Lease != "" {
		o = r.owners[first.Lease]
	}
	if o == nil {
		if first.Lease != "" || first.Write == "" && slices.ContainsFunc(events, Event.acts) {
			r.find(WrongTarget, "callback %d acted for no operation", first.Callback)
		}
		return
	}
	r.now = first.at()
	r.enrol(o)
	var moves []move
	// unfinished holds the arms that last moved with the selection. The rest of the callback would have put them right.
	unfinished := map[control]bool{}
	for _, event := range events {
		r.judgeCall(o, event)
		for _, change := range event.Changes {
			m := moveOf(change)
			unfinished[m.control] = cutShort && m.what == arm && selectedIn(event) != 0
			if at := slices.IndexFunc(moves, func(earlier move) bool { return earlier.control == m.control }); at >= 0 {
				moves[at].to, moves[at].removes = m.to, moves[at].removes || m.removes
			} else if m.track != 0 {
				moves = append(moves, m)
			}
		}
	}
	for _, m := range moves {
		if slices.Contains(clicked, move{control: m.control, from: m.to, to: m.from}) {
			r.note(m, first, true)
		} else if m.from != m.to && !unfinished[m.control] || m.what == "devices" {
			r.judgeTarget(o, m)
			r.judgeMove(o, m, first)
			r.moved[o.ID] = append(r.moved[o.ID], m)
		}
	}
	// A write that Live died under has no end, and no song to be heard in.
	if last := events[len(events)-1]; first.Lease == "" && last.Member == endStep {
		r.judgeEffect(o)
		r.settleMutes(o)
		r.judgeSilence(o, first.at(), last.at())
	}
}
