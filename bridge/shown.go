package bridge

import (
	"context"

	"github.com/reprise-live/reprise/bridge/internal/everyday"
	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/live"
)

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

// noteOwnTrackChange keeps a client's own write from being reported to it as someone else's. Failing costs only a needless warning.
func (b *Bridge) noteOwnTrackChange(ctx context.Context, client string, id live.TrackID) {
	if _, track, err := handles.ReadOwner(ctx, b.observer, "trackId", id); err == nil {
		b.noteTrackShown(client, track)
	}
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

// noteOwnDeviceChange is noteOwnTrackChange for a device. Of its track's baseline, it moves only the devices along.
func (b *Bridge) noteOwnDeviceChange(ctx context.Context, client string, id live.DeviceID) {
	_, track, knobs, err := b.readKnobs(ctx, id)
	if err != nil {
		return
	}
	b.devicesShown.Note(client, id, knobs)
	if before := b.tracksShown.Last(client, track.ID); before != nil && before.Content != nil {
		shown, content := *before, *before.Content
		content.DevicesDigest, shown.Content = track.Content.DevicesDigest, &content
		b.tracksShown.Note(client, track.ID, &shown)
	}
}
