package comparison

import (
	"slices"

	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/live"
)

// likelyListed bounds the likely tracks of one side.
const likelyListed = 4

// Likely is a track that resembles a side. It binds nothing.
type Likely struct {
	handles.Lookalike
	// Clip holds the side's notes, if one clip does.
	Clip *live.Clip
}

// lost returns the sides that should have a track and are bound to none.
func (v *View) lost() []*SideView {
	var lost []*SideView
	for i := range v.Sides {
		if side := &v.Sides[i]; v.Set != nil && side.needsTrack() && side.Track == nil && (side.Missing || v.Status != Attached) {
			lost = append(lost, side)
		}
	}
	return lost
}

// suspects returns the tracks worth reading in full for likeness. In a Set that is surely another, a name or a tag must match first.
func (v *View) suspects() []*live.Track {
	lost := v.lost()
	if len(lost) == 0 {
		return nil
	}
	mayBe := v.Body.Set.MayBe(v.Set)
	return v.Set.Where(func(t *live.Track) bool {
		return t.HoldsClips() && v.Holding(t.ID) == nil &&
			(mayBe || slices.ContainsFunc(lost, func(s *SideView) bool { return s.remembered().Suggests(t) }))
	})
}

// findLikely lists, for each side that is lost, the tracks that resemble it, best first.
func (v *View) findLikely(observer *handles.Observer) {
	suspects := v.suspects()
	for _, side := range v.lost() {
		found := observer.Lookalikes(side.remembered(), v.Set, suspects)
		for _, like := range found[:min(len(found), max(likelyListed, len(side.rivals)))] {
			likely := Likely{Lookalike: like}
			if like.Track.Content != nil {
				likely.Clip = side.Part.find(like.Track)
			}
			side.Likely = append(side.Likely, likely)
		}
	}
}

// remembered returns what the side's track can be recognised by.
func (s *Side) remembered() handles.Lost {
	return handles.Lost{TrackRef: s.Ref, Name: s.Name, Devices: s.Baseline.Devices, HasNotes: func(track *live.Track) bool {
		clip := s.Part.find(track)
		return clip != nil && s.Part.sameNotes(clip)
	}}
}
