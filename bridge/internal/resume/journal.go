package resume

import (
	"context"
	"slices"

	"github.com/reprise-live/reprise/bridge/internal/checkpoint"
	"github.com/reprise-live/reprise/capture"
	"github.com/reprise-live/reprise/comparison"
	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/fault"
)

const (
	// recentLines is how many lines of the journal since a checkpoint are read back, and lastLines how many with none.
	recentLines = 12
	lastLines   = 5
	// press is the operation whose runs are told as one line.
	press = "press"
)

func (g gathering) readJournal(ctx context.Context) (err error) {
	after, most := int64(0), lastLines
	if g.Checkpoint != nil {
		if after, most = g.Checkpoint.Body.Position, recentLines; g.Full {
			most = -1
		}
	}
	recent, counts, err := lines(g.book.Store, after, most)
	if err != nil {
		return err
	}
	g.Ran = map[live.Outcome]int{}
	for _, outcome := range []live.Outcome{live.Running, live.Applied, live.NotExecuted, live.Partial, live.Unknown} {
		if g.Ran[outcome], err = handles.CountOperations(g.book.Store, handles.Query{After: after, Outcome: outcome}); err != nil {
			return err
		}
	}
	unfinished, err := Unfinished(g.book)
	if err != nil {
		return err
	}
	checked, err := g.book.WithReadbacks(ctx, g.Open(), slices.Concat(recent, unfinished)...)
	if err != nil {
		return err
	}
	for i, count := range counts {
		g.Recent = append(g.Recent, Line{checked[i], count})
	}
	g.Unfinished = checked[len(recent):]
	return nil
}

// lines returns the newest operations after a position, and how many each stands for. A negative most lifts the limit.
func lines(from handles.Reader, after int64, most int) (operations []*handles.Operation, counts []int, err error) {
	for before := int64(0); len(operations) != most; {
		found, err := handles.Operations(from, handles.Query{After: after, Before: before, Limit: 1})
		if err != nil || len(found) == 0 {
			return operations, counts, err
		}
		last, count := found[0], 1
		if before = last.Seq; last.Name == press && last.RunFrom < last.Seq {
			before = last.RunFrom
			run := handles.Query{Outcome: live.Applied, After: max(after, last.RunFrom-1), Before: last.Seq + 1}
			if count, err = handles.CountOperations(from, run); err != nil {
				return nil, nil, err
			}
		}
		operations, counts = append(operations, last), append(counts, count)
	}
	return operations, counts, nil
}

// Unfinished returns the operations that are running, unknown with no decision, or partial with something left to do.
func Unfinished(book *checkpoint.Book) ([]*handles.Operation, error) {
	for _, operation := range book.Guard.Running() {
		// Reading one that has only just been confirmed stores it. If it cannot be stored, it never runs.
		if _, err := book.Guard.Operation(operation.ID); err != nil && !fault.Is(err, fault.NotFound) {
			return nil, err
		}
	}
	unfinished, err := handles.Operations(book.Store, handles.Query{Unsettled: true})
	if err != nil {
		return nil, err
	}
	partial, err := handles.Operations(book.Store, handles.Query{Outcome: live.Partial})
	for _, operation := range partial {
		if left, err := Outstanding(book, operation); err != nil {
			return nil, err
		} else if left {
			unfinished = append(unfinished, operation)
		}
	}
	return unfinished, err
}

// Outstanding reports whether an operation needs anyone's attention.
func Outstanding(book *checkpoint.Book, operation *handles.Operation) (bool, error) {
	if operation.Outcome != live.Partial {
		return operation.Unsettled(), nil
	}
	open, whole, err := stateOfHandle(book.Store, operation)
	if fault.Is(err, fault.NotFound) || err == nil && !open {
		return false, nil
	} else if err != nil {
		return false, err
	}
	acknowledged, err := book.Cleared(operation)
	if err != nil {
		return false, err
	}
	newest, err := checkpoint.Shelf.List(book.Store, 0, 1)
	if err != nil {
		return false, err
	}
	if whole && (acknowledged || len(newest) > 0 && newest[0].CreatedAt.After(operation.EndedAt)) {
		return false, nil
	}
	query := handles.Query{After: operation.Seq, Handle: operation.Handle, Folded: true}
	if operation.Kind == "" {
		query = handles.Query{After: operation.Seq, Name: operation.Name}
	}
	later, err := handles.Operations(book.Store, query)
	return !completed(operation, later, whole), err
}

// stateOfHandle tells whether an operation's handle is unfinished, and whether it has all that was planned for it.
func stateOfHandle(from handles.Reader, operation *handles.Operation) (open, whole bool, err error) {
	switch operation.Kind {
	case comparison.Kind:
		h, err := comparison.Shelf.Get(from, operation.Handle)
		return err == nil && h.Open, err == nil && !slices.ContainsFunc(h.Body.Sides, func(side comparison.Side) bool {
			return !side.Discarded && side.State != comparison.Ready
		}), err
	case capture.Kind:
		h, err := capture.Shelf.Get(from, operation.Handle)
		return err == nil && h.Open, false, err
	default:
		return true, true, nil
	}
}

// completed reports whether one of the later operations, which have a partial one's handle or else its name, takes its place.
func completed(partial *handles.Operation, later []*handles.Operation, whole bool) bool {
	makes := func(o *handles.Operation) bool {
		return slices.ContainsFunc(o.Writes, func(w handles.Write) bool { return w.Creates })
	}
	return slices.ContainsFunc(later, func(o *handles.Operation) bool {
		if o.Name == partial.Name {
			// A newer attempt that is partial too is the one to report.
			return o.Outcome == live.Partial || o.Outcome == live.Applied && (whole || !makes(partial))
		}
		// Loading the failed candidates one by one, or discarding them, completes what made them.
		return o.Outcome == live.Applied && whole && (makes(partial) || makes(o))
	})
}
