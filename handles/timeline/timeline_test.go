package timeline

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/live"
)

var noon = time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)

func TestOnlyTwoDeathsInARowWithinItsReadsStopTheTimeline(t *testing.T) {
	assert.False(t, State{}.after(true).after(false).after(true).Off)
	stopped := State{}.after(true).after(true)
	assert.True(t, stopped.after(false).StoppedItself())
	assert.False(t, State{Off: true}.after(true).after(true).StoppedItself())
}

func TestReadsKeepToTheirShareWhateverEachCosts(t *testing.T) {
	for _, cost := range []time.Duration{time.Millisecond, 20 * time.Millisecond, time.Second} {
		a, spent := allowance{balance: headStart, at: noon}, time.Duration(0)
		for now := noon; now.Before(noon.Add(time.Hour)); now = now.Add(glance) {
			for !a.overdrawn(now) {
				a.spend(cost)
				spent += cost
			}
		}
		assert.InDelta(t, share, float64(spent)/float64(time.Hour), 0.0005, cost)
	}
}

func setOf(ids ...live.TrackID) *live.Set {
	set := &live.Set{}
	for _, id := range ids {
		set.Tracks = append(set.Tracks, live.Track{ID: id, Kind: live.MIDITrack})
	}
	return set
}

func TestTheSelectedTrackIsReadFirstThenTheOneJustLeftThenTheLongestUnread(t *testing.T) {
	set := setOf("fresh", "old", "left", "new", "selected")
	set.Song.SelectedTrackID = "selected"
	w := watched{selected: "left", readAt: map[live.TrackID]time.Time{
		"fresh": noon.Add(-beat), "old": noon.Add(-time.Minute), "left": noon.Add(-beat), "selected": noon.Add(-beat),
	}}
	due := func() (ids []live.TrackID) {
		for _, track := range w.due(set, noon) {
			ids = append(ids, track.ID)
		}
		return ids
	}
	assert.Equal(t, []live.TrackID{"selected", "left", "new", "old"}, due())
	w.cost = map[live.TrackID]time.Duration{"selected": time.Second}
	assert.Equal(t, []live.TrackID{"left", "new", "old"}, due(), "a huge one does not starve the rest")
}

func TestATrackThatWasNotReadAgainFollowsNewScenesAndReturns(t *testing.T) {
	withReturns := func(ids ...live.TrackID) *live.Set {
		set := setOf("bass")
		for i, id := range ids {
			set.Tracks = append(set.Tracks, live.Track{ID: id, Kind: live.ReturnTrack, Index: i})
		}
		return set
	}
	last, now := withReturns("reverb", "delay"), withReturns("delay", "chorus")
	last.Tracks[0].Clips = []live.Clip{{ID: "riff", Slot: new(0), NotesKey: "notes"}}
	last.Tracks[0].Content = &live.Content{Mixer: live.Mixer{Sends: []live.Level{{Value: 0.1}, {Value: 0.2}}}}
	now.Tracks[0].Clips = []live.Clip{{ID: "riff", Slot: new(1)}}
	complete(now, last)
	assert.Equal(t, []live.Clip{{ID: "riff", Slot: new(1), NotesKey: "notes"}}, now.Tracks[0].Clips)
	sends := now.Tracks[0].Content.Mixer.Sends
	assert.Equal(t, []float64{0.2, 0}, []float64{sends[0].Value, sends[1].Value})
	assert.Equal(t, 0, *last.Tracks[0].Clips[0].Slot, "the last sight is left as it was")
}

func TestMomentsThinOutWithAgeAndLeaveNoLongGap(t *testing.T) {
	var kept []*momentHandle
	now := noon
	for n := 0; now.Before(noon.Add(8 * time.Hour)); n, now = n+1, now.Add(beat) {
		kept = slices.Insert(kept, 0, &momentHandle{ID: fmt.Sprint(n), CreatedAt: now, Reading: "reading", Body: storedMoment{Kind: Edited}})
		if n%thinEvery == 0 {
			gone := thinnedOut(kept, now)
			kept = slices.DeleteFunc(kept, func(m *momentHandle) bool { return slices.Contains(gone, m.ID) })
		}
	}
	assert.Less(t, len(kept), 450)
	assert.Equal(t, "0", kept[len(kept)-1].ID)
	for i := 1; i < len(kept); i++ {
		require.LessOrEqual(t, kept[i-1].CreatedAt.Sub(kept[i].CreatedAt), max(beat, now.Sub(kept[i-1].CreatedAt)/editGrain))
	}
}

