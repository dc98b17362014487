package comparison

import (
	"cmp"
	"slices"

	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/live"
)

// likelyListed bounds the likely tracks of one side.
const likelyListed = 4

// provedWeight outweighs all likeness together.
const provedWeight = 16

// Likely is a track that resembles a side. It binds nothing.
type Likely struct {
	Track *live.Track
	// Clip holds the side's notes, if one clip does.
	Clip     *live.Clip
	Evidence []string

	weight int
}

// lost returns the sides that should have a track and are bound to none.
func (v *View) lost() []*SideView {
	var lost []*SideView
	for i := range v.Sides {
		if side := &v.Sides[i]; v.Set != nil && side.expected() && side.Track == nil && (side.Missing || v.Status != Attached) {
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
			(mayBe || slices.ContainsFunc(lost, func(s *SideView) bool { return s.Name == t.Name || s.Ref.Tag == t.Tag }))
	})
}

// findLikely lists, for each side that is lost, the tracks that resemble it, best first.
func (v *View) findLikely(observer *handles.Observer) {
	suspects := v.suspects()
	for _, side := range v.lost() {
		saved := observer.SameInFile(side.Ref, v.Set)
		for _, track := range suspects {
			likely := side.likeness(track)
			if track == saved {
				likely.weight, likely.Evidence = likely.weight+provedWeight, slices.Insert(likely.Evidence, 0, "same track in the saved file")
			}
			if likely.weight > 0 {
				side.Likely = append(side.Likely, likely)
			}
		}
		slices.SortStableFunc(side.Likely, func(a, b Likely) int { return cmp.Compare(b.weight, a.weight) })
		side.Likely = side.Likely[:min(len(side.Likely), max(likelyListed, len(side.rivals)))]
	}
}

func (s *Side) likeness(track *live.Track) Likely {
	likely := Likely{Track: track}
	add := func(holds bool, weight int, evidence string) {
		if holds {
			likely.weight, likely.Evidence = likely.weight+weight, append(likely.Evidence, evidence)
		}
	}
	add(track.Tag == s.Ref.Tag, 8, "same tag")
	add(track.Name == s.Name, 3, "same name")
	if track.Content == nil {
		return likely
	}
	likely.Clip = s.Part.find(track)
	add(likely.Clip != nil && s.Part.sameNotes(likely.Clip), 2, "same notes")
	// Many tracks hold one default instrument, so devices only add to other evidence.
	add(likely.weight > 0 && len(track.Content.Devices) > 0 && track.Content.DevicesDigest == s.Baseline.Devices, 2, "same devices")
	return likely
}
