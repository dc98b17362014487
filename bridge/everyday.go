package bridge

import (
	"context"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/bridge/internal/everyday"
	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/handles/guard"
	"github.com/reprise-live/reprise/live"
)

var (
	_ = handle(api.SetTrack, (*Bridge).setTrack)
	_ = handle(api.SetDeviceParameters, (*Bridge).setDeviceParameters)
	_ = handle(api.RevertOperation, (*Bridge).revertOperation)
)

func (b *Bridge) setter() everyday.Setter {
	return everyday.Setter{Shown: b.shown, Store: b.store, Link: b.link}
}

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

func trackSettings(in api.SetTrackInput) everyday.TrackSettings {
	to := everyday.TrackSettings{Mute: in.Mute, Solo: in.Solo, Arm: in.Arm, Name: in.Name, Volume: (*live.Decibels)(in.VolumeDb), Pan: in.Pan}
	for _, send := range in.Sends {
		to.Sends = append(to.Sends, everyday.Send{Return: live.TrackID(send.ReturnID), Level: live.Decibels(*send.Db)})
	}
	for _, position := range []live.Monitoring{live.MonitorIn, live.MonitorAuto, live.MonitorOff} {
		if in.Monitoring != nil && *in.Monitoring == position.String() {
			to.Monitoring = &position
		}
	}
	return to
}

func (b *Bridge) setTrack(ctx context.Context, c call, in api.SetTrackInput) (api.WriteReply, error) {
	to := trackSettings(in)
	if err := to.Check(); err != nil {
		return api.WriteReply{}, err
	}
	id, err := live.ParseID[live.TrackID]("trackId", string(in.TrackID))
	if err != nil {
		return api.WriteReply{}, err
	}
	return b.submitChange(ctx, c, func(ctx context.Context) (*everyday.Change, error) {
		return b.setter().SetTrack(ctx, c.Client, id, to)
	})
}

func (b *Bridge) setDeviceParameters(ctx context.Context, c call, in api.SetDeviceParametersInput) (api.WriteReply, error) {
	settings := each(in.Parameters, func(given api.ParameterSetting) everyday.Setting { return everyday.Setting(given) })
	if err := everyday.CheckSettings(settings); err != nil {
		return api.WriteReply{}, err
	}
	id, err := live.ParseID[live.DeviceID]("deviceId", string(in.DeviceID))
	if err != nil {
		return api.WriteReply{}, err
	}
	return b.submitChange(ctx, c, func(ctx context.Context) (*everyday.Change, error) {
		return b.setter().SetParameters(ctx, c.Client, id, settings)
	})
}

func (b *Bridge) revertOperation(ctx context.Context, c call, in api.RevertOperationInput) (api.WriteReply, error) {
	return b.submitChange(ctx, c, func(ctx context.Context) (*everyday.Change, error) {
		operation, err := b.guard.Operation(in.OperationID)
		if err != nil {
			return nil, err
		}
		return everyday.Revert(ctx, b.observer, operation)
	})
}
