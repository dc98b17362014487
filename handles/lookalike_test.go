package handles

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/reprise-live/reprise/live"
)

func TestLookalikesAreRankedByEvidenceAndDevicesAloneAreNone(t *testing.T) {
	drift := &live.Content{Devices: make([]live.Device, 1), DevicesDigest: "drift"}
	lost := Lost{TrackRef: TrackRef{Tag: "tag"}, Name: "Bass", Devices: "drift", HasNotes: func(t *live.Track) bool { return t.ID == "notes" }}
	tracks := []*live.Track{{ID: "devices", Content: drift}, {ID: "name", Name: "Bass"}, {ID: "notes", Content: drift}, {ID: "tag", Tag: "tag"}, {ID: "file"}}
	var evidence [][]string
	for _, like := range lost.rank(tracks, "file") {
		evidence = append(evidence, like.Evidence)
	}
	assert.Equal(t, [][]string{{"same track in the saved file"}, {"same tag"}, {"same notes", "same devices"}, {"same name"}}, evidence)
	assert.False(t, lost.Resembles(tracks[0]))
}

func TestACopyThatOutlivedATrackIsNeverTakenForIt(t *testing.T) {
	reopened := &live.Set{Epoch: "bbbbbbbbbbbb", Tracks: []live.Track{{ID: "track_bbbbbbbbbbbb_1", Tag: "tag"}}}
	for _, twins := range [][]live.TrackID{nil, {"track_aaaaaaaaaaaa_2"}} {
		ref := TrackRef{ID: "track_aaaaaaaaaaaa_1", Tag: "tag", Twins: twins}
		assert.Equal(t, twins == nil, ref.Returned(reopened) != nil)
		track, _ := ref.FindAgain(reopened)
		assert.Equal(t, twins == nil, track != nil)
	}
}

func TestATrackMayBeARememberedOneOnlyByItsTag(t *testing.T) {
	ref := TrackRef{ID: "own", Tag: "tag", Twins: []live.TrackID{"copy"}}
	assert.True(t, ref.MayBe(&live.Track{ID: "copy", Tag: "tag"}))
	assert.False(t, ref.MayBe(&live.Track{ID: "other", Tag: "other"}))
	assert.False(t, new(TrackRef).MayBe(&live.Track{ID: "untagged"}))
}
