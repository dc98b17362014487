package guard

import (
	"context"
	"time"

	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/live/fault"
)

// pressLife is how long a press may wait behind the one before it.
const pressLife = 3 * time.Second

var errNotAnswering = fault.New(fault.LiveBusy, "Live is not answering, so nothing was sent").WithNext("get_live_state")

// errSuperseded is the answer to a press that a later one overtook before it was sent.
var errSuperseded = fault.New(fault.WriteFailed, "a later press took this one's place")

// Stop runs a plan at once, ahead of the queue, having cancelled the unstarted steps of running operations.
func (g *Guard) Stop(ctx context.Context, request Request, planner Planner) (Reply, error) {
	plan, err := planner(ctx)
	if err != nil {
		return Reply{}, err
	}
	for _, run := range g.active() {
		if run.offer != nil {
			run.halt(errStopped)
		}
	}
	run, err := g.atOnce(request, plan)
	if err != nil {
		return Reply{}, err
	}
	return g.wait(ctx, run)
}

// Press runs a person's press without a token, between the writes of any running operation.
// Presses are planned one at a time; of those that wait, only the last is sent.
// One made while Live is busy is dropped, since it could take effect long after it was meant.
func (g *Guard) Press(ctx context.Context, request Request, planner Planner) (Reply, error) {
	g.mu.Lock()
	g.presses++
	ticket := g.presses
	g.mu.Unlock()
	if conn, err := g.lives.current(); err != nil {
		return Reply{}, err
	} else if conn.Busy() {
		return Reply{}, errNotAnswering
	}
	waiting, cancel := context.WithTimeoutCause(ctx, pressLife, errNotAnswering)
	defer cancel()
	if err := take(waiting, g.pressing); err != nil {
		return Reply{}, err
	}
	run, err := g.press(ctx, ticket, request, planner)
	if err != nil {
		<-g.pressing
		return Reply{}, err
	}
	go func() {
		<-run.returned
		<-g.pressing
	}()
	return g.wait(ctx, run)
}

func (g *Guard) press(ctx context.Context, ticket uint64, request Request, planner Planner) (*Run, error) {
	g.mu.Lock()
	latest := g.presses
	g.mu.Unlock()
	if ticket != latest {
		return nil, errSuperseded
	}
	plan, err := planner(ctx)
	if err != nil {
		return nil, err
	}
	return g.atOnce(request, plan)
}

func (g *Guard) atOnce(request Request, plan *Plan) (*Run, error) {
	conn, err := g.lives.current()
	if err != nil {
		return nil, err
	}
	if conn.Epoch != plan.Set.Epoch {
		return nil, fault.New(fault.StaleID, "another Set has been opened meanwhile").WithNext("get_live_state")
	}
	g.mu.Lock()
	run, err := g.admit(handles.NewID("op"), "", request, plan, conn)
	g.mu.Unlock()
	if err == nil {
		g.start(run, false)
	}
	return run, err
}
