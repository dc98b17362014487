package live

import (
	"math"
	"strconv"
	"strings"
)

// Decibels is a level. Silence is negative infinity.
type Decibels float64

// QuietestVolume is the lowest level that can be converted to and from a fader's position.
const QuietestVolume Decibels = -60

// Live's fader is linear in decibels above this position. Below it the curve is
// a fit to published measurements, which fails under about 0.03.
const (
	faderKnee   = 0.4
	faderKneeDB = -18
)

// VolumeDB returns the level of a fader at a position from 0 to 1.
func VolumeDB(position float64) Decibels {
	switch x := position - faderKnee; {
	case position <= 0:
		return Decibels(math.Inf(-1))
	case x >= 0:
		return Decibels(faderKneeDB + 40*x)
	default:
		return Decibels(faderKneeDB + 42*x - 200*x*x)
	}
}

// VolumeDB returns the fader's level, to a hundredth of a decibel.
func (m Mixer) VolumeDB() Decibels {
	level := VolumeDB(m.Volume.Value)
	// Below the knee the curve is only a fit, so Live's own text is more exact.
	if shown, ok := ShownDecibels(m.Volume.Display); ok && m.Volume.Value < faderKnee && shown < 0 {
		level = shown
	}
	return Decibels(math.Round(float64(level)*100) / 100)
}

// ShownDecibels reads a level as it is displayed, with a decimal comma in some of Live's languages. It reports false for other text.
func ShownDecibels(display string) (Decibels, bool) {
	figure, isLevel := strings.CutSuffix(display, " dB")
	level, err := strconv.ParseFloat(strings.Replace(figure, ",", ".", 1), 64)
	return Decibels(level), isLevel && err == nil
}

// FaderAt returns the position, as Live will store it, that gives a level.
func FaderAt(level Decibels) float64 {
	above := float64(level - faderKneeDB)
	x := above / 40
	if above < 0 {
		x = (42 - math.Sqrt(42*42-800*above)) / 400
	}
	return float64(float32(min(max(faderKnee+x, 0), 1)))
}
