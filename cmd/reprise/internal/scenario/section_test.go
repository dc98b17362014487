package scenario

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/reprise-live/reprise/bridge/api"
)

func TestSectionsArePlayedWithoutRecordingOrSelecting(t *testing.T) {
	r := start(t, "scene-records-armed", "slow-ticks")
	r.live.ByHand(`
song.create_midi_track(-1).arm = True
track('Bass').duplicate_clip_to_arrangement(track('Bass').clip_slots[0].clip, 34.0)
ui.add_locator('Outro', 42); ui.add_locator('Drop', 34)
song.tempo = 20`)
	sections := call(r, api.GetSessionOrientation, api.None{}).Sections
	var names []string
	for _, each := range sections {
		names = append(names, each.Kind+" "+each.Name)
	}
	require.Equal(t, []string{"scene Verse", "scene Chorus", "locator Drop", "locator Outro"}, names)

	chorus := api.PlayInput{SectionInput: api.SectionInput{SectionID: sections[1].SectionID}}
	assert.Equal(t, api.Matched, do(r, api.Play, chorus).Operation.Readback)
	r.live.Until("[t.playing_slot_index for t in song.tracks[:3]] == [1, 1, 1]")
	assert.Equal(t, []any{false, "Verse"}, r.live.See("[song.tracks[3].clip_slots[1].has_clip, song.view.selected_scene.name]"))
	assert.True(t, call(r, api.Play, chorus).AlreadyPresent)

	call(r, api.Stop, api.StopInput{})
	drop := api.PlayInput{SectionInput: api.SectionInput{SectionID: sections[2].SectionID}, Loop: true}
	assert.Equal(t, api.Matched, do(r, api.Play, drop).Operation.Readback)
	assert.Equal(t, []any{true, 34.0, 8.0, false},
		r.live.See("[34 <= song.current_song_time < 42, song.loop_start, song.loop_length, song.back_to_arranger]"))
	assert.True(t, call(r, api.Play, drop).AlreadyPresent)
}
