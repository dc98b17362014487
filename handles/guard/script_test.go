package guard

import (
	"context"
	"log/slog"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/link"
	"github.com/reprise-live/reprise/live/sim/simtest"
)

// scriptBench is a guard on the real script in a simulated Live, for the rules that the two keep together.
type scriptBench struct {
	bench
	sim      *simtest.Live
	observer *handles.Observer
}

func newScriptBench(t *testing.T) *scriptBench {
	t.Parallel()
	b := &scriptBench{bench: bench{t: t}, sim: simtest.Start(t, simtest.Options{Home: t.TempDir()})}
	b.open()
	return b
}

func (b *scriptBench) open() {
	log := slog.New(slog.DiscardHandler)
	store, err := handles.Open(b.sim.Home(), func(string, string) {})
	require.NoError(b.t, err)
	lives := link.Open(link.Config{Home: b.sim.Home(), Log: log, Chose: func(link.Choice) {}, Changed: func() {}})
	b.observer, err = handles.NewObserver(store, lives, log)
	require.NoError(b.t, err)
	guard, err := New(Config{Store: store, Link: lives, Observer: b.observer, Log: log})
	require.NoError(b.t, err)
	b.store, b.guard = store, guard
	b.close = sync.OnceFunc(func() {
		guard.close() // with no grace, as in a crash
		guard.Close()
		lives.Close()
		require.NoError(b.t, store.Close())
	})
	b.t.Cleanup(b.close)
}

func (b *scriptBench) outline() (*live.Set, live.TrackID) {
	set, err := b.observer.Outline(link.Patient(b.t.Context()))
	require.NoError(b.t, err)
	return set, set.Where(func(t *live.Track) bool { return t.Name == "Bass" })[0].ID
}

func (b *scriptBench) copyPlan(count int, between func(context.Context)) *Plan {
	set, bass := b.outline()
	return copyPlan(set, bass, count, between)
}

// sendHeld confirms a copy whose packet the network holds back, along with any request to settle it.
func (b *scriptBench) sendHeld() string {
	id, request := b.offer(always(b.copyPlan(1, nil)))
	b.sim.ByHand(`net.requests.hold = lambda data: b"write_" in data`)
	b.walkAway(request)
	b.sim.Until("net.requests.held")
	return id
}

func (b *scriptBench) walkAway(request Request) {
	guard := b.guard
	go func() { _, _ = guard.Submit(context.Background(), request, nil) }()
}

func (b *scriptBench) settled(id string) *handles.Operation {
	require.Eventually(b.t, func() bool {
		operation, err := b.guard.Operation(id)
		return err == nil && !operation.Pending()
	}, 40*time.Second, 10*time.Millisecond)
	return b.operation(id)
}

// made counts the copies in the Set itself.
func (b *scriptBench) made() int {
	return int(b.sim.See("[t.name for t in song.tracks].count('Bass')").(float64)) - 1
}

func TestReplayingEveryPacketRunsNothingAgain(t *testing.T) {
	b := newScriptBench(t)
	_, request := b.offer(always(b.copyPlan(2, func(context.Context) {})))
	b.sim.ByHand("net.requests.repeat = net.replies.repeat = True; net.replies.reorder = 0.3")
	reply, err := b.confirm(request)
	require.NoError(t, err)
	assert.Equal(t, live.Applied, reply.Operation.Outcome)
	b.sim.ByHand("net.heal(); net.requests.replay()")
	b.outline()
	assert.Equal(t, 2, b.made())
}

func TestLogIsNotJudgedWhileLiveIsOnlySilent(t *testing.T) {
	b := newScriptBench(t)
	id := b.sendHeld()
	// Neither a new daemon, a second Live with a newer epoch, nor a missing announcement means that the first is gone.
	b.close()
	announcements, err := filepath.Glob(filepath.Join(b.sim.Home(), "live", "*.json"))
	require.NoError(t, err)
	require.NoError(t, os.Rename(announcements[0], announcements[0]+".away"))
	simtest.Start(t, simtest.Options{Home: b.sim.Home()})
	b.open()
	assert.Equal(t, live.Running, b.operation(id).Outcome)

	b.sim.ByHand("net.requests.release()")
	require.NoError(t, os.Rename(announcements[0]+".away", announcements[0]))
	outcome := b.settled(id).Outcome
	assert.Equal(t, map[int]live.Outcome{0: live.NotExecuted, 1: live.Applied}[b.made()], outcome)
}

func TestLogCutAtAnyByteNeverGivesAFalseOutcome(t *testing.T) {
	b := newScriptBench(t)
	id, request := b.offer(always(b.copyPlan(2, func(context.Context) {})))
	_, err := b.confirm(request)
	require.NoError(t, err)
	b.sim.Command("reload")
	operation := b.operation(id)
	text, err := os.ReadFile(filepath.Join(b.sim.Home(), "live", string(operation.Set.Epoch)+".log"))
	require.NoError(t, err)

	outcomes := map[live.Outcome]bool{}
	for cut := range len(text) + 1 {
		// A power cut loses the end of the file, or leaves a hole of zeros in it.
		holed := append(append(append([]byte{}, text[:cut]...), make([]byte, min(150, len(text)-cut))...), text[min(cut+150, len(text)):]...)
		for _, damaged := range [][]byte{text[:cut], holed} {
			for _, write := range operation.Writes {
				outcomes[judge(link.ParseLog("", damaged), write.ID, false).Outcome] = true
			}
		}
	}
	assert.Equal(t, map[live.Outcome]bool{live.Applied: true, live.Unknown: true}, outcomes)
	assert.Equal(t, live.NotExecuted, judge(link.ParseLog("", text), "never sent", false).Outcome)
	assert.Equal(t, live.Unknown, judge(link.ParseLog("", nil), "never sent", true).Outcome, "a missing log proves nothing")
}

func TestLeaseIsFollowedToItsEnd(t *testing.T) {
	for name, c := range map[string]struct {
		then  func(*scriptBench, string)
		phase live.LeasePhase
		why   string
	}{
		"when its operation is cancelled": {func(b *scriptBench, id string) { _, _ = b.guard.Cancel(b.t.Context(), id) }, live.Ended, "abandoned"},
		"with the daemon down":            {func(b *scriptBench, _ string) { b.close(); b.sim.Command("reload"); b.open() }, live.Ended, "unloaded"},
		"when Live dies":                  {func(b *scriptBench, _ string) { b.sim.Kill() }, live.Lost, ""},
	} {
		t.Run(name, func(t *testing.T) {
			b := newScriptBench(t)
			plan, lease, held := b.copyPlan(2, nil), NewLease(), make(chan struct{})
			_, bass := b.outline()
			plan.Run = func(ctx context.Context, r *Run) error {
				_, err := r.Write(Write{Performs: []int{0}, Write: live.Write{
					Steps: []live.Step{live.Put(live.FactOf(bass, live.FactSolo), true).Under(lease)}, Leases: []live.Lease{{ID: lease, Seconds: 600}},
				}})
				close(held)
				if err == nil {
					_, err = r.AwaitLease(ctx, lease)
				}
				return err
			}
			id, request := b.offer(always(plan))
			b.walkAway(request)
			<-held
			c.then(b, id)
			state := b.settled(id).Leases[0]
			assert.Equal(t, []any{c.phase, c.why}, []any{state.Phase, state.Reason})
			if c.phase == live.Lost {
				assert.Equal(t, "Bass", state.Holds[0].TrackName, "what was left behind is on record")
			} else {
				assert.Equal(t, false, b.sim.See("track('Bass').solo"))
			}
		})
	}
}