func TestTheMomentBeforeALongPauseStaysAndThereAreNeverTooMany(t *testing.T) {
	moment := func(id string, age time.Duration) *momentHandle {
		return &momentHandle{ID: id, CreatedAt: noon.Add(-age), Reading: "reading"}
	}
	const night = 12 * time.Hour
	assert.Equal(t, []string{"crowded"}, thinnedOut([]*momentHandle{
		moment("morning", 0), moment("evening", night), moment("crowded", night+time.Second), moment("first", night+2*time.Second),
	}, noon))

	var all []*momentHandle
	for n := range mostMoments + 1 {
		all = append(all, moment(fmt.Sprint(n), time.Duration(n)))
		all[n].Body.Set.Epoch = live.Epoch(all[n].ID)
	}
	assert.Equal(t, []string{fmt.Sprint(mostMoments)}, thinnedOut(all, noon))
}

func TestATimeGetsTheMomentThatHeldThenInThatSet(t *testing.T) {
	song, other := handles.SetRef{Epoch: "a", Path: "/song"}, handles.SetRef{Epoch: "b", Path: "/other"}
	all := Of([]Moment{{At: noon.Add(time.Hour), Set: song}, {At: noon.Add(time.Minute), Set: other}, {At: noon, Set: song}},
		&live.Set{Epoch: "c", Song: live.Song{Path: "/song"}})
	for at, want := range map[time.Time]bool{noon: true, noon.Add(59 * time.Minute): true, noon.Add(-time.Second): false} {
		moment, held := At(all, at)
		assert.Equal(t, []any{noon, want}, []any{moment.At, held})
	}
}

func TestSinceIsATimeOrAnAge(t *testing.T) {
	for text, age := range map[string]time.Duration{
		"90s": 90 * time.Second, "1h 30m": 90 * time.Minute, "2H": 2 * time.Hour, "1d12h": 36 * time.Hour, "2026-03-01T12:00:00.5+01:00": time.Hour - time.Second/2,
	} {
		at, ok := ParseTime(text, noon)
		assert.Equal(t, []any{true, age}, []any{ok, noon.Sub(at)}, text)
	}
	for _, text := range []string{"", "-1h", "2", "2days", "yesterday", "checkpoint_1d", LastSave} {
		_, ok := ParseTime(text, noon)
		assert.False(t, ok, text)
	}
}

func TestADeviceThatChangedAroundASaveIsInDoubt(t *testing.T) {
	sight := func(digest live.Digest, edited bool) *live.Set {
		return &live.Set{Tracks: []live.Track{{ID: "bass", Content: &live.Content{Devices: make([]live.Device, 1), DevicesDigest: digest, Unedited: !edited}}}}
	}
	assert.Zero(t, nearSave(sight("a", true), sight("a", true)))
	assert.Zero(t, nearSave(nil, sight("a", false)), "nothing was edited since the Set was opened")
	assert.Equal(t, 1, nearSave(sight("a", true), sight("b", true)))
	assert.Equal(t, 1, nearSave(nil, sight("a", true)))
}

func TestATrackThatMovedJustAfterASaveKeepsTheNumberThatItWasSavedWith(t *testing.T) {
	group := func(id live.TrackID, index int, name string) *live.Set {
		return &live.Set{Tracks: []live.Track{{
			ID: id, Kind: live.GroupTrack, Index: index, Name: name, Saved: live.Bound{Line: "line", Identity: "group"}, Content: &live.Content{},
		}}}
	}
	saved := asSaved(nil, group("in the file", 5, "6-Group"), nil, group("in Live", 4, "5-Group")).Tracks[0]
	assert.Equal(t, []any{live.TrackID("in Live"), 5, "6-Group"}, []any{saved.ID, saved.Index, saved.Name})
}

func TestAFaderNudgedJustAfterASaveIsNotTakenForSaved(t *testing.T) {
	bass := func(position float64, shown string) *live.Set {
		return &live.Set{Tracks: []live.Track{{ID: "bass", Content: &live.Content{Mixer: live.Mixer{Volume: live.Level{Value: position, Display: shown}}}}}}
	}
	saved := &bass(0.85, "0.0 dB").Tracks[0]
	for name, c := range map[string]struct {
		before, seen *live.Set
		want         bool
	}{
		"left alone":                {bass(0.85, "0.0 dB"), bass(0.85, "0.0 dB"), false},
		"left alone, rounded apart": {bass(0.8487, "-0.1 dB"), bass(0.8487, "-0.1 dB"), false},
		"moved before the save":     {bass(0.7, "-6.0 dB"), bass(0.85, "0.0 dB"), false},
		"by a tenth":                {bass(0.85, "0.0 dB"), bass(0.8475, "-0.1 dB"), true},
		"by a tenth, not seen yet":  {nil, bass(0.8475, "-0.1 dB"), true},
		"by less than shows":        {bass(0.85, "0.0 dB"), bass(0.8495, "0.0 dB"), true},
	} {
		assert.Equal(t, c.want, nudged(saved, c.before, &c.seen.Tracks[0]), name)
	}
}
