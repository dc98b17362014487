package bridge

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/bridge/resume"
	"github.com/reprise-live/reprise/capture"
	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/handles/guard"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/fault"
)

var _ = handle(api.ClearLeftovers, (*Bridge).clearLeftovers)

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
	owed := resume.Owed(operation, savedAt(ref.Path), relation != handles.SameEpoch)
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
	position, err := handles.JournalPosition(r.store)
	if err != nil {
		return err
	}
	leased, err := handles.Operations(r.store, handles.Query{Leased: true, After: position - journalReach, Limit: leasesRecalled})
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

func (b *Bridge) clearLeftovers(ctx context.Context, c call, in api.ClearLeftoversInput) (api.WriteReply, error) {
	reply, _, err := b.write(ctx, c, b.guard.Submit, func(ctx context.Context) (*guard.Plan, error) {
		operation, err := b.guard.Operation(in.OperationID)
		if err != nil {
			return nil, err
		}
		open, err := b.observer.Whole(ctx)
		if err != nil {
			return nil, err
		}
		if !b.observer.Follow(operation.Set).MayBe(open) {
			return nil, fault.New(fault.NotEligible, "that operation was in another Set; open it first").WithField("operationId").WithNext("resume_session")
		}
		left, _ := b.leftoversOf(operation, open)
		return planClearing(operation, open, left), nil
	})
	return reply, err
}

// planClearing puts back each value that is proved to be left over, and only while it still is.
func planClearing(operation *handles.Operation, open *live.Set, left []resume.Leftover) *guard.Plan {
	plan := &guard.Plan{Summary: "Clear what was left by: " + operation.Summary, Handle: operation.ID, Present: len(left) == 0}
	var write guard.Write
	for _, each := range left {
		if !each.Seen {
			plan.Warnings = append(plan.Warnings, fmt.Sprintf("%s, but that cannot be proved, so put it right in Live if need be.", each))
			continue
		}
		write.Performs = append(write.Performs, len(plan.Steps))
		if each.Track != nil {
			plan.Steps = append(plan.Steps, fmt.Sprintf("Delete the temporary track %q, which is as Reprise made it", each.Track.Name))
			deleteUnedited(&write, each.Track)
			continue
		}
		plan.Steps = append(plan.Steps, fmt.Sprintf("%s: put it back", each))
		write.Guards = append(write.Guards, each.Is(each.Held).Else("a value has been changed since this was planned"))
		write.Steps = append(write.Steps, live.Put(each.Fact, each.Back))
		write.Effects = append(write.Effects, handles.Effect{Check: each.Is(each.Back).Else("a value that was put back has changed"), Tag: each.Tag, Later: true})
	}
	if len(write.Steps) == 0 {
		plan.Steps = []string{"Stop reporting them; nothing changes in Live"}
		plan.Run = func(_ context.Context, run *guard.Run) error { return run.Local(nil, 0) }
		return plan
	}
	plan.Set = handles.RefOf(open)
	plan.Run = func(_ context.Context, run *guard.Run) error {
		_, err := run.Write(write)
		return err
	}
	return plan
}

// deleteUnedited adds to a write the deleting of a track, provided that it is as it was read.
func deleteUnedited(write *guard.Write, track *live.Track) {
	const edited = "the temporary track has been edited since this was planned"
	of := func(name string) live.Fact { return live.FactOf(track.ID, name) }
	write.Guards = append(write.Guards,
		of("name").Is(track.Name).Else(edited), of("mute").Is(track.Mute).Else(edited), of("clips").Is(track.Content.ClipsDigest).Else(edited),
		of("devices").Is(track.Content.DevicesDigest).Else(edited), of("mixer").Is(track.Content.Mixer.Digest).Else(edited),
		live.FactOf(live.TheSong, "recording").Is(false).Ineligible("Live is recording"))
	write.Steps = append(write.Steps, live.DeleteTrack(track.ID))
	write.Effects = append(write.Effects, handles.Effect{Check: of("exists").Is(false).Else("the temporary track is back"), Tag: track.Tag, Absent: true})
}
