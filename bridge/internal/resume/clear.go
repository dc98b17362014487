package resume

import (
	"context"
	"fmt"
	"slices"

	"github.com/reprise-live/reprise/capture"
	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/handles/guard"
	"github.com/reprise-live/reprise/handles/ledger"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/fault"
)

// Remedy is the way to be rid of a leftover.
type Remedy int

// The remedies.
const (
	// ClearAll is [Clear], for all that the leftover's operation left.
	ClearAll Remedy = iota
	// CancelCapture runs a capture's clean-up again, and releases it.
	CancelCapture
	// SetByHand puts the one value back as an ordinary change, if that can set it.
	SetByHand
)

// RemedyFor picks the remedy for a leftover. canClear says whether the caller is offered [Clear].
func (s *Situation) RemedyFor(left ledger.Leftover, canClear bool) Remedy {
	unreleased := slices.ContainsFunc(s.Captures, func(c *capture.View) bool { return c.ID == left.Loan.Handle })
	switch {
	case unreleased && left.Kind == ledger.HeldValue && (left.Name == live.FactArm || !left.Seen):
		return CancelCapture
	case left.Seen && (left.Kind == ledger.ArmedCopy || !canClear):
		return SetByHand
	default:
		return ClearAll
	}
}

// Clear returns the planner that clears what an operation left behind.
func Clear(book ledger.Ledger, operationID string) guard.Planner {
	return func(ctx context.Context) (*guard.Plan, error) {
		open, err := book.Observer.Whole(ctx)
		if err != nil {
			return nil, err
		}
		all, err := book.Leftovers(open)
		if err != nil {
			return nil, err
		}
		if left := all.Of(operationID); len(left) > 0 && left[0].Loan.Operation == operationID {
			return planClearing(open, left), nil
		}
		operation, err := handles.GetOperation(book.Store, operationID)
		if err != nil {
			return nil, err
		}
		if !book.Observer.Follow(operation.Set).MayBe(open) {
			return nil, fault.New(fault.NotEligible, "that operation was in another Set; open it first").WithField("operationId").WithNext("resume_session")
		}
		return &guard.Plan{Summary: "Clear what was left by: " + operation.Summary, Handle: operationID, Present: true}, nil
	}
}

// planClearing puts back each value that is proved to be left over, and only while it still is. left is of one operation.
func planClearing(open *live.Set, left []ledger.Leftover) *guard.Plan {
	loan := left[0].Loan
	plan := &guard.Plan{Summary: "Clear what was left by: " + loan.Summary, Handle: loan.Operation}
	var values guard.Write
	var writes []guard.Write
	for _, each := range left {
		switch {
		case !each.Seen:
			plan.Warnings = append(plan.Warnings, fmt.Sprintf("%s, but that cannot be proved, so put it right in Live if need be.", each))
		case each.Kind == ledger.ArmedCopy:
			plan.Warnings = append(plan.Warnings, each.String()+".")
		case each.Kind == ledger.TemporaryTrack:
			writes = append(writes, deleteUnedited(open, each.Track, len(plan.Steps)))
			plan.Steps = append(plan.Steps, fmt.Sprintf("Delete the temporary track %s, which is as Reprise made it", live.Quote(each.TrackName)))
		default:
			values.Performs = append(values.Performs, len(plan.Steps))
			values.Guards = append(values.Guards, each.Is(each.Held).Else("a value has been changed since this was planned"))
			values.Do(open, live.Put(each.Fact, each.Back))
			plan.Steps = append(plan.Steps, fmt.Sprintf("%s: put it back", each))
		}
	}
	if len(values.Steps) > 0 {
		writes = append(writes, values)
	}
	dismiss := func(tx *handles.Tx) error { return ledger.Dismiss(tx, loan.Operation) }
	if len(writes) == 0 {
		plan.Steps = []string{"Stop reporting them; nothing changes in Live"}
		plan.Run = func(_ context.Context, run *guard.Run) error { return run.Local(dismiss, 0) }
		return plan
	}
	writes[len(writes)-1].Commit = dismiss
	plan.Set, plan.Reading, plan.Writes = handles.RefOf(open), open, writes
	return plan
}

// deleteUnedited returns the write that deletes a track, provided that it is as it was read.
func deleteUnedited(open *live.Set, track *live.Track, step int) guard.Write {
	const label = "the temporary track"
	idle := live.OfSong(live.FactRecording).Is(false).Ineligible("Live is recording")
	write := guard.Deletion(open, track, label, append(track.AsRead(label, live.FactMute), idle)...)
	write.Performs = []int{step}
	return write
}
