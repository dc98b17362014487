package everyday

import (
	"fmt"
	"math"

	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/display"
)

// silence is the level at and below which a fader is all the way down.
const silence live.Decibels = -70

func (c *trackChange) fade(level live.Decibels, fader display.Format) error {
	mixer := c.track.Content.Mixer
	from := mixer.Volume
	to := display.Found{Value: from.Value, Text: from.Display}
	if off := math.Abs(float64(mixer.VolumeDB() - level)); off >= 0.005 || level <= silence {
		var err error
		if to, err = faderAt(level, fader); err != nil {
			return err
		}
	}
	if to.Value != from.Value && to.Text == from.Display {
		to.Text = fmt.Sprintf("%s (%g dB)", to.Text, level)
	}
	if from.Automated {
		c.warn("The volume of %q is automated. Setting it overrides the automation until Re-Enable Automation is pressed.", c.track.Name)
		c.assign(live.FactVolume, from.Value, to.Value, from.Display, to.Text)
		return nil
	}
	c.require(c.fact(live.FactVolumeAutomated).Is(false).Else(fmt.Sprintf("the volume of %q has been automated", c.track.Name)))
	c.put(live.FactVolume, from.Value, to.Value, from.Display, to.Text)
	return nil
}

// faderAt trusts the known curve, which is finer than Live's text, wherever that text bears it out.
func faderAt(level live.Decibels, fader display.Format) (display.Found, error) {
	const grain = 0.051
	position := 0.0
	if level > silence {
		position = live.FaderAt(level)
	}
	texts, err := fader([]float64{position})
	if err != nil {
		return display.Found{}, err
	}
	if shown, numeric := display.Number(texts[0]); level <= silence || !numeric || math.Abs(shown-float64(level)) <= grain {
		return display.Found{Value: position, Text: texts[0]}, nil
	}
	found, err := display.Find(fmt.Sprintf("%.2f dB", level), display.Range{Max: 1}, fader)
	return found, about(err, "volumeDb", "the fader")
}
