package recovery

import (
	"context"
	"slices"

	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/handles/guard"
	"github.com/reprise-live/reprise/live"
)

// dismissal plans to stop offering items, for good.
func (o *Offer) dismissal(items []*Item) *guard.Plan {
	plan := &guard.Plan{Summary: "Stop offering " + live.Count(len(items), "item") + " of lost work", Present: len(items) == 0}
	var steps []int
	for i, item := range items {
		plan.Steps, steps = append(plan.Steps, "Give up "+item.String()), append(steps, i)
	}
	plan.Run = func(_ context.Context, run *guard.Run) error {
		return run.Local(func(tx *handles.Tx) error { return o.settle(tx, slices.Concat(items, o.repeatsOf(items))) }, steps...)
	}
	return plan
}

func (o *Offer) repeatsOf(items []*Item) (repeats []*Item) {
	for _, item := range items {
		repeats = append(repeats, o.repeats[item]...)
	}
	return repeats
}

// settle takes items off the offer.
func (o *Offer) settle(tx *handles.Tx, items []*Item) error {
	return o.update(tx, items, func(l *loss, own []*Item) {
		var ids []string
		for _, item := range own {
			ids = append(ids, item.ID)
		}
		l.Settled = union(l.Settled, ids)
	})
}

// update alters the record of each loss that some of the items are of.
func (o *Offer) update(tx *handles.Tx, items []*Item, alter func(*loss, []*Item)) error {
	for source, h := range o.records {
		if own := slices.DeleteFunc(slices.Clone(items), func(item *Item) bool { return item.Source != source }); len(own) > 0 {
			if err := changeLoss(tx, h, func(l *loss) { alter(l, own) }); err != nil {
				return err
			}
		}
	}
	return nil
}
