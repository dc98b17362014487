package resume

import (
	"slices"

	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/live"
)

// leaseSteps returns the values that an operation set under a lease, and those that the lease's clean-up sets.
func leaseSteps(operation *handles.Operation, id live.LeaseID) (held, cleanup []ran) {
	for i := range operation.Writes {
		write := &operation.Writes[i]
		for _, step := range stepsRun(write) {
			if step.text("lease") == string(id) && step.text("verb") == "set" {
				held = append(held, step)
			}
		}
		for _, terms := range write.Request.Leases {
			if terms.ID != id || write.Outcome == live.NotExecuted {
				continue
			}
			cleanup = nil // a later write replaces the terms
			for _, each := range slices.Concat(terms.Cleanup, terms.After) {
				if step := (ran{each, write}); step.text("verb") == "set" {
					cleanup = append(cleanup, step)
				}
			}
		}
	}
	return held, cleanup
}

// enterLease notes the values that a lease holds or has put back. None is firm, as a lease acts between readings.
func (l *ledger) enterLease(operation *handles.Operation, lease handles.Lease) {
	if ended := lease.EndedAt.Time(); !ended.IsZero() && ended.Before(l.was.At) && len(lease.Holds) == 0 {
		return
	}
	allow := func(of live.TrackID, fact string, values ...any) {
		key := factKey{subjectOf(l.pairing, of), fact}
		if earlier := l.facts[key]; !lease.Over() {
			values = append(values, earlier.values...)
		}
		l.facts[key] = written{operation: operation.ID, values: values}
	}
	held, cleanup := leaseSteps(operation, lease.ID)
	for _, step := range held {
		id, fact := step.id("of"), step.text("fact")
		letGo := slices.ContainsFunc(lease.LetGo, func(h live.Hold) bool { return h.Fact == live.FactOf(id, fact) })
		// A lease that has ended no longer says what it put back, but a switch has only one other position.
		if on, isSwitch := step.Step["value"].(bool); isSwitch && !letGo && lease.TakenAt.Before(l.was.At) {
			allow(id, fact, !on)
		}
	}
	for _, step := range cleanup {
		if key := (factKey{subjectOf(l.pairing, step.id("of")), step.text("fact")}); lease.Phase == live.Ended && len(lease.Errors) == 0 {
			allow(step.id("of"), key.name, step.Step["value"])
		} else {
			allow(step.id("of"), key.name, append(slices.Clone(l.facts[key].values), step.Step["value"])...)
		}
	}
	for _, hold := range lease.Holds {
		allow(live.TrackID(hold.Of), hold.Name, hold.Held, hold.Back)
	}
}
