package resume

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/live"
)

const firstEpoch, secondEpoch = "aaaaaaaaaaaa", "bbbbbbbbbbbb"

// setOf makes a Set of tracks written as name, name#serial or name#serial#tag. A track with no serial has its name for one.
func setOf(epoch live.Epoch, tracks ...string) *live.Set {
	set := &live.Set{Epoch: epoch}
	for i, text := range tracks {
		parts := append(strings.Split(text, "#"), "", "")
		set.Tracks = append(set.Tracks, live.Track{
			ID: live.TrackID(fmt.Sprint(epoch, parts[0][:1], parts[1])), Name: parts[0], Tag: live.Tag(parts[2]), Kind: live.MIDITrack, Index: i, Content: &live.Content{},
		})
	}
	return set
}

func diffOf(was, now *live.Set) Difference {
	return Diff(Baseline{Set: was, Relation: handles.SameSet}, now, nil)
}

func lines(changes []api.Change) (told []string) {
	for _, c := range changes {
		told = append(told, strings.TrimSpace(fmt.Sprint(c.Kind, " ", c.TrackName, " ", c.What)))
	}
	return told
}

func TestTracksNeverPairByNameOrPosition(t *testing.T) {
	was := setOf(firstEpoch, "Drums", "Bass#1#b", "Pad#1#p", "Lead#1#l", "Lead#2#l")
	d := diffOf(was, setOf(secondEpoch, "Drums", "Sub#1#b", "Pad", "Lead#1#l"))
	assert.Equal(t, []string{"renamed Sub name"}, lines(d.Changes))
	assert.Len(t, slices.DeleteFunc(d.NotObserved, func(u api.Unobserved) bool { return u.What != "track" }), 4+3)
	assert.True(t, d.Blind)

	for _, relation := range []handles.Relation{handles.OtherSet, handles.SameTag, handles.SamePath} {
		d := Diff(Baseline{Set: was, Relation: relation}, setOf(secondEpoch, "Sub#1#b"), nil)
		assert.Empty(t, d.Changes)
		assert.True(t, d.Blind)
	}
}

func TestUnpairedTracksAreAlikeOnlyIfNothingReadDiffers(t *testing.T) {
	was := setOf(firstEpoch, "Drums", "Bass#1#b", "Pad")
	same := diffOf(was, setOf(secondEpoch, "Drums", "Bass#1#b", "Pad"))
	assert.True(t, same.Alike)
	assert.NotEmpty(t, same.NotObserved, "a likeness is no proof")
	for _, tracks := range []string{"Pad Bass#1#b Drums", "Drums Bass#1#b", "Drums Bass#1#b Pad Lead", "Drums Bass#1#b Strings"} {
		assert.False(t, diffOf(was, setOf(secondEpoch, strings.Fields(tracks)...)).Alike, tracks)
	}
	muted := setOf(secondEpoch, "Drums", "Bass#1#b", "Pad")
	muted.Tracks[2].Mute = true
	assert.False(t, diffOf(was, muted).Alike)
}

func TestRackChainsAreComparedWhereverTheyHaveMoved(t *testing.T) {
	chain := func(name string, devices ...string) live.Chain {
		c := live.Chain{Name: name, Digest: live.Digest(name), Volume: &live.Level{Value: 0.85, Display: "0.0 dB", Enabled: true}}
		c.Pan = &live.Level{Display: "C", Enabled: true}
		for _, device := range devices {
			c.Devices = append(c.Devices, live.Device{ID: live.DeviceID(device), Name: device, ClassName: device, Digest: live.Digest(device)})
		}
		return c
	}
	racked := func(chains ...live.Chain) *live.Set {
		set := setOf(firstEpoch, "Drums")
		set.Tracks[0].Content.Devices = []live.Device{{ID: "rack", Name: "Kit", Chains: chains}}
		return set
	}
	kick := chain("Boom", "Simpler", "Saturator")
	kick.Mute, kick.Volume = true, &live.Level{Value: 0.7, Display: "-6.0 dB", Enabled: true}
	kick.Solo, kick.Pan = true, &live.Level{Value: -1, Display: "50L", Enabled: true}
	was := racked(chain("Kick", "Simpler"), chain("Snare", "Drift"), chain("Hat", "Operator"))
	var messages []string
	for _, change := range diffOf(was, racked(chain("Hat", "Operator"), kick, chain("Clap"))).Changes {
		messages = append(messages, strings.TrimPrefix(change.Message, "Drums: "))
	}
	assert.ElementsMatch(t, []string{
		"Kit: chain Boom was called Kick", "Kit: mute of chain Boom was off, now on", "Kit: volume of chain Boom was 0.0 dB, now -6.0 dB",
		"Kit: solo of chain Boom was off, now on", "Kit: pan of chain Boom was C, now 50L",
		"Kit: chain Snare was removed", "Kit: chain Clap was added", "Saturator was added",
	}, messages)
}

