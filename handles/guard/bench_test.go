package guard

import (
	"context"
	"log/slog"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/fault"
)

var (
	copies   = handles.Shelf[string]{Kind: "copy"}
	bassMute = live.FactOf(bass, live.FactMute)
	theSet   = &live.Set{Epoch: live.EpochOf(bass)}
)

// bench is a guard on a fake Live and a fake clock. Its usual operation copies a track, which shows if it runs twice.
type bench struct {
	t     *testing.T
	home  string
	live  *fakeLive
	store *handles.Store
	guard *Guard
	close func()
}

func onBench(t *testing.T, test func(*testing.T, *bench)) {
	synctest.Test(t, func(t *testing.T) {
		b := &bench{t: t, home: t.TempDir(), live: newFakeLive()}
		b.open()
		test(t, b)
	})
}

type neverMoved struct{}

func (neverMoved) Follow(ref handles.SetRef) handles.SetRef { return ref }

func (b *bench) open() {
	store, err := handles.Open(b.home, func(string, string) {})
	require.NoError(b.t, err)
	guard, err := newGuard(Config{Store: store, Observer: neverMoved{}, Log: slog.New(slog.DiscardHandler)}, b.live)
	require.NoError(b.t, err)
	b.store, b.guard = store, guard
	b.close = sync.OnceFunc(func() {
		guard.close() // with no grace, as in a crash
		guard.Close()
		synctest.Wait()
		require.NoError(b.t, store.Close())
	})
	b.t.Cleanup(b.close)
}

func (b *bench) restart() {
	b.close()
	b.open()
}

// pass moves the clock on, and lets the guard do all that is due by then.
func pass(d time.Duration) {
	<-time.After(d)
	synctest.Wait()
}

// copyPlan plans a number of copies, one to a write. between runs before each write but the first.
func copyPlan(set *live.Set, source live.TrackID, count int, between func(context.Context)) *Plan {
	plan := &Plan{Summary: "Copy Bass", Set: handles.RefOf(set), Kind: copies.Kind, Handle: handles.NewID("copy"), Steps: make([]string, count)}
	for step := range count {
		plan.Writes = append(plan.Writes, Write{
			Write: live.Write{
				Guards: []live.Check{live.FactOf(source, live.FactMute).Is(false).Else("Bass has been muted")},
				Steps:  []live.Step{live.DuplicateTrack(source, "$copy", handles.NewTag())},
			},
			Performs: []int{step}, Creates: true, Opens: step == 0,
			Commit: func(tx *handles.Tx) error {
				return copies.Put(tx, &handles.Handle[string]{ID: plan.Handle, Open: true})
			},
		})
	}
	if between != nil {
		plan.Run = func(ctx context.Context, r *Run) error {
			for step, write := range plan.Writes {
				if step > 0 {
					between(ctx)
				}
				if _, err := r.Write(write); err != nil {
					return err
				}
			}
			return nil
		}
	}
	return plan
}

func oneCopy(context.Context) (*Plan, error) { return copyPlan(theSet, bass, 1, nil), nil }

func always(plan *Plan) Planner { return func(context.Context) (*Plan, error) { return plan, nil } }

// offer returns the plan's operation id and the request that confirms it.
func (b *bench) offer(planner Planner) (string, Request) {
	request := Request{Name: "copy", Arguments: "{}", Session: "s"}
	reply, err := b.guard.Submit(b.t.Context(), request, planner)
	require.NoError(b.t, err)
	request.Token = reply.Token
	return reply.OperationID, request
}

func (b *bench) confirm(request Request) (Reply, error) {
	return b.guard.Submit(context.Background(), request, nil)
}

// walkAway confirms, and returns once the guard has to wait.
func (b *bench) walkAway(request Request) {
	guard := b.guard
	go func() { _, _ = guard.Submit(b.t.Context(), request, nil) }()
	synctest.Wait()
}

// sendHeld confirms a copy that is held up on its way to a Live that answers nothing.
func (b *bench) sendHeld() string {
	id, request := b.offer(oneCopy)
	b.live.do(func() { b.live.holdsWrites, b.live.silent = true, true })
	b.walkAway(request)
	return id
}

func (b *bench) operation(id string) *handles.Operation {
	operation, err := b.guard.Operation(id)
	require.NoError(b.t, err)
	return operation
}

func (b *bench) settled(id string) *handles.Operation {
	pass(time.Second)
	operation := b.operation(id)
	require.False(b.t, operation.Pending())
	return operation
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
