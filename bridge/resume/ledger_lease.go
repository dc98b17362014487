package resume

import (
	"slices"
	"time"

	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/live"
)

// enterLease notes the values that a lease holds or has put back. Until it has ended, it may act at any moment.
func (l *ledger) enterLease(operation *handles.Operation, lease handles.Lease, readFrom time.Time) {
	ended := lease.EndedAt.Time()
	if !ended.IsZero() && ended.Before(l.was.At) {
		return
	}
	done := lease.Phase == live.Ended && ended.Before(readFrom)
	allow := func(fact live.Fact, value any) {
		key := factKey{subjectOf(l.pairing, fact.Of), fact.Name.String()}
		l.facts[key] = written{operation: operation.ID, values: append([]any{value}, l.facts[key].values...)}
	}
	for _, step := range cleanupOf(operation, lease.ID) {
		fact := live.FactOf(step.id(step.Of), step.Fact)
		switch verb := step.Verb; {
		case verb == live.VerbDeleteTrack && lease.Phase != live.Lost && l.find(step.id(step.Of)) == nil:
			l.enter(operation.ID, step, false)
		case verb != live.VerbSet:
		case done && len(lease.Errors) == 0 && len(step.Conditions) == 0:
			l.facts[factKey{subjectOf(l.pairing, fact.Of), fact.Name.String()}] = written{operation.ID, []any{step.Value}, true}
		default:
			allow(fact, step.Value)
		}
	}
	for _, hold := range slices.Concat(lease.Holds, lease.PutBack) {
		if !done || len(lease.Errors) > 0 {
			allow(hold.Fact, hold.Held)
		}
		// What a later lease puts back is whatever it found, which may be the producer's.
		if lease.TakenAt.Before(l.was.At) {
			allow(hold.Fact, hold.Back)
		}
	}
}
