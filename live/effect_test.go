package live

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const bass TrackID = "track_0000000000aa_1"

var (
	withBass = &Set{Tracks: []Track{{ID: bass, Name: "Bass", Clips: []Clip{{ID: "clip", Name: "Riff"}}}}}
	bassMute = FactOf(bass, FactMute)
)

func TestAStepKeepsItsSpellingOnTheWireAndInTheJournal(t *testing.T) {
	for text, step := range map[string]Step{
		`{"verb":"set","of":"d","fact":"parameter:A: B","value":0}`:       Put(FactOf("d", FactParameter.With("A: B")), 0.0),
		`{"verb":"set","of":"t","fact":"solo","value":false,"lease":"L"}`: Put(FactOf("t", FactSolo), false).Under("L"),
		`{"verb":"fire","of":"c","quantization":0}`:                       FireOn("c", Unquantized),
		`{"verb":"duplicate_track","of":"t","as":"$copy","tag":"x"}`:      DuplicateTrack("t", "$copy", "x"),
	} {
		assert.JSONEq(t, text, string(ValueOf(step).RawMessage))
		var decoded Step
		require.NoError(t, json.Unmarshal([]byte(text), &decoded))
		assert.Equal(t, step, decoded)
	}
}

func TestAStepSaysWhatItLeavesTrue(t *testing.T) {
	for want, step := range map[Effect]Step{
		{Check: bassMute.Is(true).Else(`mute of "Bass" is no longer on`)}:                                            Put(bassMute, true),
		{Check: FactOf(bass, FactBareName).Is(" Kit").Else(`name of "Bass" is no longer "# Kit"`)}:                   Put(FactOf(bass, FactName), "# Kit"),
		{Check: FactOf(bass, FactExists).Is(false).Else(`"Bass" is back`), Absent: true}:                             DeleteTrack(bass),
		{Check: FactOf("clip", FactLaunched).Is(true).Else(`the clip "Riff" on "Bass" is not playing`), Later: true}: Fire("clip"),
		{Check: FactOf(TheSong, FactPlaying).Is(false).Else("Live is playing"), Later: true}:                         StopPlaying(),
	} {
		effect, _ := step.Leaves(withBass)
		assert.Equal(t, want, effect)
	}
}

func TestWhatIsBorrowedOrMovesByItselfHasNoEffectAndNoInverse(t *testing.T) {
	for _, step := range []Step{Put(bassMute, true).Under("L"), Put(FactOf(TheSong, FactPosition), 8), SelectTrack(bass)} {
		_, leaves := step.Leaves(withBass)
		_, inverts := step.Inverse(ValueOf(false))
		assert.False(t, leaves || inverts, step)
	}
}

func TestTwoPlansDoTheSameWorkWhateverTheirTagsLeasesAndWords(t *testing.T) {
	plan := func(tag Tag, lease LeaseID, muted bool, name string) Write {
		return Write{Guards: []Check{bassMute.Is(muted).Else(string(tag))}, Leases: []Lease{{ID: lease}}, Steps: []Step{
			DuplicateTrack(bass, "$copy", tag), Put(FactOf(TheSong, FactTag), tag),
			Put(FactOf("$copy", FactName), name).Under(lease).Showing(string(tag), ""),
		}}
	}
	first := plan("a", "L1", false, "B")
	assert.True(t, first.SameWork(plan("b", "L2", false, "B")))
	assert.False(t, first.SameWork(plan("a", "L1", true, "B")), "a guard differs")
	assert.False(t, first.SameWork(plan("a", "L1", false, "C")), "a step differs")
}
