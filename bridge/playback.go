package bridge

import (
	"context"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/bridge/internal/everyday"
	"github.com/reprise-live/reprise/handles/guard"
)

var (
	_ = handle(api.Play, (*Bridge).play)
	_ = handle(api.Stop, (*Bridge).stopPlayback)
)

func (b *Bridge) player() everyday.Player {
	return everyday.Player{Store: b.store, Observer: b.observer, Comparisons: b.comparisons}
}

func (b *Bridge) play(ctx context.Context, c call, in api.PlayInput) (api.WriteReply, error) {
	target := everyday.Target{ClipID: string(in.ClipID), ComparisonID: in.ComparisonID, Section: sectionRequest(in.SectionInput)}
	if err := target.Check(in.Loop); err != nil {
		return api.WriteReply{}, err
	}
	return b.submitChange(ctx, c, func(ctx context.Context) (*everyday.Change, error) { return b.player().Play(ctx, target, in.Loop) })
}

func (b *Bridge) stopPlayback(ctx context.Context, c call, in api.StopInput) (api.WriteReply, error) {
	target := everyday.Target{ClipID: string(in.ClipID), ComparisonID: in.ComparisonID}
	if err := target.Check(false); err != nil {
		return api.WriteReply{}, err
	}
	out, _, err := b.write(ctx, c, b.guard.Stop, func(ctx context.Context) (*guard.Plan, error) { return b.player().Stop(ctx, target) })
	return out, err
}
