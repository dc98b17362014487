package levels

import (
	"slices"

	"github.com/reprise-live/reprise/comparison"
	"github.com/reprise-live/reprise/handles/section"
	"github.com/reprise-live/reprise/live"
)

// part is a side with the clip that it is measured over. Its track and those downstream have been read in full.
type part struct {
	// Name is how messages speak of it.
	Name   string
	Letter comparison.Letter
	Track  *live.Track
	Clip   *live.Clip
	// Downstream is the groups around the track, and the main track.
	Downstream []*live.Track
}

// partsOf gives each side that is matched its compared clip. With a section, each gets its first clip that sounds there.
func partsOf(v *comparison.View, played *section.Section) ([]part, error) {
	sides := contenders(v)
	if sides[0].Clip == nil {
		return nil, ineligible("%s has no clip, so there is nothing to measure it over", sides[0])
	}
	var parts []part
	for _, side := range sides {
		clip := side.Clip
		if played != nil {
			clip = clipWhere(side.Track, func(c *live.Clip) bool { return sounds(c) && slices.Contains(played.Clips(side.Track), c) })
		}
		switch {
		case clip == nil && played != nil:
			return nil, ineligible("%s has nothing to play in %s", side, played)
		case clip == nil:
			return nil, ineligible("%s has no clip in the place of that of %s", side, sides[0]).WithNext("sync_comparison_notes")
		case clip.MIDI && clip.NoteCount == 0:
			return nil, ineligible("%s is silent: its clip has no notes", side).WithNext("sync_comparison_notes")
		}
		parts = append(parts, part{side.String(), side.Letter, side.Track, clip, comparison.Downstream(v.Set, side.Track)})
	}
	return parts, nil
}

func sounds(c *live.Clip) bool { return !c.Timing.Muted && (!c.MIDI || c.NoteCount > 0) }

func clipWhere(track *live.Track, fits func(*live.Clip) bool) *live.Clip {
	for i := range track.Clips {
		if fits(&track.Clips[i]) {
			return &track.Clips[i]
		}
	}
	return nil
}

// sentElsewhere reports whether the part's output goes to a track that is not on its usual way out.
func (p part) sentElsewhere() bool {
	to := outputOf(p.Track).TrackID
	return to != "" && !slices.ContainsFunc(p.Downstream, func(t *live.Track) bool { return t.ID == to })
}

// rings reports whether the part's sound passes through something that may hold a tail after the solo has moved on.
func (p part) rings() bool {
	return p.sentElsewhere() || slices.ContainsFunc(p.Downstream, func(t *live.Track) bool { return len(t.Content.Devices) > 0 })
}
