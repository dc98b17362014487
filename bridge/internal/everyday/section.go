package everyday

import (
	"slices"

	"github.com/reprise-live/reprise/handles/section"
	"github.com/reprise-live/reprise/live"
)

// PlaySection plans to play a section on every track. clips are those of a scene, and nil for any other section.
func PlaySection(set *live.Set, found section.Section, clips []Part, loop bool) (*Change, error) {
	c := &Change{Summary: "Play " + found.String(), Reading: set}
	options := section.Options{Loop: loop}
	var err error
	if found.Slot == nil {
		if len(found.Tracks(set)) == 0 {
			c.warn("The Arrangement has no clip in %s.", found)
		}
		if c.Warnings = append(c.Warnings, found.LoopWarning(set.Song, options)...); found.Playing(set, options) {
			return c, nil
		}
		if err = c.mayMovePlayhead(set, nil); err == nil {
			c.start(set, found, options)
		}
	} else if !scenePlays(set, found, clips) {
		err = c.launchScene(set, found, clips, options)
	}
	if err != nil {
		return nil, err
	}
	if len(c.Steps) > 0 {
		c.Write.Expect(set, live.StartPlaying())
	}
	return c, nil
}

// scenePlays reports whether a scene's clips play in step at its tempo, or all wait to, and no others do.
func scenePlays(set *live.Set, scene section.Section, clips []Part) bool {
	elsewhere := func(slot *int) bool { return slot != nil && *slot >= 0 && *slot != *scene.Slot }
	others := set.Where(func(track *live.Track) bool { return elsewhere(track.PlayingSlot) || elsewhere(track.FiredSlot) })
	allWait := !slices.ContainsFunc(clips, func(p Part) bool { return !p.waiting() })
	return set.Song.Playing && together(clips) && (allWait || len(others) == 0 && scene.Tempo == set.Song.Tempo)
}

func (c *Change) launchScene(set *live.Set, scene section.Section, clips []Part, options section.Options) error {
	var everyTrack []Part // an empty slot ends a take too
	for _, track := range set.Where((*live.Track).HoldsClips) {
		everyTrack = append(everyTrack, Part{Track: track})
	}
	if err := c.requireNoRecording(set, everyTrack); err != nil {
		return err
	}
	for _, part := range clips {
		if err := part.launchable(set); err != nil {
			return err
		}
		c.Write.Expect(set, live.Fire(part.Clip.ID))
	}
	c.start(set, scene, options)
	return nil
}

// start adds what starts a section.
func (c *Change) start(set *live.Set, found section.Section, options section.Options) {
	start := found.Start(set, options)
	c.require(start.Guards...)
	c.Steps, c.Warnings = append(c.Steps, start.Words...), append(c.Warnings, start.Warnings...)
	c.Write.Do(set, start.Steps...)
	if found.Slot == nil {
		c.Passing = []live.Check{found.Begun()}
	}
}

// mayMovePlayhead sees to it that playing from another place records over nothing.
func (c *Change) mayMovePlayhead(set *live.Set, parts []Part) error {
	if set.Song.Recording && set.Song.Playing {
		return ineligible("Live is recording, and moving the playhead would record over another place").WithNext("stop")
	}
	return c.requireNoRecording(set, parts)
}
