package bridge

import (
	"context"
	"path/filepath"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/bridge/internal/checkpoint"
	"github.com/reprise-live/reprise/bridge/internal/recovery"
	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/handles/guard"
	"github.com/reprise-live/reprise/live"
)

var _ = handle(api.RecoverWork, (*Bridge).recoverWork)

func (b *Bridge) recoveries() *recovery.Desk {
	return &recovery.Desk{Store: b.store, Link: b.link, Observer: b.observer, Timeline: b.timeline, Rebuild: b.recipes().Rebuild}
}

// rememberLosses has each closing put on record as it happens. moved is told of each change to the timeline.
func (b *Bridge) rememberLosses(moved <-chan struct{}) {
	for seen := live.Epoch(""); ; {
		select {
		case <-b.ctx.Done():
			return
		case <-moved:
		}
		// Nothing has closed while one Set stays open. With no Live there is no epoch.
		if open, _ := b.observer.Open(); open.Epoch == "" || open.Epoch != seen {
			seen = open.Epoch
			if err := b.recoveries().Remember(); err != nil && b.ctx.Err() == nil {
				b.config.Log.Warn("cannot record what a Set lost; trying again when asked", "error", err)
			}
		}
	}
}

func (b *Bridge) recoverWork(ctx context.Context, c call, in api.RecoverWorkInput) (out api.Recovery, err error) {
	switch {
	case in.Dismiss && (in.From != "" || in.Directory != ""):
		return out, api.Invalid("dismiss", "goes with neither from nor directory")
	case in.From != "" && len(in.Items) == 0:
		return out, api.Invalid("items", `is required with from: give the itemIds of get_changes, or ["all"]`)
	case in.Items != nil && len(in.Items) == 0:
		return out, api.Invalid("items", "must hold at least one id")
	case in.Directory != "" && !filepath.IsAbs(in.Directory):
		return out, api.Invalid("directory", "must be absolute, as the daemon does not share your working folder")
	}
	// The planner runs again when the plan is confirmed, long after this call has its answer. An age must mean the same moment then.
	in.From = checkpoint.Pinned(in.From)
	first := make(chan []recovery.Refusal, 1)
	var reply guard.Reply
	out.WriteReply, reply, err = b.write(ctx, c, b.guard.Submit, func(ctx context.Context) (*guard.Plan, error) {
		plan, refused, err := b.planRecovery(ctx, in)
		select {
		case first <- refused:
		default:
		}
		return plan, err
	})
	if len(first) > 0 {
		out.Refused = each(<-first, refusalRecord)
	}
	out.Files, _ = reply.Result.([]string)
	if err == nil && in.From == "" && reply.Operation != nil {
		b.config.Publish(api.Event{Kind: api.EventTimeline})
	}
	return out, err
}

func (b *Bridge) planRecovery(ctx context.Context, in api.RecoverWorkInput) (*guard.Plan, []recovery.Refusal, error) {
	toLive := in.Directory == "" && !in.Dismiss
	look, err := b.observer.Look(ctx, b.observer.Whole)
	if err == nil && look.Silence != nil && (toLive || in.From != "") {
		err = look.Silence
	}
	if err != nil {
		return nil, nil, err
	}
	offer, err := b.offer(ctx, look, in.From)
	if err != nil {
		return nil, nil, err
	}
	if toLive {
		return b.recoveries().Plan(ctx, offer, in.Items)
	}
	return offer.PlanWithoutLive(in.Items, in.Directory)
}

// offer returns the lost work or, with from, what differs from that baseline.
func (b *Bridge) offer(ctx context.Context, look handles.Look, from string) (*recovery.Offer, error) {
	if from == "" {
		return b.recoveries().Lost(ctx, look)
	}
	earlier, err := b.checkpoints.ToReturnTo(ctx, "from", from, look.Set)
	if err != nil {
		return nil, err
	}
	return b.recoveries().Since(earlier, look.Set)
}

func refusalRecord(refusal recovery.Refusal) api.RefusedItem {
	record := api.RefusedItem{Code: string(refusal.Reason), Message: refusal.Message}
	if record.ItemID, record.Kind = refusal.ID, string(recovery.Other); refusal.Item != nil {
		record.LostItemBrief = lostBrief(refusal.Item)
	}
	return record
}
