// Package guard is the only code that can write to Live.
//
// A write runs at most once, and its outcome is proved or called unknown. Six
// rules give that; the script keeps the second and the fourth:
//
//  1. The write is committed to disk, then sent once. If the commit fails, it is never sent.
//  2. The script refuses a write from another epoch, past its deadline, or already seen.
//  3. On silence the daemon repeats settle, never the write. The script gives the receipt, or bars the write.
//  4. The script logs "began" before the first step, the receipt after the last, and "closed" as it unloads.
//  5. The daemon judges by that log only once the script has closed or its process is dead.
//  6. "began" with no receipt is unknown. No "began" is not_executed only if the log is closed
//     or this daemon saw Live exit, as a power cut can lose lines.
//
// An interrupted operation is never continued: a new daemon only finds out how
// far it got. Nothing here undoes anything.
package guard

import (
	"context"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/fault"
	"github.com/reprise-live/reprise/live/link"
)

const (
	// tokenLife is how long a plan may be confirmed.
	tokenLife = time.Minute
	// longestCall is how long a caller waits before it is told that the operation is running.
	longestCall = 10 * time.Second
	// longestQueue is how long a confirmed operation waits for its turn.
	longestQueue = 5 * time.Minute
	// closingGrace is how long a daemon that is shutting down waits to hear of writes in flight.
	closingGrace = 2 * time.Second

	maxOpenPlans = 1024
	maxQueued    = 64
)

var (
	errCancelled = fault.New(fault.WriteFailed, "the operation was cancelled; the steps already done were not undone").WithNext("get_operation")
	errStopped   = fault.New(fault.WriteFailed, "stop cancelled the steps that had not started; nothing was undone").WithNext("get_operation")
	errClosing   = fault.New(fault.WriteFailed, "the daemon stopped during the operation, which is never continued").WithNext("resume_session")
	errOverdue   = fault.New(fault.LiveBusy, "Live has not said whether the write ran").WithNext("get_operation")
	errSalvaged  = fault.New(fault.WriteFailed, "a repair saved only an early record of this operation, so it is not known how far it got. "+
		"Look at the Set before trying again").WithNext("resolve_operation")
)

// Event is news of an operation. Exactly one of Write, Lease and Concluded is set.
type Event struct {
	Operation *handles.Operation
	// Write has just been settled.
	Write *handles.Write
	// Lease has just been heard of.
	Lease *handles.Lease
	// Concluded is true when the outcome has just ceased to be running.
	Concluded bool
}

// Keeper brings a handle in line with news of one of its operations. It runs in the transaction that
// stores the news, so exactly once, in whichever daemon learns it. It must not wait for Live, and is not
// called once the handle has been dropped.
type Keeper func(*handles.Tx, Event) error

// Follower knows where Sets have been saved to. It is a [handles.Observer].
type Follower interface {
	Follow(handles.SetRef) handles.SetRef
}

// Config is what a Guard works with.
type Config struct {
	Store    *handles.Store
	Link     *link.Link
	Observer Follower
	Log      *slog.Logger
	// Keepers holds the Keeper for each kind of handle.
	Keepers map[string]Keeper
}

// Guard plans, confirms, writes, reads back and settles.
type Guard struct {
	config Config
	lives  lives
	// ctx ends when the daemon must stop listening for news.
	ctx     context.Context
	close   context.CancelFunc
	working sync.WaitGroup

	// lane is the write lock: a confirmed operation holds it from its checks to its last step.
	lane chan struct{}
	// passage has a token while the holder of the lane gives way, for one operation at a time to borrow.
	passage chan struct{}
	// wire is held while a write is in flight. Stops and presses take only this.
	wire     chan struct{}
	pressing chan struct{}

	// commits counts the changes to operations' records.
	commits atomic.Uint64

	mu      sync.Mutex
	closing bool
	plans   map[string]*offer
	runs    map[string]*Run
	queued  int
	presses uint64
}

// New returns the guard of a link, and sets about settling what the last daemon left open.
func New(config Config) (*Guard, error) {
	return newGuard(config, linked{config.Link, config.Link.Sender()})
}

func newGuard(config Config, lives lives) (*Guard, error) {
	g := &Guard{
		config: config, lives: lives,
		lane: make(chan struct{}, 1), wire: make(chan struct{}, 1), pressing: make(chan struct{}, 1),
		passage: make(chan struct{}, 1), plans: map[string]*offer{}, runs: map[string]*Run{},
	}
	g.ctx, g.close = context.WithCancel(context.Background())
	if err := g.recover(); err != nil {
		g.close()
		return nil, err
	}
	return g, nil
}

// Close starts no further step, and gives writes in flight a moment to settle. The next daemon settles the rest.
func (g *Guard) Close() {
	g.mu.Lock()
	g.closing = true
	g.mu.Unlock()
	grace := time.AfterFunc(closingGrace, g.close)
	defer grace.Stop()
	runs := g.active()
	for _, run := range runs {
		run.halt(errClosing)
	}
	for _, run := range runs {
		select {
		case <-run.returned:
		case <-g.ctx.Done():
		}
	}
	g.close()
	g.working.Wait()
}

func (g *Guard) active() []*Run {
	g.mu.Lock()
	defer g.mu.Unlock()
	return slices.Collect(maps.Values(g.runs))
}

// Running returns the operations that have steps under way or waiting.
func (g *Guard) Running() []*handles.Operation {
	var running []*handles.Operation
	for _, run := range g.active() {
		if operation := run.Operation(); operation.Outcome == live.Running {
			running = append(running, operation)
		}
	}
	return running
}

// Operation returns the record of an operation. One that has only just been confirmed is
// stored first, since a client that has been shown it must find it after a crash too.
func (g *Guard) Operation(id string) (*handles.Operation, error) {
	operation, err := handles.GetOperation(g.config.Store, id)
	if run := g.run(id); run != nil && fault.Is(err, fault.NotFound) && run.store() == nil {
		return run.Operation(), nil
	}
	return operation, err
}

func (g *Guard) run(id string) *Run {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.runs[id]
}

// take waits for a lock.
func take(ctx context.Context, lock chan struct{}) error {
	select {
	case lock <- struct{}{}:
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// Pause waits for a while, and reports whether ctx is still going.
func Pause(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
		return true
	case <-ctx.Done():
		return false
	}
}
