package levels

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/reprise-live/reprise/capture/audio"
	"github.com/reprise-live/reprise/capture/take"
	"github.com/reprise-live/reprise/comparison/internal/fixture"
	"github.com/reprise-live/reprise/comparison/internal/fixture/compared"
	"github.com/reprise-live/reprise/live"
)

func auditionOf(t *testing.T, w *compared.Work, asked terms) *audition {
	t.Helper()
	w.Set.Song.Tempo = 120
	var err error
	asked.parts, err = partsOf(w.View(), nil)
	require.NoError(t, err)
	a, err := planAudition(w.Set, asked)
	require.NoError(t, err)
	return a
}

func TestSidesAreRecordedTogetherUnlessArithmeticCannotAllowForTheirMixers(t *testing.T) {
	group := func(content live.Content) func(*compared.Work) {
		return func(w *compared.Work) {
			content.Mixer = live.Mixer{Volume: live.Level{Value: 0.5, Enabled: true}, Pan: live.Level{Enabled: true}}
			w.Set.Tracks = append(w.Set.Tracks, live.Track{ID: "group", Kind: live.GroupTrack, Content: &content})
			w.Track(1).GroupID = "group"
		}
	}
	for name, each := range map[string]struct {
		edit  func(*compared.Work)
		apart string
	}{
		"another pan":          {func(w *compared.Work) { w.Track(1).Content.Mixer.Pan.Value = 1 }, ""},
		"a plain group":        {group(live.Content{}), ""},
		"a group with effects": {group(live.Content{Devices: []live.Device{{}}}), mixedApart},
		"a send":               {func(w *compared.Work) { w.Track(1).Content.Mixer.Sends = []live.Level{{Value: 0.5, Enabled: true}} }, mixedApart},
		"another output":       {func(w *compared.Work) { w.Track(1).Content.Output = &live.Route{TrackID: "bus"} }, mixedApart},
		"split stereo":         {func(w *compared.Work) { w.Track(1).Content.Settings = live.Settings{live.PanMode: 1} }, mixedApart},
		"a full Set": {func(w *compared.Work) {
			w.Set.Tracks = append(w.Set.Tracks, slices.Repeat([]live.Track{{ID: "other"}}, 5)...)
		}, noRoom},
	} {
		w := compared.Of("Warm")
		each.edit(w)
		a := auditionOf(t, w, terms{edition: "Lite"})
		assert.Equal(t, each.apart, a.apart, name)
		assert.Len(t, a.recorder.Tracks, map[bool]int{true: 2, false: 1}[each.apart == ""], name)
	}
}

func TestOnePassNeitherSetsNorWatchesTheSidesMutesAndSolos(t *testing.T) {
	w := compared.Of("Warm", "Acid")
	a := auditionOf(t, w, terms{})
	assert.Empty(t, a.handOver(0))
	for _, check := range a.mix(0) {
		assert.NotContains(t, []live.Property{live.FactMute, live.FactSoloed}, check.Name)
	}
	assert.False(t, auditionOf(t, w, terms{Request: Request{Method: Solo}}).together)
}

func TestASideWithNoComparedClipIsMeasuredOverTheOneInTheOriginalsPlace(t *testing.T) {
	w := compared.Of("Warm")
	fixture.AddClip(w.Track(0), "Chorus", "more", new(1), 0).Playing = true
	fixture.AddClip(w.Track(1), "Chorus", "more", new(1), 0)
	v := w.View()
	parts, err := partsOf(v, nil)
	require.NoError(t, err)
	assert.Equal(t, []int{1, 1}, []int{*parts[0].Clip.Slot, *parts[1].Clip.Slot})
}

func TestTheGainOfATakeIsThatOfItsOwnFaderItsPanAndItsGroups(t *testing.T) {
	strip := func(level live.Decibels, pan float64) *live.Track {
		mixer := live.Mixer{Volume: live.Level{Value: live.FaderAt(level), Enabled: true}, Pan: live.Level{Value: pan, Enabled: true}}
		return &live.Track{Content: &live.Content{Mixer: mixer}}
	}
	gain := mixerGain(part{Track: strip(-10, 1), Downstream: []*live.Track{strip(-2, 0)}}, live.FaderAt(-4))
	assert.Less(t, gain[0], audio.Decibels(-100))
	assert.InDelta(t, -4-2+3.01, float64(gain[1]), 0.01)
}

func TestTakesRecordedTogetherCountOnlyIfTheySoundAtTheSameTime(t *testing.T) {
	for takes, want := range map[string]string{"######## ##..##..": "", "######## ........": silent, "####.... ...#####": silent} {
		var found []*take.Evidence
		for picture := range strings.FieldsSeq(takes) {
			evidence := &take.Evidence{}
			for _, slice := range picture {
				var extent audio.Extent
				if slice == '#' {
					extent.Max, evidence.Levels.Integrated = 1, new(audio.LUFS(-20))
				}
				evidence.Levels.Waveform = append(evidence.Levels.Waveform, extent)
			}
			found = append(found, evidence)
		}
		assert.Equal(t, want, whyUnusable(found, make([][2]audio.Decibels, 2)), takes)
	}
	assert.Equal(t, clipped, whyUnusable([]*take.Evidence{{Clipped: true}}, [][2]audio.Decibels{{-6, -6}}))
}
