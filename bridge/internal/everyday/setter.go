package everyday

import (
	"context"

	"github.com/reprise-live/reprise/comparison"
	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/display"
	"github.com/reprise-live/reprise/live/link"
)

// Setter reads what setting a value depends on, and hands it to the planners.
type Setter struct {
	*Shown
	Store *handles.Store
	Link  *link.Link
}

// SetTrack plans to change a track, and warns of what has changed on it since the client read it.
func (s Setter) SetTrack(ctx context.Context, client string, id live.TrackID, to TrackSettings) (*Change, error) {
	before, err := s.lastTrack(client, id)
	if err != nil {
		return nil, err
	}
	set, track, err := handles.ReadOwner(ctx, s.Observer, "trackId", id)
	if err != nil {
		return nil, err
	}
	change, err := SetTrack(set, track, to, func(control live.Property) display.Format { return s.formatters(ctx, string(id))(control.String()) })
	if err == nil {
		change.warnIfTrackChanged(s.Store, before, track)
	}
	return change, err
}

// SetParameters plans to change a device, and warns of what has changed on it since the client read it.
func (s Setter) SetParameters(ctx context.Context, client string, id live.DeviceID, settings []Setting) (*Change, error) {
	before, err := s.lastDevice(client, id)
	if err != nil {
		return nil, err
	}
	set, track, err := handles.ReadOwner(ctx, s.Observer, "deviceId", id)
	if err != nil {
		return nil, err
	}
	knobs := Knobs{Device: track.Content.Device(id)}
	if knobs.Parameters, err = s.Store.Parameters(knobs.Device); err != nil {
		return nil, err
	}
	change, err := SetParameters(set, track, knobs, settings, s.formatters(ctx, string(id)))
	if err == nil {
		change.warnIfDeviceChanged(s.Store, before, knobs.Device)
	}
	return change, err
}

// Resolve reads a recipe's setting as [Setter.SetParameters] reads its own.
func (s Setter) Resolve(ctx context.Context, device *live.Device, setting comparison.Setting) (live.Parameter, display.Found, error) {
	all, err := s.Store.Parameters(device)
	if err != nil {
		return live.Parameter{}, display.Found{}, err
	}
	settings := []Setting{{Name: setting.Name, Value: setting.Value, Display: setting.Display}}
	parameters, values, err := Knobs{Device: device, Parameters: all}.targets(settings, s.formatters(ctx, string(device.ID)))
	if err != nil {
		return live.Parameter{}, display.Found{}, err
	}
	return *parameters[0], values[0], nil
}

// formatters has Live display values of a device's parameters, or of the controls of a track's mixer.
func (s Setter) formatters(ctx context.Context, of string) func(parameter string) display.Format {
	return func(parameter string) display.Format {
		return func(values []float64) ([]string, error) {
			conn, err := s.Link.Current()
			if err != nil {
				return nil, err
			}
			return conn.Format(ctx, of, parameter, values)
		}
	}
}
