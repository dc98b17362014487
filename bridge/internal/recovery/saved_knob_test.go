package recovery

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/diff"
)

func TestAKnobThatTheFileHasAsItWasFirstSeenIsNoEdit(t *testing.T) {
	edited := func(_ *live.Set, t *live.Track) { t.Content.Unedited = false }
	for saved, want := range map[float64]string{0.6: "value ", 0.9: "by_hand may_be_edit"} {
		now := opened("bbbbbbbbbbbb", filter(1, 0.6), edited)
		source := crash(opened("aaaaaaaaaaaa", filter(1, 0.2), edited), now, now)
		source.Contents, source.File = knobs{}, opened("saved", filter(1, saved))
		assert.Equal(t, []string{"Auto Filter: Cutoff " + want}, ways(source))
	}
}

func TestAFilesNumberIsAPositionOrWhatIsDisplayed(t *testing.T) {
	assert.True(t, sameKnob(0.6, diff.Value{Raw: 0.6, Text: "60 %"}))
	assert.True(t, sameKnob(555.62, diff.Value{Raw: 0.48, Text: "556 Hz"}))
	assert.True(t, sameKnob(10023.7, diff.Value{Raw: 0.9, Text: "10.0 kHz"}))
	assert.True(t, sameKnob(10023.7, diff.Value{Raw: 0.9, Text: "10,0 kHz"}))
	assert.True(t, sameKnob(1204, diff.Value{Raw: 0.7, Text: "1,20 s"}))
	assert.False(t, sameKnob(10073.7, diff.Value{Raw: 0.9, Text: "10,0 kHz"}))
	assert.False(t, sameKnob(0, diff.Value{Raw: 0.0, Text: "-inf dB"}))
	assert.False(t, sameKnob(555.62, diff.Value{Raw: 0.49, Text: "560 Hz"}))
	assert.False(t, sameKnob(1, diff.Value{Raw: 1.0, Text: "6.0 dB"}))
}
