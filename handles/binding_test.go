package handles

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/reprise-live/reprise/live"
)

func setFileOf(set *live.Set) *SetFile {
	return &SetFile{Save: firstSave(set, sumOf("a")), Set: set, Current: true, ModTime: set.At}
}

// liveOf makes a Set of tracks that were read in full, whose ids are their places.
func liveOf(names ...string) *live.Set {
	set := &live.Set{}
	for i, name := range names {
		set.Tracks = append(set.Tracks, live.Track{ID: live.TrackID(fmt.Sprint("t", i)), Name: name, Kind: live.MIDITrack, Content: &live.Content{}})
	}
	return set
}

// targets gives, for each track of Live, the target of the saved track that it is bound to, or zero.
func targets(set *live.Set, file *SetFile, known map[live.TrackID]live.Bound) []int {
	found, all := bindTracks(set, file, known, nil), make([]int, len(set.Tracks))
	for i, track := range set.Tracks {
		if saved := found[track.ID]; saved != nil {
			all[i] = saved.File.Target
		}
	}
	return all
}

func TestTwinsAreBoundByTheirPlacesOnlyIfTheWholeFileAgrees(t *testing.T) {
	file := setFileOf(fileOf(40, 10, "Vox", 20, "Vox", 30, "Bass"))
	assert.Equal(t, []int{10, 20, 30}, targets(liveOf("Vox", "Vox", "Bass"), file, nil))
	assert.Equal(t, []int{0, 0, 30, 0}, targets(liveOf("Vox", "Vox", "Bass", "New"), file, nil))
	assert.Equal(t, []int{30, 0}, targets(liveOf("Bass", "Vox"), file, nil))
}

func TestATrackThatDiffersOrHasAnUnreadNamesakeIsNotBound(t *testing.T) {
	file := setFileOf(fileOf(30, 10, "Drums", 20, "Bass"))
	set := liveOf("Drums", "Bass", "Bass")
	set.Tracks[0].Content.Devices, set.Tracks[2].Content = []live.Device{{ClassName: "Drift"}}, nil
	assert.Equal(t, []int{0, 0, 0}, targets(set, file, nil))
}

func TestACopyIsNotBoundInThePlaceOfASourceThatWasEditedSince(t *testing.T) {
	file := setFileOf(fileOf(30, 10, "Drums", 20, "Bass"))
	set := liveOf("Drums", "Bass", "Bass")
	set.Tracks[1].Content.Devices = []live.Device{{ClassName: "Drift"}}
	assert.Equal(t, []int{10, 0, 0}, targets(set, file, nil))
}

func TestABoundTrackStaysSoAndItsCopyDoesNotInheritItsPlaceByItsTag(t *testing.T) {
	saved := fileOf(30, 10, "Drums", 20, "Bass")
	saved.Tracks[1].Tag = "bass"
	file, set := setFileOf(saved), liveOf("Renamed", "Copy")
	set.Tracks[1].Tag = "bass"
	known := map[live.TrackID]live.Bound{"t0": {Identity: file.Identities["10"]}}
	assert.Equal(t, []int{10, 20}, targets(set, file, known))

	known["deleted"] = live.Bound{Identity: file.Identities["20"]}
	assert.Equal(t, []int{10, 0}, targets(set, file, known))
}

func TestTheFirstOutlineProvesTracksThatWereEditedBeforeTheyWereRead(t *testing.T) {
	opened := time.Unix(100, 0)
	proved := func(first, set *live.Set, written time.Duration) (all []int) {
		file := setFileOf(fileOf(30, 10, "Drums", 20, "Bass"))
		file.WrittenAt, first.At, set.At = opened.Add(written), opened.Add(time.Second), opened.Add(3*time.Second)
		found := provedByOutline(first, set, file, opened)
		for _, track := range set.Tracks {
			if all = append(all, 0); found[track.ID] != nil {
				all[len(all)-1] = found[track.ID].File.Target
			}
		}
		return all
	}
	const beforeOpening, between, afterBoth = -time.Hour, 2 * time.Second, 4 * time.Second
	first, unedited := liveOf("Drums", "Bass"), liveOf("Drums", "Bass")
	unedited.Song.Unedited = true
	assert.Equal(t, []int{10, 20}, proved(unedited, liveOf("Kit", "Sub"), beforeOpening))
	assert.Equal(t, []int{0, 0}, proved(first, liveOf("Drums", "Bass"), beforeOpening), "either may have been replaced before the first outline")
	assert.Equal(t, []int{10, 20, 0}, proved(first, liveOf("Drums", "Sub", "Bass"), between))
	assert.Equal(t, []int{0, 0}, proved(first, liveOf("Drums", "Bass"), afterBoth))
	assert.Equal(t, []int{10, 0}, proved(liveOf("Drums"), liveOf("Drums", "Bass"), between))

	replaced := liveOf("Drums", "Bass")
	replaced.Tracks[1].ID = "new"
	assert.Equal(t, []int{10, 0}, proved(first, replaced, between))
}
