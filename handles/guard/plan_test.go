package guard

import (
	"context"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/fault"
)

func TestTokenWorksOnceEvenAtOnceAndAfterARestart(t *testing.T) {
	onBench(t, func(t *testing.T, b *bench) {
		id, request := b.offer(oneCopy)
		assert.Zero(t, b.live.made(), "a plan changes nothing")
		errs := make([]error, 8)
		var confirming sync.WaitGroup
		for i := range errs {
			confirming.Go(func() { _, errs[i] = b.confirm(request) })
		}
		confirming.Wait()
		used := 0
		for _, err := range errs {
			if err != nil {
				requireCode(t, fault.PlanUsed, err)
				used++
			}
		}
		assert.Equal(t, len(errs)-1, used)

		b.restart()
		reply, err := b.confirm(request)
		requireCode(t, fault.PlanUsed, err)
		assert.Equal(t, []any{id, live.Applied, 1}, []any{reply.Operation.ID, reply.Operation.Outcome, b.live.made()})
	})
}

func TestTokenDies(t *testing.T) {
	for name, kill := range map[string]func(*bench){
		"with its daemon":     func(b *bench) { b.restart() },
		"with its epoch":      func(b *bench) { b.live.epoch = "another" },
		"with its connection": func(b *bench) { b.guard.EndSession("s") },
		"after a minute":      func(*bench) { pass(tokenLife + time.Second) },
	} {
		t.Run(name, func(t *testing.T) {
			onBench(t, func(t *testing.T, b *bench) {
				_, request := b.offer(oneCopy)
				kill(b)
				_, err := b.confirm(request)
				requireCode(t, fault.PlanExpired, err)
				assert.Zero(t, b.live.made())
			})
		})
	}
}

func TestOtherArgumentsAreRefusedAndSpareTheToken(t *testing.T) {
	onBench(t, func(t *testing.T, b *bench) {
		_, request := b.offer(oneCopy)
		other := request
		other.Arguments = `{"name":"x"}`
		_, err := b.confirm(other)
		requireCode(t, fault.PlanMismatch, err)
		assert.Zero(t, b.live.made())
		_, err = b.confirm(request)
		require.NoError(t, err)
	})
}

func TestAUsedTokenSaysNothingOfAnotherCall(t *testing.T) {
	onBench(t, func(t *testing.T, b *bench) {
		_, request := b.offer(oneCopy)
		_, err := b.confirm(request)
		require.NoError(t, err)
		b.restart()
		for _, other := range []Request{{Name: "other", Arguments: request.Arguments}, {Name: request.Name, Arguments: `{"name":"x"}`}} {
			other.Token = request.Token
			reply, err := b.confirm(other)
			requireCode(t, fault.PlanMismatch, err)
			assert.Nil(t, reply.Operation)
		}
	})
}

func TestOpenPlansAreLimited(t *testing.T) {
	onBench(t, func(t *testing.T, b *bench) {
		plan := copyPlan(theSet, bass, 1, nil)
		for range maxOpenPlans {
			b.offer(always(plan))
		}
		_, err := b.guard.Submit(t.Context(), Request{}, func(context.Context) (*Plan, error) { return plan, nil })
		requireCode(t, fault.LimitExceeded, err)
	})
}

func TestGuardThatFailsSaysWhyAndLeavesNothing(t *testing.T) {
	onBench(t, func(t *testing.T, b *bench) {
		_, request := b.offer(oneCopy)
		b.live.facts[bassMute] = true
		reply, err := b.confirm(request)
		requireCode(t, fault.GuardFailed, err)
		assert.ErrorContains(t, err, "Bass has been muted")
		assert.Equal(t, []any{live.NotExecuted, 0, 0}, []any{reply.Operation.Outcome, b.live.made(), b.handles()})
	})
}

func TestInterruptedOperationIsNeverContinued(t *testing.T) {
	stop := func(b *bench, _ string) {
		_, err := b.guard.Stop(b.t.Context(), Request{Name: "stop"}, func(context.Context) (*Plan, error) {
			return &Plan{Set: handles.RefOf(theSet), Steps: []string{"Stop"}, Run: func(_ context.Context, r *Run) error {
				_, err := r.Write(Write{Write: live.Write{Steps: []live.Step{live.StopPlaying()}}, Performs: []int{0}})
				return err
			}}, nil
		})
		require.NoError(b.t, err)
	}
	for name, interrupt := range map[string]func(*bench, string){
		"cancel":  func(b *bench, id string) { _, _ = b.guard.Cancel(b.t.Context(), id) },
		"stop":    stop,
		"restart": func(b *bench, _ string) { b.restart() },
	} {
		t.Run(name, func(t *testing.T) {
			onBench(t, func(t *testing.T, b *bench) {
				reached := make(chan struct{})
				id, request := b.offer(always(copyPlan(theSet, bass, 2, func(ctx context.Context) { close(reached); <-ctx.Done() })))
				b.walkAway(request)
				<-reached
				interrupt(b, id)
				operation := b.settled(id)
				assert.Equal(t, []any{live.Partial, handles.StepDone, handles.NotStarted, 1},
					[]any{operation.Outcome, operation.Steps[0].State, operation.Steps[1].State, b.live.made()})
			})
		})
	}
}

func TestOnlyAnUnknownOrOverdueWriteCanBeResolved(t *testing.T) {
	onBench(t, func(t *testing.T, b *bench) {
		id := b.sendHeld()
		_, err := b.guard.Resolve(id, handles.Resolution{})
		requireCode(t, fault.NotEligible, err)
		pass(live.WriteDeadline + time.Second)
		resolved, err := b.guard.Resolve(id, handles.Resolution{Decision: "dismissed"})
		require.NoError(t, err)
		assert.Equal(t, live.Running, resolved.Outcome)
		b.live.heal()
		assert.Equal(t, live.NotExecuted, b.settled(id).Outcome, "proof still counts")
		assert.Zero(t, b.live.made())
	})
}
