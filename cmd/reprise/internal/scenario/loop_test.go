package scenario

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/reprise-live/reprise/bridge/api"
)

func TestFinishingPutsBackTheLoopAndStartMarkerThatPlayMoved(t *testing.T) {
	const place = "[song.loop, song.loop_start, song.loop_length, song.start_time]"
	r := start(t)
	r.live.ByHand("bass = track('Bass'); bass.duplicate_clip_to_arrangement(bass.clip_slots[0].clip, 64.0); song.start_time = 4.0")
	own, bass := r.live.See(place), r.track("Bass")
	preparing := r.copyOfBass()
	preparing.ClipID = bass.Clips[len(bass.Clips)-1].ClipID
	id := do(r, api.PrepareInstrumentComparison, preparing).Comparison.ComparisonID

	do(r, api.Play, api.PlayInput{ComparisonID: id, Loop: true})
	assert.NotEqual(t, own, r.live.See(place))
	finishing := choosing(id, "restore")
	finishing.Finish = true
	do(r, api.SelectInstrumentComparison, finishing)
	r.live.Until("not song.loop")
	assert.Equal(t, own, r.live.See(place))
}
