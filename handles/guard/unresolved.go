package guard

import (
	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/fault"
)

// established refuses a plan about a handle whose first write is still in flight, as that handle may yet be dropped.
// It is for plans that take no write lock, and so do not wait for that write.
func (g *Guard) established(plan *Plan) error {
	for _, operation := range g.Running() {
		if write := operation.InFlight(); operation.Handle == plan.Handle && write != nil && write.Opens && operation.Unsettled() {
			return fault.New(fault.UnresolvedOperation, "operation %s (%s) is still making this %s", operation.ID, operation.Summary, plan.Kind).
				WithNext("get_operation")
		}
	}
	if !plan.Present {
		return nil
	}
	return findHandle(g.config.Store, plan.Kind, plan.Handle)
}

// Unresolved refuses to plan the creation of a kind of handle while an earlier
// write that creates one, in a Set that may be this one, has no known outcome.
func (g *Guard) Unresolved(kind string, open *live.Set) error {
	return g.unresolved(func(o *handles.Operation) bool { return o.Kind == kind && g.config.Observer.Follow(o.Set).MayBe(open) })
}

// unanswered is Unresolved for a Live too busy to be read. A caller that asks again because
// it has heard nothing must learn of its first call, and not only that it should wait.
func (g *Guard) unanswered(name string) error {
	conn, _ := g.lives.current() // with none, no Set is known to be the same
	return g.unresolved(func(o *handles.Operation) bool { return o.Name == name && conn != nil && o.Set.Epoch == conn.Epoch })
}

func (g *Guard) unresolved(bears func(*handles.Operation) bool) error {
	unsettled, err := handles.Operations(g.config.Store, handles.Query{Unsettled: true})
	if err != nil {
		return err
	}
	for _, operation := range unsettled {
		if operation.MayHaveCreated() && bears(operation) {
			next := "resolve_operation"
			if operation.Outcome == live.Running {
				next = "get_operation"
			}
			return fault.New(fault.UnresolvedOperation, "operation %s (%s) is %s, so this could be done twice; look at the Set first",
				operation.ID, operation.Summary, operation.Outcome).WithNext(next)
		}
	}
	return nil
}
