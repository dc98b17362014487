package blind

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/reprise-live/reprise/capture/audio"
	"github.com/reprise-live/reprise/comparison"
	"github.com/reprise-live/reprise/comparison/internal/fixture/compared"
)

// measured returns a comparison whose sides have takes at -10, -14 and -30 LUFS.
func measured() *comparison.Record {
	record := &compared.Of("Warm", "Whisper").Body
	record.Levels.Match = &comparison.Match{}
	for i, side := range record.Sides {
		record.Levels.Match.Takes = append(record.Levels.Match.Takes, comparison.Take{
			Letter: side.Letter, Sound: side.SoundName(), SoundKey: side.SoundKey(), Kept: &comparison.KeptTake{Loudness: []audio.LUFS{-10, -14, -30}[i], Frames: 9},
		})
	}
	return record
}

func allKept(*comparison.KeptTake) bool { return true }

func TestARejectedSoundIsNeitherTestedNorSetsTheLevel(t *testing.T) {
	record := measured()
	record.Sides[2].Rejected = true
	sources, _, err := sourcesOf(record, nil, allKept)
	require.NoError(t, err)
	assert.Equal(t, []Source{{Letter: "A", Sound: "Bass", Gain: -4}, {Letter: "B", Sound: "Warm"}}, sources)

	sources, _, err = sourcesOf(record, []string{"c", "A"}, allKept)
	require.NoError(t, err)
	assert.Equal(t, []string{"A", "C"}, letters(sources), "it can still be asked for")
}

func TestASideWithNoTakeOfItsSoundIsRefusedAndNeverLeftOut(t *testing.T) {
	for says, spoil := range map[string]func(*comparison.Match){
		"the sound of A":        func(m *comparison.Match) { m.Takes[0].Outdated = comparison.SoundChanged },
		"the sound of B":        func(m *comparison.Match) { m.Takes[1].SoundKey = "another" },
		"has not been measured": func(m *comparison.Match) { m.Takes = m.Takes[:2] },
	} {
		record := measured()
		spoil(record.Levels.Match)
		_, _, err := sourcesOf(record, nil, allKept)
		assert.ErrorContains(t, err, says)
	}
	record := measured()
	record.Levels.Match.Takes[0].Outdated = comparison.FaderMoved
	_, _, err := sourcesOf(record, nil, allKept)
	assert.NoError(t, err, "the takes are made equally loud anyway")
}

func TestTooFewTrialsCannotConvince(t *testing.T) {
	pair := []string{"A", "B"}
	assert.False(t, started(t, Terms{Mode: ABX, Letters: pair, Trials: 4}).CanConvince())
	assert.True(t, started(t, Terms{Mode: ABX, Letters: pair, Trials: 5}).CanConvince())
	assert.False(t, started(t, Terms{Letters: pair, Trials: 5}).CanConvince())
}
