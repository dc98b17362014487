package handles

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/diff"
)

// opened gives each track an id of the epoch and its own name, and the MIDI kind unless it has another.
func opened(epoch live.Epoch, tracks ...live.Track) *live.Set {
	for i := range tracks {
		if tracks[i].ID = live.TrackID(string(epoch) + tracks[i].Name); tracks[i].Kind == "" {
			tracks[i].Kind = live.MIDITrack
		}
	}
	return &live.Set{Epoch: epoch, Tracks: tracks}
}

func inFile(identity string) live.Bound { return live.Bound{Line: "line", Identity: identity} }

func TestEachTrackIsPairedOnTheStrongestBasisThatHolds(t *testing.T) {
	was := opened("1", live.Track{Name: "Bass", Tag: "b"}, live.Track{Name: "Chords", Saved: inFile("c")}, live.Track{Name: "Pad"},
		live.Track{Name: "Reverb", Kind: live.ReturnTrack}, live.Track{Name: "Main", Kind: live.MainTrack, Tag: "m"})
	now := opened("2", live.Track{Name: "Sub", Tag: "b"}, live.Track{Name: "Keys", Saved: inFile("c")}, live.Track{Name: "Pad"},
		live.Track{Name: "Hall", Kind: live.ReturnTrack, Tag: "r"}, live.Track{Name: "Main", Kind: live.MainTrack, Tag: "m"})
	want := map[live.TrackID]diff.Match{
		"1Bass": {Now: "2Sub", Basis: diff.ByTag}, "1Reverb": {Now: "2Hall", Basis: diff.ByTag}, "1Main": {Now: "2Main", Basis: diff.ByTag},
		"1Chords": {Now: "2Keys", Basis: diff.ByFile}, "1Pad": {Now: "2Pad", Basis: diff.Likely},
	}
	clues := Clues{Tags: map[live.TrackID]live.Tag{"1Reverb": "r"}}
	assert.Equal(t, want, Pair(was, now, clues).Pairs)

	clues.Weakest = diff.ByFile
	delete(want, "1Pad")
	assert.Equal(t, want, Pair(was, now, clues).Pairs)
	clues.Weakest = diff.ByTag
	delete(want, "1Chords")
	assert.Equal(t, want, Pair(was, now, clues).Pairs)
}

func TestTracksThatTheFileOrTheirTagsTellApartAreNeverPairedOrInDoubt(t *testing.T) {
	pairing := Pair(
		opened("1", live.Track{Name: "Drums", Saved: inFile("old")}),
		opened("2", live.Track{Name: "Drums", Saved: inFile("new")}), Clues{})
	assert.Empty(t, pairing.Pairs)
	assert.Empty(t, pairing.Doubts)

	pairing = Pair(opened("1", live.Track{Name: "Drums", Tag: "a"}), opened("2", live.Track{Name: "Drums", Tag: "b"}), Clues{})
	assert.Empty(t, pairing.Pairs)
	assert.Empty(t, pairing.Doubts)
}

func TestTheFileTellsATrackFromTheCopyThatSharesItsTag(t *testing.T) {
	was := opened("1", live.Track{Name: "Bass", Tag: "t", Saved: inFile("own")})
	now := opened("2", live.Track{Name: "Copy", Tag: "t", Saved: inFile("copy")}, live.Track{Name: "Sub", Tag: "t", Saved: inFile("own")})
	assert.Equal(t, diff.Match{Now: "2Sub", Basis: diff.ByFile}, Pair(was, now, Clues{}).Pairs["1Bass"])
	assert.Equal(t, diff.SharedTag, Pair(was, now, Clues{Weakest: diff.ByTag}).Doubts["1Bass"])

	now.Tracks = now.Tracks[:1]
	assert.Empty(t, Pair(was, now, Clues{}).Pairs, "the copy has outlived it")
}

