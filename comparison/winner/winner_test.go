package winner

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/reprise-live/reprise/comparison"
	"github.com/reprise-live/reprise/comparison/internal/fixture"
	"github.com/reprise-live/reprise/comparison/internal/fixture/compared"
	"github.com/reprise-live/reprise/handles/playhead"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/fault"
)

func situationOf(w *compared.Work) situation {
	s := situation{view: w.View(), contents: fixture.Contents{}, edits: map[comparison.Letter]comparison.Edits{}}
	for _, side := range s.view.Bound() {
		s.edits[side.Letter], _ = w.Edits(side)
	}
	return s
}

// writes spells out a plan's writes, parted by " | ".
func writes(d *draft) string {
	var all []string
	for _, write := range d.Writes {
		var words []string
		for _, step := range write.Steps {
			if step.Verb == live.VerbSet {
				words = append(words, fmt.Sprint(d.view.Holding(live.TrackID(step.Of)).Letter, ".", step.Fact, "=", step.Value))
			} else if side := d.view.Holding(live.TrackID(step.Of)); side != nil {
				words = append(words, fmt.Sprint(side.Letter, ".", step.Verb))
			} else {
				words = append(words, step.Verb.String())
			}
		}
		all = append(all, strings.Join(words, " "))
	}
	return strings.Join(all, " | ")
}

func keeping(w *compared.Work, asked Request) (*draft, error) {
	return situationOf(w).keeping(asked, playhead.Return{}, w.Set)
}

func TestOnlyWhatIsProvedUneditedIsDiscardedUnasked(t *testing.T) {
	for name, c := range map[string]struct {
		edit    func(*live.Track, *comparison.Side)
		refused bool
	}{
		"nothing":            {func(*live.Track, *comparison.Side) {}, false},
		"heard and soloed":   {func(t *live.Track, _ *comparison.Side) { t.Mute, t.Solo = false, true }, false},
		"a scene inserted":   {func(t *live.Track, _ *comparison.Side) { t.Clips = slices.Clone(t.Clips); t.Clips[0].Slot = new(1) }, false},
		"a name":             {func(t *live.Track, _ *comparison.Side) { t.Name = "Keeper" }, true},
		"a parameter":        {func(t *live.Track, _ *comparison.Side) { fixture.Turn(t, 1, 0.1) }, true},
		"a new clip":         {func(t *live.Track, _ *comparison.Side) { fixture.AddClip(t, "Idea", "idea", nil, 8) }, true},
		"a plug-in":          {func(t *live.Track, _ *comparison.Side) { t.Content.Devices[0].ClassName = "PluginDevice" }, true},
		"an automated mute":  {func(t *live.Track, _ *comparison.Side) { t.MuteAutomation = new(live.AutomationOverridden) }, true},
		"a lane now hidden":  {func(t *live.Track, s *comparison.Side) { t.PlayingSlot, s.Automated = new(0), true }, true},
		"edited before":      {func(_ *live.Track, s *comparison.Side) { s.Baseline.Remember("devices") }, true},
		"edited before seen": {func(_ *live.Track, s *comparison.Side) { s.Baseline.Behind, s.Baseline.Devices = true, "as loaded" }, true},
		"a trim": {func(t *live.Track, s *comparison.Side) {
			content := *t.Content
			content.Mixer.Volume.Value, t.Content, s.Trim.Cut = 0.7, &content, comparison.Cut{From: fixture.Unity, To: 0.7}
		}, false},
	} {
		w := compared.Of("Warm")
		c.edit(w.Track(1), &w.Body.Sides[1])
		_, err := situationOf(w).discarding([]string{"B"}, nil)
		assert.Equal(t, c.refused, err != nil, "%s: %v", name, err)
		d, err := situationOf(w).discarding([]string{"B"}, []string{"B"})
		require.NoError(t, err, name)
		assert.Equal(t, "B.delete_track", writes(d), name)
	}
}

func TestADiscardNamesWhatItCouldNotCheck(t *testing.T) {
	w := compared.Of("Warm", "Acid", "Sub")
	w.Track(1).PlayingSlot = new(0)
	d, err := situationOf(w).discarding([]string{"B", "C", "D"}, nil)
	require.NoError(t, err)
	require.Len(t, d.Warnings, 1)
	assert.Contains(t, d.Warnings[0], "on B, its automation lanes")
	assert.Contains(t, d.Warnings[0], "on B, C and D, the inside of Round")
}

