package everyday

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/reprise-live/reprise/handles/section"
	"github.com/reprise-live/reprise/live"
)

func TestASceneIsLaunchedAgainUnlessItAlonePlays(t *testing.T) {
	other := midiTrack()
	set := setOf(other)
	set.Song.Playing = true
	scene := section.Section{ID: "scene", Slot: new(0)}
	for slot, steps := range map[int]int{-2: 0, 0: 0, 1: 1} {
		set.Tracks[0].PlayingSlot = &slot
		change, err := PlaySection(set, scene, []Part{sessionPart(true, 1)}, false)
		require.NoError(t, err)
		assert.Len(t, change.Write.Steps, steps)
	}
}

func TestNoSectionEndsOrMovesARecording(t *testing.T) {
	set := setOf(midiTrack())
	set.Song.Playing, set.Song.Recording, set.Tracks[0].Arm = true, true, new(true)
	_, err := PlaySection(set, section.Section{Slot: new(0)}, []Part{sessionPart(false, 0)}, false)
	assert.ErrorContains(t, err, "is armed")
	_, err = PlaySection(set, section.Range(set, 8, 16), nil, false)
	assert.ErrorContains(t, err, "moving the playhead")
}

func TestALoopedSectionIsAtLeastABeatLong(t *testing.T) {
	set := setOf(midiTrack())
	change, err := PlaySection(set, section.Range(set, 8, 8.5), nil, true)
	require.NoError(t, err)
	assert.Contains(t, change.Write.Steps, live.Put(live.OfSong(live.FactLoopLength), live.Beats(1)))
}
