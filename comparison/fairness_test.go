package comparison

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/reprise-live/reprise/comparison/internal/fixture"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/say"
)

func flawsOf(v *View) (found []string) {
	for _, each := range v.Fairness() {
		found = append(found, fmt.Sprint(each.Flaw, " ", each.Letter, each.Cause))
	}
	return found
}

func TestFairnessCoversEveryClipAndNothingThatARecipeVaries(t *testing.T) {
	for name, c := range map[string]struct {
		edit func(original, side *live.Track)
		want []string
	}{
		"another Session clip":   {func(_, b *live.Track) { fixture.SetNotes(b, 1, "edited") }, []string{"notes_differ B"}},
		"an Arrangement clip":    {func(_, b *live.Track) { fixture.SetNotes(b, 2, "edited") }, []string{"notes_differ B"}},
		"a clip added":           {func(a, _ *live.Track) { fixture.AddClip(a, "New", "new", nil, 64) }, []string{"notes_differ B", "notes_differ C"}},
		"a clip deleted":         {func(_, b *live.Track) { b.Clips = b.Clips[:2] }, []string{"notes_differ B"}},
		"a clip in another slot": {func(_, b *live.Track) { b.Clips[1].Slot = new(5) }, []string{"loop_differs B"}},
		"a clip at another time": {func(_, b *live.Track) { b.Clips[2].StartBeats, b.Clips[2].EndBeats = 0, 4 }, []string{"loop_differs B"}},
		"a clip's name":          {func(_, b *live.Track) { b.Clips[1].Name = "Mine" }, nil},
		"a value and an effect": {func(_, b *live.Track) {
			fixture.Turn(b, 1, 0.1)
			fixture.AddDevice(b, "Reverb", live.AudioEffect).Active = false
		}, nil},
		"automation lost with an instrument": {func(a, b *live.Track) {
			a.Content.Devices[0].Automated, b.Content.Devices[0].ClassName = []string{"Cutoff"}, "Other"
		}, []string{"automation_differs B"}},
		"a rack that is silent inside": {func(_, b *live.Track) {
			b.Content.Devices[0].Chains = []live.Chain{{Mute: true}}
		}, []string{"inaudible Bsilent_rack"}},
		"audio needs no instrument": {func(_, b *live.Track) { b.Kind, b.Content.Devices = live.AudioTrack, nil }, nil},
	} {
		h, set := lawTrio(t, "")
		for i := range set.Tracks {
			fixture.AddClip(&set.Tracks[i], "Fill", "fill", new(1), 0)
			fixture.AddClip(&set.Tracks[i], "Verse", "verse", nil, 16)
		}
		c.edit(&set.Tracks[0], &set.Tracks[1])
		assert.Equal(t, c.want, flawsOf(studied(h, set)), name)
	}
}

func TestNotBeingAbleToLookMendsNoFlaw(t *testing.T) {
	h, set := lawTrio(t, "/song")
	fixture.SetNotes(&set.Tracks[1], 0, "edited")
	set.Tracks[2].Content.Devices[0].Active = false
	set.Tracks[0].Content.Devices[0].Automated, set.Tracks[1].Content.Devices[0].ClassName = []string{"Cutoff"}, "Other"
	seen := studied(h, set)
	want := []string{"notes_differ B", "automation_differs B", "inaudible Cinstrument_off"}
	assert.Equal(t, want, flawsOf(seen))
	assert.Equal(t, want, flawsOf(newView(seen.Handle, Offline, say.Text{})))
	assert.Equal(t, want, flawsOf(Bind(seen.Handle, lawSet(laterEpoch, "/other", ""))))

	set.Tracks[0].Content.Devices[0].Automated, set.Tracks[0].PlayingSlot = nil, new(0)
	assert.Equal(t, want, flawsOf(studied(seen.Handle, set)), "a Session clip hides the lanes")
}

func TestAMatchsOwnSolosAreNoFlaw(t *testing.T) {
	h, set := lawTrio(t, "")
	set.Tracks[0].Solo = true
	v := Bind(h, set)
	assert.Len(t, v.Fairness(), 2)
	v.soloing = true
	assert.Empty(t, v.Fairness())
}
