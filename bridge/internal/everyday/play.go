package everyday

import (
	"fmt"
	"slices"

	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/say"
)

// PlayTransport plans what Live's Play button does.
func PlayTransport(set *live.Set) (*Change, error) {
	c := &Change{Summary: "Start playback", Reading: set}
	if set.Song.Playing {
		return c, nil
	}
	if err := c.requireNoRecording(set, nil); err != nil {
		return nil, err
	}
	c.step("Start the transport from the start marker", live.StartPlaying().If(live.OfSong(live.FactPlaying).Is(false)))
	return c, nil
}

// Play plans to play one clip, or several together. what names them in the summary.
func Play(set *live.Set, what string, parts []Part, loop bool) (*Change, error) {
	c := &Change{Summary: "Play " + what, Reading: set}
	var err error
	switch {
	case !slices.ContainsFunc(parts, Part.inSession):
		err = c.playArrangement(set, parts, loop)
	case slices.ContainsFunc(parts, func(p Part) bool { return !p.inSession() }):
		err = ineligible("Session clips and Arrangement parts cannot start on one boundary; play each by itself%s", say.Aside("clipId"))
	default:
		err = c.launch(set, parts, loop)
	}
	if err != nil {
		return nil, err
	}
	if len(c.Steps) > 0 {
		c.Write.Expect(set, live.StartPlaying()) // a launch starts the transport too
	}
	if !slices.ContainsFunc(parts, func(p Part) bool { return !p.Track.Mute && !p.Track.MutedViaSolo }) {
		c.warnOfSilence(parts[0].Track)
	}
	return c, nil
}

func (c *Change) warnOfSilence(track *live.Track) {
	if track.Mute {
		c.warn("%s is muted, so it is not heard.", live.Quote(track.Name))
	} else {
		c.warn("Another track is soloed, so %s is not heard.", live.Quote(track.Name))
	}
}

// requireNoRecording sees to it that playing neither starts a recording nor cuts one short.
func (c *Change) requireNoRecording(set *live.Set, parts []Part) error {
	switch {
	case !set.Song.Recording:
		c.require(live.OfSong(live.FactRecording).Is(false).Ineligible("a record button has been switched on in Live since this was planned"))
		return nil
	case !set.Song.Playing:
		onto := ""
		if armed := set.Where((*live.Track).Armed); len(armed) > 0 {
			onto = " on " + live.TrackNames(armed)
		}
		// Even with no track armed, Arrangement Record writes clip launches and automation.
		return ineligible("a record button is on in Live, so playing would start a recording%s; switch it off first", onto)
	}
	c.require(live.OfSong(live.FactPlaying).Is(true).Ineligible("Live has stopped with a record button on, so playing would start a recording"))
	for _, part := range parts {
		if part.Track.Armed() {
			return ineligible("Live is recording and %s is armed, so launching would end its take or record into the clip", live.Quote(part.Track.Name)).WithNext("stop")
		}
		if part.Track.Arm != nil {
			c.require(live.FactOf(part.Track.ID, live.FactArm).Is(false).Ineligible(fmt.Sprintf("%s has been armed while Live records", live.Quote(part.Track.Name))))
		}
	}
	c.warn("Live is recording, so this launch becomes part of what it records.")
	return nil
}

func (c *Change) launch(set *live.Set, parts []Part, loop bool) error {
	if loop {
		c.warn("loop is for Arrangement parts. A Session clip follows its own Loop switch.")
	}
	if set.Song.Playing && together(parts) {
		return nil
	}
	if err := c.requireNoRecording(set, parts); err != nil {
		return err
	}
	// Each clip may have a quantization of its own, and with none they need not start in one audio buffer.
	boundary := set.Song.Quantization
	if boundary == live.Unquantized {
		boundary = live.OnBar
	}
	for _, part := range parts {
		if err := part.launchable(set); err != nil {
			return err
		}
		c.require(live.FactOf(part.Clip.ID, live.FactTrack).Is(part.Track.ID).Else(fmt.Sprintf("%s has been moved to another track", part)))
		if len(parts) == 1 {
			c.step(fmt.Sprintf("Launch %s", part), live.Fire(part.Clip.ID))
		} else {
			c.step(fmt.Sprintf("Launch %s, on the same boundary as the others", part), live.FireOn(part.Clip.ID, boundary))
		}
		if other := otherLaunched(part); other != nil {
			c.warn("It replaces %s.", Part{Track: part.Track, Clip: other})
		}
	}
	if !set.Song.Playing {
		c.warn("Live is stopped, so this starts the transport too.")
	}
	return nil
}

// together reports whether the clips all play in step, or all wait for the boundary.
func together(parts []Part) bool {
	return !slices.ContainsFunc(parts, func(p Part) bool { return !p.waiting() }) ||
		!slices.ContainsFunc(parts, func(p Part) bool { return !p.playsOn() || !near(p.Position, parts[0].Position) })
}

// otherLaunched returns another clip that plays, or waits to, on the part's track.
func otherLaunched(part Part) *live.Clip {
	for i := range part.Track.Clips {
		if clip := &part.Track.Clips[i]; clip.ID != part.Clip.ID && (clip.Playing || clip.Triggered) {
			return clip
		}
	}
	return nil
}
