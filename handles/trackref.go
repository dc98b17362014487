package handles

import (
	"cmp"
	"slices"

	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/diff"
)

// TrackRef remembers a track that may be written to unasked, so only its id or its tag finds it.
type TrackRef struct {
	ID  live.TrackID `json:"id"`
	Tag live.Tag     `json:"tag"`
	// Twins are hand-made copies, which carry the tag but were seen beside the track itself.
	Twins []live.TrackID `json:"twins,omitempty"`
}

// Find looks for the track in a Set that is proved to be its own. It returns the track, or else the
// several that carry its tag, or neither when it is missing. Store the reference again if it has changed.
func (r *TrackRef) Find(open *live.Set) (track *live.Track, rivals []*live.Track) {
	known := &live.Set{Tracks: []live.Track{{ID: cmp.Or(r.ID, "unmade"), Tag: r.Tag}}}
	for _, twin := range r.Twins {
		known.Tracks = append(known.Tracks, live.Track{ID: twin})
	}
	pairing := Pair(known, open, Clues{Weakest: diff.ByTag})
	match, found := pairing.Pairs[known.Tracks[0].ID]
	if !found {
		return nil, open.Where(func(t *live.Track) bool { return pairing.Doubts[t.ID] != "" })
	}
	if live.EpochOf(r.ID) != live.EpochOf(match.Now) {
		r.Twins = nil
	}
	r.ID = match.Now
	for _, each := range r.Carriers(open) {
		if each.ID != r.ID && !slices.Contains(r.Twins, each.ID) {
			r.Twins = append(r.Twins, each.ID)
		}
	}
	return open.Track(r.ID), nil
}

// FindAgain is [TrackRef.Find] for a track that was last seen to be missing. A known hand-made
// copy that outlived it does not become it just because the Set has been opened again.
func (r *TrackRef) FindAgain(open *live.Set) (track *live.Track, rivals []*live.Track) {
	if len(r.Twins) > 0 && live.EpochOf(r.Twins[len(r.Twins)-1]) != open.Epoch && len(r.Carriers(open)) <= 1 {
		return nil, nil
	}
	return r.Find(open)
}

// ByTag returns the track that a tag alone proves, or nil. It needs no proof of the Set.
func ByTag(open *live.Set, tag live.Tag) *live.Track {
	track, _ := (&TrackRef{Tag: tag}).Find(open)
	return track
}

// MayBe reports whether a track would be paired with this one if it had no rival: it is this one, or a copy made by hand.
func (r *TrackRef) MayBe(track *live.Track) bool {
	return ByTag(&live.Set{Tracks: []live.Track{*track}}, r.Tag) != nil
}

// Returned is [ByTag] for a track that has been deleted, which proves nothing once a copy is known to have been made.
func (r *TrackRef) Returned(open *live.Set) *live.Track {
	if len(r.Twins) > 0 {
		return nil
	}
	return ByTag(open, r.Tag)
}

// Carriers returns the tracks that carry the tag: the track itself, and any copy made by hand. It does not say which is which.
func (r *TrackRef) Carriers(open *live.Set) []*live.Track { return open.Tagged(r.Tag) }
