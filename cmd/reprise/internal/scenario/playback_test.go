package scenario

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/reprise-live/reprise/bridge/api"
)

func TestPlayAndStopAnswerOnceLiveShowsThem(t *testing.T) {
	r := start(t, "slow-ticks")
	idle := call(r, api.Stop, api.StopInput{}).Operation
	assert.Equal(t, api.Applied, r.settled(idle.OperationID).Outcome, "a stop is journalled even when nothing plays")

	assert.Equal(t, api.Matched, do(r, api.Play, api.PlayInput{}).Operation.Readback)
	assert.Equal(t, true, r.live.See("song.is_playing"))
	assert.True(t, call(r, api.Play, api.PlayInput{}).AlreadyPresent)
	assert.Equal(t, api.Matched, call(r, api.Stop, api.StopInput{}).Operation.Readback)
	assert.Equal(t, false, r.live.See("song.is_playing"))
}

func TestStopOfAClipStopsNoOther(t *testing.T) {
	r := start(t)
	r.live.ByHand("song.tempo = 600")
	bass := r.track("Bass").Clips
	do(r, api.Play, api.PlayInput{ClipID: bass[0].ClipID})
	do(r, api.Play, api.PlayInput{ClipID: r.part("Drums").ClipID})
	assert.True(t, call(r, api.Play, api.PlayInput{ClipID: bass[0].ClipID}).AlreadyPresent)
	r.live.Until("track('Drums').playing_slot_index == 0")

	const playing = "[song.is_playing] + [track(n).playing_slot_index == 0 for n in ('Bass', 'Drums')]"
	call(r, api.Stop, api.StopInput{ClipID: bass[1].ClipID})
	assert.Equal(t, []any{true, true, true}, r.live.See(playing))
	call(r, api.Stop, api.StopInput{ClipID: bass[0].ClipID})
	assert.Equal(t, []any{true, false, true}, r.live.See(playing))
}

func TestPlayLoopsAnArrangementPart(t *testing.T) {
	for name, drumsPlayOn := range map[string]bool{"slow-ticks": true, "live-11": false} {
		t.Run(name, func(t *testing.T) {
			r := start(t, name)
			r.live.ByHand(`
bass = track('Bass')
bass.duplicate_clip_to_arrangement(bass.clip_slots[0].clip, 64.0)
part = bass.arrangement_clips[0]
for t in (bass, track('Drums')): t.clip_slots[0].fire()`)
			r.live.Until("bass.playing_slot_index == 0")
			clips := r.track("Bass").Clips
			in := api.PlayInput{ClipID: clips[len(clips)-1].ClipID, Loop: true}
			looping := plan(r, api.Play, in)
			assert.Contains(t, strings.Join(looping.Warnings, ""), "Back to Arrangement")
			assert.Equal(t, api.Matched, looping.applied().Operation.Readback)

			const inLoop = "song.is_playing and song.loop and 64 == song.loop_start <= song.current_song_time < part.end_time == 64 + song.loop_length"
			assert.Equal(t, []any{true, false, drumsPlayOn},
				r.live.See("["+inLoop+", bass.playing_slot_index >= 0, track('Drums').playing_slot_index >= 0]"))
			assert.True(t, call(r, api.Play, in).AlreadyPresent)

			assert.Contains(t, refused(r, api.CodeNotEligible, api.Stop, api.StopInput{ClipID: in.ClipID}).Message, "transport")
			call(r, api.Stop, api.StopInput{})
			do(r, api.Play, in)
			assert.Equal(t, true, r.live.See(inLoop))
		})
	}
}

func TestPlayNeverRecordsUnawares(t *testing.T) {
	r := start(t)
	in := api.PlayInput{ClipID: r.part("Bass").ClipID}
	early := plan(r, api.Play, in)
	r.live.ByHand("track('Bass').arm = True; song.record_mode = True")
	r.live.Until("song.record_mode")
	assert.Equal(t, api.NotExecuted, early.refused(api.CodeNotEligible).Outcome)
	assert.Contains(t, refused(r, api.CodeNotEligible, api.Play, in).Message, `"Bass" is armed`)
	assert.Empty(t, r.touches())
}

func TestAComparisonsClipsStartOnOneBoundary(t *testing.T) {
	r := start(t)
	id := r.threeSides()
	r.live.ByHand(`
song.tempo = 600
clips = [t.clip_slots[0].clip for t in sides]
for clip, own in zip(clips, (1, 2, 12)): clip.launch_quantization = own
track('Drums').clip_slots[0].fire()
clips[0].fire()`)
	r.live.Until("clips[0].is_playing")
	in := api.PlayInput{ComparisonID: id}
	do(r, api.Play, in)
	r.live.Until("all(c.is_playing and not c.is_triggered for c in clips)")
	assert.Equal(t, 1.0, r.live.See("len({(c.start_time, c.playing_position) for c in clips})"))
	assert.True(t, call(r, api.Play, in).AlreadyPresent)

	r.live.ByHand("song.delete_track(index('Two'))")
	call(r, api.Stop, api.StopInput{ComparisonID: id})
	assert.Equal(t, []any{false, false, true}, r.live.See("[t.playing_slot_index == 0 for t in (track('Bass'), track('Three'), track('Drums'))]"))
	assert.Contains(t, strings.Join(plan(r, api.Play, in).Warnings, ""), `B ("Two") has no clip`)
}

func TestStopGoesAheadOfALongOperation(t *testing.T) {
	r := start(t, "slow-routing")
	do(r, api.Play, api.PlayInput{ClipID: r.part("Bass").ClipID})
	capturing := plan(r, api.CaptureLiveAudio, api.CaptureInput{Name: "Take", Beats: 64})
	capturing.walkAway()
	r.live.Until("len(song.tracks) == 4")
	assert.Equal(t, api.Applied, call(r, api.Stop, api.StopInput{}).Operation.Outcome)
	assert.Equal(t, api.Partial, r.settled(capturing.id).Outcome)
	assert.Equal(t, []any{false, false}, r.live.See("[song.is_playing, song.tracks[-1].clip_slots[0].has_clip]"))
}
