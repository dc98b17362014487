package checkpoint

import (
	"slices"

	"github.com/reprise-live/reprise/capture"
	"github.com/reprise-live/reprise/comparison"
	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/live"
)

// Flaw is the code of why a piece of evidence does not hold.
type Flaw string

// The flaws.
const (
	NoRecord       Flaw = "no_record"
	NotApplied     Flaw = "not_applied"
	NothingToCheck Flaw = "nothing_to_check"
	NotReadBack    Flaw = "not_read_back"
	NotAttached    Flaw = "not_attached"
	SideUnready    Flaw = "side_unready"
	NoCandidate    Flaw = "no_candidate"
	LevelsStale    Flaw = "levels_stale"
	NotComplete    Flaw = "not_complete"
	Silent         Flaw = "silent"
	AudioGone      Flaw = "audio_gone"
)

// Evidence is one record that a claim cites, and whether it holds now. Reprise cannot tell whether it bears on the claim.
type Evidence struct {
	ID    string
	State handles.Check
	Flaw  Flaw
	// These are the records that were weighed. A finished comparison has its last operation too, and one that captures or matches has its handle.
	Operation  *Operation
	Comparison *comparison.View
	Capture    *capture.View
}

// Operation is a record of the journal with its readback.
type Operation struct {
	*handles.Operation
	Readback handles.Readback
}

// Undone reports whether the operation did work that is worth saving, and its readback no longer holds.
func (o Operation) Undone() bool {
	_, lasts := o.Work()
	return lasts && o.Readback.State == handles.Changed
}

// Criterion is an acceptance criterion with its evidence, all of which must hold.
type Criterion struct {
	Text     string
	Evidence []Evidence
}

// State is not observed for a criterion with no evidence.
func (c Criterion) State() handles.Check {
	if len(c.Evidence) == 0 {
		return handles.NotObserved
	}
	state := handles.Matched
	for _, each := range c.Evidence {
		state = state.And(each.State)
	}
	return state
}

func (c Criterion) holds() bool { return c.State() == handles.Matched }

// UnmetError is the refusal to close a task. It lists the criteria that are not known to hold.
type UnmetError []Criterion

func (UnmetError) Error() string { return "the task has criteria that are not known to hold" }

// judge sets the State and the Flaw from the records.
func (e *Evidence) judge() {
	switch {
	// A capture's operations are applied once it is launched or released, which proves no recording.
	case e.Capture != nil && (e.Operation == nil || e.Operation.Outcome == live.Applied):
		e.State, e.Flaw = judgeCapture(e.Capture)
	// A match's faders may be where it left them, though the sounds that it measured have changed.
	case e.Comparison != nil && e.Operation != nil && e.Operation.ID == e.ID && len(e.Comparison.StaleLevels()) > 0:
		e.State, e.Flaw = handles.Changed, LevelsStale
	case e.Operation != nil:
		e.State, e.Flaw = judgeOperation(e.Operation)
	case e.Comparison != nil:
		e.State, e.Flaw = judgeComparison(e.Comparison)
	default:
		e.State, e.Flaw = handles.NotObserved, NoRecord
	}
}

// judgeOperation holds for an applied operation whose work is still in Live.
func judgeOperation(o *Operation) (handles.Check, Flaw) {
	switch {
	case o.Outcome == live.Running || o.Outcome == live.Unknown:
		return handles.NotObserved, NotApplied
	case o.Outcome != live.Applied:
		return handles.Changed, NotApplied
	case len(o.Effects()) == 0:
		return handles.NotObserved, NothingToCheck
	case o.Readback.State != handles.Matched:
		return o.Readback.State, NotReadBack
	default:
		return handles.Matched, ""
	}
}

// Sides returns those of a comparison that have not been discarded.
func Sides(v *comparison.View) []comparison.SideView {
	return slices.DeleteFunc(slices.Clone(v.Sides), func(side comparison.SideView) bool { return side.Discarded })
}

// judgeComparison holds for an attached comparison that has something to compare, and all of it ready.
func judgeComparison(v *comparison.View) (handles.Check, Flaw) {
	switch sides := Sides(v); {
	case v.Status != comparison.Attached:
		return handles.NotObserved, NotAttached
	case slices.ContainsFunc(sides, func(side comparison.SideView) bool { return side.Missing || side.State != comparison.Ready }):
		return handles.Changed, SideUnready
	case len(sides) < 2:
		return handles.NotObserved, NoCandidate
	default:
		return handles.Matched, ""
	}
}

// UnderWay reports whether a capture has yet to end and be read.
func UnderWay(v *capture.View) bool {
	return v.Status == capture.Recording || v.Status == capture.Stopping || v.Status == capture.Finalizing
}

// judgeCapture holds for a complete capture that has sound in it, and whose audio is still somewhere.
func judgeCapture(v *capture.View) (handles.Check, Flaw) {
	switch {
	case UnderWay(v) || v.Status == capture.Unverified:
		return handles.NotObserved, NotComplete
	case v.Status != capture.Complete:
		return handles.Changed, NotComplete
	case v.Body.Evidence == nil || v.Body.Evidence.Silent:
		return handles.Changed, Silent
	case v.Copy == "" && (v.FileUnchanged == nil || !*v.FileUnchanged):
		return handles.Changed, AudioGone
	default:
		return handles.Matched, ""
	}
}
