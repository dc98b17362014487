// Package tonal names pitches, and says what key the notes of a clip suggest.
//
// The suggestion is a likeness to the major and minor profiles, taken from a bounded
// number of notes before any MIDI effect. It is evidence, never the key of a Set.
package tonal

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/reprise-live/reprise/bridge/api"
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

// Evidence says what key the earliest notes of a MIDI clip suggest, weighing each pitch by how long it sounds.
func Evidence(track *live.Track, clip *live.Clip, notes []live.Note) *api.TonalEvidence {
	notes = slices.SortedStableFunc(slices.Values(notes), func(a, b live.Note) int { return cmp.Compare(a.Start, b.Start) })
	examined := notes[:min(len(notes), notesExamined)]
	evidence := &api.TonalEvidence{
		ClipID: api.ClipID(clip.ID), NotesExamined: len(examined), TotalNotes: len(notes), Truncated: len(examined) < len(notes),
		PitchClasses: map[string]float64{},
		Notice:       "From this one clip's unmuted notes, before any MIDI effect or transposition; it is not the key of the Set.",
	}
	if evidence.Truncated {
		evidence.Notice += fmt.Sprintf(" Only the first %d of %d notes were examined.", len(examined), len(notes))
	}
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
		evidence.Notice += " Its notes pick drum sounds, so they suggest no key."
	case len(evidence.PitchClasses) < fewestPitchClasses:
		evidence.Notice += " It has too few different notes to suggest a key."
	default:
		evidence.LikelyKeys = likelyKeys(time)
	}
	return evidence
}

func isDrums(device live.Device) bool {
	return device.ClassName == "DrumGroupDevice" || device.ClassName == "InstrumentImpulse"
}

// likelyKeys returns the keys whose profiles fit best, best first. Twelve equal notes fit none.
func likelyKeys(time [12]float64) []api.Key {
	type fit struct {
		key   api.Key
		score float64
	}
	var fits []fit
	for root := range time {
		for _, profile := range keyProfiles {
			if score := stat.Correlation(slices.Concat(time[root:], time[:root]), profile.weights, nil); score > 0 && slices.Min(time[:]) < slices.Max(time[:]) {
				fits = append(fits, fit{api.Key{Root: live.NoteName(root), Scale: profile.scale}, score})
			}
		}
	}
	slices.SortStableFunc(fits, func(a, b fit) int { return cmp.Compare(b.score, a.score) })
	var keys []api.Key
	for _, each := range fits[:min(len(fits), keysSuggested)] {
		keys = append(keys, each.key)
	}
	return keys
}
