package bridge

import (
	"context"
	"fmt"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/bridge/resume"
	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/handles/guard"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/fault"
)

var _ = handle(api.ClearLeftovers, (*Bridge).clearLeftovers)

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
	of := func(name live.Property) live.Fact { return live.FactOf(track.ID, name) }
	write.Guards = append(write.Guards,
		of(live.FactName).Is(track.Name).Else(edited), of(live.FactMute).Is(track.Mute).Else(edited), of(live.FactClips).Is(track.Content.ClipsDigest).Else(edited),
		of(live.FactDevices).Is(track.Content.DevicesDigest).Else(edited), of(live.FactMixer).Is(track.Content.Mixer.Digest).Else(edited),
		of(live.FactFrozen).Is(false).Else(edited), live.FactOf(live.TheSong, live.FactRecording).Is(false).Ineligible("Live is recording"))
	write.Steps = append(write.Steps, live.DeleteTrack(track.ID))
	write.Effects = append(write.Effects, handles.Effect{Check: of(live.FactExists).Is(false).Else("the temporary track is back"), Tag: track.Tag, Absent: true})
}
