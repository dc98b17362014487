package handles

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/reprise-live/reprise/live"
)

// fileOf makes the reading of a file from pairs of a track's target and its name.
func fileOf(next int, tracks ...any) *live.Set {
	set := &live.Set{Song: live.Song{File: &live.SavedSet{NextPointeeID: next, Writer: "Live"}}}
	for i := 0; i < len(tracks); i += 2 {
		set.Tracks = append(set.Tracks, live.Track{
			ID: live.TrackID(fmt.Sprint(tracks[i])), Name: tracks[i+1].(string), Kind: live.MIDITrack,
			File: &live.SavedTrack{Target: tracks[i].(int), Writer: "Live"}, Content: &live.Content{},
		})
	}
	return set
}

func sumOf(letter string) string { return strings.Repeat(letter, 64) }

// keptIdentities lists the tracks of a later file that are those of an earlier one.
func keptIdentities(was, now *live.Set, change func(*descent)) (names []string) {
	d := untraced()
	change(&d)
	first := firstSave(was, sumOf("a"))
	second := first.next(was, now, sumOf("b"), d)
	for _, track := range now.Tracks {
		if second.Identities[track.ID] == first.Identities[track.ID] {
			names = append(names, track.Name)
		}
	}
	return names
}

func TestATrackKeepsItsIdentityThroughTracedSavesWhateverIsDoneToIt(t *testing.T) {
	was, now := fileOf(30, 10, "Drums", 20, "Bass"), fileOf(40, 20, "Sub", 10, "Kit", 30, "New")
	assert.Equal(t, []string{"Sub", "Kit"}, keptIdentities(was, now, func(d *descent) { d.traced, d.oldest = true, 5 }))
}

func TestEveryNumberHandedOutSinceAnOlderFileIsRetiredWhenThatReturns(t *testing.T) {
	was, now := fileOf(30, 10, "Drums", 20, "Lead"), fileOf(30, 10, "Drums", 20, "Lead")
	assert.Equal(t, []string{"Drums"}, keptIdentities(was, now, func(d *descent) { d.fellTo = 20 }))
}

func TestANumberThatMayHaveBeenHandedOutTwiceNeedsLikenessToo(t *testing.T) {
	was, now := fileOf(50, 10, "Drums", 20, "Bass", 30, "Lead", 40, "Pad"), fileOf(50, 10, "Kit", 20, "Bass", 30, "Vox", 40, "Pad")
	assert.Equal(t, []string{"Kit", "Bass", "Pad"}, keptIdentities(was, now, func(d *descent) { d.oldest = 30 }))
}

func TestAnUnrelatedSetAtThePathSharesNumbersAndNoIdentity(t *testing.T) {
	was, now := fileOf(30, 10, "Drums", 20, "Bass"), fileOf(90, 10, "Vox", 20, "Guitar")
	assert.Empty(t, keptIdentities(was, now, func(*descent) {}))

	now = fileOf(90, 10, "Drums", 20, "Bass")
	was.Song.Tag, now.Song.Tag = "one", "other"
	assert.Empty(t, keptIdentities(was, now, func(*descent) {}))
}

func TestACounterThatFellShowsThatAnOlderFileReturnedUnseen(t *testing.T) {
	was, now := fileOf(50, 10, "Drums", 20, "Bass", 30, "Lead", 40, "Pad"), fileOf(40, 10, "Drums", 20, "Bass", 30, "Vox")
	for _, traced := range []bool{false, true} {
		assert.Equal(t, []string{"Drums", "Bass"}, keptIdentities(was, now, func(d *descent) { d.traced = traced }))
	}
}
