// Package tonal names pitches, and says what key the notes of a clip suggest.
//
// The suggestion is a likeness to the major and minor profiles, taken from a bounded
// number of notes before any MIDI effect. It is evidence, never the key of a Set.
package tonal

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/reprise-live/reprise/live"
)

const (
	// notesExamined bounds the evidence for a key.
	notesExamined = 2048
	// fewestPitchClasses is the least that tells one key from another.
	fewestPitchClasses = 3
	keysSuggested      = 3
)

// keyProfiles are Krumhansl and Kessler's (1982) ratings of how well each degree fits a key.
var keyProfiles = []struct {
	scale   string
	weights []float64
}{
	{"Major", []float64{6.35, 2.23, 3.48, 2.33, 4.38, 4.09, 2.52, 5.19, 2.39, 3.66, 2.29, 2.88}},
	{"Minor", []float64{6.33, 2.68, 3.52, 5.38, 2.60, 3.53, 2.54, 4.75, 3.98, 2.69, 3.34, 3.17}},
}

// Key is a root and a scale, as Live names them.
type Key struct{ Root, Scale string }

// Evidence is what the notes of a clip suggest.
type Evidence struct {
	// Examined is how many of the earliest notes count.
	Examined int
	// PitchClasses gives each note name's share of the sounding time.
	PitchClasses map[string]float64
	// Drums and TooFew each say why there are no Keys.
	Drums, TooFew bool
	Keys          []Key
}

// Weigh says what key the earliest notes of a MIDI clip on a track suggest, weighing each pitch by how long it sounds.
func Weigh(track *live.Track, notes []live.Note) Evidence {
	notes = slices.SortedStableFunc(slices.Values(notes), func(a, b live.Note) int { return cmp.Compare(a.Start, b.Start) })
	examined := notes[:min(len(notes), notesExamined)]
	evidence := Evidence{Examined: len(examined), PitchClasses: map[string]float64{}}
	var time [12]float64
	var total float64
	for _, note := range examined {
		if !note.Mute {
			time[note.Pitch%12] += float64(note.Duration)
			total += float64(note.Duration)
		}
	}
	for class, sounding := range time {
		if sounding > 0 {
			evidence.PitchClasses[live.NoteName(class)] = math.Round(sounding/total*1000) / 1000
		}
	}
	switch {
	case slices.ContainsFunc(track.Content.Devices, isDrums):
		evidence.Drums = true
	case len(evidence.PitchClasses) < fewestPitchClasses:
		evidence.TooFew = true
	default:
		evidence.Keys = likelyKeys(time)
	}
	return evidence
}

func isDrums(device live.Device) bool {
	return device.ClassName == "DrumGroupDevice" || device.ClassName == "InstrumentImpulse"
}

// likelyKeys returns the keys whose profiles fit best, best first. Twelve equal notes fit none.
func likelyKeys(time [12]float64) []Key {
	type fit struct {
		key   Key
		score float64
	}
	var fits []fit
	for root := range time {
		for _, profile := range keyProfiles {
			if score := stat.Correlation(slices.Concat(time[root:], time[:root]), profile.weights, nil); score > 0 && slices.Min(time[:]) < slices.Max(time[:]) {
				fits = append(fits, fit{Key{Root: live.NoteName(root), Scale: profile.scale}, score})
			}
		}
	}
	slices.SortStableFunc(fits, func(a, b fit) int { return cmp.Compare(b.score, a.score) })
	var keys []Key
	for _, each := range fits[:min(len(fits), keysSuggested)] {
		keys = append(keys, each.key)
	}
	return keys
}
