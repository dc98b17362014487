package tonal

import (
	"testing"

	"github.com/stretchr/testify/assert"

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
	evidence := Weigh(track, notes)
	assert.Equal(t, Key{Root: "D", Scale: "Major"}, evidence.Keys[0])
	assert.Equal(t, notesExamined, evidence.Examined)
	assert.NotContains(t, evidence.PitchClasses, "D#")

	assert.Empty(t, Weigh(track, notes[:2]).Keys)
	assert.Empty(t, Weigh(track, nil).Keys)
	track.Content.Devices = []live.Device{{ClassName: "DrumGroupDevice"}}
	assert.Empty(t, Weigh(track, notes).Keys)
}
