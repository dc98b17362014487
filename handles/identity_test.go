package handles

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/link"
)

func TestOnlyTagAndPathTogetherProveASetInAnotherEpoch(t *testing.T) {
	saved, unsaved := SetRef{Epoch: "one", Tag: "t", Path: "/a.als"}, SetRef{Epoch: "one", Tag: "t"}
	for _, c := range []struct {
		ref  SetRef
		open live.Set
		want Relation
	}{
		{unsaved, live.Set{Epoch: "one"}, SameEpoch},
		{saved, live.Set{Song: live.Song{Tag: "t", Path: "/a.als"}}, SameSet},
		{saved, live.Set{Song: live.Song{Path: "/a.als"}}, SamePath},
		{saved, live.Set{Song: live.Song{Tag: "t", Path: "/copy.als"}}, SameTag},
		{unsaved, live.Set{Song: live.Song{Tag: "t"}}, SameTag},
		{unsaved, live.Set{}, OtherSet},
		{saved, live.Set{Song: live.Song{Tag: "u", Path: "/b.als"}}, OtherSet},
	} {
		assert.Equal(t, c.want, c.ref.Relate(&c.open), "%+v against %+v", c.ref, c.open.Song)
	}
}

func TestSaveAsMovesOnlyItsOwnSet(t *testing.T) {
	at := func(second int64) time.Time { return time.Unix(second, 0) }
	moves := []link.Move{
		{Epoch: "old", At: at(1), Tag: "t", From: "/a", To: "/before"},
		{Epoch: "template", At: at(3), Tag: "t", From: "", To: "/sibling"},
		{Epoch: "one", At: at(4), Tag: "t", From: "", To: "/a"},
		{Epoch: "other", At: at(5), Tag: "u", From: "/a", To: "/stranger"},
		{Epoch: "two", At: at(6), Tag: "t", From: "/a", To: "/b"},
	}
	assert.Equal(t, "/b", SetRef{Epoch: "one", Tag: "t", At: at(2)}.after(moves).Path)
	assert.Empty(t, SetRef{Epoch: "three", Tag: "t", At: at(2)}.after(moves).Path)
}

func TestTrackIsFoundByIDThenByAUniqueTagButNeverAsItsTwin(t *testing.T) {
	set := func(ids ...live.TrackID) *live.Set {
		s := &live.Set{}
		for _, id := range ids {
			s.Tracks = append(s.Tracks, live.Track{ID: id, Tag: "t"})
		}
		return s
	}
	ref := TrackRef{ID: "own", Tag: "t"}
	track, _ := ref.Find(set("twin", "own"))
	assert.Equal(t, live.TrackID("own"), track.ID)

	track, rivals := ref.Find(set("twin"))
	assert.Nil(t, track)
	assert.Empty(t, rivals)

	track, rivals = ref.Find(set("x", "y"))
	assert.Nil(t, track)
	assert.Len(t, rivals, 2)

	track, _ = ref.Find(set("twin", "undeleted"))
	assert.Equal(t, []live.TrackID{"undeleted", "undeleted"}, []live.TrackID{track.ID, ref.ID})
}
