package guard

import (
	"context"
	"time"

	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/fault"
)

// Cancel ends the steps of an operation that have not started. It undoes nothing, and cannot recall a write that has been sent.
func (g *Guard) Cancel(ctx context.Context, id string) (*handles.Operation, error) {
	if run := g.run(id); run != nil && run.Operation().Outcome == live.Running {
		run.halt(errCancelled)
		select {
		case <-run.returned:
		case <-time.After(closingGrace):
		case <-ctx.Done():
		}
	}
	return g.Operation(id)
}

// Await returns the record of an operation once it is no longer running, or as it stands when ctx ends.
func (g *Guard) Await(ctx context.Context, id string) (*handles.Operation, error) {
	for run := g.run(id); run != nil && ctx.Err() == nil; {
		run.mu.Lock()
		outcome, news := run.Operation().Outcome, run.news
		run.mu.Unlock()
		if outcome != live.Running {
			break
		}
		select {
		case <-news:
		case <-ctx.Done():
		case <-g.ctx.Done():
			return g.Operation(id)
		}
	}
	return g.Operation(id)
}

// Resolve records a decision about an unknown write, or one unsettled past its
// deadline, so that it no longer holds up new plans. The outcome changes only on proof. The first decision stands.
func (g *Guard) Resolve(id string, resolution handles.Resolution) (*handles.Operation, error) {
	decide := func(_ *handles.Tx, operation *handles.Operation) error {
		if first := operation.Resolution; first != nil && first.Decision == resolution.Decision && first.Note == resolution.Note {
			return nil // the same call again, as after a lost reply
		} else if first != nil {
			return fault.New(fault.NotEligible, "this operation was already resolved as %s by %s at %s, with the note %s. That answer stands",
				first.Decision, live.Quote(first.Client), first.At.Format(time.RFC3339), live.Quote(first.Note)).
				WithField("operationId").WithNext("get_operation")
		}
		write := operation.InFlight()
		if operation.Outcome != live.Unknown && (write == nil || time.Now().Before(write.Deadline)) {
			return fault.New(fault.NotEligible, "this operation is %s; only an unknown one, or one whose write is overdue, needs a decision",
				operation.Outcome).WithField("operationId").WithNext("get_operation")
		}
		operation.Resolution = &resolution
		return nil
	}
	if run := g.run(id); run != nil {
		if err := run.commit(decide); err != nil {
			return nil, err
		}
		run.halt(errOverdue)
		run.abandon()
		return g.Operation(id)
	}
	if err := g.config.Store.Update(func(tx *handles.Tx) error {
		operation, err := handles.GetOperation(tx, id)
		if err == nil {
			err = decide(tx, operation)
		}
		if err != nil {
			return err
		}
		return tx.PutOperation(operation)
	}); err != nil {
		return nil, err
	}
	return g.Operation(id)
}
