package judge

import (
	"slices"
	"sort"
	"strings"
	"time"
)

// state is what a track held from some time on. It has no values while the track is not in the Set.
type state struct {
	at     time.Time
	byHand bool
	values map[string]string
}

// truth holds the states of each track in order, as the witness read them from the simulator's model.
type truth map[Serial][]state

func truthOf(record []Event) truth {
	t := truth{}
	var started float64
	for _, event := range record {
		if event.Script == "Witness" {
			event.Time = started // it is loaded a moment after the Set, and tells how that was opened
		}
		if event.Event == "start" {
			started = event.Time
			for track := range t {
				if !slices.Contains(event.Tracks, struct{ Serial Serial }{track}) {
					t[track] = append(t[track], state{at: event.at()})
				}
			}
		}
		for track, values := range event.Holds {
			t[track] = append(t[track], state{event.at(), event.Script == "Hand", values})
		}
	}
	return t
}

// upTo returns a track's states until a time.
func (t truth) upTo(track Serial, at time.Time) []state {
	states := t[track]
	return states[:sort.Search(len(states), func(i int) bool { return states[i].at.After(at) })]
}

func (t truth) at(track Serial, at time.Time) map[string]string {
	if states := t.upTo(track, at); len(states) > 0 {
		return states[len(states)-1].values
	}
	return nil
}

// span is a stretch of time in which a reading was made.
type span struct{ from, to time.Time }

// during returns each value that a control had in a span. It is absent for a track that was not in the Set.
func (t truth) during(track Serial, what string, s span) []string {
	value := func(values map[string]string) string {
		if values == nil {
			return absent
		}
		return values[what]
	}
	had := []string{value(t.at(track, s.from))}
	for _, each := range t.upTo(track, s.to)[len(t.upTo(track, s.from)):] {
		if !slices.Contains(had, value(each.values)) {
			had = append(had, value(each.values))
		}
	}
	return had
}

const absent = "absent"

// notesOf lists a track's notes, whichever clips they are in.
func notesOf(values map[string]string) (all []string) {
	for word := range strings.FieldsSeq(values[notes]) {
		_, note, _ := strings.Cut(word, ":")
		all = append(all, note)
	}
	return all
}

// count returns how often the Set held each note at a time.
func (t truth) count(at time.Time) map[string]int {
	counts := map[string]int{}
	for track := range t {
		for _, note := range notesOf(t.at(track, at)) {
			counts[note]++
		}
	}
	return counts
}

// last returns the latest event of one of these kinds before a time, or none.
func (t *trial) last(before time.Time, kinds ...string) Event {
	for _, event := range slices.Backward(t.Record) {
		if event.at().Before(before) && slices.Contains(kinds, event.Event) {
			return event
		}
	}
	return Event{}
}
