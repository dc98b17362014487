package bridge

import (
	"context"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/bridge/internal/everyday"
	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/display"
)

var _ = handle(api.SetTrack, (*Bridge).setTrack)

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
		return b.planTrack(ctx, c.Client, id, to)
	})
}

func (b *Bridge) planTrack(ctx context.Context, client string, id live.TrackID, to everyday.TrackSettings) (*everyday.Change, error) {
	before, err := b.shown.Track(client, id)
	if err != nil {
		return nil, err
	}
	set, track, err := handles.ReadOwner(ctx, b.observer, "trackId", id)
	if err != nil {
		return nil, err
	}
	change, err := everyday.SetTrack(set, track, to, func(control live.Property) display.Format { return formatter(ctx, b, id, control.String()) })
	if err == nil {
		change.WarnIfTrackChanged(b.store, before, track)
	}
	return change, err
}
