package guard

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/reprise-live/reprise/live"
)

func TestOnlyAPlanThatOvertakesPassesAnOperationAndOnlyOneThatGivesWay(t *testing.T) {
	for _, c := range []struct{ givesWay, overtakes bool }{{true, true}, {true, false}, {false, true}} {
		onBench(t, func(t *testing.T, b *bench) {
			long, quick := copyPlan(theSet, bass, 1, nil), copyPlan(theSet, bass, 1, nil)
			quick.Overtakes = c.overtakes
			long.Run = func(ctx context.Context, r *Run) error {
				if c.givesWay {
					defer r.GiveWay()()
				}
				Pause(ctx, 30*time.Second)
				return r.WriteAll()
			}
			longID, first := b.offer(always(long))
			quickID, second := b.offer(always(quick))
			b.walkAway(first)
			b.walkAway(second)
			pass(time.Second)
			assert.Equal(t, c.givesWay && c.overtakes, b.operation(quickID).Outcome == live.Applied, c)
			pass(time.Minute)
			assert.Equal(t, []any{live.Applied, live.Applied, 2}, []any{b.settled(longID).Outcome, b.settled(quickID).Outcome, b.live.made()})
		})
	}
}
