package everyday

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/reprise-live/reprise/live"
)

// TrackSettings holds the values to give a track. What is nil is left alone.
type TrackSettings struct {
	Mute, Solo, Arm *bool
	Monitoring      *live.Monitoring
	Name            *string
	Volume          *live.Decibels
	// Pan runs from -1, hard left, to 1.
	Pan   *float64
	Sends []Send
}

// Check refuses what is wrong whatever the track.
func (s TrackSettings) Check() error {
	switch {
	case s.Mute == nil && s.Solo == nil && s.Arm == nil && s.Monitoring == nil && s.Name == nil && s.Volume == nil && s.Pan == nil && len(s.Sends) == 0:
		return invalid("give at least one of mute, solo, arm, monitoring, name, volumeDb, pan and sends")
	case s.Name != nil && strings.TrimSpace(*s.Name) == "":
		return invalid("must not be blank").WithField("name")
	case s.Name != nil && strings.ContainsFunc(*s.Name, unicode.IsControl):
		return invalid("must be one line, with no control characters").WithField("name")
	}
	for i, send := range s.Sends {
		if _, err := live.ParseID[live.TrackID](sendField(i, "returnId"), string(send.Return)); err != nil {
			return err
		}
		if slices.ContainsFunc(s.Sends[:i], func(earlier Send) bool { return earlier.Return == send.Return }) {
			return invalid("this return is given twice").WithField(sendField(i, "returnId"))
		}
	}
	return nil
}

// checkFor refuses what this track has no control for.
func (s TrackSettings) checkFor(track *live.Track) error {
	lacks := func(field string) error {
		return ineligible("does not apply to the %s track %s", track.Kind, live.Quote(track.Name)).WithField(field)
	}
	switch {
	case s.Mute != nil && track.Kind == live.MainTrack:
		return lacks("mute")
	case s.Solo != nil && track.Kind == live.MainTrack:
		return lacks("solo")
	case s.Arm != nil && *s.Arm && track.Frozen:
		return ineligible("%s is frozen, so it cannot be armed", live.Quote(track.Name)).WithField("arm")
	case s.Arm != nil && track.Arm == nil:
		return lacks("arm")
	case s.Monitoring != nil && track.Monitoring == nil:
		return lacks("monitoring")
	}
	return nil
}

// trackChange is a Change to one track.
type trackChange struct {
	Change
	track *live.Track
}

// SetTrack plans to change a track that was read in full.
func SetTrack(set *live.Set, track *live.Track, to TrackSettings, format MixerFormat) (*Change, error) {
	if err := to.checkFor(track); err != nil {
		return nil, err
	}
	c := &trackChange{Change{Summary: fmt.Sprintf("Change track %s", live.Quote(track.Name)), Reading: set}, track}
	if to.Mute != nil {
		c.mute(*to.Mute)
	}
	if to.Solo != nil {
		c.flip(live.FactSolo, track.Solo, *to.Solo)
		if others := set.Where(func(t *live.Track) bool { return t.Solo && t != track }); len(others) > 0 {
			c.warn("Still soloed: %s.", live.TrackNames(others))
		}
	}
	if to.Arm != nil {
		c.arm(*to.Arm)
	}
	if to.Monitoring != nil {
		c.flip(live.FactMonitoring, *track.Monitoring, *to.Monitoring)
	}
	if to.Name != nil {
		c.rename(strings.TrimRight(*to.Name, " "))
	}
	if to.Volume != nil {
		if err := c.fade(*to.Volume, format); err != nil {
			return nil, err
		}
	}
	if to.Pan != nil {
		if err := c.pan(*to.Pan, format); err != nil {
			return nil, err
		}
	}
	for i, send := range to.Sends {
		if err := c.send(i, send, format); err != nil {
			return nil, err
		}
	}
	return &c.Change, nil
}

func (c *trackChange) fact(name live.Property) live.Fact { return live.FactOf(c.track.ID, name) }

// put adds a step if it changes something. Otherwise the value is only read back.
func (c *trackChange) put(changes bool, step live.Step, from, to string) {
	if !changes {
		c.Write.Expect(c.Reading, step)
		return
	}
	fact, _ := step.Sets()
	c.step(fmt.Sprintf("Set %s from %s to %s", c.Reading.Words(fact), from, to), step)
}

// flip sets a switch, provided that it still is where the plan shows it.
func (c *trackChange) flip(name live.Property, from, to any) {
	fact, was := c.fact(name), name.Show(live.ValueOf(from))
	c.require(fact.Is(from).Else(c.Reading.Words(fact) + " is no longer " + was))
	c.put(from != to, live.Put(fact, to), was, name.Show(live.ValueOf(to)))
}

func (c *trackChange) mute(on bool) {
	c.flip(live.FactMute, c.track.Mute, on)
	state, what := c.track.MuteAutomation, c.Reading.Words(c.fact(live.FactMute))
	if state == nil || on == c.track.Mute {
		return
	}
	c.requireAutomation(c.fact(live.FactMute), live.Level{Automated: c.track.MuteAutomated(), Overridden: *state == live.AutomationOverridden}, "the "+what)
	if *state == live.AutomationPlaying {
		c.warnOfOverride("The " + what)
	}
}

func (c *trackChange) arm(on bool) {
	if on {
		c.requireUnfrozen(c.track)
	}
	c.flip(live.FactArm, *c.track.Arm, on)
	// Push arms the selected track implicitly, and that records just the same.
	if implicit := c.track.ImplicitArm; !on && implicit != nil {
		c.flip(live.FactImplicitArm, *implicit, false)
	}
	if on != c.track.Armed() {
		c.guardRecording(c.track.Name, on)
	}
}

// guardRecording warns of what arming or disarming a track does to a take. If Live is not recording, it guards that.
func (c *Change) guardRecording(track string, on bool) {
	switch {
	case !c.Reading.Song.Recording:
		c.require(live.OfSong(live.FactRecording).Is(false).Else("a record button has been switched on in Live since this was planned"))
	case on:
		c.warn("A record button is on in Live, so %s may record as soon as it is armed.", live.Quote(track))
	default:
		c.warn("A record button is on in Live, so disarming ends any take on %s.", live.Quote(track))
	}
}

func (c *trackChange) rename(name string) {
	from, step := c.track.Name, c.track.Rename(name)
	c.require(c.track.NameHolds().Else(fmt.Sprintf("%s has been renamed", live.Quote(from))))
	c.put(step.Shown() != from, step, live.Quote(from), live.Quote(step.Shown()))
	c.Write.Read = append(c.Write.Read, c.fact(live.FactName)) // as Live has it, with any letter or number
}
