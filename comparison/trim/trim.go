// Package trim works out the fader positions that make sounds equally loud.
//
// A trim is always reckoned from where the producer had the fader, so matching
// again never ratchets down and no fader ends up above that place. The
// arithmetic takes a fader to be a plain gain: a compressor on a group or the
// main track, or a send that is set before the fader, makes it approximate.
package trim

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/reprise-live/reprise/capture/audio"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/fault"
)

const (
	// slightest is the least change that is worth moving a fader for.
	slightest live.Decibels = 0.05
	// dragging is how far under the rest the quietest sound lies when it is warned of: half as loud.
	dragging audio.LUFS = 10
	// grain is the float32 rounding of a fader's position.
	grain = 1e-6
)

// Trim is a fader that Reprise has turned down. Its JSON is part of the stored format.
type Trim struct {
	// From is where the producer had the fader, and To is where Reprise put it.
	From float64 `json:"from"`
	To   float64 `json:"to"`
	// Or is where an earlier trim had put it, kept when it is not known whether the later one was written.
	Or float64 `json:"or,omitempty"`
}

// Own returns where the producer has a fader that now stands at a position. Once they move it, that is the position itself.
func (t Trim) Own(position float64) float64 {
	if t.To > 0 && Same(position, t.To) || t.Or > 0 && Same(position, t.Or) {
		return t.From
	}
	return position
}

// InForce returns how much of a fader's position is Reprise's doing: zero or less.
func (t Trim) InForce(position float64) live.Decibels {
	if own := t.Own(position); own != position {
		return live.VolumeDB(position) - live.VolumeDB(own)
	}
	return 0
}

// Same reports whether two fader positions are one.
func Same(a, b float64) bool { return math.Abs(a-b) <= grain }

// Sound is one thing that was measured.
type Sound struct {
	Name string
	// Loudness was measured with the fader at Fader, of which Trim may account for a part.
	Loudness audio.LUFS
	Fader    float64
	Trim     Trim
}

func (s Sound) untrimmed() audio.LUFS { return s.Loudness - audio.LUFS(s.Trim.InForce(s.Fader)) }

// Match is a set of trims, in the order of the sounds.
type Match struct {
	// Target is the loudness of the quietest sound at the producer's own fader.
	Target   audio.LUFS
	Trims    []Trim
	Warnings []string
}

// ToQuietest turns each of two or more sounds down to the quietest.
func ToQuietest(sounds []Sound) (Match, error) {
	ranked := slices.SortedStableFunc(slices.Values(sounds), func(a, b Sound) int { return cmp.Compare(a.untrimmed(), b.untrimmed()) })
	quietest, rest := ranked[0], ranked[1:]
	match := Match{Target: quietest.untrimmed()}
	for _, sound := range sounds {
		trim, cut := Trim{From: sound.Trim.Own(sound.Fader)}, live.Decibels(match.Target-sound.untrimmed())
		level := live.VolumeDB(trim.From) + cut
		switch {
		case cut > -slightest:
			trim.To = trim.From
		case level < live.QuietestVolume:
			return Match{}, fault.New(fault.NotEligible, "%s is so quiet that the fader of %s would have to go below %g dB; turn it up or discard it",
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
