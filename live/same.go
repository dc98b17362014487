package live

import (
	"reflect"
	"slices"
)

// SameWork reports whether a write that was planned later does what this one does, and only if all of this one's
// guards hold. Tags and leases do not count: they are Reprise's own, and are drawn afresh for each plan.
func (w Write) SameWork(later Write) bool {
	for _, guard := range w.Guards {
		if !guard.Name.traits().own && !slices.ContainsFunc(later.Guards, guard.same) {
			return false
		}
	}
	return reflect.DeepEqual(w.work(), later.work())
}

func (c Check) same(other Check) bool {
	return c.Fact == other.Fact && c.Not == other.Not && ValueOf(c.Value).Equals(other.Value)
}

// work returns the steps without what is Reprise's own, and without words.
func (w Write) work() (steps []Step) {
	for _, step := range w.Steps {
		if !step.Fact.traits().own {
			step.Tag, step.Lease, step.Conditions = "", "", nil
			step.Purpose, step.oldShown, step.newShown = "", "", ""
			steps = append(steps, step)
		}
	}
	return steps
}