func TestATrackIsInDoubtOnlyWhileAnotherMayBeIt(t *testing.T) {
	was := opened("1", live.Track{Name: "Drums"}, live.Track{Name: "Bass"}, live.Track{Name: "Vox", Kind: live.AudioTrack})
	now := opened("2", live.Track{Name: "Bass"}, live.Track{Name: "Lead"})
	assert.Equal(t, map[live.TrackID]diff.Reason{"1Drums": diff.Untagged, "2Lead": diff.MayBeEarlier}, Pair(was, now, Clues{}).Doubts)
}

func TestLikenessPairsNothingWhileTheSetHasStayedOpen(t *testing.T) {
	was, now := opened("1", live.Track{Name: "Bass"}), opened("1", live.Track{Name: "Bass"})
	now.Tracks[0].ID = "another"
	assert.Empty(t, Pair(was, now, Clues{}).Pairs)
}

func TestATwinDoesNotPassForATrackThatWasGivenATagOfItsOwn(t *testing.T) {
	was := opened("1", live.Track{Name: "Bass", Tag: "t"})
	now := opened("2", live.Track{Name: "Bass", Tag: "t"}, live.Track{Name: "Copy", Tag: "t"})
	now.Tracks[0].Tag = TagFor(now, &now.Tracks[0])
	track, rivals := (&TrackRef{ID: "1Bass", Tag: "t"}).Find(now)
	assert.Nil(t, track)
	assert.Len(t, rivals, 2)
	assert.Equal(t, diff.Match{Now: "2Bass", Basis: diff.Likely}, Pair(was, now, Clues{}).Pairs["1Bass"])

	both := opened("1", now.Tracks[0], now.Tracks[1])
	assert.Equal(t, map[live.TrackID]diff.Match{"1Bass": {Now: "2Bass", Basis: diff.ByTag}, "1Copy": {Now: "2Copy", Basis: diff.ByTag}},
		Pair(both, now, Clues{}).Pairs, "a reading from after the split tells them apart")

	now.Tracks = now.Tracks[:1]
	track, rivals = (&TrackRef{ID: "1Bass", Tag: "t"}).Find(now)
	assert.Nil(t, track, "it belongs to the later handle")
	assert.Empty(t, rivals)
}

func TestATwinThatIsComparedLaterGetsATagOfItsOwnToo(t *testing.T) {
	set := opened("1", live.Track{Name: "Bass", Tag: "t"}, live.Track{Name: "Copy", Tag: "t"})
	set.Tracks[0].Tag = TagFor(set, &set.Tracks[0])
	set.Tracks[1].Tag = TagFor(set, &set.Tracks[1])
	for i, track := range set.Tracks {
		assert.Equal(t, &set.Tracks[i], ByTag(set, track.Tag))
		assert.Equal(t, track.Tag, TagFor(set, &track))
	}
}

func TestATrackWhoseSplitTagWasNotSavedIsNotCalledAnother(t *testing.T) {
	was := opened("1", live.Track{Name: "Bass", Tag: live.Tag("t").Split("own")}, live.Track{Name: "Copy", Tag: "t"})
	now := opened("2", live.Track{Name: "Bass", Tag: "t"}, live.Track{Name: "Copy", Tag: "t"})
	assert.Equal(t, map[live.TrackID]diff.Match{"1Bass": {Now: "2Bass", Basis: diff.Likely}, "1Copy": {Now: "2Copy", Basis: diff.Likely}},
		Pair(was, now, Clues{}).Pairs)
}

func TestAnUnnamedGroupIsLikeAnotherOnlyIfItKeepsAMember(t *testing.T) {
	grouping := func(epoch live.Epoch, member int) *live.Set {
		set := opened(epoch, live.Track{Name: "1-Group", Kind: live.GroupTrack}, live.Track{Name: "Drums", Tag: "d"}, live.Track{Name: "Bass", Tag: "b"})
		set.Tracks[member].GroupID = set.Tracks[0].ID
		return set
	}
	assert.Equal(t, diff.Likely, Pair(grouping("1", 1), grouping("2", 1), Clues{}).Pairs["11-Group"].Basis)
	assert.Equal(t, diff.Untagged, Pair(grouping("1", 1), grouping("2", 2), Clues{}).Doubts["11-Group"])
}
