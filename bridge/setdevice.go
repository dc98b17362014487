package bridge

import (
	"context"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/bridge/internal/display"
	"github.com/reprise-live/reprise/bridge/internal/everyday"
	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/handles/guard"
	"github.com/reprise-live/reprise/live"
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
	out, reply, err := b.write(ctx, c, b.guard.Submit, rechecked(func(ctx context.Context) (*guard.Plan, error) {
		before, err := b.deviceAsLastRead(c.Client, id)
		if err != nil {
			return nil, err
		}
		set, track, knobs, err := b.readKnobs(ctx, id)
		if err != nil {
			return nil, err
		}
		change, err := everyday.SetParameters(track, knobs, settings, func(name string) display.Format { return formatter(ctx, b, id, name) })
		if err != nil {
			return nil, err
		}
		change.WarnIfDeviceChanged(before, knobs)
		return change.Plan(handles.RefOf(set)), nil
	}))
	if err == nil && reply.Readback.State == handles.Matched {
		// The client's own write is not news to it. Failing to read it costs only a needless warning.
		if _, track, knobs, err := b.readKnobs(ctx, id); err == nil {
			b.devicesShown.Note(c.Client, id, knobs)
			b.noteOwnDeviceChange(c.Client, track)
		}
	}
	return out, err
}

// noteOwnDeviceChange moves only the devices of the track's baseline along.
func (b *Bridge) noteOwnDeviceChange(client string, track *live.Track) {
	if before := b.tracksShown.Last(client, track.ID); before != nil && before.Content != nil {
		shown, content := *before, *before.Content
		content.DevicesDigest, shown.Content = track.Content.DevicesDigest, &content
		b.tracksShown.Note(client, track.ID, &shown)
	}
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

// deviceAsLastRead is trackAsLastRead for a device.
func (b *Bridge) deviceAsLastRead(client string, id live.DeviceID) (everyday.Knobs, error) {
	if shown := b.devicesShown.Last(client, id); shown.Device != nil {
		return shown, nil
	}
	track, err := handles.LastOwner(b.observer, id)
	if err != nil || track == nil {
		return everyday.Knobs{}, err
	}
	knobs, err := b.knobs(track.Content.Device(id))
	if err == nil {
		b.devicesShown.Note(client, id, knobs)
	}
	return knobs, err
}
