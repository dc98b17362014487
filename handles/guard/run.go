package guard

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"

	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/fault"
	"github.com/reprise-live/reprise/live/link"
	"github.com/reprise-live/reprise/live/say"
)

// Run is one operation, from its confirmation until there is no more to hear of it.
type Run struct {
	guard   *Guard
	request Request
	plan    *Plan
	conn    *script
	// offer is what was confirmed. A stop and a press have none.
	offer *offer
	// ctx ends when no further step may start.
	ctx    context.Context
	cancel context.CancelCauseFunc
	// abandoned is closed once the steps need no longer wait for an overdue write.
	abandoned chan struct{}
	abandon   func()
	// returned is closed once the steps are over and reply and failure are set.
	returned chan struct{}
	reply    Reply
	failure  error
	// listening counts what keeps the run in memory: its steps, a write being settled, leases being followed.
	listening sync.WaitGroup
	following sync.Once
	// firstStep is where the steps of a plan that runs within this one begin.
	firstStep int
	// lastValues are the facts that the latest write read back.
	lastValues map[live.Fact]live.Value

	// record is replaced, never changed, and only by what has been committed.
	record atomic.Pointer[handles.Operation]

	mu     sync.Mutex
	stored bool
	news   chan struct{}
}

func (g *Guard) newRun(operation *handles.Operation) *Run {
	r := &Run{guard: g, abandoned: make(chan struct{}), returned: make(chan struct{}), news: make(chan struct{})}
	r.ctx, r.cancel = context.WithCancelCause(link.Patient(g.ctx))
	r.abandon = sync.OnceFunc(func() { close(r.abandoned) })
	r.record.Store(operation)
	r.listening.Add(1)
	g.runs[operation.ID] = r
	g.working.Go(func() {
		r.listening.Wait()
		r.cancel(nil)
		g.mu.Lock()
		defer g.mu.Unlock()
		delete(g.runs, operation.ID)
	})
	return r
}

// admit makes the run of a plan. The caller holds g.mu, and must start it.
func (g *Guard) admit(id, tokenHash string, request Request, plan *Plan, conn *script) (*Run, error) {
	if g.closing {
		return nil, expired("the daemon is shutting down")
	}
	operation := &handles.Operation{
		ID: id, Name: request.Name, Client: request.Client, Summary: plan.Summary, TokenHash: tokenHash,
		Set: plan.Set, Kind: plan.Kind, Handle: plan.Handle, Outcome: live.Running, StartedAt: time.Now().UTC(),
	}
	if tokenHash != "" {
		operation.CallHash = hashOf(request.Arguments)
	}
	for _, step := range plan.Steps {
		operation.Steps = append(operation.Steps, handles.Step{Description: step, Plain: plan.Plain[step], State: handles.NotStarted})
	}
	if plan.Set.Epoch == "" {
		conn = nil
	} else {
		operation.Process = conn.Process
	}
	r := g.newRun(operation)
	r.request, r.plan, r.conn, r.reply.Warnings = request, plan, conn, plan.Texts(plan.Warnings)
	return r, nil
}

// Operation returns the record as it was last committed. Do not change it.
func (r *Run) Operation() *handles.Operation { return r.record.Load() }

// Keep leaves a value for the reply to the confirming call.
func (r *Run) Keep(result any) { r.reply.Result = result }

// halt lets no further step start. Taking the lock orders it with the commit of a write.
func (r *Run) halt(why error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.cancel(why)
}

func (g *Guard) start(r *Run, queue bool) {
	go func() {
		defer r.listening.Done()
		defer close(r.returned)
		var err error
		if queue {
			var leave func()
			leave, err = r.queue()
			defer leave()
		}
		if err == nil {
			err = r.perform()
		}
		r.conclude(err)
	}()
}

