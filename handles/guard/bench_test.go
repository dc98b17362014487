package guard

import (
	"context"
	"log/slog"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/fault"
	"github.com/reprise-live/reprise/live/link"
	"github.com/reprise-live/reprise/live/sim/simtest"
)

const patience = 40 * time.Second

var copies = handles.Shelf[string]{Kind: "copy"}

// bench is a guard on a simulated Live. Its one operation copies the track Bass, which shows if it runs twice.
type bench struct {
	t        *testing.T
	live     *simtest.Live
	store    *handles.Store
	observer *handles.Observer
	guard    *Guard
	close    func()
}

func newBench(t *testing.T) *bench {
	t.Parallel()
	b := &bench{t: t, live: simtest.Start(t, simtest.Options{Home: t.TempDir()})}
	b.open()
	return b
}

func (b *bench) open() {
	log := slog.New(slog.DiscardHandler)
	store, err := handles.Open(b.live.Home(), func(string, string) {})
	require.NoError(b.t, err)
	lives := link.Open(link.Config{Home: b.live.Home(), Log: log, Chose: func(link.Choice) {}, Changed: func() {}})
	b.store = store
	b.observer, err = handles.NewObserver(store, lives, log)
	require.NoError(b.t, err)
	guard, err := New(Config{Store: store, Link: lives, Observer: b.observer, Log: log})
	require.NoError(b.t, err)
	b.guard = guard
	b.close = sync.OnceFunc(func() {
		guard.close() // with no grace, as in a crash
		guard.Close()
		lives.Close()
		require.NoError(b.t, store.Close())
	})
	b.t.Cleanup(b.close)
}

func (b *bench) outline() (*live.Set, live.TrackID) {
	set, err := b.observer.Outline(link.Patient(b.t.Context()))
	require.NoError(b.t, err)
	return set, set.Where(func(t *live.Track) bool { return t.Name == "Bass" })[0].ID
}

// copyPlan plans a number of copies, one to a write. between runs before each write but the first.
func (b *bench) copyPlan(count int, between func(context.Context)) *Plan {
	set, bass := b.outline()
	plan := &Plan{Summary: "Copy Bass", Set: handles.RefOf(set), Kind: copies.Kind, Handle: handles.NewID("copy"), Steps: make([]string, count)}
	plan.Run = func(ctx context.Context, r *Run) error {
		for step := range count {
			if step > 0 {
				between(ctx)
			}
			tag := handles.NewTag()
			if _, err := r.Write(Write{
				Write: live.Write{
					Guards: []live.Check{live.FactOf(bass, live.FactMute).Is(false).Else("Bass has been muted")},
					Steps:  []live.Step{live.DuplicateTrack(bass, "$copy", tag)},
				},
				Performs: []int{step}, Creates: true, Opens: step == 0,
				Effects: []handles.Effect{{Check: live.FactOf("$copy", live.FactExists).Is(true), Tag: tag}},
				Commit: func(tx *handles.Tx) error {
					return copies.Put(tx, &handles.Handle[string]{ID: plan.Handle, Open: true})
				},
			}); err != nil {
				return err
			}
		}
		return nil
	}
	return plan
}

// offer returns the plan's operation id and the request that confirms it.
func (b *bench) offer(plan *Plan) (string, Request) {
	request := Request{Name: "copy", Arguments: "{}", Session: "s"}
	reply, err := b.guard.Submit(b.t.Context(), request, func(context.Context) (*Plan, error) { return plan, nil })
	require.NoError(b.t, err)
	request.Token = reply.Token
	return reply.OperationID, request
}

func (b *bench) confirm(request Request) (Reply, error) {
	return b.guard.Submit(context.Background(), request, nil)
}

// sendHeld confirms a copy whose packet the network holds back, along with any request to settle it.
func (b *bench) sendHeld() string {
	id, request := b.offer(b.copyPlan(1, nil))
	b.live.ByHand(`net.requests.hold = lambda data: b"write_" in data`)
	b.walkAway(request)
	b.live.Until("net.requests.held")
	return id
}

func (b *bench) walkAway(request Request) {
	guard := b.guard
	go func() { _, _ = guard.Submit(context.Background(), request, nil) }()
}

func (b *bench) operation(id string) *handles.Operation {
	operation, err := b.guard.Operation(id)
	require.NoError(b.t, err)
	return operation
}

func (b *bench) settled(id string) *handles.Operation {
	require.Eventually(b.t, func() bool {
		operation, err := b.guard.Operation(id)
		return err == nil && !operation.Pending()
	}, patience, 10*time.Millisecond)
	return b.operation(id)
}

// made counts the copies in the Set itself.
func (b *bench) made() int {
	return int(b.live.See("[t.name for t in song.tracks].count('Bass')").(float64)) - 1
}

func (b *bench) handles() int {
	open, err := copies.Open(b.store)
	require.NoError(b.t, err)
	return len(open)
}

func requireCode(t *testing.T, code fault.Code, err error) {
	t.Helper()
	require.Error(t, err)
	require.Equal(t, code, fault.From(err).Code, err.Error())
}
