// Package resume judges interrupted work: it gathers what the store and one reading of Live show,
// and finds what stands in the way of carrying on.
//
// The verdict is codes and values, is computed for each call and is never stored, so the same evidence
// always gives the same answer. Only [Clear] plans a write.
package resume

import (
	"slices"

	"github.com/reprise-live/reprise/bridge/internal/checkpoint"
	"github.com/reprise-live/reprise/bridge/internal/recovery"
	"github.com/reprise-live/reprise/capture"
	"github.com/reprise-live/reprise/comparison"
	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/handles/ledger"
	"github.com/reprise-live/reprise/live"
)

// Request is what a client can restate. All of it is optional.
type Request struct {
	CheckpointID string
	// Continues names a checkpoint too, and vouches that Objective and Permissions are its own in other words.
	Continues       string
	Objective       string
	Permissions     []string
	PreviousContext string
	// Full asks for every operation since the checkpoint.
	Full bool
}

// Situation is all the evidence that a verdict rests on.
type Situation struct {
	Request
	handles.Look
	// Relate compares a remembered Set with the open one. It says OtherSet when Live gave no answer.
	Relate func(handles.SetRef) handles.Relation

	// Checkpoint is nil if there is no task, or if Rivals has several to choose among.
	Checkpoint *checkpoint.Handle
	Rivals     []*checkpoint.Handle
	// Baseline is the checkpoint's reading, if it has one.
	Baseline *live.Set
	Criteria []checkpoint.Criterion
	// Account is since the checkpoint or, with none, since the attached comparisons. Since names that handle, if there is one.
	Account ledger.Account
	Since   string
	// Lost is the unsaved work that is on offer. LostInCrash counts those items that a crash took and that nobody has decided about.
	Lost        *recovery.Offer
	LostInCrash int

	// Recent are the newest of the operations after the checkpoint, or of all with none. Ran counts them all by outcome.
	Recent []Line
	Ran    map[live.Outcome]int
	// Unfinished are the operations that are running, unknown with no decision, or partial with something left to do.
	Unfinished  []checkpoint.Operation
	Comparisons []*comparison.View
	// Captures are those that have not been released.
	Captures []*capture.View
	ledger.Left
	// Mentioned are the records that PreviousContext names and that exist.
	Mentioned []Record
}

// Line is one operation, or a run of presses and the last of them.
type Line struct {
	checkpoint.Operation
	Count int
}

// Record names an operation or a handle.
type Record struct{ Kind, ID string }

// Here reports whether something remembered may be about the Set that is, or will next be, open.
func (s *Situation) Here(ref handles.SetRef) bool {
	return s.Open() == nil || ref.Epoch == "" || s.Relate(ref) != handles.OtherSet || ref.MayBe(s.Set)
}

// OutsideEdits leaves out the tracks that others merely pushed along, since what pushed them is listed.
func (s *Situation) OutsideEdits() []ledger.Entry {
	outside := s.Account.Outside()
	if causes := slices.DeleteFunc(slices.Clone(outside), func(e ledger.Entry) bool { return e.Shifted }); len(causes) > 0 {
		return causes
	}
	return outside
}
