package bridge

import (
	"context"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/live"
)

var _ = handle(api.GetDevice, (*Bridge).getDevice)

func (b *Bridge) getDevice(ctx context.Context, c call, in api.GetDeviceInput) (api.Device, error) {
	id, track, observed, err := owner[live.DeviceID](ctx, b, "deviceId", string(in.DeviceID))
	if err != nil {
		return api.Device{}, err
	}
	device := track.Content.Device(id)
	parameters, err := b.store.Parameters(device)
	if err != nil {
		return api.Device{}, err
	}
	b.shown.NoteDevice(c.Client, device)
	out := api.Device{Observed: observed, DeviceSummary: deviceSummary(*device), TrackID: api.TrackID(track.ID)}
	out.Parameters, out.Chains = each(parameters, parameter), each(device.Chains, rackChain)
	return out, nil
}

func rackChain(chain live.Chain) api.Chain {
	out := api.Chain{Name: chain.Name, Mute: chain.Mute, Solo: chain.Solo, Return: chain.Return, Devices: each(chain.Devices, deviceSummary)}
	if chain.Volume != nil {
		out.Volume = chain.Volume.Display
	}
	if chain.Pan != nil {
		out.Pan = chain.Pan.Display
	}
	return out
}

func deviceSummary(device live.Device) api.DeviceSummary {
	kind, known := map[live.DeviceType]string{
		live.Instrument: "instrument", live.AudioEffect: "audio_effect", live.MIDIEffect: "midi_effect",
	}[device.Type]
	if !known {
		kind = "undefined"
	}
	return api.DeviceSummary{
		DeviceID: api.DeviceID(device.ID), Name: device.Name, ClassName: device.ClassName, Kind: kind, Active: device.Active, Plugin: device.Opaque(),
	}
}

func parameter(p live.Parameter) api.Parameter {
	return api.Parameter{
		Name: p.Name, Value: p.Value, Display: p.Display, Min: p.Min, Max: p.Max,
		Quantized: p.Quantized, Enabled: p.Enabled, Automated: p.Automated, Choices: p.Choices,
	}
}