func TestCopyThatWasSeenBesideATrackIsNotThatTrack(t *testing.T) {
	d := diffOf(setOf(firstEpoch, "Bass#2#b", "Bass#1#b"), setOf(firstEpoch, "Bass#2#b"))
	assert.Equal(t, []string{"removed Bass"}, lines(d.Changes))
}

func TestMovingOneTrackDisplacesOnlyOneAndEditsNone(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	names := strings.Split("a b c d e f g h", " ")
	for range 200 {
		from, to := random.IntN(len(names)), random.IntN(len(names))
		after := slices.Insert(slices.Delete(slices.Clone(names), from, from+1), to, names[from])
		changes := diffOf(setOf(firstEpoch, names...), setOf(firstEpoch, after...)).Changes
		require.False(t, slices.ContainsFunc(changes, func(c api.Change) bool { return c.Kind != moved }))
		if from != to {
			require.Len(t, changes, max(from-to, to-from)+1)
			require.Len(t, slices.DeleteFunc(changes, func(c api.Change) bool { return c.Shifted }), 1)
		}
	}
}

func TestOnlyAnAutomaticNameFollowsItsPlace(t *testing.T) {
	track := func(name string, index int, device string) *live.Track {
		return &live.Track{Name: name, Index: index, Content: &live.Content{Devices: []live.Device{{Name: device}}}}
	}
	assert.True(t, followsPlace(track("6-Drift", 5, "Drift"), track("5-Drift", 4, "Drift")))
	assert.True(t, followsPlace(track("6-Drift", 5, "Drift"), track("6-Operator", 5, "Operator")))
	assert.False(t, followsPlace(track("6-Drift", 5, "Drift"), track("6-Lead", 5, "Drift")))
	assert.False(t, followsPlace(track("808", 7, ""), track("108", 0, "")))
}

func TestSendsFollowTheirReturnTrack(t *testing.T) {
	build := func(sends []float64, returns ...string) *live.Set {
		set := setOf(firstEpoch, append([]string{"Bass"}, returns...)...)
		for i := range returns {
			set.Tracks[i+1].Kind, set.Tracks[i+1].Index = live.ReturnTrack, i
			set.Tracks[0].Content.Mixer.Sends = append(set.Tracks[0].Content.Mixer.Sends, live.Level{Value: sends[i], Enabled: true})
		}
		return set
	}
	was := build([]float64{0.1, 0.7}, "Reverb", "Delay")
	assert.Equal(t, []string{"removed Reverb", "moved Delay"}, lines(diffOf(was, build([]float64{0.7}, "Delay")).Changes))
	assert.Contains(t, lines(diffOf(was, build([]float64{0.1}, "Delay")).Changes), "edited Bass send A")
}

func TestNoteDetailIsBoundedAndCountsAreNot(t *testing.T) {
	var was, now []live.Note
	for i := range 1000 {
		each := note(60, live.Beats(i), 1)
		each.ID = i
		was = append(was, each)
		if i < 500 {
			each.Pitch++
		}
		if i < 900 {
			now = append(now, each)
		}
	}
	changes := diffNotes(was, now, true)
	assert.Equal(t, []int{0, 100, 500, notesSpelled}, []int{changes.Added, changes.Removed, changes.Changed, len(changes.First)})
	assert.Equal(t, "C3 at beat 0: pitch was C3, now C#3", changes.First[0])
	changes = diffNotes(was, now, false)
	assert.Equal(t, []int{500, 600, 0}, []int{changes.Added, changes.Removed, changes.Changed}, "ids mean nothing across clips")
}
