package guard

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/fault"
	"github.com/reprise-live/reprise/live/link"
	"github.com/reprise-live/reprise/live/sim/simtest"
)

func TestNothingIsSentIfTheCommitFails(t *testing.T) {
	b := newBench(t)
	plan := b.copyPlan(1, nil)
	_, bass := b.outline()
	plan.Run = func(_ context.Context, r *Run) error {
		_, err := r.Write(Write{
			Write:    live.Write{Steps: []live.Step{live.DuplicateTrack(bass, "$copy", "t")}},
			Performs: []int{0}, Commit: func(*handles.Tx) error { return errors.New("disk full") },
		})
		return err
	}
	_, request := b.offer(plan)
	reply, err := b.confirm(request)
	require.ErrorContains(t, err, "disk full")
	b.outline() // anything sent earlier has arrived once this is answered
	assert.Equal(t, live.NotExecuted, reply.Operation.Outcome)
	assert.Zero(t, b.made())
}

func TestLostRepliesAreSettledAndTheWriteIsSentOnce(t *testing.T) {
	b := newBench(t)
	id, request := b.offer(b.copyPlan(1, nil))
	b.live.ByHand(`net.replies.drop = lambda data: b"write_" in data`)
	b.walkAway(request)
	b.live.Until(`net.replies.counts["drop"] >= 3`)
	assert.Equal(t, live.Running, b.operation(id).Outcome, "silence is neither success nor failure")
	b.live.ByHand("net.heal()")
	assert.Equal(t, live.Applied, b.settled(id).Outcome)
	assert.InDelta(t, 1, b.live.See(`sum(b"duplicate_track" in p.data for p in net.requests.seen)`), 0)
	assert.Equal(t, 1, b.made())
}

func TestPlanningAgainWhileLiveIsSilentNamesTheRunningOperation(t *testing.T) {
	b := newBench(t)
	id := b.sendHeld()
	busy := func(context.Context) (*Plan, error) { return nil, errNotAnswering }
	_, err := b.guard.Submit(t.Context(), Request{Name: b.operation(id).Name}, busy)
	requireCode(t, fault.UnresolvedOperation, err)
	require.ErrorContains(t, err, id)
	_, err = b.guard.Submit(t.Context(), Request{Name: "another operation"}, busy)
	requireCode(t, fault.LiveBusy, err)
}

func TestDelayedWriteIsBarredOnceItIsCalledNotExecuted(t *testing.T) {
	b := newBench(t)
	_, request := b.offer(b.copyPlan(1, nil))
	b.live.ByHand(`net.requests.hold = lambda data: b"duplicate_track" in data`)
	reply, err := b.confirm(request)
	requireCode(t, fault.LiveBusy, err)
	assert.Equal(t, live.NotExecuted, reply.Operation.Outcome)
	b.live.ByHand("net.requests.release()")
	b.outline()
	assert.Zero(t, b.made())
	assert.Zero(t, b.handles(), "a handle whose first write never ran is dropped")
}

func TestAnOperationEndsThoughAnotherHasDroppedItsHandle(t *testing.T) {
	b := newBench(t)
	b.guard.config.Keepers = map[string]Keeper{copies.Kind: func(tx *handles.Tx, event Event) error {
		_, err := copies.Get(tx, event.Operation.Handle)
		return err
	}}
	plan := b.copyPlan(1, nil)
	plan.Run = func(_ context.Context, r *Run) error {
		_, err := r.Write(Write{Write: live.Write{Steps: []live.Step{live.StopPlaying()}}, Performs: []int{0}})
		return err
	}
	id, request := b.offer(plan)
	_, err := b.confirm(request)
	require.NoError(t, err)
	assert.Equal(t, live.Applied, b.settled(id).Outcome)
}

func TestAnOperationThatHasBeenShownIsOnDisk(t *testing.T) {
	b := newBench(t)
	plan, checking := b.copyPlan(1, nil), make(chan struct{})
	again := func(ctx context.Context) (*Plan, error) {
		close(checking)
		<-ctx.Done()
		return nil, ctx.Err()
	}
	id, request := b.offer(plan)
	b.guard.plans[hashOf(request.Token)].planner = again
	b.walkAway(request)
	<-checking
	assert.Equal(t, live.Running, b.operation(id).Outcome)
	_, err := handles.GetOperation(b.store, id)
	assert.NoError(t, err)
}

