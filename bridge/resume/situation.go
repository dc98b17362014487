package resume

import (
	"slices"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/live"
)

// Situation is all the evidence that a verdict rests on.
type Situation struct {
	Input api.ResumeInput
	api.Observed
	// Set is the open Set. When Live is not connected it is the last observation, if any, and Silence says why.
	Set      *live.Set
	Silence  string
	LastStop handles.Stop
	// Relate compares a remembered Set with the open one. It says OtherSet when Live is not connected.
	Relate func(handles.SetRef) handles.Relation

	Choice
	// Record is the chosen checkpoint as clients see it.
	Record   *api.Checkpoint
	Criteria []api.CriterionCheck
	// Difference is from the checkpoint or, with none, from the attached comparisons.
	Difference Difference
	// Since names the baseline of Difference, if there is one.
	Since string

	// Recent are the newest of the operations after the checkpoint, and Ran counts them all by outcome.
	Recent []Operation
	Ran    map[live.Outcome]int
	// Unfinished are the operations that are running, unknown with no decision, or partial with something left to do.
	Unfinished  []Operation
	Comparisons []api.Comparison
	Captures    []Capture
	Leftovers   []api.Leftover
	SaveNotice  string
	// Mentioned are the records that previousContext names and that exist.
	Mentioned []api.NextCall
}

// Capture is an unreleased capture.
type Capture struct {
	api.Capture
	// Here is false if it was made in a Set that cannot be the open one.
	Here bool
}

func (s *Situation) connected() bool { return s.Live == api.Connected }

// concerns reports whether something remembered may be about the Set that is, or will next be, open.
func (s *Situation) concerns(ref handles.SetRef) bool {
	return !s.connected() || ref.Epoch == "" || s.Relate(ref) != handles.OtherSet || ref.MayBe(s.Set)
}

func (s *Situation) anythingToCheck() bool {
	return s.Checkpoint != nil || len(s.Rivals)+len(s.Unfinished)+len(s.Comparisons)+len(s.Captures)+len(s.Leftovers) > 0
}

// outsideEdits leaves out the tracks that others merely pushed along, since what pushed them is listed.
func (s *Situation) outsideEdits() []api.Change {
	outside := s.Difference.Outside()
	if causes := slices.DeleteFunc(slices.Clone(outside), func(c api.Change) bool { return c.Shifted }); len(causes) > 0 {
		return causes
	}
	return outside
}