func TestATrackIsDeletedOnlyWhileEveryNoteIsAsItWasReadHoweverManyClipsItHas(t *testing.T) {
	w := compared.Of("Warm")
	for i := range 120 {
		fixture.AddClip(w.Track(1), "Verse", "verse", nil, live.Beats(4*i))
	}
	w.Settle()
	d, err := situationOf(w).discarding([]string{"B"}, nil)
	require.NoError(t, err)
	assert.True(t, slices.ContainsFunc(d.Writes[0].Guards, func(c live.Check) bool { return c.Name == live.FactClips }))
}

func TestATrackThatALaterComparisonUsesIsNotDiscarded(t *testing.T) {
	s := situationOf(compared.Of("Warm"))
	s.inUse = map[comparison.Letter]string{"B": "Again"}
	_, err := s.discarding([]string{"B"}, []string{"B"})
	assert.ErrorContains(t, err, `"Again"`)
}

func TestKeepingSyncsThenSwapsInOneWriteAndOnlyThenDeletes(t *testing.T) {
	w := compared.Of("Warm", "Acid")
	fixture.SetNotes(w.Track(0), 0, "edited")
	d, err := keeping(w, Request{Choice: "c"})
	require.NoError(t, err)
	assert.Equal(t, "copy_notes | A.mute=true B.mute=true C.mute=false A.name=Bass (before) C.name=Bass | B.delete_track", writes(d))
}

func TestKeepingRefusesOnlyWhenBothPartsWereEdited(t *testing.T) {
	w := compared.Of("Warm")
	fixture.SetNotes(w.Track(1), 0, "the winner's own")
	d, err := keeping(w, Request{Choice: "B"})
	require.NoError(t, err)
	assert.NotContains(t, writes(d), "copy_notes")
	fixture.AddClip(w.Track(0), "New", "new", nil, 0)
	_, err = keeping(w, Request{Choice: "B"})
	assert.Equal(t, "overwrite", fieldOf(t, err))
	d, err = keeping(w, Request{Choice: "B", Overwrite: []string{"B"}})
	require.NoError(t, err)
	assert.Contains(t, writes(d), "copy_notes")
	assert.Contains(t, fmt.Sprint(d.Warnings), "overwritten as asked")
}

func fieldOf(t *testing.T, err error) string {
	t.Helper()
	var refusal *fault.Error
	require.ErrorAs(t, err, &refusal)
	return refusal.Field
}

func TestARefusalThatConsentWouldLiftNamesOverwrite(t *testing.T) {
	w := compared.Of("Warm")
	fixture.Turn(w.Track(1), 1, 0.1)
	_, err := situationOf(w).discarding([]string{"B"}, nil)
	assert.Equal(t, "overwrite", fieldOf(t, err))
}

func TestAFaderThatStaysGetsNoStep(t *testing.T) {
	w := compared.Of("Warm")
	trimmed := live.FaderAt(-5.3)
	w.Track(1).Content.Mixer.Volume.Value, w.Body.Sides[1].Trim.Cut = trimmed, comparison.Cut{From: fixture.Unity, To: trimmed}
	d, err := keeping(w, Request{Choice: "B", Level: AsMatched})
	require.NoError(t, err)
	assert.NotContains(t, fmt.Sprint(d.Steps), "fader")
}

func TestLosersStayIfFavouritesEditedOrListenedTo(t *testing.T) {
	w := compared.Of("Winner", "Favourite", "Edited", "Source", "Rejected", "Plain")
	w.Body.Sides[2].Favourite, w.Body.Sides[5].Rejected = true, true
	fixture.Turn(w.Track(3), 0, 0.9)
	w.Track(0).Content.Input = &live.Route{TrackID: w.Track(4).ID}
	for which, want := range map[Losers]string{"": "FG", Others: "FG", Rejected: "F", None: ""} {
		d, err := keeping(w, Request{Choice: "B", Discard: which})
		require.NoError(t, err)
		deleted := ""
		for _, write := range strings.Split(writes(d), " | ")[1:] {
			deleted += write[:1]
		}
		assert.Equal(t, want, deleted, which)
	}
}

