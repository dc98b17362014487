package guard

import (
	"cmp"
	"context"
	"reflect"
	"slices"

	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/fault"
	"github.com/reprise-live/reprise/live/link"
)

var errPlannedOtherwise = fault.New(fault.GuardFailed, "what this was planned for has changed since; plan again")

// replan makes a confirmed plan again, under the write lock, and returns the plan to run.
func (r *Run) replan() (*Plan, error) {
	confirmed := r.offer.plan
	if confirmed.Guarded && r.guard.commits.Load() == r.offer.commits {
		return confirmed, nil
	}
	ctx := link.Impatient(r.ctx)
	again, err := r.offer.planner(ctx)
	switch {
	case fault.Is(err, fault.NotEligible, fault.InvalidArgument, fault.StaleID, fault.NotFound):
		return nil, cmp.Or(r.brokenGuard(ctx), err)
	case err != nil || again.Present:
		return again, err
	case !confirmed.sameWork(again):
		return nil, cmp.Or(r.brokenGuard(ctx), error(errPlannedOtherwise))
	}
	for _, warning := range again.Texts(again.Warnings) {
		if !slices.Contains(r.reply.Warnings, warning) {
			r.reply.Warnings = append(r.reply.Warnings, warning)
		}
	}
	return again, r.adopt(again)
}

func (p *Plan) sameWork(later *Plan) bool {
	return p.Set.Epoch == later.Set.Epoch && p.Kind == later.Kind && len(p.Steps) == len(later.Steps) && reflect.DeepEqual(p.basis(), later.basis()) &&
		slices.EqualFunc(p.Writes, later.Writes, func(a, b Write) bool { return a.SameWork(b.Write) })
}

// basis is, for a plan that has nothing else to be compared by, the steps that the person was shown.
func (p *Plan) basis() any {
	if p.Basis == nil && len(p.Writes) == 0 {
		return p.Steps
	}
	return p.Basis
}

// adopt gives the record the handle and the Set's tag that the later plan drew.
func (r *Run) adopt(plan *Plan) error {
	take := func(_ *handles.Tx, operation *handles.Operation) error {
		operation.Set, operation.Handle = plan.Set, plan.Handle
		return nil
	}
	r.mu.Lock()
	if r.stored {
		r.mu.Unlock()
		return r.commit(take)
	}
	defer r.mu.Unlock()
	operation := r.Operation().Clone()
	defer r.record.Store(operation)
	return take(nil, operation)
}

// brokenGuard returns the refusal that the script would give the confirmed plan, as that says what has changed, or nil.
func (r *Run) brokenGuard(ctx context.Context) error {
	var guards []live.Check
	for _, write := range r.offer.plan.Writes {
		guards = append(guards, write.Guards...)
	}
	if len(guards) == 0 {
		return nil
	}
	values, _ := r.conn.Facts(ctx, factsOf(guards)...) // with none, the refusal only says less
	for i, found := range values {
		if !guards[i].HeldBy(found) {
			return refusalBy(guards[i], found)
		}
	}
	return nil
}

func factsOf(checks []live.Check) []live.Fact {
	facts := make([]live.Fact, len(checks))
	for i, check := range checks {
		facts[i] = check.Fact
	}
	return facts
}
