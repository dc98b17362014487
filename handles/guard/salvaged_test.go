package guard

import (
	"context"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/fault"
)

// disk returns the database as it is now, by the name of each file.
func (b *bench) disk() map[string][]byte {
	files := map[string][]byte{}
	for _, name := range []string{"reprise.db", "reprise.db-wal"} {
		var err error
		files[name], err = os.ReadFile(filepath.Join(b.live.Home(), name))
		assert.NoError(b.t, err)
	}
	return files
}

// repairFrom loses every commit since files were taken, repairs the home, and opens it again.
func (b *bench) repairFrom(files map[string][]byte) {
	b.close()
	for name, content := range files {
		require.NoError(b.t, os.WriteFile(filepath.Join(b.live.Home(), name), content, 0o600))
	}
	saved, err := handles.Repair(b.live.Home())
	require.NoError(b.t, err)
	require.NotEmpty(b.t, saved.Damage)
	b.open()
}

func TestStepsAfterASalvagedRecordAreUnknownAndBlockUntilResolved(t *testing.T) {
	for name, each := range map[string]struct {
		doneBefore int
		want       []handles.Step
	}{
		"no write on record":  {0, []handles.Step{{State: handles.StepUnknown}, {State: handles.StepUnknown}}},
		"one write on record": {1, []handles.Step{{State: handles.StepDone}, {State: handles.StepUnknown}}},
	} {
		t.Run(name, func(t *testing.T) {
			b := newBench(t)
			var disks []map[string][]byte
			plan := b.copyPlan(2, func(context.Context) { disks = append(disks, b.disk()) })
			run := plan.Run
			plan.Run = func(ctx context.Context, r *Run) error {
				assert.NoError(t, r.store()) // as when it has to queue
				disks = append(disks, b.disk())
				return run(ctx, r)
			}
			id, request := b.offer(plan)
			_, err := b.confirm(request)
			require.NoError(t, err)

			b.repairFrom(disks[each.doneBefore])
			operation := b.settled(id)
			assert.Equal(t, live.Unknown, operation.Outcome)
			assert.Equal(t, each.want, operation.Steps)
			assert.Equal(t, "resolve_operation", operation.Error.Next)
			set, _ := b.outline()
			requireCode(t, fault.UnresolvedOperation, b.guard.Unresolved(copies.Kind, set))
			_, err = b.guard.Resolve(id, handles.Resolution{Decision: "happened"})
			require.NoError(t, err)
			require.NoError(t, b.guard.Unresolved(copies.Kind, set))
			assert.Equal(t, 2, b.made())
		})
	}
}

func TestASalvagedOperationWhoseLastWriteIsOnRecordIsProvedByItsReceipt(t *testing.T) {
	b := newBench(t)
	id, request := b.offer(b.copyPlan(1, nil))
	b.live.ByHand("net.replies.drop = True")
	b.walkAway(request)
	b.live.Until("len(song.tracks) > 3")
	inFlight := b.disk()
	b.live.ByHand("net.heal()")
	b.settled(id)

	b.repairFrom(inFlight)
	assert.Equal(t, live.Applied, b.settled(id).Outcome)
	assert.Equal(t, 1, b.made())
}
