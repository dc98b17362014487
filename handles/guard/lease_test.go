package guard

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/reprise-live/reprise/live"
)

func TestLeaseIsFollowedToItsEnd(t *testing.T) {
	const lease live.LeaseID = "lease_1"
	solo := live.FactOf(bass, live.FactSolo)
	for name, c := range map[string]struct {
		then  func(b *bench, operation string)
		phase live.LeasePhase
		why   string
	}{
		"when its operation is cancelled": {func(b *bench, id string) { _, _ = b.guard.Cancel(b.t.Context(), id) }, live.Ended, "abandoned"},
		"with the daemon down": {func(b *bench, _ string) {
			b.close()
			b.live.do(func() { b.live.endLease(lease, "unloaded") })
			b.live.exit(false, true)
			b.open()
		}, live.Ended, "unloaded"},
		"when Live dies": {func(b *bench, _ string) { b.live.exit(true, false) }, live.Lost, ""},
	} {
		t.Run(name, func(t *testing.T) {
			onBench(t, func(t *testing.T, b *bench) {
				plan := copyPlan(theSet, bass, 2, nil)
				plan.Run = func(ctx context.Context, r *Run) error {
					_, err := r.Write(Write{Performs: []int{0}, Write: live.Write{
						Steps: []live.Step{live.Put(solo, true).Under(lease)}, Leases: []live.Lease{{ID: lease, Seconds: 600}},
					}})
					if err == nil {
						_, err = r.AwaitLease(ctx, lease)
					}
					return err
				}
				id, request := b.offer(always(plan))
				b.walkAway(request)
				c.then(b, id)

				state := b.settled(id).Leases[0]
				assert.Equal(t, []any{c.phase, c.why}, []any{state.Phase, state.Reason})
				if c.phase == live.Lost {
					assert.Equal(t, "Bass", state.Holds[0].TrackName, "what was left behind is on record")
				} else {
					b.live.do(func() { assert.True(t, b.live.read(solo).Equals(false)) })
				}
			})
		})
	}
}
