package everyday

import (
	"fmt"
	"slices"

	"github.com/reprise-live/reprise/handles/playhead"
	"github.com/reprise-live/reprise/live"
)

// shortestLoop is the least length that Live's loop takes.
const shortestLoop live.Beats = 1

// playArrangement plays from the start of the first part. The others lie beside it, or are warned of.
func (c *Change) playArrangement(set *live.Set, parts []Part, loop bool) error {
	now, first := set.Song, parts[0]
	start, end := first.Clip.StartBeats, first.Clip.EndBeats
	length := max(end-start, shortestLoop)
	for _, part := range parts[1:] {
		if !near(part.Clip.StartBeats, start) {
			c.warn("%s starts at beat %g and not at beat %g, so it does not play in step.", part, part.Clip.StartBeats, start)
		}
	}
	looped := now.Loop && near(now.LoopStartBeats, start) && near(now.LoopLengthBeats, length)
	if loopEnd := now.LoopStartBeats + now.LoopLengthBeats; !loop && now.Loop && !looped && start < loopEnd && loopEnd < end {
		c.warn("Live's loop turns back at beat %g, before the part ends. Pass loop to loop the whole part.", loopEnd)
	}
	overridden := slices.ContainsFunc(parts, func(p Part) bool { return p.Overridden })
	inside := start <= now.PositionBeats && now.PositionBeats < end
	if now.Playing && inside && !overridden && (looped || !loop) {
		return nil
	}
	if now.Recording && now.Playing {
		return ineligible("Live is recording, and moving the playhead would record over another place").WithNext("stop")
	}
	if err := c.recordNothing(set, parts); err != nil {
		return err
	}
	c.require(live.FactOf(first.Clip.ID, live.FactPlace).Is([]live.Beats{start, end}).Else(fmt.Sprintf("%s has been moved or resized", first)))
	if loop && !looped {
		c.loopOver(now, start, length)
	}
	c.returnToArrangement(set, parts)
	if now.Playing {
		c.step(fmt.Sprintf("Move the playhead to beat %g, where %s starts", start, first), live.Put(song(live.FactPosition), start))
	} else {
		c.step(fmt.Sprintf("Move the start marker to beat %g, where %s starts, and play from there", start, first),
			live.Put(song(live.FactStartTime), start), live.StartPlaying())
	}
	c.require(song(live.FactPlaying).Is(now.Playing).Else("Live has been started or stopped since this was planned"))
	c.Passing = []live.Check{song(live.FactBetween.With(fmt.Sprintf("%g,%g", start, start+min(length, 2)))).Is(true)}
	return nil
}

func (c *Change) loopOver(now live.Song, start, length live.Beats) {
	was := playhead.LoopOf(now)
	c.require(was.Holds()...)
	c.step(fmt.Sprintf("Loop beats %g to %g (the loop was %s)", start, start+length, was),
		was.MoveTo(playhead.Loop{On: true, Start: start, Length: length})...)
}

// returnToArrangement gives the parts' tracks back to the Arrangement, and no others where Live allows that.
func (c *Change) returnToArrangement(set *live.Set, parts []Part) {
	for _, part := range parts {
		button, affected := live.FactOf(part.Track.ID, live.FactBackToArranger), []*live.Track{part.Track}
		words := fmt.Sprintf("Press Back to Arrangement on %s", live.Quote(part.Track.Name))
		if !part.ReturnsAlone {
			button, affected, words = song(live.FactBackToArranger), set.Where((*live.Track).HoldsClips), "Press Back to Arrangement"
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

func onOff(on bool) string {
	if on {
		return "on"
	}
	return "off"
}
