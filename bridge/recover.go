package bridge

import (
	"context"
	"path/filepath"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/bridge/internal/checkpoint"
	"github.com/reprise-live/reprise/bridge/internal/recovery"
	"github.com/reprise-live/reprise/handles/guard"
)

var _ = handle(api.RecoverWork, (*Bridge).recoverWork)

func (b *Bridge) recoveries() *recovery.Desk {
	return &recovery.Desk{Book: b.checkpoints, Link: b.link, Rebuild: b.recipes().Rebuild}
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
		plan, refused, err := b.recoveries().Plan(ctx, recovery.Request{Items: in.Items, From: in.From, Directory: in.Directory, Dismiss: in.Dismiss})
		select {
		case first <- refused:
		default:
		}
		return plan, err
	})
	if len(first) > 0 {
		out.Refused = each(<-first, func(refusal recovery.Refusal) api.RefusedItem { return refusalRecord(refusal, c.Plain) })
	}
	out.Files, _ = reply.Result.([]string)
	if err == nil && in.From == "" && reply.Operation != nil {
		b.config.Publish(api.Event{Kind: api.EventTimeline})
	}
	return out, err
}

func refusalRecord(refusal recovery.Refusal, plain bool) api.RefusedItem {
	record := api.RefusedItem{Code: string(refusal.Reason), Message: refusal.Message.In(plain)}
	if record.ItemID, record.Kind = refusal.ID, string(recovery.Other); refusal.Item != nil {
		record.LostItemBrief = lostBrief(refusal.Item)
	}
	return record
}
