package recovery

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gitlab.com/gomidi/midi/v2/smf"

	"github.com/reprise-live/reprise/live"
)

func note(pitch int, start, duration live.Beats) live.Note {
	return live.Note{Pitch: pitch, Start: start, Duration: duration, Velocity: 100, Probability: 1, ReleaseVelocity: 64}
}

// exported reads a clip's file back as lines of tick and event.
func exported(t *testing.T, notes ...live.Note) (events []string, warnings string) {
	clip := &live.Clip{Name: "Part", Timing: live.Timing{Numerator: 6, Denominator: 8, LoopEnd: 6, EndMarker: 6}}
	file, _, said, err := MIDIFile(clip, notes, 93.5)
	require.NoError(t, err)
	song, err := smf.ReadFrom(bytes.NewReader(file))
	require.NoError(t, err)
	var at uint32
	for _, event := range song.Tracks[0] {
		var a, b uint8
		var tempo float64
		switch at += event.Delta; {
		case event.Message.GetNoteStart(nil, &a, &b):
			events = append(events, fmt.Sprint(at, " on ", a, b))
		case event.Message.GetNoteEnd(nil, &a):
			events = append(events, fmt.Sprint(at, " off ", a))
		case event.Message.GetMetaMeter(&a, &b):
			events = append(events, fmt.Sprintf("%d/%d", a, b))
		case event.Message.GetMetaTempo(&tempo):
			events = append(events, fmt.Sprintf("%.1f", tempo))
		}
	}
	return append(events, fmt.Sprint(at, " end")), strings.Join(said, "\n")
}

func TestFileHasTempoMetreLengthAndEndsANoteBeforeItsRepeat(t *testing.T) {
	events, warnings := exported(t, note(60, 1.0/3, 1), note(60, 0, 1.0/3))
	assert.Equal(t, []string{"6/8", "93.5", "0 on 60 100", "320 off 60", "320 on 60 100", "1280 off 60", "5760 end"}, events)
	assert.Empty(t, warnings)
}

func TestFileSaysWhatItCannotHold(t *testing.T) {
	muted, soft, faint := note(61, 0, 1), note(62, 0, 1), note(63, 1, 1e-9)
	muted.Mute, soft.Velocity, faint.Velocity, faint.Probability = true, 80.6, 0.2, 0.5
	events, warnings := exported(t, note(60, -0.5, 2), note(60, 0, 1), note(60, 0, 0.5), muted, soft, faint)
	assert.Equal(t, []string{
		"2400 on 60 100", "2880 off 60", "2880 on 60 100", "2880 on 62 81", "3840 off 60", "3840 off 62", "3840 on 63 1", "3841 off 63", "8640 end",
	}, events[2:])
	for _, said := range []string{
		"1 note left out for being muted", "3 beats later", "2 notes had the velocity rounded", "1 note lost a probability", "1 note shortened", "1 note left out for starting together",
	} {
		assert.Contains(t, warnings, said)
	}
}
