package bridge

import (
	"context"
	"time"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/bridge/internal/recovery"
	"github.com/reprise-live/reprise/handles/timeline"
)

var (
	_ = handle(api.GetTimeline, (*Bridge).getTimeline)
	_ = handle(api.SetWatch, (*Bridge).setWatch)
)

// changesListed is how many changes one entry of the timeline spells out.
const changesListed = 200

func (b *Bridge) setWatch(_ context.Context, _ call, in api.SetWatchInput) (api.Watch, error) {
	if err := b.timeline.Watch(in.State == "on"); err != nil {
		return api.Watch{}, err
	}
	return b.watch()
}

func (b *Bridge) watch() (api.Watch, error) {
	switch state, err := b.timeline.State(); {
	case state.StoppedItself():
		return api.Watch{State: "stopped", Reason: "Live twice died while Reprise was reading it for the timeline, so Reprise has stopped watching. " +
			"Work is not kept for recovery until you run `reprise watch on`."}, err
	case state.Off:
		return api.Watch{State: "off"}, err
	default:
		return api.Watch{State: "on"}, err
	}
}

func (b *Bridge) getTimeline(ctx context.Context, _ call, in api.GetTimelineInput) (out api.Timeline, err error) {
	if out.Watch, err = b.watch(); err != nil {
		return out, err
	}
	look, err := b.observer.Look(ctx, b.observer.Outline)
	if err != nil || look.Set == nil {
		return out, err
	}
	all, err := b.timeline.Moments()
	if err != nil {
		return out, err
	}
	all = timeline.Of(all, look.Set)
	place := func(i int) int64 { return all[i].At.UnixNano() }
	listed, next, err := page(in.Page, place, func(before int64, limit int) (found []int, _ error) {
		for i := range all {
			if len(found) < limit && (before == 0 || place(i) < before) {
				found = append(found, i)
			}
		}
		return found, nil
	})
	out.NextCursor = next
	for _, i := range listed {
		entry := api.Moment{At: all[i].At, Kind: string(all[i].Kind), SetPath: all[i].Set.Path}
		if i+1 < len(all) {
			entry.Before = all[i+1].At.Format(time.RFC3339Nano)
			changes, err := b.changesBetween(all[i+1], all[i])
			if err != nil {
				return out, err
			}
			entry.Changes, entry.MoreChanges = changes[:min(len(changes), changesListed)], max(0, len(changes)-changesListed)
		}
		out.Entries = append(out.Entries, entry)
	}
	return out, err
}

func (b *Bridge) changesBetween(earlier, later timeline.Moment) ([]api.Change, error) {
	if earlier.Reading == later.Reading {
		return nil, nil
	}
	was, err := b.timeline.Reading(earlier)
	if err != nil {
		return nil, err
	}
	now, err := b.timeline.Reading(later)
	if err != nil || was == nil || now == nil {
		return nil, err
	}
	entries, err := b.checkpoints.Between(was, now, later.At)
	return itemRecords(entries, recovery.ItemIDs(b.store, was, now)), err
}
