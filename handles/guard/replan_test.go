package guard

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/fault"
	"github.com/reprise-live/reprise/live/say"
)

// thenAs plans a copy, and changes each later plan of it.
func thenAs(change func(*Plan) error) Planner {
	planned := false
	return func(context.Context) (plan *Plan, err error) {
		plan = copyPlan(theSet, bass, 1, nil)
		if plan.Warnings = []string{"first"}; planned {
			err = change(plan)
		}
		planned = true
		return plan, err
	}
}

func TestTheLaterPlanRunsIfItDoesTheSameWorkAndTheReplyHasAllWarnings(t *testing.T) {
	onBench(t, func(t *testing.T, b *bench) {
		var handle string
		_, request := b.offer(thenAs(func(plan *Plan) error {
			handle, plan.Warnings = plan.Handle, []string{"later"}
			return nil
		}))
		reply, err := b.confirm(request)
		require.NoError(t, err)
		assert.Equal(t, []any{handle, say.Each([]string{"first", "later"}), 1}, []any{reply.Operation.Handle, reply.Warnings, b.live.made()})
	})
}

func TestNothingRunsIfPlanningAgainGivesOtherWork(t *testing.T) {
	for name, change := range map[string]func(*Plan){
		"another target": func(p *Plan) { p.Writes[0].Steps[0].Of = "other" },
		"a weaker guard": func(p *Plan) { p.Writes[0].Guards = nil },
		"one more write": func(p *Plan) { p.Writes = append(p.Writes, p.Writes[0]) },
		"another basis":  func(p *Plan) { p.Basis = "C" },
	} {
		t.Run(name, func(t *testing.T) {
			onBench(t, func(t *testing.T, b *bench) {
				_, request := b.offer(thenAs(func(plan *Plan) error { change(plan); return nil }))
				reply, err := b.confirm(request)
				requireCode(t, fault.GuardFailed, err)
				assert.Equal(t, []any{live.NotExecuted, 0}, []any{reply.Operation.Outcome, b.live.sent})
			})
		})
	}
}

func TestAPlanWithNoWritesAndNoBasisIsComparedByItsSteps(t *testing.T) {
	for later, want := range map[string][]int{"Forget B": {2}, "Forget C": nil} {
		onBench(t, func(t *testing.T, b *bench) {
			var ran []int
			steps := []string{"Forget B", later}
			plans := 0
			_, request := b.offer(func(context.Context) (*Plan, error) {
				plans++
				made := plans
				return &Plan{Steps: steps[made-1 : made], Run: func(_ context.Context, r *Run) error {
					ran = append(ran, made)
					return r.Local(nil, 0)
				}}, nil
			})
			_, err := b.confirm(request)
			assert.Equal(t, want, ran)
			assert.Equal(t, want == nil, fault.Is(err, fault.GuardFailed))
		})
	}
}

func TestARefusalAtConfirmationNamesTheGuardThatNoLongerHolds(t *testing.T) {
	onBench(t, func(t *testing.T, b *bench) {
		_, request := b.offer(thenAs(func(*Plan) error { return fault.New(fault.NotEligible, "no longer") }))
		b.live.facts[bassMute] = true
		_, err := b.confirm(request)
		requireCode(t, fault.GuardFailed, err)
		assert.ErrorContains(t, err, "Bass has been muted")
	})
}

func TestWhatHoldsByTheConfirmationIsNotDoneAgain(t *testing.T) {
	onBench(t, func(t *testing.T, b *bench) {
		_, request := b.offer(thenAs(func(plan *Plan) error { plan.Present = true; return nil }))
		reply, err := b.confirm(request)
		require.NoError(t, err)
		assert.Equal(t, []any{true, 0}, []any{reply.Plan.Present, b.live.sent})
	})
}

func TestAGuardedPlanIsMadeAgainOnlyIfAnotherOperationHasActed(t *testing.T) {
	onBench(t, func(t *testing.T, b *bench) {
		plans := 0
		guarded := func(context.Context) (*Plan, error) {
			plans++
			plan := copyPlan(theSet, bass, 1, nil)
			plan.Guarded = true
			return plan, nil
		}
		_, first := b.offer(guarded)
		_, second := b.offer(guarded)
		for i, request := range []Request{first, second} {
			_, err := b.confirm(request)
			require.NoError(t, err)
			assert.Equal(t, 2+i, plans)
		}
	})
}

func TestNotEvenAPressIsWrittenIntoAutomation(t *testing.T) {
	onBench(t, func(t *testing.T, b *bench) {
		b.live.facts[live.OfSong(live.FactRecordsAutomation)] = true
		press := func(fact live.Fact) error {
			write := Write{Write: live.Write{Steps: []live.Step{live.Put(fact, true)}}}
			_, err := b.guard.Press(t.Context(), Request{Name: "press"}, always(&Plan{Set: handles.RefOf(theSet), Steps: []string{"Set"}, Writes: []Write{write}}))
			return err
		}
		requireCode(t, fault.NotEligible, press(bassMute))
		assert.NotContains(t, b.live.facts, bassMute)
		assert.NoError(t, press(live.FactOf(bass, live.FactSolo)), "Live cannot automate a solo")
	})
}

func TestAPersonsWordingOfAPlanOutlastsItsConfirmation(t *testing.T) {
	onBench(t, func(t *testing.T, b *bench) {
		text := say.F("Copy it%s", say.Aside("track_1"))
		_, request := b.offer(func(context.Context) (*Plan, error) {
			plan := copyPlan(theSet, bass, 1, nil)
			plan.Steps[0] = plan.Say(text)
			plan.Warn(text, text)
			return plan, nil
		})
		reply, err := b.confirm(request)
		require.NoError(t, err)
		assert.Equal(t, []say.Text{text}, reply.Warnings)
		stored, err := b.guard.Operation(reply.Operation.ID)
		require.NoError(t, err)
		assert.Equal(t, text, stored.Steps[0].Text())
	})
}

func TestAPersonIsToldToPlanAgainWithNoWordOfTheToken(t *testing.T) {
	refusal := fault.From(expired("it has lapsed")).Text()
	assert.Equal(t, "it has lapsed; nothing ran. Plan again", refusal.Plain)
	assert.Contains(t, refusal.Full, "without confirmationToken")
}