func TestKeepingNamesWhatStillListensToTheOriginal(t *testing.T) {
	w := compared.Of("Warm")
	pad := fixture.Set(fixture.Later, "", "", "Pad").Tracks[0]
	pad.Content.Input, pad.Content.Devices[1].Sidechain = &live.Route{TrackID: w.Track(0).ID}, &live.Route{TrackID: w.Track(0).ID}
	w.Set.Tracks = append(w.Set.Tracks, pad)
	d, err := keeping(w, Request{Choice: "B"})
	require.NoError(t, err)
	assert.Contains(t, fmt.Sprint(d.Warnings), `the input of "Pad"; the sidechain of "Filter" on "Pad"`)
}

func TestKeepingNamesEditsToTheOriginalThatTheWinnerDoesNotGet(t *testing.T) {
	w := compared.Of("Warm")
	w.Body.Sides[1].Loaded.Copied = w.Track(0).Content.DevicesDigest
	d, err := keeping(w, Request{Choice: "B"})
	require.NoError(t, err)
	assert.Empty(t, d.Warnings)
	fixture.Turn(w.Track(0), 1, 0.1)
	w.Track(0).Content.Mixer.Pan.Value, w.Track(0).Content.Mixer.Digest = 0.5, "panned"
	d, err = keeping(w, Request{Choice: "B"})
	require.NoError(t, err)
	assert.Contains(t, fmt.Sprint(d.Warnings), "devices are no longer as they were")
	assert.Contains(t, fmt.Sprint(d.Warnings), "its own pan and sends")
}

func TestKeepingAgainDoesOnlyWhatIsLeft(t *testing.T) {
	w := compared.Of("Warm", "Acid")
	w.Track(0).Name, w.Track(0).Mute, w.Track(1).Name, w.Track(1).Mute = "Bass (before)", true, "Bass", false
	w.Body.Kept = &comparison.Kept{Letter: "B", Name: "Bass", Fader: fixture.Unity}
	d, err := keeping(w, Request{Choice: "B"})
	require.NoError(t, err)
	assert.Contains(t, writes(d), "A.name=Bass (before) B.name=Bass |", "a swap that is in doubt sets the same values")

	w.Body.Kept.Done, w.Open = true, false
	d, err = keeping(w, Request{Choice: "B"})
	require.NoError(t, err)
	assert.Equal(t, "C.delete_track", writes(d))
	_, err = keeping(w, Request{Choice: "C"})
	assert.ErrorContains(t, err, "kept already")

	w.Track(0).Name, w.Track(1).Name = "Bass", "Warm"
	d, err = keeping(w, Request{Choice: "B"})
	require.NoError(t, err)
	assert.Contains(t, writes(d), "B.name=Bass", "a crash has lost the swap")
}

func TestTheWinnersLevelIsReckonedFromTheProducersOwnFader(t *testing.T) {
	w := compared.Of("Warm")
	trimmed := live.FaderAt(-8)
	w.Track(1).Content.Mixer.Volume.Value, w.Body.Sides[1].Trim.Cut = trimmed, comparison.Cut{From: fixture.Unity, To: trimmed}
	w.Body.Levels.Match = &comparison.Match{}
	w.Body.Levels.Match.Takes = []comparison.Take{
		{Letter: "A", Kept: &comparison.KeptTake{Loudness: -20}},
		{Letter: "B", SoundKey: w.Body.Sides[1].SoundKey(), Kept: &comparison.KeptTake{Loudness: -15}},
	}
	fader := func(level Level) (float64, string) {
		s := situationOf(w)
		position, warning := s.fader(s.view.Side("B"), level)
		return float64(live.VolumeDB(position)), warning
	}
	for level, want := range map[Level]float64{"": -5, AsOriginal: -5, AsMatched: -8, Own: 0} {
		got, warning := fader(level)
		assert.InDelta(t, want, got, 0.01, level)
		assert.Empty(t, warning, level)
	}
	w.Body.Levels.Match.Takes[1].Kept.Loudness = -30
	_, warning := fader(AsOriginal)
	assert.Contains(t, warning, "4.0 dB quieter")
	w.Body.Levels.Match.Takes[1].SoundKey = "another"
	got, warning := fader(AsOriginal)
	assert.InDelta(t, 0, got, 0.01)
	assert.Contains(t, warning, "no longer holds")
}

func TestKeepingTheOriginalRenamesNothing(t *testing.T) {
	w := compared.Of("Warm")
	w.Track(0).Mute, w.Track(1).Mute = true, false
	d, err := keeping(w, Request{Choice: "original"})
	require.NoError(t, err)
	assert.Equal(t, "B.mute=true A.mute=false | B.delete_track", writes(d))
}
