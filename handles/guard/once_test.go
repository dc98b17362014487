package guard

import (
	"context"
	"errors"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/fault"
)

func TestNothingIsSentIfTheCommitFails(t *testing.T) {
	onBench(t, func(t *testing.T, b *bench) {
		plan := copyPlan(theSet, bass, 1, nil)
		plan.Writes[0].Commit = func(*handles.Tx) error { return errors.New("disk full") }
		_, request := b.offer(always(plan))
		reply, err := b.confirm(request)
		require.ErrorContains(t, err, "disk full")
		assert.Equal(t, []any{live.NotExecuted, 0}, []any{reply.Operation.Outcome, b.live.sent})
	})
}

func TestLostRepliesAreSettledAndTheWriteIsSentOnce(t *testing.T) {
	onBench(t, func(t *testing.T, b *bench) {
		id, request := b.offer(oneCopy)
		b.live.silent = true
		reply, err := b.confirm(request)
		require.NoError(t, err)
		assert.Equal(t, live.Running, reply.Operation.Outcome, "the caller is not kept waiting")
		pass(10 * time.Minute)
		assert.Equal(t, live.Running, b.operation(id).Outcome, "silence is neither success nor failure")
		b.live.heal()
		assert.Equal(t, []any{live.Applied, 1, 1}, []any{b.settled(id).Outcome, b.live.sent, b.live.made()})
	})
}

func TestPlanningAgainWhileLiveIsSilentNamesTheRunningOperation(t *testing.T) {
	onBench(t, func(t *testing.T, b *bench) {
		id := b.sendHeld()
		busy := func(context.Context) (*Plan, error) { return nil, errNotAnswering }
		_, err := b.guard.Submit(t.Context(), Request{Name: b.operation(id).Name}, busy)
		requireCode(t, fault.UnresolvedOperation, err)
		require.ErrorContains(t, err, id)
		_, err = b.guard.Submit(t.Context(), Request{Name: "another operation"}, busy)
		requireCode(t, fault.LiveBusy, err)
	})
}

func TestDelayedWriteIsBarredOnceItIsCalledNotExecuted(t *testing.T) {
	onBench(t, func(t *testing.T, b *bench) {
		_, request := b.offer(oneCopy)
		b.live.holdsWrites = true
		reply, err := b.confirm(request)
		requireCode(t, fault.LiveBusy, err)
		assert.Equal(t, live.NotExecuted, reply.Operation.Outcome)
		b.live.heal()
		assert.Zero(t, b.live.made())
		assert.Zero(t, b.handles(), "a handle whose first write never ran is dropped")
	})
}

func TestAnOperationEndsThoughAnotherHasDroppedItsHandle(t *testing.T) {
	onBench(t, func(t *testing.T, b *bench) {
		b.guard.config.Keepers = map[string]Keeper{copies.Kind: func(tx *handles.Tx, event Event) error {
			_, err := copies.Get(tx, event.Operation.Handle)
			return err
		}}
		plan := copyPlan(theSet, bass, 1, nil)
		plan.Run = func(_ context.Context, r *Run) error {
			_, err := r.Write(Write{Write: live.Write{Steps: []live.Step{live.StopPlaying()}}, Performs: []int{0}})
			return err
		}
		id, request := b.offer(always(plan))
		_, err := b.confirm(request)
		require.NoError(t, err)
		assert.Equal(t, live.Applied, b.settled(id).Outcome)
	})
}

func TestAnOperationThatHasBeenShownIsOnDisk(t *testing.T) {
	onBench(t, func(t *testing.T, b *bench) {
		planned := false
		id, request := b.offer(func(ctx context.Context) (*Plan, error) {
			if planned {
				<-ctx.Done()
			}
			planned = true
			return copyPlan(theSet, bass, 1, nil), ctx.Err()
		})
		b.walkAway(request)
		assert.Equal(t, live.Running, b.operation(id).Outcome)
		_, err := handles.GetOperation(b.store, id)
		assert.NoError(t, err)
	})
}

func TestAHandleThatMayYetBeDroppedIsNeverCalledPresent(t *testing.T) {
	onBench(t, func(t *testing.T, b *bench) {
		id := b.sendHeld()
		present := func(context.Context) (*Plan, error) {
			return &Plan{Present: true, Kind: copies.Kind, Handle: b.operation(id).Handle}, nil
		}
		_, err := b.guard.Submit(t.Context(), Request{Name: "choose"}, present)
		requireCode(t, fault.UnresolvedOperation, err)

		b.live.do(func() { b.live.silent = false })
		require.Equal(t, live.NotExecuted, b.settled(id).Outcome)
		_, err = b.guard.Submit(t.Context(), Request{Name: "choose"}, present)
		requireCode(t, fault.NotFound, err)
	})
}

func TestReceiptInTheLogOutlivesLive(t *testing.T) {
	onBench(t, func(t *testing.T, b *bench) {
		id, request := b.offer(oneCopy)
		b.live.silent = true
		b.walkAway(request)
		b.close()
		b.live.exit(false, false)
		b.open()
		assert.Equal(t, []any{live.Applied, 1}, []any{b.settled(id).Outcome, b.handles()})
	})
}

func TestLiveDyingInsideAWriteIsUnknownAndBlocksUntilResolved(t *testing.T) {
	onBench(t, func(t *testing.T, b *bench) {
		id, request := b.offer(oneCopy)
		b.live.crashes = true
		b.walkAway(request)
		assert.Equal(t, live.Unknown, b.settled(id).Outcome)

		requireCode(t, fault.UnresolvedOperation, b.guard.Unresolved(copies.Kind, theSet))
		require.NoError(t, b.guard.Unresolved("another kind", theSet))
		resolved, err := b.guard.Resolve(id, handles.Resolution{Decision: "did_not_happen"})
		require.NoError(t, err)
		assert.Equal(t, live.Unknown, resolved.Outcome, "a decision is not proof")
		require.NoError(t, b.guard.Unresolved(copies.Kind, theSet))
	})
}

func TestNoBeganIsNotExecutedOnlyWithProof(t *testing.T) {
	for name, c := range map[string]struct {
		end  func(*bench)
		want live.Outcome
	}{
		"this daemon saw Live exit":     {func(b *bench) { b.live.exit(true, false) }, live.NotExecuted},
		"the log is closed":             {func(b *bench) { b.close(); b.live.exit(false, true); b.open() }, live.NotExecuted},
		"Live died unseen":              {func(b *bench) { b.close(); b.live.exit(false, false); b.open() }, live.Unknown},
		"the log is damaged or missing": {func(b *bench) { b.live.do(func() { b.live.log.Sound = false }); b.live.exit(true, false) }, live.Unknown},
	} {
		t.Run(name, func(t *testing.T) {
			onBench(t, func(t *testing.T, b *bench) {
				id := b.sendHeld()
				c.end(b)
				assert.Equal(t, c.want, b.settled(id).Outcome)
			})
		})
	}
}

func TestAnOperationWaitsFiveMinutesForItsTurnAndNoLonger(t *testing.T) {
	onBench(t, func(t *testing.T, b *bench) {
		b.sendHeld()
		id, request := b.offer(oneCopy)
		b.walkAway(request)
		pass(longestQueue - time.Second)
		assert.Equal(t, live.Running, b.operation(id).Outcome)
		assert.Equal(t, []any{live.NotExecuted, 1}, []any{b.settled(id).Outcome, b.live.sent})
	})
}
