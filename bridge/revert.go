package bridge

import (
	"context"
	"slices"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/bridge/internal/everyday"
	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/live"
)

var _ = handle(api.RevertOperation, (*Bridge).revertOperation)

func (b *Bridge) revertOperation(ctx context.Context, c call, in api.RevertOperationInput) (api.WriteReply, error) {
	return b.submitChange(ctx, c, func(ctx context.Context) (*everyday.Change, error) {
		operation, err := b.guard.Operation(in.OperationID)
		if err != nil {
			return nil, err
		}
		return everyday.Revert(ctx, b.observer, operation)
	})
}

func operationChanges(o *handles.Operation, readback handles.Readback) (records []api.OperationChange, revertible bool) {
	changes := o.Changes()
	for _, change := range changes {
		records = append(records, api.OperationChange{TrackName: change.TrackName, What: change.What, Old: change.Old, New: change.New})
	}
	return records, o.Outcome != live.Running && slices.ContainsFunc(changes, func(c handles.Change) bool { return c.HasInverse() && !readback.Lost(c) })
}
