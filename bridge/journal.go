package bridge

import (
	"context"
	"slices"
	"time"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/bridge/internal/everyday"
	"github.com/reprise-live/reprise/bridge/internal/resume"
	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/fault"
)

var (
	_ = handle(api.GetOperation, (*Bridge).getOperation)
	_ = handle(api.CancelOperation, (*Bridge).cancelOperation)
	_ = handle(api.ResolveOperation, (*Bridge).resolveOperation)
)

func (b *Bridge) getOperation(ctx context.Context, c call, in api.GetOperationInput) (out api.GetOperationOutput, err error) {
	switch {
	case in.OperationID == "" && in.WaitSeconds > 0:
		return out, api.Invalid("waitSeconds", "needs the operationId to wait for")
	case in.OperationID != "" && (in.TrackID != "" || in.Since != ""):
		return out, api.Invalid("operationId", "names one operation, so leave out trackId and since, which filter the list")
	case in.OperationID != "":
		waiting, cancel := context.WithTimeout(ctx, time.Duration(in.WaitSeconds*float64(time.Second)))
		defer cancel()
		operation, err := b.guard.Await(waiting, in.OperationID)
		reply, err := b.operationReply(ctx, c, operation, err)
		return api.GetOperationOutput{Operation: reply.Operation}, err
	}
	list, err := resume.History(ctx, b.checkpoints, resume.Filter{Unsettled: in.Unsettled, TrackID: string(in.TrackID), Since: in.Since})
	if err != nil {
		return out, err
	}
	operations, next, err := page(in.Page, func(o *handles.Operation) int64 { return o.Seq }, list)
	if err != nil {
		return out, err
	}
	readbacks, err := b.readbacks(ctx, operations...)
	if err != nil {
		return out, err
	}
	for i, operation := range operations {
		out.Operations = append(out.Operations, b.journalRecord(operation, readbacks[i], c.Plain))
	}
	out.NextCursor = next
	return out, nil
}

// journalRecord is operationRecord for a reader who comes later, by when a partial operation may have been dealt with.
func (b *Bridge) journalRecord(operation *handles.Operation, readback handles.Readback, plain bool) api.OperationRecord {
	record := b.operationRecord(operation, readback, plain)
	outstanding, err := resume.Outstanding(b.checkpoints, operation)
	record.Settled = err == nil && !outstanding
	return record
}

func (b *Bridge) cancelOperation(ctx context.Context, c call, in api.CancelOperationInput) (api.OperationReply, error) {
	operation, err := b.guard.Cancel(ctx, in.OperationID)
	return b.operationReply(ctx, c, operation, err)
}

func (b *Bridge) resolveOperation(ctx context.Context, c call, in api.ResolveOperationInput) (api.OperationReply, error) {
	resolution := handles.Resolution{Decision: in.Decision, Note: in.Note, Client: c.Client, At: time.Now().UTC()}
	if resolution.Decision == "" {
		resolution.Decision = "dismissed"
	}
	operation, err := b.guard.Resolve(in.OperationID, resolution)
	return b.operationReply(ctx, c, operation, err)
}

func (b *Bridge) operationReply(ctx context.Context, c call, operation *handles.Operation, err error) (api.OperationReply, error) {
	if err != nil {
		return api.OperationReply{}, err
	}
	return api.OperationReply{Operation: new(b.journalRecord(operation, b.readbackIfAnswered(ctx, operation), c.Plain))}, nil
}

// readbacks checks operations against Live now. It troubles Live only if one of them left something to check.
func (b *Bridge) readbacks(ctx context.Context, operations ...*handles.Operation) ([]handles.Readback, error) {
	var open *live.Set
	if slices.ContainsFunc(operations, func(o *handles.Operation) bool { return len(o.Effects()) > 0 }) {
		var err error
		if open, err = b.observer.Outline(ctx); err != nil && !fault.Unanswered(err) {
			return nil, err
		}
	}
	return b.observer.Readbacks(ctx, open, operations...)
}

func (b *Bridge) operationRecord(o *handles.Operation, readback handles.Readback, plain bool) api.OperationRecord {
	record := api.OperationRecord{
		OperationID: o.ID, Name: o.Name, Client: o.Client, Summary: o.Summary, StartedAt: o.StartedAt, EndedAt: orNil(o.EndedAt),
		Outcome: api.Outcome(o.Outcome), Readback: api.Check(readback.State), Differences: readback.Differences,
		Error: publicFault(o.Error, plain), HandleID: o.Handle, Settled: !o.Unsettled() && o.Outcome != live.Partial,
	}
	changes := o.Changes()
	for _, change := range changes {
		record.Changes = append(record.Changes, api.OperationChange{TrackName: change.TrackName, What: change.What, Old: change.Old, New: change.New})
	}
	record.Revertible, record.Saved = everyday.CanRevert(o.Outcome, changes, readback), b.savedOf(o)
	if o.Dropped() {
		record.HandleID = ""
	}
	for _, step := range o.Steps {
		description := step.Text().In(plain)
		record.Steps = append(record.Steps, api.Step{Description: description, State: string(step.State)})
		switch step.State {
		case handles.StepDone:
			record.StepsDone = append(record.StepsDone, description)
		case handles.NotStarted:
			record.StepsLeft = append(record.StepsLeft, description)
		default:
		}
	}
	for _, lease := range o.Leases {
		record.Leases = append(record.Leases, api.Lease{Description: lease.Description, State: leaseState(lease), Reason: lease.Reason})
		record.CleanupErrors = append(record.CleanupErrors, lease.Errors...)
	}
	if r := o.Resolution; r != nil {
		record.Resolution = &api.Resolution{Decision: r.Decision, Note: r.Note, Client: r.Client, ResolvedAt: r.At}
	}
	return record
}

func leaseState(lease handles.Lease) string {
	switch {
	case lease.Phase == live.Lost:
		return "unknown"
	case !lease.Over():
		return "held"
	case len(lease.Errors) > 0:
		return "failed"
	default:
		return "released"
	}
}
