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

// lookalike is what tracks have in common if likeness may pair one in another's place: a name, or with none, their content.
func lookalike(t *live.Track) any {
	if name := bareName(t); name != "" {
		return [2]any{t.Kind, name}
	}
	return sameNameAndContent(t)
}

// guessed returns the [lookalike] of each track that is paired only by likeness.
func (s scope) guessed() map[any]bool {
	guessed := map[any]bool{}
	for i, was := range s.Was.Set.Tracks {
		if _, basis := s.find(was.ID); basis == Likely && !s.files() {
			guessed[lookalike(&s.Was.Set.Tracks[i])] = true
		}
	}
	return guessed
}

// lone reports a track that only one reading is known to have.
func (s scope) lone(kind Kind, track *live.Track, guessed map[any]bool) {
	if why := s.Pairing.Doubts[track.ID]; why != "" {
		s.unseen(Unseen{Field: Track, Reason: why, Place: Place{Track: track}})
		return
	}
	if guessed[lookalike(track)] {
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
