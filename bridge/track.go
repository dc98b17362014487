package bridge

import (
	"context"
	"fmt"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/fault"
)

var _ = handle(api.GetTrack, (*Bridge).getTrack)

// owner reads in full the track that is or holds an object, or else recalls it as last read.
func owner[T live.ID](ctx context.Context, b *Bridge, field, text string) (T, *live.Track, api.Observed, error) {
	id, err := live.ParseID[T](field, text)
	if err != nil {
		return id, nil, api.Observed{}, err
	}
	_, track, err := handles.ReadOwner(ctx, b.observer, field, id)
	observed := api.Observed{Live: connection(err)}
	if fault.Unanswered(err) {
		if last, failure := handles.LastOwner(b.observer, id); failure != nil || last != nil {
			track, err = last, failure
		}
	}
	if err == nil {
		observed.ObservedAt = &track.Content.At
	}
	return id, track, observed, err
}

func (b *Bridge) getTrack(ctx context.Context, c call, in api.GetTrackInput) (api.Track, error) {
	_, track, observed, err := owner[live.TrackID](ctx, b, "trackId", string(in.TrackID))
	if err != nil {
		return api.Track{}, err
	}
	b.shown.NoteTrack(c.Client, track)
	mixer := track.Content.Mixer
	out := api.Track{
		Observed: observed, TrackSummary: trackSummary(track),
		VolumeDb: api.Decibels(mixer.VolumeDB()), Pan: mixer.Pan.Value,
		Mixer: []api.Parameter{
			parameter(live.Parameter{Name: "Volume", Level: mixer.Volume, Max: 1}),
			parameter(live.Parameter{Name: "Pan", Level: mixer.Pan, Min: -1, Max: 1}),
		},
		Input: routing(track.Content.Input), Output: routing(track.Content.Output), Devices: each(track.Content.Devices, deviceSummary),
	}
	for i, send := range mixer.Sends {
		out.Mixer = append(out.Mixer, parameter(live.Parameter{Name: fmt.Sprintf("Send %c", 'A'+i), Level: send, Max: 1}))
	}
	if track.HoldsClips() {
		out.Frozen = &track.Frozen
	} else {
		out.Input = nil
	}
	if track.Monitoring != nil {
		out.Monitoring = new(track.Monitoring.String())
	}
	return out, nil
}

func trackSummary(track *live.Track) api.TrackSummary {
	summary := api.TrackSummary{
		TrackID: api.TrackID(track.ID), Name: track.Name, Index: track.Index, Kind: string(track.Kind),
		GroupID: orNil(api.TrackID(track.GroupID)), Arm: track.Arm, ClipCount: len(track.Clips),
	}
	if track.Kind != live.MainTrack {
		summary.Mute, summary.Solo = &track.Mute, &track.Solo
	}
	for i := range track.Clips {
		summary.Clips = append(summary.Clips, clipSummary(&track.Clips[i]))
	}
	return summary
}

func routing(route *live.Route) *api.Routing {
	if route == nil {
		return nil
	}
	return &api.Routing{Type: route.Name, Channel: route.Channel}
}