func TestAHandleThatMayYetBeDroppedIsNeverCalledPresent(t *testing.T) {
	b := newBench(t)
	id := b.sendHeld()
	present := func(context.Context) (*Plan, error) {
		return &Plan{Present: true, Kind: copies.Kind, Handle: b.operation(id).Handle}, nil
	}
	_, err := b.guard.Submit(t.Context(), Request{Name: "choose"}, present)
	requireCode(t, fault.UnresolvedOperation, err)

	b.live.ByHand("del net.requests.held[:]; net.heal()")
	require.Equal(t, live.NotExecuted, b.settled(id).Outcome)
	_, err = b.guard.Submit(t.Context(), Request{Name: "choose"}, present)
	requireCode(t, fault.NotFound, err)
}

func TestReplayingEveryPacketRunsNothingAgain(t *testing.T) {
	b := newBench(t)
	_, request := b.offer(b.copyPlan(2, func(context.Context) {}))
	b.live.ByHand("net.requests.repeat = net.replies.repeat = True; net.replies.reorder = 0.3")
	reply, err := b.confirm(request)
	require.NoError(t, err)
	assert.Equal(t, handles.Matched, reply.Readback.State)
	b.live.ByHand("net.heal(); net.requests.replay()")
	b.outline()
	assert.Equal(t, 2, b.made())
}

func TestLogIsNotJudgedWhileLiveIsOnlySilent(t *testing.T) {
	b := newBench(t)
	id := b.sendHeld()
	// Neither a new daemon, a second Live with a newer epoch, nor a missing announcement means that the first is gone.
	b.close()
	announcements, err := filepath.Glob(filepath.Join(b.live.Home(), "live", "*.json"))
	require.NoError(t, err)
	require.NoError(t, os.Rename(announcements[0], announcements[0]+".away"))
	simtest.Start(t, simtest.Options{Home: b.live.Home()})
	b.open()
	assert.Equal(t, live.Running, b.operation(id).Outcome)

	b.live.ByHand("net.requests.release()")
	require.NoError(t, os.Rename(announcements[0]+".away", announcements[0]))
	outcome := b.settled(id).Outcome
	assert.Equal(t, map[int]live.Outcome{0: live.NotExecuted, 1: live.Applied}[b.made()], outcome)
}

func TestReceiptInTheLogOutlivesLive(t *testing.T) {
	b := newBench(t)
	id, request := b.offer(b.copyPlan(1, nil))
	b.live.ByHand("net.replies.drop = True")
	b.walkAway(request)
	b.live.Until("len(song.tracks) > 3")
	b.close()
	b.live.Kill()
	b.open()
	assert.Equal(t, live.Applied, b.settled(id).Outcome)
	assert.Equal(t, 1, b.handles())
}

func TestLiveDyingInsideAWriteIsUnknownAndBlocksUntilResolved(t *testing.T) {
	b := newBench(t)
	id, request := b.offer(b.copyPlan(1, nil))
	b.live.ByHand(`ui.crash_at(1, "Song.duplicate_track")`)
	b.walkAway(request)
	assert.Equal(t, live.Unknown, b.settled(id).Outcome)

	b.live = simtest.Start(t, simtest.Options{Home: b.live.Home()})
	set, _ := b.outline()
	requireCode(t, fault.UnresolvedOperation, b.guard.Unresolved(copies.Kind, set))
	require.NoError(t, b.guard.Unresolved("another kind", set))
	resolved, err := b.guard.Resolve(id, handles.Resolution{Decision: "did_not_happen"})
	require.NoError(t, err)
	assert.Equal(t, live.Unknown, resolved.Outcome, "a decision is not proof")
	require.NoError(t, b.guard.Unresolved(copies.Kind, set))
}

func TestNoBeganIsNotExecutedOnlyWithProof(t *testing.T) {
	for name, c := range map[string]struct {
		end  func(*bench)
		want live.Outcome
	}{
		"this daemon saw Live exit": {func(b *bench) { b.live.Kill() }, live.NotExecuted},
		"the log is closed":         {func(b *bench) { b.close(); b.live.Command("reload"); b.open() }, live.NotExecuted},
		"Live died unseen":          {func(b *bench) { b.close(); b.live.Kill(); b.open() }, live.Unknown},
	} {
		t.Run(name, func(t *testing.T) {
			b := newBench(t)
			id := b.sendHeld()
			c.end(b)
			assert.Equal(t, c.want, b.settled(id).Outcome)
		})
	}
}

func TestLogCutAtAnyByteNeverGivesAFalseOutcome(t *testing.T) {
	b := newBench(t)
	id, request := b.offer(b.copyPlan(2, func(context.Context) {}))
	_, err := b.confirm(request)
	require.NoError(t, err)
	b.live.Command("reload")
	operation := b.operation(id)
	text, err := os.ReadFile(filepath.Join(b.live.Home(), "live", string(operation.Set.Epoch)+".log"))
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
