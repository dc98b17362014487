package diff

import (
	"slices"

	"github.com/reprise-live/reprise/live"
)

// Sets compares two Sets: the song, then the earlier tracks in their order, then the new ones.
func (r Readings) Sets() Result {
	s := r.begin()
	s.song()
	was, now := r.Was.Set.Tracks, r.Now.Set.Tracks
	displaced, kept := s.displaced(), map[*live.Track]bool{}
	for i := range was {
		track, basis := s.find(was[i].ID)
		at := s
		at.was.Track, at.now.Track, at.basis = &was[i], track, basis
		if track == nil {
			at.lone(Removed, &was[i])
			continue
		}
		kept[track] = true
		if was[i].Index != track.Index || displaced[i] {
			at.add(Change{Kind: Moved, Field: Position, Old: whole(was[i].Index), New: whole(track.Index), Shifted: !displaced[i]})
		}
		at.track(&was[i], track)
	}
	for j := range now {
		if at := s; !kept[&now[j]] {
			at.now.Track = &now[j]
			at.lone(Added, &now[j])
		}
	}
	return *s.result
}

// lone reports a track that only one reading is known to have.
func (s scope) lone(kind Kind, track *live.Track) {
	if why := s.Pairing.Doubts[track.ID]; why != "" {
		s.unseen(Unseen{Field: Track, Reason: why, Place: Place{Track: track}})
		return
	}
	if s.files() || track.Saved.Line != "" && s.Was.Set.Epoch != s.Now.Set.Epoch {
		s.basis = ByFile
	}
	s.add(Change{Kind: kind, Field: Track})
}

// displaced marks, in the order of the earlier reading, the tracks that someone must have moved.
func (s scope) displaced() []bool {
	was := s.Was.Set.Tracks
	places := slices.Repeat([]int{-1}, len(was))
	for i := range was {
		switch track, _ := s.find(was[i].ID); {
		case track == nil || track.Kind == live.MainTrack:
		case track.Kind == live.ReturnTrack:
			places[i] = len(s.nowTracks) + track.Index
		default:
			places[i] = track.Index
		}
	}
	return Displaced(places)
}
