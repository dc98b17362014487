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
	displaced, kept, guessed := s.displaced(), map[*live.Track]bool{}, s.guessed()
	for i := range was {
		track, basis := s.find(was[i].ID)
		at := s
		at.was.Track, at.now.Track, at.basis = &was[i], track, basis
		if track == nil {
			at.lone(Removed, &was[i], guessed)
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
			at.lone(Added, &now[j], guessed)
		}
	}
	return *s.result
}

// namesakes are the tracks of one kind and name.
type namesakes struct {
	kind live.TrackKind
	name string
}

// guessed returns the names under which a track is paired by likeness, though a namesake might have been in its place.
func (s scope) guessed() map[namesakes]bool {
	guessed := map[namesakes]bool{}
	for i, was := range s.Was.Set.Tracks {
		if _, basis := s.find(was.ID); basis == Likely && !s.files() {
			guessed[namesakes{was.Kind, bareName(&s.Was.Set.Tracks[i])}] = true
		}
	}
	return guessed
}

// lone reports a track that only one reading is known to have.
func (s scope) lone(kind Kind, track *live.Track, guessed map[namesakes]bool) {
	if why := s.Pairing.Doubts[track.ID]; why != "" {
		s.unseen(Unseen{Field: Track, Reason: why, Place: Place{Track: track}})
		return
	}
	if guessed[namesakes{track.Kind, bareName(track)}] {
		s.basis = Likely
	} else if s.files() || track.Saved.Line != "" && s.Was.Set.Epoch != s.Now.Set.Epoch {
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
