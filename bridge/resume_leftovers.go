package bridge

import (
	"context"
	"slices"
	"strings"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/bridge/resume"
	"github.com/reprise-live/reprise/capture"
	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/live"
)

// leftoversOf checks what an operation's leases owe against the open Set, which is nil if Live gave none.
// inFile is true if the Set's file was written while one of them was held.
func (b *Bridge) leftoversOf(operation *handles.Operation, open *live.Set) (left []resume.Leftover, inFile bool) {
	ref := b.observer.Follow(operation.Set)
	relation := handles.OtherSet
	if open != nil {
		if relation = ref.Relate(open); !ref.MayBe(open) {
			return nil, false
		}
	}
	owed := resume.Owed(operation, open, relation, savedAt(ref.Path))
	left = resume.Leftovers(owed.Holds, open, relation)
	if relation != handles.SameEpoch && relation.Proved() {
		left = resume.WithTemporaryTrack(left, operation, open)
	}
	return left, owed.InFile
}

func (r *resuming) findLeftovers(context.Context) error {
	for _, c := range r.Captures {
		if len(c.Leftovers) > 0 {
			r.Leftovers = append(r.Leftovers, api.Leftover{State: api.Changed, NextCall: api.NextCall{
				Call: api.FinishLiveAudioCapture.Name, Arguments: map[string]any{"captureId": c.CaptureID, "cancel": true}, Why: strings.Join(c.Leftovers, "; "),
			}})
		}
	}
	leased, err := handles.Operations(r.store, handles.Query{Leased: true, Reach: journalReach, Limit: leasesRecalled})
	if err != nil {
		return err
	}
	for _, operation := range leased {
		left, inFile := r.leftoversOf(operation, r.open)
		if inFile && r.Relate(operation.Set) == handles.SameEpoch {
			r.SaveNotice = "The Set was saved while " + operation.ID + " had temporary values in it. Save it again, or the file keeps them."
		}
		if len(left) == 0 {
			continue
		}
		settled, err := r.settledSince(operation, left)
		if err != nil {
			return err
		}
		at := slices.IndexFunc(r.Captures, func(c resume.Capture) bool { return c.CaptureID == operation.Handle })
		if settled || at >= 0 && len(r.Captures[at].Leftovers) > 0 {
			continue
		}
		if !api.ClearLeftovers.Surfaces.Has(r.surface) {
			var reports []api.Leftover
			reports, left = resume.TrackReports(left)
			if r.Leftovers = append(r.Leftovers, reports...); len(left) == 0 {
				continue
			}
		}
		report := resume.LeftoverReport(operation.ID, left)
		if at >= 0 && report.State == api.NotObserved {
			report.Call, report.Arguments = api.FinishLiveAudioCapture.Name, map[string]any{"captureId": operation.Handle, "cancel": true}
		}
		r.Leftovers = append(r.Leftovers, report)
	}
	return nil
}

// settledSince reports whether an operation's leftovers have been dealt with, so that the same values now are the producer's.
func (r *resuming) settledSince(operation *handles.Operation, left []resume.Leftover) (bool, error) {
	if slices.ContainsFunc(left, func(l resume.Leftover) bool { return l.Seen && l.Track == nil }) && r.open.Epoch != operation.Set.Epoch {
		return false, nil // the Set itself still marks that value
	}
	queries := []handles.Query{{Name: api.ClearLeftovers.Name, Handle: operation.ID}}
	if operation.Kind == capture.Kind {
		queries = append(queries, handles.Query{Name: api.FinishLiveAudioCapture.Name, Handle: operation.Handle})
	}
	seen := slices.ContainsFunc(left, func(l resume.Leftover) bool { return l.Seen })
	for _, query := range queries {
		query.Outcome, query.Limit = live.Applied, 1
		found, err := handles.Operations(r.store, query)
		if err != nil {
			return false, err
		}
		// One that wrote nothing dismisses only what cannot be proved, and a write is lost if the Set is opened again unsaved.
		if len(found) > 0 && (!seen || len(found[0].Writes) > 0 &&
			(found[0].Set.Epoch == r.open.Epoch || savedAt(r.open.Song.Path).After(found[0].EndedAt))) {
			return true, nil
		}
	}
	if was := r.baseline; was != nil && was.Epoch != operation.Set.Epoch && was.At.After(operation.StartedAt) && r.Relate(r.Checkpoint.Body.Set).Proved() {
		then, _ := r.leftoversOf(operation, was)
		return len(then) == 0, nil
	}
	return false, nil
}
