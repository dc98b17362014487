package resume

import (
	"slices"

	"github.com/reprise-live/reprise/live"
)

// pairing finds, in the open Set, the tracks that a baseline and the journal speak of.
type pairing struct {
	was, now *live.Set
	// tags holds the last tag that each earlier id is known to have carried.
	tags map[live.TrackID]live.Tag
}

func newPairing(was, now *live.Set) *pairing {
	p := &pairing{was: was, now: now, tags: map[live.TrackID]live.Tag{}}
	for _, track := range was.Tracks {
		p.tags[track.ID] = track.Tag
	}
	return p
}

func (p *pairing) reopened() bool { return p.was.Epoch != p.now.Epoch }

// heirs returns the tracks that carry an earlier track's tag, without those that were seen beside it.
func (p *pairing) heirs(id live.TrackID) []*live.Track {
	return slices.DeleteFunc(p.now.Tagged(p.tags[id]), func(t *live.Track) bool { return p.was.Track(t.ID) != nil })
}

// ambiguous reports whether a track that has lost its id cannot be told from its copies.
func (p *pairing) ambiguous(id live.TrackID) bool {
	heirs := len(p.heirs(id))
	lost := p.was.Where(func(t *live.Track) bool { return p.tags[t.ID] == p.tags[id] && p.now.Track(t.ID) == nil })
	return heirs > 1 || heirs == 1 && len(lost) > 1
}

// find returns what an earlier track is now, or nil.
func (p *pairing) find(id live.TrackID) *live.Track {
	if track := p.now.Track(id); track != nil {
		return track
	}
	// A Set has exactly one main track, which can be neither deleted nor copied.
	if was := p.was.Track(id); was != nil && was.Kind == live.MainTrack {
		if main := p.now.Where(func(t *live.Track) bool { return t.Kind == live.MainTrack }); len(main) == 1 {
			return main[0]
		}
	}
	if heirs := p.heirs(id); len(heirs) == 1 && !p.ambiguous(id) {
		return heirs[0]
	}
	return nil
}

// subject is one spelling for an object, whichever of its ids is given.
type subject string

func subjectOf[T ~string](p *pairing, of T) subject {
	id := live.TrackID(of)
	if track := p.find(id); track != nil {
		return subject(track.ID)
	}
	if tag := p.tags[id]; tag != "" && !p.ambiguous(id) {
		return subject(tag)
	}
	return subject(of)
}

// pairUp pairs the items of two lists by each key in turn, in order among equals.
// It returns, for each item of was, its place in now or -1, and the places of the items that are new.
func pairUp[T any](was, now []T, keys ...func(*T) any) (places, added []int) {
	places = slices.Repeat([]int{-1}, len(was))
	taken := make([]bool, len(now))
	for _, key := range keys {
		free := map[any][]int{}
		for j := range now {
			if !taken[j] {
				k := key(&now[j])
				free[k] = append(free[k], j)
			}
		}
		for i := range was {
			if places[i] >= 0 {
				continue
			}
			if k := key(&was[i]); len(free[k]) > 0 {
				places[i], free[k] = free[k][0], free[k][1:]
				taken[places[i]] = true
			}
		}
	}
	for j := range now {
		if !taken[j] {
			added = append(added, j)
		}
	}
	return places, added
}
