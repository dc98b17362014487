package handles

import (
	"slices"

	"github.com/reprise-live/reprise/live"
)

// Change is a change that an operation made, or may have made.
type Change struct {
	live.StepChange
	// By is the step that made it.
	By live.Step
}

// Inverse returns the step that puts the change back, if there is one.
func (c Change) Inverse() (live.Step, bool) {
	step, exists := c.By.Inverse(c.Was)
	return step.Showing(c.New, c.Old), exists
}

// HasInverse reports whether a step can put the change back.
func (c Change) HasInverse() bool {
	_, exists := c.Inverse()
	return exists
}

// Changes returns what the operation changed in the Set, or may have, in order. A value that it set twice is listed once.
func (o *Operation) Changes() []Change {
	var changes []Change
	newTracks := map[string]string{}
	for i := range o.Writes {
		write := &o.Writes[i]
		planned := write.Changes
		if planned == nil {
			planned = write.Request.Changes(nil) // a format-1 write has only its steps and guards
		}
		for _, each := range planned {
			change, made := write.made(each)
			name, onNewTrack := newTracks[change.By.Of]
			if !made || onNewTrack && change.By.Verb == live.VerbSet {
				continue // what it sets on a track of its own is part of making that
			}
			if id := write.Receipt.IDOf(change.By.As); change.By.MakesTrack() && id != change.By.As {
				newTracks[id] = change.TrackName
			} else if onNewTrack {
				change.TrackName = name
			}
			if at := slices.IndexFunc(changes, change.setsTheSameAs); at >= 0 {
				change.Was, change.Old = changes[at].Was, changes[at].Old
				changes = slices.Delete(changes, at, at+1)
			}
			changes = append(changes, change)
		}
	}
	return slices.DeleteFunc(changes, func(c Change) bool { return c.By.Verb == live.VerbSet && c.Was.Equals(c.By.Value) })
}

func (c Change) setsTheSameAs(other Change) bool {
	fact, sets := c.By.Sets()
	otherFact, otherSets := other.By.Sets()
	return sets && otherSets && fact == otherFact
}

// made corrects a planned change by the write's receipt, and reports whether it was or may have been made.
func (w *Write) made(planned live.StepChange) (Change, bool) {
	change := Change{StepChange: planned, By: w.Request.Steps[planned.Step]}
	if !w.Ran(planned.Step) {
		return change, w.Outcome.Unproved()
	}
	found, ran := w.Receipt.Replaced[planned.Step]
	if ran && !found.Equals(planned.Was) {
		change.Was, change.Old = found, change.By.Fact.Show(found)
	}
	return change, ran || change.By.Verb != live.VerbSet || len(change.By.Conditions) == 0
}
