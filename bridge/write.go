package bridge

import (
	"context"
	"sync"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/handles/guard"
	"github.com/reprise-live/reprise/live/say"
)

// way is one of the guard's three ways in: Submit, Stop or Press.
type way func(context.Context, guard.Request, guard.Planner) (guard.Reply, error)

// write takes a call through the guard. Beside the common part of the output it returns the
// guard's own reply, whose Plan.Handle or Operation.Handle names the handle to show.
func (b *Bridge) write(ctx context.Context, c call, through way, planner guard.Planner) (api.WriteReply, guard.Reply, error) {
	request := guard.Request{Name: c.operation.Name, Client: c.Client, Session: c.Session}
	if planned, ok := c.input.(interface{ Confirming() *api.Confirm }); ok {
		request.Token, planned.Confirming().ConfirmationToken = planned.Confirming().ConfirmationToken, ""
	}
	arguments, err := api.Encode(c.input)
	if err != nil {
		return api.WriteReply{}, guard.Reply{}, err
	}
	request.Arguments = string(arguments)
	var hangUp func()
	request.Progress, hangUp = b.progress(c.Progress, c.Plain)
	defer hangUp()

	reply, err := through(ctx, request, planner)
	out := api.WriteReply{Warnings: say.All(reply.Warnings, c.Plain)}
	if reply.Operation != nil {
		if reply.Readback.State == "" {
			reply.Readback = b.readbackIfAnswered(ctx, reply.Operation)
		}
		out.Operation = new(b.operationRecord(reply.Operation, reply.Readback, c.Plain))
	}
	worded := func(sentences []string) []string { return say.All(reply.Plan.Texts(sentences), c.Plain) }
	switch {
	case err != nil && out.Operation != nil:
		return api.WriteReply{}, reply, publicError(err, c.Plain).WithOperation(out.Operation)
	case err != nil:
		return api.WriteReply{}, reply, err
	case reply.Token != "":
		out.OperationID = reply.OperationID
		out.Plan = &api.Plan{Summary: reply.Plan.Summary, Steps: worded(reply.Plan.Steps), Warnings: worded(reply.Plan.Warnings)}
		out.Confirmation = &api.Confirmation{Token: reply.Token, ExpiresAt: reply.ExpiresAt.UTC()}
	case reply.Plan != nil:
		out.AlreadyPresent, out.Warnings = true, worded(reply.Plan.Warnings)
	}
	return out, reply, nil
}

// submit is write for a planned operation whose reply has nothing more.
func (b *Bridge) submit(ctx context.Context, c call, planner guard.Planner) (api.WriteReply, error) {
	out, _, err := b.write(ctx, c, b.guard.Submit, planner)
	return out, err
}

// progress tells every listener of an operation's progress, and its caller until hangUp: an operation may outlive its call.
func (b *Bridge) progress(caller func(api.Progress), plain bool) (tell func(id string, done, total int, message say.Text), hangUp func()) {
	var mu sync.Mutex
	tell = func(id string, done, total int, message say.Text) {
		progress := api.Progress{OperationID: id, Done: done, Total: total, Message: message.Plain}
		b.config.Publish(api.Event{Kind: api.EventProgress, ID: id, Progress: &progress})
		mu.Lock()
		defer mu.Unlock()
		if caller != nil {
			caller(api.Progress{OperationID: id, Done: done, Total: total, Message: message.In(plain)})
		}
	}
	return tell, func() {
		mu.Lock()
		defer mu.Unlock()
		caller = nil
	}
}

// readbackIfAnswered never fails, since a failure to read must not hide what became of a write.
func (b *Bridge) readbackIfAnswered(ctx context.Context, operation *handles.Operation) handles.Readback {
	readbacks, err := b.readbacks(ctx, operation)
	if err != nil {
		return handles.Readback{State: handles.NotObserved, Differences: []string{err.Error()}}
	}
	return readbacks[0]
}
