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

var _ = handle(api.SetTrack, (*Bridge).setTrack)

func trackSettings(in api.SetTrackInput) everyday.TrackSettings {
	to := everyday.TrackSettings{Mute: in.Mute, Solo: in.Solo, Arm: in.Arm, Name: in.Name, Volume: (*live.Decibels)(in.VolumeDb)}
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
	out, reply, err := b.write(ctx, c, b.guard.Submit, rechecked(func(ctx context.Context) (*guard.Plan, error) {
		before, err := b.trackAsLastRead(c.Client, id)
		if err != nil {
			return nil, err
		}
		set, track, err := handles.ReadOwner(ctx, b.observer, "trackId", id)
		if err != nil {
			return nil, err
		}
		change, err := everyday.SetTrack(set, track, to, formatter(ctx, b, id, ""))
		if err != nil {
			return nil, err
		}
		change.WarnIfTrackChanged(before, track)
		return change.Plan(handles.RefOf(set)), nil
	}))
	if err == nil && reply.Readback.State == handles.Matched {
		b.noteOwnChange(ctx, c, id)
	}
	return out, err
}

// trackAsLastRead returns a track as this client last read it, or else as anyone did, or nil.
// It stays the baseline until the client reads again, so planning twice warns twice.
func (b *Bridge) trackAsLastRead(client string, id live.TrackID) (*live.Track, error) {
	if shown := b.tracksShown.Last(client, id); shown != nil {
		return shown, nil
	}
	last, err := b.observer.Last(live.EpochOf(id))
	if err != nil || last == nil || last.Track(id) == nil {
		return nil, err
	}
	b.noteTrackShown(client, last.Track(id))
	return last.Track(id), nil
}

// noteTrackShown keeps what a later plan compares with. A list shows no content, so that stays as last shown.
func (b *Bridge) noteTrackShown(client string, track *live.Track) {
	shown := *track
	shown.Clips = nil
	if before := b.tracksShown.Last(client, track.ID); before != nil && shown.Content == nil {
		shown.Content = before.Content
	}
	b.tracksShown.Note(client, track.ID, &shown)
}

// noteOwnChange keeps a client's own write from being reported to it as someone else's. Failing costs only a needless warning.
func (b *Bridge) noteOwnChange(ctx context.Context, c call, id live.TrackID) {
	if _, track, err := handles.ReadOwner(ctx, b.observer, "trackId", id); err == nil {
		b.noteTrackShown(c.Client, track)
	}
}

// formatter has Live display values of a device's parameter, or of a track's fader.
func formatter[T live.ID](ctx context.Context, b *Bridge, of T, parameter string) display.Format {
	return func(values []float64) ([]string, error) {
		conn, err := b.link.Current()
		if err != nil {
			return nil, err
		}
		return conn.Format(ctx, string(of), parameter, values)
	}
}
