package live

import (
	"cmp"
	"encoding/json"
	"slices"
)

// StepChange is what one step of a write changes in the Set, as the journal keeps it.
type StepChange struct {
	// Step is the step's place in its write.
	Step int `json:"step"`
	// TrackName and Tag are empty for a change to the song.
	TrackName string `json:"trackName,omitempty"`
	Tag       Tag    `json:"tag,omitempty"`
	What      string `json:"what"`
	// Old and New are as Live shows them. Old is empty if it is not known.
	Old string `json:"old,omitempty"`
	New string `json:"new"`
	// Was is the value that a Put replaces, if that is known.
	Was Value `json:"was,omitzero"`
}

// Changes returns what the write would change in the Set that a reading shows. The reading may be nil.
func (w Write) Changes(reading *Set) []StepChange {
	var changes []StepChange
	for i, step := range w.Steps {
		// What is set on a track that this write makes is part of making it.
		onNewTrack := slices.ContainsFunc(w.Steps[:i], func(earlier Step) bool { return earlier.MakesTrack() && earlier.As == step.Of })
		if !step.lasts() || onNewTrack {
			continue
		}
		subject, traits := reading.subject(step.Of), verbs[step.Verb]
		change := StepChange{Step: i, What: traits.what, New: traits.result}
		if subject.track != nil {
			change.TrackName, change.Tag = subject.track.Name, subject.track.Tag
		}
		if fact, sets := step.Sets(); sets {
			change.What, change.Old, change.New = subject.what(step.Fact), step.oldShown, step.Shown()
			if was, known := w.valueBefore(fact, reading); known {
				change.Was = ValueOf(was)
				change.Old = cmp.Or(change.Old, step.Fact.Show(change.Was))
			}
		} else if step.MakesTrack() {
			change.TrackName, change.Tag = w.nameGiven(step.As), step.Tag
		}
		changes = append(changes, change)
	}
	return changes
}

func (w Write) valueBefore(fact Fact, reading *Set) (any, bool) {
	if at := slices.IndexFunc(w.Guards, func(guard Check) bool { return guard.Fact == fact && !guard.Not }); at >= 0 {
		return w.Guards[at].Value, true
	}
	return reading.Value(fact)
}

func (w Write) nameGiven(track string) (name string) {
	for _, step := range w.Steps {
		if fact, sets := step.Sets(); sets && fact == FactOf(track, FactName) {
			name = step.Shown()
		}
	}
	return name
}

// Showing gives a Put the texts that Live shows for the value that it replaces and the one that it sets.
func (s Step) Showing(was, now string) Step {
	s.oldShown, s.newShown = was, now
	return s
}

// Shown returns the value that a Put sets, as Live shows it.
func (s Step) Shown() string { return cmp.Or(s.newShown, s.Fact.Show(ValueOf(s.Value))) }

// ValueOf returns a Go value as a fact's.
func ValueOf(value any) Value {
	text, _ := json.Marshal(value) // facts are plain data
	return Value{text}
}