// queue waits for the write lock. A plan that only changes the store needs none, as its transaction is one.
func (r *Run) queue() (leave func(), err error) {
	g := r.guard
	defer func() {
		g.mu.Lock()
		defer g.mu.Unlock()
		g.queued--
	}()
	if r.conn == nil {
		return func() {}, nil
	}
	select {
	case g.lane <- struct{}{}:
		return func() { <-g.lane }, nil
	default:
	}
	// The caller may be told "running" before any write is committed, so the record must be on disk by then.
	if err := r.commit(nil); err != nil {
		return func() {}, err
	}
	var passage chan struct{}
	if r.plan.Overtakes {
		passage = g.passage
	}
	select {
	case g.lane <- struct{}{}:
		return func() { <-g.lane }, nil
	case <-passage:
		return func() { passage <- struct{}{} }, nil
	case <-r.ctx.Done():
		return func() {}, context.Cause(r.ctx)
	case <-time.After(longestQueue):
		return func() {}, fault.New(fault.LiveBusy, "an earlier operation has not ended").WithNext("get_operation")
	}
}

// GiveWay lets confirmed plans with [Plan.Overtakes] run between this operation's writes, one at a time, until end is called.
func (r *Run) GiveWay() (end func()) {
	r.guard.passage <- struct{}{}
	return func() { <-r.guard.passage }
}

func (r *Run) perform() (err error) {
	defer func() {
		if p := recover(); p != nil {
			r.guard.config.Log.Error("operation panicked", "operation", r.Operation().ID, "panic", p, "stack", string(debug.Stack()))
			err = fmt.Errorf("%s: %v", r.request.Name, p)
		}
	}()
	if r.offer != nil {
		plan, err := r.replan()
		if err != nil {
			return err
		}
		if plan.Present {
			r.reply.Plan, r.reply.Warnings = plan, plan.Texts(plan.Warnings)
			return nil
		}
		r.plan = plan
	}
	if r.plan.Run == nil {
		return r.WriteAll()
	}
	return r.plan.Run(r.ctx, r)
}

// conclude records that no further step will start, and gets the reply ready.
func (r *Run) conclude(err error) {
	if halted := context.Cause(r.ctx); halted != nil && errors.Is(err, halted) && r.Operation().Outcome == live.Applied {
		err = nil // every step had run, so there was nothing left to cancel
	} else if errors.Is(err, context.Canceled) {
		err = errClosing
	}
	present := r.reply.Plan
	stop := func(_ *handles.Tx, operation *handles.Operation) error {
		operation.Stopped = true
		switch {
		case present != nil:
			operation.Handle, operation.Error = present.Handle, fault.New(fault.NotEligible, "this was already present, so nothing was done")
		case err != nil:
			operation.Error = fault.From(err)
		}
		return nil
	}
	if err != nil || r.Operation().Outcome == live.Running {
		if r.onDisk() {
			r.insist(stop)
		} else if failure := r.commit(stop); failure != nil {
			// Nothing was committed, so nothing was sent.
			refused := r.Operation().Clone()
			refused.Stopped, refused.Outcome, refused.Error = true, live.NotExecuted, fault.From(failure)
			r.record.Store(refused)
			err = failure
		}
	}
	if err != nil {
		r.tidy()
	} else if r.Operation().Outcome == live.Applied {
		r.reply.Readback = r.readBack()
	}
	r.failure = err
	r.progress(say.F("%s", r.Operation().Outcome))
}

// wait gives the caller the operation's end, or else its state after ten seconds.
func (g *Guard) wait(ctx context.Context, r *Run) (Reply, error) {
	select {
	case <-r.returned:
		reply := r.reply
		reply.Operation = r.Operation()
		reply.OperationID = reply.Operation.ID
		if reply.Operation.Outcome == live.Running {
			return reply, nil
		}
		return reply, r.failure
	case <-time.After(longestCall):
	case <-ctx.Done():
	}
	err := r.store()
	reply := Reply{OperationID: r.Operation().ID, Operation: r.Operation()}
	if r.offer != nil {
		reply.Warnings = r.offer.plan.Texts(r.offer.plan.Warnings)
	}
	return reply, err
}

func (r *Run) progress(message say.Text) {
	if r.request.Progress == nil {
		return
	}
	operation, done := r.Operation(), 0
	for _, step := range operation.Steps {
		if step.State == handles.StepDone {
			done++
		}
	}
	r.request.Progress(operation.ID, done, len(operation.Steps), message)
}
