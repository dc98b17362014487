package recovery

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/live"
)

func TestACopyMadeByHandIsNeverTakenForARememberedTrack(t *testing.T) {
	own, copied := live.Track{ID: "own", Tag: "tag"}, live.Track{ID: "copy", Tag: "tag"}
	with := func(tracks ...live.Track) *Source { return &Source{Was: &live.Set{Tracks: tracks}} }
	ref := handles.TrackRef{ID: "own", Tag: "tag", Twins: []live.TrackID{"copy"}}
	assert.Equal(t, &own, with(copied, own).earlier(ref))
	assert.Nil(t, with(copied).earlier(ref))
	assert.Equal(t, &own, with(own).earlier(handles.TrackRef{ID: "of another opening", Tag: "tag"}))
	assert.Nil(t, with(own, copied).earlier(handles.TrackRef{ID: "of another opening", Tag: "tag"}))
}

func TestATagFindsItsTrackAmongCopiesAndNoTagFindsNone(t *testing.T) {
	set := &live.Set{Tracks: []live.Track{{ID: "plain"}, {ID: "own", Tag: "tag"}, {ID: "copy", Tag: "tag"}}}
	assert.Same(t, &set.Tracks[1], givenTag(set, "tag"))
	assert.Nil(t, givenTag(set, "other"))
	assert.True(t, mayBe(&set.Tracks[2], "tag"))
	assert.False(t, mayBe(&set.Tracks[0], ""))
}
