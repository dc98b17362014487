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
		files[name], err = os.ReadFile(filepath.Join(b.home, name))
		assert.NoError(b.t, err)
	}
	return files
}

// repairFrom loses every commit since files were taken, repairs the home, and opens it again.
func (b *bench) repairFrom(files map[string][]byte) {
	b.close()
	for name, content := range files {
		require.NoError(b.t, os.WriteFile(filepath.Join(b.home, name), content, 0o600))
	}
	saved, err := handles.Repair(b.home)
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
			onBench(t, func(t *testing.T, b *bench) {
				var disks []map[string][]byte
				plan := copyPlan(theSet, bass, 2, func(context.Context) { disks = append(disks, b.disk()) })
				run := plan.Run
				plan.Run = func(ctx context.Context, r *Run) error {
					assert.NoError(t, r.store()) // as when it has to queue
					disks = append(disks, b.disk())
					return run(ctx, r)
				}
				id, request := b.offer(always(plan))
				_, err := b.confirm(request)
				require.NoError(t, err)

				b.repairFrom(disks[each.doneBefore])
				operation := b.settled(id)
				assert.Equal(t, live.Unknown, operation.Outcome)
				assert.Equal(t, each.want, operation.Steps)
				assert.Equal(t, "resolve_operation", operation.Error.Next)
				requireCode(t, fault.UnresolvedOperation, b.guard.Unresolved(copies.Kind, theSet))
				_, err = b.guard.Resolve(id, handles.Resolution{Decision: "happened"})
				require.NoError(t, err)
				require.NoError(t, b.guard.Unresolved(copies.Kind, theSet))
				assert.Equal(t, 2, b.live.made())
			})
		})
	}
}

func TestASalvagedOperationWhoseLastWriteIsOnRecordIsProvedByItsReceipt(t *testing.T) {
	onBench(t, func(t *testing.T, b *bench) {
		id, request := b.offer(oneCopy)
		b.live.silent = true
		b.walkAway(request)
		inFlight := b.disk()
		b.live.heal()
		b.settled(id)

		b.repairFrom(inFlight)
		assert.Equal(t, live.Applied, b.settled(id).Outcome)
		assert.Equal(t, 1, b.live.made())
	})
}
