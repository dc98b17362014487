package everyday

import (
	"context"
	"sync"

	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/live"
)

// maxBaselines bounds the memory of what clients were shown.
const maxBaselines = 8192

// Shown remembers what each client was last shown of tracks and devices, so that another client's reading does
// not hide an edit from it. That stays its baseline until it reads again, so planning twice warns twice.
type Shown struct {
	Observer *handles.Observer

	tracks  baselines[live.TrackID, live.Track]
	devices baselines[live.DeviceID, live.Device]
}

// NoteTrack records that a client was shown a track. A list shows no content, so that stays as it was last shown.
func (s *Shown) NoteTrack(client string, track *live.Track) {
	shown := *track
	if shown.Content == nil {
		shown.Clips = nil
		if before := s.tracks.get(client, track.ID); before != nil {
			shown.Clips, shown.Content = before.Clips, before.Content
		}
	}
	s.tracks.put(client, track.ID, shown)
}

// NoteDevice records that a client was shown a device.
func (s *Shown) NoteDevice(client string, device *live.Device) {
	s.devices.put(client, device.ID, *device)
}

// lastTrack returns a track as this client last read it, or else as anyone did, or nil.
func (s *Shown) lastTrack(client string, id live.TrackID) (*live.Track, error) {
	if shown := s.tracks.get(client, id); shown != nil {
		return shown, nil
	}
	last, err := s.Observer.Last(live.EpochOf(id))
	if err != nil || last == nil || last.Track(id) == nil {
		return nil, err
	}
	s.NoteTrack(client, last.Track(id))
	return last.Track(id), nil
}

// lastDevice returns a device as this client last read it, or else as anyone did, or nil.
func (s *Shown) lastDevice(client string, id live.DeviceID) (*live.Device, error) {
	if shown := s.devices.get(client, id); shown != nil {
		return shown, nil
	}
	track, err := handles.LastOwner(s.Observer, id)
	if err != nil || track == nil {
		return nil, err
	}
	s.NoteDevice(client, track.Content.Device(id))
	return track.Content.Device(id), nil
}

// NoteOwnWrite keeps a client's own write to a track or a device from being told to it as someone else's.
// Failing costs only a needless warning.
func (s *Shown) NoteOwnWrite(ctx context.Context, client string, write live.Write) {
	noted := map[string]bool{live.TheSong: true, "": true}
	for _, step := range write.Steps {
		if _, sets := step.Sets(); !sets || noted[step.Of] {
			continue
		}
		noted[step.Of] = true
		if id, err := live.ParseID[live.DeviceID]("", step.Of); err == nil {
			s.noteOwnDevice(ctx, client, id)
		} else if _, track, err := handles.ReadOwner(ctx, s.Observer, "", live.TrackID(step.Of)); err == nil {
			s.NoteTrack(client, track)
		}
	}
}

// noteOwnDevice moves along, of the track's baseline, only its devices.
func (s *Shown) noteOwnDevice(ctx context.Context, client string, id live.DeviceID) {
	_, track, err := handles.ReadOwner(ctx, s.Observer, "", id)
	if err != nil {
		return
	}
	s.NoteDevice(client, track.Content.Device(id))
	if before := s.tracks.get(client, track.ID); before != nil && before.Content != nil {
		shown, content := *before, *before.Content
		content.Devices, content.DevicesDigest, shown.Content = track.Content.Devices, track.Content.DevicesDigest, &content
		s.tracks.put(client, track.ID, shown)
	}
}

// baselines holds a reading for each client and object. The zero value is ready.
type baselines[ID ~string, T any] struct {
	mu    sync.Mutex
	shown map[reader[ID]]*T
}

type reader[ID ~string] struct {
	client string
	of     ID
}

func (b *baselines[ID, T]) put(client string, of ID, shown T) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.shown == nil || len(b.shown) >= maxBaselines {
		b.shown = map[reader[ID]]*T{}
	}
	b.shown[reader[ID]{client, of}] = &shown
}

func (b *baselines[ID, T]) get(client string, of ID) *T {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.shown[reader[ID]{client, of}]
}
