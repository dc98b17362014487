package bridge

import (
	"cmp"
	"slices"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/bridge/resume"
	"github.com/reprise-live/reprise/capture"
	"github.com/reprise-live/reprise/comparison"
	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/fault"
)

// unfinishedOperations returns those that are running, unknown with no decision, or partial with something left to do.
func (b *Bridge) unfinishedOperations() ([]*handles.Operation, error) {
	var running []*handles.Operation
	for _, operation := range b.guard.Running() {
		// Reading one that has only just been confirmed stores it. If it cannot be stored, it never runs.
		if operation, err := b.guard.Operation(operation.ID); err == nil {
			running = append(running, operation)
		} else if !fault.Is(err, fault.NotFound) {
			return nil, err
		}
	}
	unfinished, err := handles.Operations(b.store, handles.Query{Unsettled: true})
	if err != nil {
		return nil, err
	}
	partial, err := handles.Operations(b.store, handles.Query{Outcome: live.Partial, Limit: journalReach})
	if err != nil {
		return nil, err
	}
	checkpoints, err := resume.Shelf.List(b.store, 0, 1)
	if err != nil {
		return nil, err
	}
	for _, operation := range partial {
		open, whole, err := b.stateOfHandle(operation)
		if err != nil {
			return nil, err
		} else if !open {
			continue
		}
		query := handles.Query{After: operation.Seq, Handle: operation.Handle}
		if operation.Kind == "" {
			query = handles.Query{After: operation.Seq, Name: operation.Name}
		}
		later, err := handles.Operations(b.store, query)
		if err != nil {
			return nil, err
		}
		if resume.Outstanding(operation, later, whole, len(checkpoints) > 0 && checkpoints[0].CreatedAt.After(operation.EndedAt)) {
			unfinished = append(unfinished, operation)
		}
	}
	for _, operation := range running {
		if stored, err := handles.Operations(b.store, handles.Query{ID: operation.ID}); err != nil {
			return nil, err
		} else if len(stored) == 0 {
			unfinished = slices.Insert(unfinished, 0, operation)
		}
	}
	return unfinished, nil
}

// stateOfHandle tells whether an operation's handle is unfinished, and whether it has all that was planned for it.
func (b *Bridge) stateOfHandle(operation *handles.Operation) (open, whole bool, err error) {
	switch operation.Kind {
	case comparison.Kind:
		all, err := comparison.Shelf.Open(b.store)
		at := slices.IndexFunc(all, func(h *comparison.Handle) bool { return h.ID == operation.Handle })
		return at >= 0, at >= 0 && !slices.ContainsFunc(all[at].Body.Sides, func(side comparison.Side) bool {
			return !side.Discarded && side.State != comparison.Ready
		}), err
	case capture.Kind:
		all, err := capture.Shelf.Open(b.store)
		return slices.ContainsFunc(all, func(h *capture.Handle) bool { return h.ID == operation.Handle }), false, err
	default:
		return true, true, nil
	}
}

func (b *Bridge) countUnfinished() (api.Unfinished, error) {
	comparisons, err1 := comparison.Shelf.Open(b.store)
	captures, err2 := capture.Shelf.Open(b.store)
	tasks, err3 := resume.Shelf.Open(b.store)
	operations, err4 := b.unfinishedOperations()
	outcomes := map[live.Outcome]int{}
	for _, operation := range operations {
		outcomes[operation.Outcome]++
	}
	return api.Unfinished{
		Comparisons: len(comparisons), Captures: len(captures), OpenTasks: len(tasks),
		RunningOperations: outcomes[live.Running], PartialOperations: outcomes[live.Partial], UnknownOperations: outcomes[live.Unknown],
	}, cmp.Or(err1, err2, err3, err4)
}
