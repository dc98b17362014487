package bridge

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/bridge/resume"
	"github.com/reprise-live/reprise/comparison"
	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/fault"
)

var _ = handle(api.GetChanges, (*Bridge).getChanges)

const (
	// journalPage is how many operations are read at a time when going back through the journal.
	journalPage = 32
	// leasesRecalled is how many operations with leases are looked at, among the last journalReach of any sort.
	leasesRecalled = 64
	journalReach   = 2000
)

func (b *Bridge) getChanges(ctx context.Context, _ call, in api.GetChangesInput) (api.Changes, error) {
	out := api.Changes{Since: in.Since}
	since, err := b.markOf("since", in.Since)
	if err != nil {
		return out, err
	}
	was, err := b.observationOf(since.observation)
	if err != nil {
		return out, err
	}
	read := b.observer.Outline
	if was != nil {
		out.BaselineAt, read = &was.At, b.observer.Whole
	}
	readFrom := time.Now()
	now, observed, why, err := b.nowOrLast(ctx, read)
	if out.Observed = observed; err != nil {
		return out, err
	}
	difference := resume.Unseen(why)
	if observed.Live == api.Connected {
		if difference, err = b.difference(since.set, was, now, readFrom); err != nil {
			return out, err
		}
	}
	out.Changes, out.NotObserved = difference.Changes, difference.NotObserved
	return out, nil
}

// difference compares a Set that has just been read with a stored one, which may be nil. It does not trouble Live.
func (b *Bridge) difference(ref handles.SetRef, was, now *live.Set, readFrom time.Time) (resume.Difference, error) {
	base := resume.Baseline{Set: was, Relation: b.observer.Relate(ref, now), ReadFrom: readFrom}
	if was == nil || !base.Relation.Proved() {
		return resume.Diff(base, now, b.store), nil
	}
	operations, err := b.actingAfter(was.At)
	if err != nil {
		return resume.Difference{}, err
	}
	witnessed := map[string]bool{}
	for _, operation := range operations {
		if operation.Set.Epoch != was.Epoch && !b.observer.Relate(operation.Set, now).Proved() {
			continue
		}
		base.Operations = append(base.Operations, operation)
		if operation.Kind != comparison.Kind || witnessed[operation.Handle] {
			continue
		}
		witnessed[operation.Handle] = true
		var witness *live.Set
		h, err := comparison.Shelf.Get(b.store, operation.Handle)
		if err == nil {
			witness, err = b.observationOf(h.Observation)
		}
		if witness != nil {
			base.Witnesses = append(base.Witnesses, witness)
		} else if err != nil && !fault.Is(err, fault.NotFound) {
			return resume.Difference{}, err
		}
	}
	return resume.Diff(base, now, b.store), nil
}

// actingAfter returns the operations that may have changed Live after a time, oldest first.
func (b *Bridge) actingAfter(at time.Time) ([]*handles.Operation, error) {
	var found []*handles.Operation
	for before := int64(0); ; {
		some, err := handles.Operations(b.store, handles.Query{Before: before, Limit: journalPage})
		if err != nil {
			return nil, err
		}
		found = append(found, some...)
		if len(some) < journalPage {
			break
		}
		if before = some[len(some)-1].Seq; some[len(some)-1].StartedAt.After(at) {
			continue
		}
		// A long operation, or its lease, may have outlasted any number of presses that came after it.
		for _, query := range []handles.Query{
			{Before: before, Pending: true}, {Before: before, Reach: journalReach, Leased: true, Limit: leasesRecalled},
		} {
			if some, err = handles.Operations(b.store, query); err != nil {
				return nil, err
			}
			found = append(found, some...)
		}
		break
	}
	found = slices.DeleteFunc(found, func(o *handles.Operation) bool { return !resume.ActedAfter(o, at) })
	slices.SortFunc(found, func(a, b *handles.Operation) int { return cmp.Compare(a.Seq, b.Seq) })
	return slices.CompactFunc(found, func(a, b *handles.Operation) bool { return a.Seq == b.Seq }), nil
}
