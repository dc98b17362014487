package bridge

import (
	"context"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/bridge/internal/everyday"
	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/display"
)

var _ = handle(api.SetDeviceParameters, (*Bridge).setDeviceParameters)

func (b *Bridge) setDeviceParameters(ctx context.Context, c call, in api.SetDeviceParametersInput) (api.WriteReply, error) {
	settings := make([]everyday.Setting, len(in.Parameters))
	for i, each := range in.Parameters {
		settings[i] = everyday.Setting(each)
	}
	if err := everyday.CheckSettings(settings); err != nil {
		return api.WriteReply{}, err
	}
	id, err := live.ParseID[live.DeviceID]("deviceId", string(in.DeviceID))
	if err != nil {
		return api.WriteReply{}, err
	}
	return b.submitChange(ctx, c, func(ctx context.Context) (*everyday.Change, error) {
		return b.planParameters(ctx, c.Client, id, settings)
	})
}

func (b *Bridge) planParameters(ctx context.Context, client string, id live.DeviceID, settings []everyday.Setting) (*everyday.Change, error) {
	before, err := b.shown.Device(client, id)
	if err != nil {
		return nil, err
	}
	set, track, err := handles.ReadOwner(ctx, b.observer, "deviceId", id)
	if err != nil {
		return nil, err
	}
	knobs := everyday.Knobs{Device: track.Content.Device(id)}
	if knobs.Parameters, err = b.store.Parameters(knobs.Device); err != nil {
		return nil, err
	}
	change, err := everyday.SetParameters(set, track, knobs, settings, func(name string) display.Format { return formatter(ctx, b, id, name) })
	if err == nil {
		change.WarnIfDeviceChanged(b.store, before, knobs.Device)
	}
	return change, err
}
