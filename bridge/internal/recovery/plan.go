package recovery

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/reprise-live/reprise/comparison"
	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/handles/guard"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/fault"
	"github.com/reprise-live/reprise/live/say"
)

// mostWarnings is how many things to do by hand a plan spells out.
const mostWarnings = 40

// recovery is what one confirmation brings back.
type recovery struct {
	*Desk
	offer *Offer
	items []*Item
	*batch
	// rebuilt is the comparison among the items, or nil, and rebuild plans it.
	rebuilt *Item
	rebuild guard.Planner
}

// planIntoSet plans to bring items back into the open Set.
func (d *Desk) planIntoSet(ctx context.Context, o *Offer, ids []string) (*guard.Plan, []Refusal, error) {
	picked, refused, err := o.pick(ids, false)
	if err != nil {
		return nil, nil, err
	}
	r := &recovery{Desk: d, offer: o}
	plan := &guard.Plan{Set: handles.RefOf(o.Open), Reading: o.Open}
	var rebuilding *guard.Plan
	for _, item := range picked {
		switch {
		case item.Way == ByHand:
			refused = append(refused, refusalOf(item))
		case item.Kind != Comparison && r.needsOthersScenes(item) || item.Kind == Comparison && r.rebuilt != nil:
			refused = append(refused, Refusal{item.ID, item, NextTime, say.F("Not brought back yet: %s. %s", item, askAgain)})
		case item.Kind != Comparison:
			r.items = append(r.items, item)
		default:
			rebuild := d.Rebuild(item.Comparison.ID, comparison.Part{Track: item.Target.ID}, letters(item.Sides))
			if part, err := rebuild(ctx); fault.Is(err, fault.NotEligible, fault.InvalidArgument, fault.NotFound) {
				refused = append(refused, Refusal{item.ID, item, NoRecipe, say.F("Not brought back: %s: %s.", item, fault.From(err).Text())})
			} else if err != nil {
				return nil, nil, err
			} else if !part.Present {
				r.rebuilt, r.rebuild, rebuilding = item, rebuild, part
			}
		}
	}
	plan.Warnings = r.warnings(plan, refused)
	if plan.Present = len(r.items) == 0 && r.rebuilt == nil; plan.Present {
		if len(ids) > 0 && !slices.Contains(ids, All) {
			err = refusedError(refused)
		}
		return plan, refused, err
	}
	if r.batch, err = writesFor(o.Open, r.items); err != nil {
		return nil, nil, err
	}
	if slices.ContainsFunc(r.writes, func(w guard.Write) bool { return w.Creates }) && o.Open.Song.Recording {
		return nil, nil, fault.New(fault.NotEligible, recording).WithNext("get_live_state")
	}
	plan.Summary, plan.Steps, plan.Writes, plan.Run = r.summary(), r.steps, r.writes, r.run
	plan.Basis = []any{len(r.sounds)}
	if rebuilding != nil {
		plan.Set, plan.Kind, plan.Handle, plan.Basis = rebuilding.Set, rebuilding.Kind, rebuilding.Handle, []any{len(r.sounds), rebuilding.Basis}
		plan.Steps, plan.Warnings = slices.Concat(r.steps, rebuilding.Steps), append(plan.Warnings, rebuilding.Warnings...)
	}
	return plan, refused, nil
}

const askAgain = "It has to wait for the rest of this, so ask again afterwards."

// needsOthersScenes reports whether an item's slot depends on scenes that are being put back for another closing, or the other way round.
func (r *recovery) needsOthersScenes(item *Item) bool {
	lostScenes := func(i *Item) bool { return i.Way != AsValue && slices.Contains(i.Source.rows, -1) }
	for _, other := range r.items {
		if other.Way != AsValue {
			return item.Way != AsValue && other.Source != item.Source && (lostScenes(item) || lostScenes(other))
		}
	}
	return false
}

func (r *recovery) all() []*Item {
	if r.rebuilt == nil {
		return r.items
	}
	return append(slices.Clone(r.items), r.rebuilt)
}

func (r *recovery) summary() string {
	if all := r.all(); len(all) > 1 {
		return fmt.Sprintf("Bring back %s and %s", all[0], live.Count(len(all)-1, "other item"))
	}
	return "Bring back " + r.all()[0].String()
}

func (r *recovery) warnings(plan *guard.Plan, refused []Refusal) (warnings []string) {
	for _, refusal := range refused {
		warnings = append(warnings, plan.Say(refusal.Message))
	}
	for _, item := range r.all() {
		warnings = append(warnings, item.caveats()...)
	}
	if more := len(warnings) - mostWarnings; more > 0 {
		warnings = append(warnings[:mostWarnings], fmt.Sprintf("There are %d more of these. Writing the work to files lists them all.", more))
	}
	if len(r.items) > 0 && !r.items[0].Source.returning() {
		warnings = append(warnings, unseenWork)
	}
	return warnings
}

// answered records that the items are being dealt with. Where earlier closings lost the same work, it is taken off their offers.
func (r *recovery) answered(tx *handles.Tx) error {
	if err := r.offer.settle(tx, r.offer.repeatsOf(r.all())); err != nil {
		return err
	}
	return r.offer.update(tx, r.all(), func(l *loss, items []*Item) {
		if l.Answered = true; slices.Contains(items, r.rebuilt) {
			l.Begun = union(l.Begun, []string{r.rebuilt.ID})
		}
	})
}

// run gives the original its clips back before any candidate is copied from it.
func (r *recovery) run(ctx context.Context, run *guard.Run) error {
	if err := run.Local(r.answered); err != nil {
		return err
	}
	ids := map[string]live.TrackID{}
	for _, write := range r.writes {
		receipt, err := run.Write(bound(write, ids))
		if err != nil {
			return err
		}
		for name, id := range receipt.Bound {
			ids[name] = id
		}
	}
	// Live may yet move the selection to a new track, and a load goes wherever that is.
	for _, lease := range run.Operation().Leases {
		if _, err := run.AwaitLease(ctx, lease.ID); err != nil {
			return err
		}
	}
	var failure error
	for _, each := range r.sounds {
		err := r.load(ctx, run, r.set.Epoch, each, cmp.Or(ids[each.track], live.TrackID(each.track)))
		if fault.Is(err, fault.NotFound, fault.NotEligible, fault.InvalidArgument, fault.WriteFailed) {
			failure, err = bothFailed(failure, err), run.Fail(nil, each.step)
		}
		if err != nil {
			return err
		}
	}
	if r.rebuilt == nil {
		return failure
	}
	part, err := r.rebuild(ctx)
	if err == nil && (part.Present || len(r.steps)+len(part.Steps) != len(run.Operation().Steps)) {
		err = fault.New(fault.GuardFailed, "%s has changed since this was planned; ask for it again", r.rebuilt)
	}
	if err != nil {
		return err
	}
	return cmp.Or(run.RunWithin(ctx, part, len(r.steps)), failure)
}

// bothFailed adds a failure's words to those of an earlier one, which may be nil, as each names what is left to do by hand.
func bothFailed(earlier, next error) error {
	if earlier == nil {
		return next
	}
	first := fault.From(earlier)
	both := fault.New(first.Code, "%s; and %s", first.Text(), fault.From(next).Text()).WithNext(first.Next)
	both.Field = first.Field
	return both
}
