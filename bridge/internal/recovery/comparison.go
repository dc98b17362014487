package recovery

import (
	"slices"

	"github.com/reprise-live/reprise/comparison"
	"github.com/reprise-live/reprise/comparison/recipe"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/diff"
)

// compared holds the earlier tracks whose loss a comparison's item stands for.
type compared struct {
	// originals has each comparison's original, and candidates the original of each track that a recipe makes again.
	originals  map[live.TrackID]*comparison.Side
	candidates map[live.TrackID]*live.Track
}

// comparisonItems gives add an item for each open comparison that lost candidates when the Set closed.
// They are known from the comparison's own record, so even those that were made after the last sight are found.
func (s *Source) comparisonItems(add func(*Item, bool)) compared {
	found := compared{map[live.TrackID]*comparison.Side{}, map[live.TrackID]*live.Track{}}
	for _, h := range s.Comparisons {
		original := s.earlier(h.Body.Sides[0].Ref)
		if s.returning() || !h.Open || original == nil {
			continue
		}
		item := &Item{ID: s.id(h.ID), Kind: Comparison, Way: Rebuilt, Source: s, Comparison: h}
		for _, side := range h.Body.Sides[1:] {
			if !recipe.Rebuildable(&side) {
				continue
			}
			if was := s.candidate(&side); was != nil && givenTag(s.Reopened, was.Tag) == nil {
				found.originals[original.ID], found.candidates[was.ID] = &h.Body.Sides[0], original
			}
			if s.lostSide(item, &side) {
				item.Sides = append(item.Sides, side)
			}
		}
		if len(item.Sides) == 0 && !s.Begun[item.ID] {
			continue
		}
		found.originals[original.ID] = &h.Body.Sides[0]
		if s.Now == nil {
			item.byHand(SetNotOpen)
		} else if item.Target = s.proved(original); item.Target == nil {
			item.byHand(TargetUnproved)
		}
		add(item, len(item.Sides) > 0)
	}
	return found
}

// candidate is [Source.earlier] for a side that may have been made again, with another id and another tag.
// Its name then only keeps the old track from being offered a second time.
func (s *Source) candidate(side *comparison.Side) *live.Track {
	if track := s.earlier(side.Ref); track != nil {
		return track
	}
	if at := slices.IndexFunc(s.Was.Tracks, func(t live.Track) bool { return t.Tag != "" && t.Name == side.Name }); at >= 0 {
		return &s.Was.Tracks[at]
	}
	return nil
}

func (s *Source) lostSide(item *Item, side *comparison.Side) bool {
	set := s.Now
	if set == nil {
		set = s.Reopened
	}
	there := givenTag(set, side.Ref.Tag) != nil
	switch {
	case live.EpochOf(side.Ref.ID) != s.Was.Epoch:
		return s.Begun[item.ID] && (side.State != comparison.Ready || !there && live.EpochOf(side.Ref.ID) != set.Epoch)
	case there || givenTag(s.Reopened, side.Ref.Tag) != nil:
		return false
	case side.Missing && s.Was.Track(side.Ref.ID) == nil && s.SeenAt.After(item.Comparison.Body.WrittenAt) && !s.Begun[item.ID]:
		return false // it was deleted by hand
	}
	// Live's own crash recovery brings a candidate back without its tag.
	return !slices.ContainsFunc(set.Tracks, func(t live.Track) bool {
		return t.Tag == "" && t.Name == side.Name && t.Name != item.Comparison.Body.Sides[0].Name
	})
}

// uncovered returns the part of a change that making the comparisons again does not bring back.
func (f compared) uncovered(c diff.Change) (left []diff.Change) {
	was := c.Was.Track
	if was == nil {
		return []diff.Change{c}
	}
	// The original's mute and trim belong to a choice among tracks that are gone.
	if side := f.originals[was.ID]; side != nil && (c.Field == diff.Mute || c.Field == diff.Volume && trimmed(side, was)) {
		return nil
	}
	original := f.candidates[was.ID]
	if original == nil || c.Field != diff.Track {
		return []diff.Change{c}
	}
	for i, clip := range was.Clips {
		if !slices.ContainsFunc(original.Clips, func(same live.Clip) bool { return same.Digest == clip.Digest }) {
			left = append(left, diff.Change{Kind: diff.Removed, Field: diff.Clip, Was: diff.Place{Track: was, Clip: &was.Clips[i]}})
		}
	}
	return left
}

func trimmed(side *comparison.Side, track *live.Track) bool {
	fader := track.Content.Mixer.Volume.Value
	return side.Trim.Own(fader) != fader
}

func letters(sides []comparison.Side) (all []string) {
	for _, side := range sides {
		all = append(all, string(side.Letter))
	}
	return all
}
