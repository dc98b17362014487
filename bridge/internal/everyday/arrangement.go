package everyday

import (
	"fmt"
	"slices"

	"github.com/reprise-live/reprise/handles/section"
	"github.com/reprise-live/reprise/live"
)

// playArrangement plays from the start of the first part. The others lie beside it, or are warned of.
func (c *Change) playArrangement(set *live.Set, parts []Part, loop bool) error {
	first := parts[0]
	start, end := first.Clip.StartBeats, first.Clip.EndBeats
	for _, part := range parts[1:] {
		if !near(part.Clip.StartBeats, start) {
			c.warn("%s starts at beat %g and not at beat %g, so it does not play in step.", part, part.Clip.StartBeats, start)
		}
	}
	place, options := section.Range(set, start, end), section.Options{Loop: loop, KeepSession: true}
	c.Warnings = append(c.Warnings, place.LoopWarning(set.Song, options)...)
	if place.Playing(set, options) && !slices.ContainsFunc(parts, func(p Part) bool { return p.Overridden }) {
		return nil
	}
	if err := c.mayMovePlayhead(set, parts); err != nil {
		return err
	}
	c.require(live.FactOf(first.Clip.ID, live.FactPlace).Is([]live.Beats{start, end}).Else(fmt.Sprintf("%s has been moved or resized", first)))
	c.returnToArrangement(set, parts)
	c.start(set, place, options)
	return nil
}

// returnToArrangement gives the parts' tracks back to the Arrangement, and no others where Live allows that.
func (c *Change) returnToArrangement(set *live.Set, parts []Part) {
	for _, part := range parts {
		button, affected := live.FactOf(part.Track.ID, live.FactBackToArranger), []*live.Track{part.Track}
		words := fmt.Sprintf("Press Back to Arrangement on %s", live.Quote(part.Track.Name))
		if !part.ReturnsAlone {
			button, affected, words = live.OfSong(live.FactBackToArranger), set.Where((*live.Track).HoldsClips), "Press Back to Arrangement"
		}
		if part.Overridden {
			c.step(words, live.Put(button, false))
			c.warnOfReturn(affected, part.ReturnsAlone)
		} else {
			c.require(button.Is(false).Else("a Session clip has taken over from the Arrangement"))
		}
		if !part.ReturnsAlone {
			return
		}
	}
}

func (c *Change) warnOfReturn(tracks []*live.Track, alone bool) {
	where := "every track"
	if alone {
		where = live.TrackNames(tracks)
	}
	stopped := ""
	if playing := slices.DeleteFunc(tracks, func(t *live.Track) bool { return t.PlayingSlot == nil || *t.PlayingSlot < 0 }); len(playing) > 0 {
		stopped = ", and stops what the Session view plays on " + live.TrackNames(playing)
	}
	c.warn("Back to Arrangement makes %s follow the Arrangement again%s.", where, stopped)
}
