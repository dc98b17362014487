package handles

import (
	"slices"

	"github.com/reprise-live/reprise/live"
)

// Last returns an epoch's Set as last observed, or nil; for the empty epoch, the Set observed most recently.
// A track that was ever read in full has that Content, and its clips, with the time of that reading.
func (o *Observer) Last(epoch live.Epoch) (*live.Set, error) {
	o.CatchUp()
	if epoch == "" {
		found, err := collect(o.store, column[live.Epoch],
			`SELECT epoch FROM last_readings WHERE subject IN (?, ?) ORDER BY seen_at DESC LIMIT 1`, outlineSubject, partsSubject)
		if err != nil || len(found) == 0 {
			return nil, err
		}
		epoch = found[0]
	}
	var outline, parts live.Set
	var err error
	if outline.At, err = o.recall(epoch, outlineSubject, &outline); err != nil {
		return nil, err
	}
	if parts.At, err = o.recall(epoch, partsSubject, &parts); err != nil {
		return nil, err
	}
	set := &outline
	if parts.At.After(outline.At) {
		set = parts.Clone()
	}
	if set.At.IsZero() {
		return nil, nil
	}
	set.Song.Path = o.Follow(RefOf(set)).Path
	bound := o.bindingOf(epoch)
	for i := range set.Tracks {
		track := &set.Tracks[i]
		// Which track of the file it is still holds. What the file then said of it may be older than this reading.
		track.Saved, track.Saved.Key = bound.Tracks[track.ID], ""
		full, err := o.lastTrack(track.ID)
		if err != nil {
			return nil, err
		}
		if listed := parts.Track(track.ID); full != nil && (listed == nil || sameClips(listed, full) || full.Content.At.After(parts.At)) {
			track.Content, track.Clips = full.Content, full.Clips
		} else if listed != nil {
			track.Clips = listed.Clips
		}
	}
	return set, nil
}

func sameClips(a, b *live.Track) bool {
	return slices.EqualFunc(a.Clips, b.Clips, func(x, y live.Clip) bool { return x.ID == y.ID && x.Name == y.Name })
}

// lastTrack returns a track as it was last read in full, even if it has been deleted since, or nil.
func (o *Observer) lastTrack(id live.TrackID) (*live.Track, error) {
	var track live.Track
	at, err := o.recall(live.EpochOf(id), string(id), &track)
	if err != nil || at.IsZero() {
		return nil, err
	}
	track.Content.At = at
	return &track, nil
}

// LastClip returns a clip of a track as it was last read, even if the track has since been read without it, or nil.
func (o *Observer) LastClip(track live.TrackID, id live.ClipID) (*live.Clip, error) {
	// A clip that has left its track is stored under its own id.
	for _, subject := range []live.TrackID{track, live.TrackID(id)} {
		last, err := o.lastTrack(subject)
		if err != nil {
			return nil, err
		} else if last != nil && last.Clip(id) != nil {
			return last.Clip(id), nil
		}
	}
	return nil, nil
}

// LastOwner returns, as last read in full, the track that is or held the object with this id, or nil.
func LastOwner[T live.ID](o *Observer, id T) (*live.Track, error) {
	subjects, err := collect(o.store, column[live.TrackID],
		`SELECT subject FROM last_readings WHERE epoch = ? AND subject NOT IN (?, ?) ORDER BY seen_at DESC`,
		string(live.EpochOf(id)), outlineSubject, partsSubject)
	if err != nil {
		return nil, err
	}
	for _, subject := range subjects {
		if track, err := o.lastTrack(subject); err != nil || track != nil && Holds(track, id) {
			return track, err
		}
	}
	return nil, nil
}
