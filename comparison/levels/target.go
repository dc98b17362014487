package levels

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/reprise-live/reprise/capture/audio"
	"github.com/reprise-live/reprise/comparison"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/fault"
)

const (
	// slightest is the least change that is worth moving a fader for.
	slightest live.Decibels = 0.05
	// dragging is how far under the rest the quietest sound lies when it is warned of: half as loud.
	dragging audio.LUFS = 10
)

// Sound is one thing that was measured.
type Sound struct {
	Name string
	// Loudness was measured with the fader at Fader, of which Trim may account for a part.
	Loudness audio.LUFS
	Fader    float64
	Trim     comparison.Trim
}

func (s Sound) untrimmed() audio.LUFS { return s.Loudness - audio.LUFS(s.Trim.InForce(s.Fader)) }

// Trims is a set of trims, in the order of the sounds.
type Trims struct {
	// Target is the loudness of the quietest sound at the producer's own fader.
	Target   audio.LUFS
	Trims    []comparison.Cut
	Warnings []string
}

// ToQuietest turns each of two or more sounds down to the quietest.
func ToQuietest(sounds []Sound) (Trims, error) {
	ranked := slices.SortedStableFunc(slices.Values(sounds), func(a, b Sound) int { return cmp.Compare(a.untrimmed(), b.untrimmed()) })
	quietest, rest := ranked[0], ranked[1:]
	match := Trims{Target: quietest.untrimmed()}
	for _, sound := range sounds {
		trim, cut := comparison.Cut{From: sound.Trim.Own(sound.Fader)}, live.Decibels(match.Target-sound.untrimmed())
		level := live.VolumeDB(trim.From) + cut
		switch {
		case cut > -slightest:
			trim.To = trim.From
		case level < live.QuietestVolume:
			return Trims{}, fault.New(fault.NotEligible, "%s is so quiet that the fader of %s would have to go below %g dB; turn it up or discard it",
				quietest.Name, sound.Name, live.QuietestVolume).WithNext("discard_candidates")
		case math.Abs(float64(level-live.VolumeDB(sound.Fader))) < float64(slightest):
			trim.To = sound.Fader
		default:
			trim.To = live.FaderAt(level)
		}
		match.Trims = append(match.Trims, trim)
	}
	if gap := rest[len(rest)/2].untrimmed() - match.Target; gap >= dragging {
		match.Warnings = append(match.Warnings, fmt.Sprintf("%s is very quiet, %.0f LU under the rest, and drags them all down with it. "+
			"Turn it up or discard it, then match again.", quietest.Name, gap))
	}
	return match, nil
}
