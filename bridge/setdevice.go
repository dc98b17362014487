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
	out, holds, err := b.submitChange(ctx, c, func(ctx context.Context) (*everyday.Change, error) {
		return b.planParameters(ctx, c.Client, id, settings)
	})
	if holds {
		b.noteOwnDeviceChange(ctx, c.Client, id)
	}
	return out, err
}

func (b *Bridge) planParameters(ctx context.Context, client string, id live.DeviceID, settings []everyday.Setting) (*everyday.Change, error) {
	before, err := b.deviceAsLastRead(client, id)
	if err != nil {
		return nil, err
	}
	set, track, knobs, err := b.readKnobs(ctx, id)
	if err != nil {
		return nil, err
	}
	change, err := everyday.SetParameters(set, track, knobs, settings, func(name string) display.Format { return formatter(ctx, b, id, name) })
	if err == nil {
		change.WarnIfDeviceChanged(before, knobs)
	}
	return change, err
}

func (b *Bridge) readKnobs(ctx context.Context, id live.DeviceID) (*live.Set, *live.Track, everyday.Knobs, error) {
	set, track, err := handles.ReadOwner(ctx, b.observer, "deviceId", id)
	if err != nil {
		return nil, nil, everyday.Knobs{}, err
	}
	knobs, err := b.knobs(track.Content.Device(id))
	return set, track, knobs, err
}

func (b *Bridge) knobs(device *live.Device) (everyday.Knobs, error) {
	parameters, err := b.store.Parameters(device)
	return everyday.Knobs{Device: device, Parameters: parameters}, err
}
