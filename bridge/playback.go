package bridge

import (
	"context"
	"fmt"
	"time"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/bridge/internal/everyday"
	"github.com/reprise-live/reprise/comparison"
	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/handles/guard"
	"github.com/reprise-live/reprise/handles/playhead"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/fault"
	"github.com/reprise-live/reprise/live/link"
)

var (
	_ = handle(api.Play, (*Bridge).play)
	_ = handle(api.Stop, (*Bridge).stopPlayback)
)

// stopPatience is how long a stop waits for a busy Live to say where its clips are.
const stopPatience = 6 * time.Second

// playable is what a clipId or a comparisonId names in the open Set.
type playable struct {
	set   *live.Set
	name  string
	parts []everyday.Part
	// warnings name the sides that are left out.
	warnings []string
}

func atMostOne(clip api.ClipID, comparison string) error {
	if clip != "" && comparison != "" {
		return api.Invalid("comparisonId", "give clipId or comparisonId, not both")
	}
	return nil
}

func (b *Bridge) play(ctx context.Context, c call, in api.PlayInput) (api.WriteReply, error) {
	if err := atMostOne(in.ClipID, in.ComparisonID); err != nil {
		return api.WriteReply{}, err
	}
	planner := func(ctx context.Context) (*everyday.Change, error) { return b.planPlay(ctx, in) }
	if in.ClipID == "" && in.ComparisonID == "" {
		if in.Loop {
			return api.WriteReply{}, api.Invalid("loop", "give the clipId or comparisonId of the Arrangement part to loop")
		}
		planner = b.planTransport
	}
	return b.submitChange(ctx, c, planner)
}

func (b *Bridge) planTransport(ctx context.Context) (*everyday.Change, error) {
	set, err := b.observer.Outline(ctx)
	if err != nil {
		return nil, err
	}
	return everyday.PlayTransport(set)
}

func (b *Bridge) planPlay(ctx context.Context, in api.PlayInput) (*everyday.Change, error) {
	target, err := b.playable(ctx, in.ClipID, in.ComparisonID, false)
	if err != nil {
		return nil, err
	}
	read := func(ctx context.Context, facts ...live.Fact) ([]live.Value, error) {
		return b.observer.Facts(ctx, target.set.Epoch, facts...)
	}
	if err := everyday.Sense(ctx, read, target.parts); err != nil {
		return nil, err
	}
	change, err := everyday.Play(target.set, target.name, target.parts, in.Loop)
	if err != nil {
		return nil, err
	}
	change.Warnings = append(change.Warnings, target.warnings...)
	return change, playhead.Memory{Store: b.store, Observer: b.observer}.Remember(ctx, target.set, &change.Write)
}

func (b *Bridge) stopPlayback(ctx context.Context, c call, in api.StopInput) (api.WriteReply, error) {
	if err := atMostOne(in.ClipID, in.ComparisonID); err != nil {
		return api.WriteReply{}, err
	}
	out, _, err := b.write(ctx, c, b.guard.Stop, func(ctx context.Context) (*guard.Plan, error) { return b.planStop(ctx, in) })
	return out, err
}

func (b *Bridge) planStop(ctx context.Context, in api.StopInput) (*guard.Plan, error) {
	if in.ClipID == "" && in.ComparisonID == "" {
		open, err := b.observer.Open()
		return everyday.StopTransport().Plan(open), err
	}
	// A long operation is when stop is wanted most, and is what makes Live busy.
	ctx, cancel := context.WithTimeoutCause(link.Patient(ctx), stopPatience,
		fault.New(fault.LiveBusy, "Live is not answering, so the clips could not be found").WithNext("stop"))
	defer cancel()
	target, err := b.playable(ctx, in.ClipID, in.ComparisonID, true)
	if err != nil {
		return nil, err
	}
	change, err := everyday.Stop(target.set, target.name, target.parts)
	if err != nil {
		return nil, err
	}
	return change.Plan(handles.RefOf(target.set)), nil
}

func (b *Bridge) playable(ctx context.Context, clipID api.ClipID, comparisonID string, toStop bool) (playable, error) {
	if comparisonID != "" {
		return b.comparedClips(ctx, comparisonID, toStop)
	}
	id, err := live.ParseID[live.ClipID]("clipId", string(clipID))
	if err != nil {
		return playable{}, err
	}
	set, err := b.observer.Parts(ctx)
	if err != nil {
		return playable{}, err
	}
	track, clip := set.Clip(id)
	if clip == nil {
		return playable{}, live.Stale("clipId", id, set.Epoch)
	}
	part := everyday.Part{Track: track, Clip: clip}
	return playable{set: set, name: part.String(), parts: []everyday.Part{part}}, nil
}

// comparedClips returns a comparison's clips. That of a side that is not ready is stopped, but never started.
func (b *Bridge) comparedClips(ctx context.Context, id string, toStop bool) (playable, error) {
	view, err := b.comparisons.Attached(ctx, id)
	if err != nil {
		return playable{}, err
	}
	target := playable{set: view.Set, name: fmt.Sprintf("comparison %s", live.Quote(view.Body.Name))}
	for _, side := range view.Sides {
		switch {
		case side.Discarded:
		case side.Clip == nil:
			target.warnings = append(target.warnings, fmt.Sprintf("%s has no clip in this Set, and is left out.", side.Side))
		case side.State != comparison.Ready && !toStop:
			target.warnings = append(target.warnings, fmt.Sprintf("%s is not ready (`%s`), and is left out.", side.Side, side.State))
		default:
			target.parts = append(target.parts, everyday.Part{Track: side.Track, Clip: side.Clip})
		}
	}
	if len(target.parts) == 0 {
		return playable{}, fault.New(fault.NotEligible, "none of this comparison's clips is left in the Set").WithNext("get_instrument_comparison")
	}
	return target, nil
}
