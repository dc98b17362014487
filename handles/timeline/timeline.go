// Package timeline watches the open Set, so that a baseline exists without anyone asking for one.
//
// It makes only the reads that a checkpoint makes, within a small share of Live's main thread, and stores a
// [Moment] when something has changed. An [Opening] keeps the first and the last sight of a Set, and how it closed.
// Watching moves no other baseline.
//
// A moment is not a photograph: its tracks were read one after another, so on a large Set some are older than
// the moment. Nothing is seen while no daemon runs, while Live records, or while an operation is under way.
package timeline

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/fault"
	"github.com/reprise-live/reprise/live/link"
)

const (
	// beat is the pause between two looks at the selected track. With the look and its commit, that is under 2 s.
	beat = 1250 * time.Millisecond
	// glance is the pause while there is nothing to read just now.
	glance = 200 * time.Millisecond
	// deathsAllowed is how many times in a row Live may die within a read before watching stops.
	deathsAllowed = 2
)

// Config is what a Timeline needs.
type Config struct {
	Store    *handles.Store
	Link     *link.Link
	Observer *handles.Observer
	Log      *slog.Logger
	// Changed is told of each new moment, and when watching starts or stops. It must not block.
	Changed func()
}

// Timeline is the timeline of one home.
type Timeline struct {
	Config
	meter link.Meter

	// mu is held for a look at Live, and guards the rest.
	mu sync.Mutex
	// open is nil while no Set is being watched.
	open      *watched
	allowance allowance
	// unthinned counts the moments since they were last thinned out.
	unthinned int
}

// State says whether the open Set is watched.
type State struct {
	Off bool `json:"off,omitempty"`
	// Deaths counts how often in a row Live has died within a read for the timeline.
	Deaths int `json:"deaths,omitempty"`
}

// StoppedItself reports whether watching is off because Live kept dying in its reads.
func (s State) StoppedItself() bool { return s.Off && s.Deaths >= deathsAllowed }

// after returns the state once a Set has closed.
func (s State) after(diedWatching bool) State {
	switch {
	case s.Off:
		return s
	case diedWatching:
		return State{Off: s.Deaths+1 >= deathsAllowed, Deaths: s.Deaths + 1}
	}
	return State{}
}

var stateSetting = handles.DeclaredSetting[State]("watch")

// New returns a timeline, which does not watch until [Timeline.Run].
func New(config Config) *Timeline { return &Timeline{Config: config} }

// State says whether the open Set is watched. It is unless someone has said otherwise.
func (t *Timeline) State() (state State, err error) {
	_, err = handles.Setting(t.Store, stateSetting, &state)
	return state, err
}

// Watch turns watching on or off, across restarts. Once it has returned, no read is under way.
func (t *Timeline) Watch(on bool) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	defer t.Changed()
	return t.Store.Update(func(tx *handles.Tx) error { return tx.PutSetting(stateSetting, State{Off: !on}) })
}

// Run watches until ctx ends.
func (t *Timeline) Run(ctx context.Context) {
	var logged string
	for pause := glance; ; {
		select {
		case <-ctx.Done():
			return
		case <-time.After(pause):
		}
		began := time.Now()
		looked, err := t.step(ctx)
		if pause = glance; looked || err != nil {
			pause = max(glance, beat-time.Since(began))
		}
		if err != nil && ctx.Err() == nil && !fault.Unanswered(err) && !fault.Is(err, fault.StaleID) && err.Error() != logged {
			logged = err.Error()
			t.Log.Warn("cannot keep the timeline; trying again", "error", err)
		}
	}
}

// step looks at Live once, if it may.
func (t *Timeline) step(ctx context.Context) (looked bool, err error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	conn, err := t.follow()
	if err != nil || conn == nil || conn.Busy() {
		return false, err
	}
	if state, err := t.State(); err != nil || state.Off {
		return true, err
	}
	// An operation has temporary values in the Set, and may just have changed a routing, which is not safe to read.
	pending, err := handles.CountOperations(t.Store, handles.Query{Pending: true, Epoch: conn.Epoch})
	if err != nil || pending > 0 || t.allowance.overdrawn(time.Now()) {
		return false, err
	}
	return true, t.look(link.Watching(ctx, &t.meter))
}

// Note takes in a whole reading that someone else has just made, so that the timeline is up to date at once.
func (t *Timeline) Note(ctx context.Context, set *live.Set) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	if conn, err := t.follow(); err != nil || conn == nil || conn.Epoch != set.Epoch {
		return err
	}
	if state, err := t.State(); err != nil || state.Off {
		return err
	}
	return t.record(ctx, t.Observer.Batch(), t.open.newestOf(set))
}
