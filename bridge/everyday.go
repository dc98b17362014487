package bridge

import (
	"context"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/bridge/internal/everyday"
	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/handles/guard"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/display"
)

// changer reads Live and plans an everyday change.
type changer func(context.Context) (*everyday.Change, error)

// submitChange takes an everyday change through the guard.
func (b *Bridge) submitChange(ctx context.Context, c call, change changer) (api.WriteReply, error) {
	out, reply, err := b.write(ctx, c, b.guard.Submit, func(ctx context.Context) (*guard.Plan, error) {
		planned, err := change(ctx)
		if err != nil {
			return nil, err
		}
		return planned.Plan(handles.RefOf(planned.Reading)), nil
	})
	if err == nil && reply.Readback.State == handles.Matched {
		b.shown.NoteOwnWrite(ctx, c.Client, reply.Operation.Writes[0].Request)
	}
	return out, err
}

// formatter has Live display values of a device's parameter, or of a control of a track's mixer.
func formatter[T live.ID](ctx context.Context, b *Bridge, of T, parameter string) display.Format {
	return func(values []float64) ([]string, error) {
		conn, err := b.link.Current()
		if err != nil {
			return nil, err
		}
		return conn.Format(ctx, string(of), parameter, values)
	}
}
