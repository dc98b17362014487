package tonal

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/live"
)

func TestKeyEvidenceIsBoundedAndSaysSo(t *testing.T) {
	var notes []live.Note
	for i := range 3000 {
		pitch := []int{62, 66, 69, 62, 64, 67, 69, 71}[i%8]
		if i >= notesExamined {
			pitch = 63
		}
		notes = append(notes, live.Note{Pitch: pitch, Start: live.Beats(i), Duration: 1})
	}
	track := &live.Track{Content: &live.Content{}}
	evidence := Evidence(track, &live.Clip{}, notes)
	assert.Equal(t, api.Key{Root: "D", Scale: "Major"}, evidence.LikelyKeys[0])
	assert.True(t, evidence.Truncated)
	assert.Contains(t, evidence.Notice, "first 2048 of 3000")
	assert.NotContains(t, evidence.PitchClasses, "D#")

	assert.Empty(t, Evidence(track, &live.Clip{}, notes[:2]).LikelyKeys)
	assert.Empty(t, Evidence(track, &live.Clip{}, nil).LikelyKeys)
	track.Content.Devices = []live.Device{{ClassName: "DrumGroupDevice"}}
	assert.Empty(t, Evidence(track, &live.Clip{}, notes).LikelyKeys)
}
