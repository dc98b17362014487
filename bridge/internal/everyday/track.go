package everyday

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/display"
)

// TrackSettings holds the values to give a track. What is nil is left alone.
type TrackSettings struct {
	Mute, Solo, Arm *bool
	Monitoring      *live.Monitoring
	Name            *string
	Volume          *live.Decibels
}

// Check refuses what is wrong whatever the track.
func (s TrackSettings) Check() error {
	switch {
	case s == TrackSettings{}:
		return invalid("give at least one of mute, solo, arm, monitoring, name and volumeDb")
	case s.Name != nil && strings.TrimSpace(*s.Name) == "":
		return invalid("must not be blank").WithField("name")
	case s.Name != nil && strings.ContainsFunc(*s.Name, unicode.IsControl):
		return invalid("must be one line, with no control characters").WithField("name")
	}
	return nil
}

func (s TrackSettings) applyTo(track *live.Track) error {
	lacks := func(field string) error {
		return ineligible("does not apply to the %s track %q", track.Kind, track.Name).WithField(field)
	}
	switch {
	case s.Mute != nil && track.Kind == live.MainTrack:
		return lacks("mute")
	case s.Solo != nil && track.Kind == live.MainTrack:
		return lacks("solo")
	case s.Arm != nil && *s.Arm && track.Frozen:
		return ineligible("%q is frozen, so it cannot be armed", track.Name).WithField("arm")
	case s.Arm != nil && track.Arm == nil:
		return lacks("arm")
	case s.Monitoring != nil && track.Monitoring == nil:
		return lacks("monitoring")
	case s.Volume != nil && !track.Content.Mixer.Volume.Enabled:
		return ineligible("the fader of %q is disabled, as when another device controls it", track.Name).WithField("volumeDb")
	}
	return nil
}

// trackChange is a Change to one track.
type trackChange struct {
	Change
	track *live.Track
}

// SetTrack plans to change a track that was read in full. fader formats positions of its volume.
func SetTrack(set *live.Set, track *live.Track, to TrackSettings, fader display.Format) (*Change, error) {
	if err := to.applyTo(track); err != nil {
		return nil, err
	}
	c := &trackChange{Change{Summary: fmt.Sprintf("Change track %q", track.Name)}, track}
	if to.Mute != nil {
		c.flip(live.FactMute, track.Mute, *to.Mute)
	}
	if to.Solo != nil {
		c.flip(live.FactSolo, track.Solo, *to.Solo)
		if others := set.Where(func(t *live.Track) bool { return t.Solo && t != track }); len(others) > 0 {
			c.warn("Still soloed: %s.", live.TrackNames(others))
		}
	}
	if to.Arm != nil {
		c.arm(*to.Arm, set.Song.Recording)
	}
	if to.Monitoring != nil {
		c.put(live.FactMonitoring, *track.Monitoring, *to.Monitoring, track.Monitoring.String(), to.Monitoring.String())
	}
	if to.Name != nil {
		c.rename(strings.TrimRight(*to.Name, " "))
	}
	if to.Volume != nil {
		if err := c.fade(*to.Volume, fader); err != nil {
			return nil, err
		}
	}
	return &c.Change, nil
}

func (c *trackChange) fact(name live.Property) live.Fact { return live.FactOf(c.track.ID, name) }

// put sets a fact, provided that it still has the value that the plan shows.
func (c *trackChange) put(fact live.Property, from, to any, fromText, toText string) {
	c.require(c.fact(fact).Is(from).Else(c.noLonger(fact, fromText)))
	c.assign(fact, from, to, fromText, toText)
}

func (c *trackChange) assign(fact live.Property, from, to any, fromText, toText string) {
	if from != to {
		c.step(fmt.Sprintf("Set %s of %q from %s to %s", spoken(fact), c.track.Name, fromText, toText), live.Put(c.fact(fact), to))
	}
	c.leaves(c.fact(fact).Is(to).Else(c.noLonger(fact, toText)), c.track.Tag)
}

func (c *trackChange) noLonger(fact live.Property, text string) string {
	return fmt.Sprintf("%s of %q is no longer %s", spoken(fact), c.track.Name, text)
}

func spoken(fact live.Property) string { return strings.ReplaceAll(fact.String(), "_", " ") }

func (c *trackChange) flip(fact live.Property, from, to bool) {
	c.put(fact, from, to, onOff(from), onOff(to))
}

func (c *trackChange) arm(on, recording bool) {
	if on {
		c.requireUnfrozen(c.track)
	}
	c.flip(live.FactArm, *c.track.Arm, on)
	// Push arms the selected track implicitly, and that records just the same.
	if implicit := c.track.ImplicitArm; !on && implicit != nil {
		c.flip(live.FactImplicitArm, *implicit, false)
	}
	switch {
	case on == c.track.Armed():
	case !recording:
		c.require(song(live.FactRecording).Is(false).Else("a record button has been switched on in Live since this was planned"))
	case on:
		c.warn("A record button is on in Live, so %q may record as soon as it is armed.", c.track.Name)
	default:
		c.warn("A record button is on in Live, so disarming ends any take on %q.", c.track.Name)
	}
}

func (c *trackChange) rename(name string) {
	from := c.track.Name
	held := c.fact(live.FactName).Is(from)
	if bare := bareName(c.track); bare != from {
		held = c.fact(live.FactBareName).Is(bare)
	}
	c.require(held.Else(c.noLonger(live.FactName, strconv.Quote(from))))
	if c.track.Kind != live.ReturnTrack {
		c.assign(live.FactName, from, name, strconv.Quote(from), strconv.Quote(name))
		return
	}
	// Live puts a return's letter before whatever it is given.
	letter := returnLetter.FindString(from)
	name = cmp.Or(strings.TrimPrefix(name, letter), name)
	if letter+name != from {
		c.step(fmt.Sprintf("Set name of %q to %q", from, letter+name), live.Put(c.fact(live.FactName), name))
	}
	c.Write.Read = append(c.Write.Read, c.fact(live.FactName))
	c.leaves(c.fact(live.FactBareName).Is(name).Else(c.noLonger(live.FactName, strconv.Quote(letter+name))), c.track.Tag)
}

var returnLetter = regexp.MustCompile(`^[A-Z]-`)

// bareName leaves out what follows the track's position: a return's letter, or the number of an automatic name.
func bareName(track *live.Track) string {
	if track.Kind == live.ReturnTrack {
		return returnLetter.ReplaceAllString(track.Name, "")
	}
	if bare := strings.TrimLeft(track.Name, "0123456789"); track.Name == strconv.Itoa(track.Index+1)+bare {
		return bare
	}
	return track.Name
}
