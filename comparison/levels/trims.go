package levels

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/reprise-live/reprise/capture/audio"
	"github.com/reprise-live/reprise/comparison"
	"github.com/reprise-live/reprise/live"
)

const (
	// trimStep is the finest that Live shows a fader, so a trim is what the fader reads.
	trimStep = 0.1
	// watermark keeps a trimmed fader off every level that a person would type, so that its position proves the trim.
	watermark live.Decibels = -0.002
	// dragging is how far under the rest the quietest sound lies when it is warned of: half as loud.
	dragging audio.LUFS = 10
)

// sound is one side as it was measured, at the producer's own fader.
type sound struct {
	name     string
	loudness audio.LUFS
	fader    float64
}

// trims are the cuts that make some sounds equally loud, in the order of the sounds.
type trims struct {
	// target is the loudness of the quietest.
	target   audio.LUFS
	cuts     []comparison.Cut
	warnings []string
}

// toQuietest turns each of two or more sounds down to the quietest.
func toQuietest(sounds []sound) (trims, error) {
	ranked := slices.SortedStableFunc(slices.Values(sounds), func(a, b sound) int { return cmp.Compare(a.loudness, b.loudness) })
	quietest, rest := ranked[0], ranked[1:]
	found := trims{target: quietest.loudness}
	for _, each := range sounds {
		cut := comparison.Cut{From: each.fader, To: each.fader}
		by := live.Decibels(trimStep * math.Round(float64(found.target-each.loudness)/trimStep))
		if level := live.VolumeDB(each.fader) + by; level < live.QuietestVolume {
			return trims{}, ineligible("%s is so quiet that the fader of %s would have to go below %g dB; turn it up, or reject or discard it",
				quietest.name, each.name, live.QuietestVolume).WithNext("discard_candidates")
		} else if by < 0 {
			cut.To = live.FaderAt(level + watermark)
		}
		found.cuts = append(found.cuts, cut)
	}
	if gap := rest[len(rest)/2].loudness - found.target; gap >= dragging {
		found.warnings = append(found.warnings, fmt.Sprintf("%s is very quiet, %.0f LU under the rest, and drags them all down with it. "+
			"Turn it up or reject it, then match again.", quietest.name, gap))
	}
	return found, nil
}
