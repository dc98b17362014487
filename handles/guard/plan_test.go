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
	b := newBench(t)
	id, request := b.offer(b.copyPlan(1, nil))
	assert.Zero(t, b.made(), "a plan changes nothing")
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

	b.close()
	b.open()
	reply, err := b.confirm(request)
	requireCode(t, fault.PlanUsed, err)
	assert.Equal(t, []any{id, live.Applied, 1}, []any{reply.Operation.ID, reply.Operation.Outcome, b.made()})
}

func TestTokenDies(t *testing.T) {
	for name, kill := range map[string]func(*bench){
		"with its daemon":     func(b *bench) { b.close(); b.open() },
		"with its epoch":      func(b *bench) { b.live.Command("reload") },
		"with its connection": func(b *bench) { b.guard.EndSession("s") },
		"after a minute": func(b *bench) {
			for _, made := range b.guard.plans {
				made.expires = made.expires.Add(-time.Minute)
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			b := newBench(t)
			_, request := b.offer(b.copyPlan(1, nil))
			kill(b)
			_, err := b.confirm(request)
			requireCode(t, fault.PlanExpired, err)
			assert.Zero(t, b.made())
		})
	}
}

func TestOtherArgumentsAreRefusedAndSpareTheToken(t *testing.T) {
	b := newBench(t)
	_, request := b.offer(b.copyPlan(1, nil))
	other := request
	other.Arguments = `{"name":"x"}`
	_, err := b.confirm(other)
	requireCode(t, fault.PlanMismatch, err)
	assert.Zero(t, b.made())
	_, err = b.confirm(request)
	require.NoError(t, err)
}

func TestOpenPlansAreLimited(t *testing.T) {
	b := newBench(t)
	plan := b.copyPlan(1, nil)
	for range maxOpenPlans {
		b.offer(plan)
	}
	_, err := b.guard.Submit(t.Context(), Request{}, func(context.Context) (*Plan, error) { return plan, nil })
	requireCode(t, fault.LimitExceeded, err)
}

func TestGuardThatFailsSaysWhyAndLeavesNothing(t *testing.T) {
	b := newBench(t)
	_, request := b.offer(b.copyPlan(1, nil))
	b.live.ByHand("track('Bass').mute = True")
	reply, err := b.confirm(request)
	requireCode(t, fault.GuardFailed, err)
	assert.ErrorContains(t, err, "Bass has been muted")
	assert.Equal(t, []any{live.NotExecuted, 0, 0}, []any{reply.Operation.Outcome, b.made(), b.handles()})
}

func TestInterruptedOperationIsNeverContinued(t *testing.T) {
	stop := func(b *bench, _ string) {
		set, _ := b.outline()
		_, err := b.guard.Stop(b.t.Context(), Request{Name: "stop"}, func(context.Context) (*Plan, error) {
			return &Plan{Set: handles.RefOf(set), Steps: []string{"Stop"}, Run: func(_ context.Context, r *Run) error {
				_, err := r.Write(Write{Write: live.Write{Steps: []live.Step{live.StopPlaying()}}, Performs: []int{0}})
				return err
			}}, nil
		})
		require.NoError(b.t, err)
	}
	for name, interrupt := range map[string]func(*bench, string){
		"cancel":  func(b *bench, id string) { _, _ = b.guard.Cancel(b.t.Context(), id) },
		"stop":    stop,
		"restart": func(b *bench, _ string) { b.close(); b.open() },
	} {
		t.Run(name, func(t *testing.T) {
			b := newBench(t)
			reached := make(chan struct{})
			id, request := b.offer(b.copyPlan(2, func(ctx context.Context) { close(reached); <-ctx.Done() }))
			b.walkAway(request)
			<-reached
			interrupt(b, id)
			operation := b.settled(id)
			assert.Equal(t, []any{live.Partial, handles.StepDone, handles.NotStarted, 1},
				[]any{operation.Outcome, operation.Steps[0].State, operation.Steps[1].State, b.made()})
		})
	}
}

func TestOnlyAnUnknownOrOverdueWriteCanBeResolved(t *testing.T) {
	b := newBench(t)
	id := b.sendHeld()
	overdue := b.operation(id).Writes[0].Deadline
	if _, err := b.guard.Resolve(id, handles.Resolution{}); time.Now().Before(overdue) {
		requireCode(t, fault.NotEligible, err)
	}
	time.Sleep(time.Until(overdue))
	resolved, err := b.guard.Resolve(id, handles.Resolution{Decision: "dismissed"})
	require.NoError(t, err)
	assert.Equal(t, live.Running, resolved.Outcome)
	b.live.ByHand("net.requests.release()")
	assert.Equal(t, live.NotExecuted, b.settled(id).Outcome, "proof still counts")
	assert.Zero(t, b.made())
}

func TestLeaseIsFollowedToItsEnd(t *testing.T) {
	for name, c := range map[string]struct {
		then  func(*bench, string)
		phase live.LeasePhase
		why   string
	}{
		"when its operation is cancelled": {func(b *bench, id string) { _, _ = b.guard.Cancel(b.t.Context(), id) }, live.Ended, "abandoned"},
		"with the daemon down":            {func(b *bench, _ string) { b.close(); b.live.Command("reload"); b.open() }, live.Ended, "unloaded"},
		"when Live dies":                  {func(b *bench, _ string) { b.live.Kill() }, live.Lost, ""},
	} {
		t.Run(name, func(t *testing.T) {
			b := newBench(t)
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
			id, request := b.offer(plan)
			b.walkAway(request)
			<-held
			c.then(b, id)
			state := b.settled(id).Leases[0]
			assert.Equal(t, []any{c.phase, c.why}, []any{state.Phase, state.Reason})
			if c.phase == live.Lost {
				assert.Equal(t, "Bass", state.Holds[0].TrackName, "what was left behind is on record")
			} else {
				assert.Equal(t, false, b.live.See("track('Bass').solo"))
			}
		})
	}
}
