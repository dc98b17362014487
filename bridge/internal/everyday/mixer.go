package everyday

import (
	"fmt"
	"math"

	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/display"
)

// silence is the level at and below which a fader or a send is all the way down.
const silence live.Decibels = -70

// Send is the level at which a track feeds a return.
type Send struct {
	Return live.TrackID
	Level  live.Decibels
}

// MixerFormat returns the formatter of one of a track's mixer controls: its volume, its pan or a send.
type MixerFormat func(control live.Property) display.Format

func (c *trackChange) fade(level live.Decibels, format MixerFormat) error {
	mixer := c.track.Content.Mixer
	to := display.Found{Value: mixer.Volume.Value, Text: mixer.Volume.Display}
	if off := math.Abs(float64(mixer.VolumeDB() - level)); off >= 0.005 || level <= silence {
		var err error
		if to, err = positionAt(level, 0, format(live.FactVolume)); err != nil {
			return about(err, "volumeDb", "the fader")
		}
	}
	if to.Value != mixer.Volume.Value && to.Text == mixer.Volume.Display {
		to.Text = fmt.Sprintf("%s (%g dB)", to.Text, level)
	}
	return c.move("volumeDb", live.FactVolume, mixer.Volume, to)
}

func (c *trackChange) pan(position float64, format MixerFormat) error {
	position = float64(float32(position))
	texts, err := format(live.FactPan)([]float64{position})
	if err != nil {
		return err
	}
	return c.move("pan", live.FactPan, c.track.Content.Mixer.Pan, display.Found{Value: position, Text: texts[0]})
}

func sendField(i int, name string) string { return fmt.Sprintf("sends[%d].%s", i, name) }

func (c *trackChange) send(i int, send Send, format MixerFormat) error {
	field := sendField(i, "returnId")
	target, from := c.Reading.Track(send.Return), c.Reading.Send(c.track, send.Return)
	switch {
	case target == nil:
		return live.Stale(field, send.Return, c.Reading.Epoch)
	case target.Kind != live.ReturnTrack:
		return invalid("%s is not a return track", live.Quote(target.Name)).WithField(field).WithNext("list_tracks")
	case from == nil:
		return ineligible("%s has no send to %s", live.Quote(c.track.Name), live.Quote(target.Name)).WithField(field)
	}
	control := live.FactSend.With(send.Return)
	to, err := positionAt(send.Level, live.SendOffset, format(control))
	if err != nil {
		return about(err, sendField(i, "db"), "the send")
	}
	return c.move(field, control, *from, to)
}

// move sets a control. One that is automated moves by itself, so its value cannot be guarded.
func (c *trackChange) move(field string, control live.Property, from live.Level, to display.Found) error {
	what := c.Reading.Words(c.fact(control))
	if !from.Enabled {
		return ineligible("the %s is disabled, as when another device controls it", what).WithField(field)
	}
	step := live.Put(c.fact(control), to.Value).Showing(from.Display, to.Text)
	c.requireAutomation(c.fact(control), from, "the "+what)
	if from.Automated {
		c.warnOfOverride("The " + what)
	} else {
		c.require(c.fact(control).Is(from.Value).Else(fmt.Sprintf("%s is no longer %s", what, from.Display)))
	}
	c.put(from.Value != to.Value, step, from.Display, to.Text)
	return nil
}

// positionAt trusts the known curve, which is finer than Live's text, wherever that text bears it out.
// offset is how much quieter the control is than a fader at the same position.
func positionAt(level, offset live.Decibels, format display.Format) (display.Found, error) {
	const grain = 0.051
	position := 0.0
	if level > silence {
		position = live.FaderAt(level + offset)
	}
	texts, err := format([]float64{position})
	if err != nil {
		return display.Found{}, err
	}
	if shown, numeric := display.Number(texts[0]); level <= silence || !numeric || math.Abs(shown-float64(level)) <= grain {
		return display.Found{Value: position, Text: texts[0]}, nil
	}
	return display.Find(fmt.Sprintf("%.2f dB", level), display.Range{Max: 1}, format)
}
