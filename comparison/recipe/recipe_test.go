package recipe

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/reprise-live/reprise/comparison"
	"github.com/reprise-live/reprise/comparison/internal/fixture"
	"github.com/reprise-live/reprise/comparison/internal/fixture/compared"
	"github.com/reprise-live/reprise/handles/guard"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/browser"
	"github.com/reprise-live/reprise/live/display"
	"github.com/reprise-live/reprise/live/fault"
)

func sound(name string) Candidate {
	return Candidate{Recipe: comparison.Recipe{Path: []string{"Sounds", name + ".adv"}}}
}

var reverb = Candidate{Recipe: comparison.Recipe{Path: []string{"Audio Effects", "Reverb"}}}

func cutoff(c Candidate, device string) Candidate {
	c.Parameters = append(slices.Clone(c.Parameters), comparison.Setting{Device: device, Name: "Cutoff", Value: new(0.25)})
	return c
}

func from(letter comparison.Letter) Candidate {
	return Candidate{Recipe: comparison.Recipe{From: letter}}
}

var lawTuner = tuner{contents: fixture.Contents{}, resolve: byExactName}

func byExactName(_ context.Context, device *live.Device, s comparison.Setting) (live.Parameter, display.Found, error) {
	parameters, _ := fixture.Contents{}.Parameters(device)
	if at := slices.IndexFunc(parameters, func(p live.Parameter) bool { return p.Name == s.Name }); at >= 0 {
		return parameters[at], display.Found{Value: *s.Value}, nil
	}
	return live.Parameter{}, display.Found{}, fault.New(fault.NotFound, "no such parameter")
}

// stocked finds every item but one called Nothing.
func stocked(stages []comparison.Recipe) catalogue {
	items := catalogue{}
	for _, stage := range stages {
		if len(stage.Path) == 0 {
			continue
		}
		found := browser.Finding{Item: browser.Item{Name: stage.Path[1], Path: stage.Path, Kind: browser.Instrument}}
		if stage.Path[0] == "Audio Effects" {
			found.Kind = browser.Effect
		} else if found.Title() == "Nothing" {
			found.Refusal = fault.New(fault.NotFound, "no such item")
		}
		items[strings.Join(stage.Path, "\x00")] = found
	}
	return items
}

func planned(w *compared.Work, repeated bool, candidates ...Candidate) (*round, *guard.Plan, error) {
	requests, err := requestsOf(candidates)
	m := &matcher{round: &round{view: w.View()}, repeated: repeated, resumable: func(*comparison.SideView) bool { return true }}
	for _, asked := range requests {
		if err == nil {
			err = m.add(asked)
		}
	}
	if err != nil || len(m.works) == 0 {
		return m.round, nil, err
	}
	plan, err := m.describe(context.Background(), lawTuner, stocked(m.stages()))
	return m.round, plan, err
}

// left spells out a round: each letter, the side that it copies, and how many stages it has to do.
func left(r *round) string {
	var words []string
	for _, w := range r.works {
		source := comparison.Letter("")
		if w.source != nil {
			source = w.source.Letter
		}
		words = append(words, fmt.Sprintf("%s<%s:%d", w.side.Letter, source, len(w.left())))
	}
	return strings.Join(words, " ")
}

func TestARecipeThatCannotWorkIsRefusedBeforeAnythingIsMade(t *testing.T) {
	w := compared.Of("Warm", "Twice")
	fixture.AddDevice(w.Track(2), "filter", live.AudioEffect)
	unknown := Candidate{Recipe: comparison.Recipe{Parameters: []comparison.Setting{{Device: "Filter", Name: "Drive", Value: new(1.0)}}}}
	for name, c := range map[string]struct {
		candidate Candidate
		field     string
	}{
		"nothing asked":           {Candidate{Name: "Warm"}, "browserPath"},
		"a missing sound":         {sound("Nothing"), "browserPath"},
		"a missing side":          {from("Z"), "from"},
		"a missing device":        {Candidate{Recipe: comparison.Recipe{Bypass: []string{"Delay"}}}, "bypass[0]"},
		"a missing parameter":     {unknown, "parameters[0]"},
		"two devices of one name": {cutoff(from("C"), "Filter"), "parameters[0]"},
		"the replaced instrument": {cutoff(sound("Acid"), "Round"), "parameters[0]"},
		"a new device's, twice":   {cutoff(cutoff(reverb, "Reverb"), "Reverb"), "parameters[1]"},
		"a value given twice":     {cutoff(cutoff(Candidate{}, "Filter"), "FILTER"), "parameters[1]"},
	} {
		_, _, err := planned(w, false, sound("Fine"), c.candidate)
		if assert.Error(t, err, name) {
			assert.Equal(t, "candidates[1]."+c.field, fault.From(err).Field, name)
		}
	}
	_, _, err := planned(w, false, cutoff(sound("Acid"), "Acid"), cutoff(reverb, "Reverb"))
	assert.NoError(t, err, "a recipe may set the device that it loads")
}

func TestAnItemThatASideHoldsUntouchedHasItsParametersCheckedFirst(t *testing.T) {
	w := compared.Of("Warm")
	w.Track(1).Content.Devices[0].Name = "Warm"
	wrong := sound("Warm")
	wrong.Parameters = []comparison.Setting{{Device: "Warm", Name: "Nothing", Value: new(1.0)}}
	_, _, err := planned(w, false, wrong)
	assert.True(t, fault.Is(err, fault.NotFound), err)
	_, _, err = planned(w, false, cutoff(sound("Warm"), "Warm"))
	assert.NoError(t, err)

	fixture.Turn(w.Track(1), 0, 0.1)
	_, _, err = planned(w, false, wrong)
	assert.NoError(t, err, "a value that was changed may have changed the list")
}

func TestAVariantOfADeviceInsideALoadedRackCanBeRebuilt(t *testing.T) {
	w := compared.Of("Rack")
	side := &w.Body.Sides[1]
	side.Stages, side.Done = append(side.Stages, cutoff(Candidate{}, "Inner").Recipe), 2
	w.Set.Tracks = w.Set.Tracks[:1]
	r, err := rebuilding(w.View(), nil, nil)
	require.NoError(t, err)
	plan, err := r.describe(t.Context(), lawTuner, stocked(r.stages()))
	require.NoError(t, err)
	assert.Contains(t, fmt.Sprint(plan.Steps), `of "Inner"`)
}

func TestADeviceIsFoundInEitherNormalForm(t *testing.T) {
	_, _, err := planned(compared.Of(), false, cutoff(sound("Cafe\u0301"), "caf\u00e9"))
	assert.NoError(t, err)
}

func TestAnAudioTrackTakesEffectsOnly(t *testing.T) {
	w := compared.Of()
	w.Track(0).Kind = live.AudioTrack
	_, _, err := planned(w, false, reverb)
	assert.NoError(t, err)
	_, _, err = planned(w, false, sound("Acid"))
	assert.ErrorContains(t, err, "audio track")
}

func TestAVariantKeepsTheStagesOfTheSideThatItStartsFrom(t *testing.T) {
	r, plan, err := planned(compared.Of("Warm"), false, cutoff(from("b"), "Filter"))
	require.NoError(t, err)
	assert.Equal(t, "C<B:1", left(r))
	side := r.works[0].side
	assert.Equal(t, []any{"Warm, Cutoff 0.25", "Warm", 2}, []any{side.Name, side.Preset, len(side.Stages)})
	assert.Len(t, plan.Steps, 3)
}

func TestTheSameRecipeAskedTwiceIsMadeOnceAndSaysWhatIsThere(t *testing.T) {
	w := compared.Of("Warm", "Dark")
	dark := &w.Body.Sides[2]
	dark.Recipe = &comparison.Recipe{From: "B", Bypass: []string{"Filter", "Round"}}
	dark.Stages, dark.Done = slices.Concat(w.Body.Sides[1].Stages, dark.Recipe.Stages()), 2
	again, renamed := from("B"), sound("Warm")
	again.Bypass, renamed.Name = []string{"round", " Filter"}, "Octave down"
	r, _, err := planned(w, false, again, renamed)
	require.NoError(t, err)
	assert.Empty(t, r.works)
	assert.Contains(t, fmt.Sprint(r.warnings), `no track is called "Octave down"`)
}

func TestAnInterruptedRoundDoesOnlyWhatIsLeft(t *testing.T) {
	w := compared.Of("Warm", "Acid", "Wire")
	tuned := cutoff(sound("Acid"), "Filter")
	halfway, waiting := &w.Body.Sides[2], &w.Body.Sides[3]
	halfway.Recipe, halfway.Stages = &tuned.Recipe, tuned.Stages()
	halfway.Fail(comparison.Interrupted, "")
	waiting.State, waiting.Done, w.Set.Tracks = comparison.NotStarted, 0, w.Set.Tracks[:3]
	r, _, err := planned(w, true, sound("Warm"), tuned, sound("Wire"), sound("New"))
	require.NoError(t, err)
	assert.Equal(t, "C<:1 D<A:1 E<A:1", left(r))
}

func TestADiscardIsADecisionOnlyWhenTheRoundIsRepeated(t *testing.T) {
	w := compared.Of("Warm")
	w.Body.Sides[1].Discarded = true
	for repeated, want := range map[bool]string{true: "", false: "C<A:1"} {
		r, _, err := planned(w, repeated, sound("Warm"))
		require.NoError(t, err)
		assert.Equal(t, want, left(r))
	}
}

func TestLostCandidatesAreRebuiltFromTheOriginalUnderTheirLetters(t *testing.T) {
	w := compared.Of("Warm", "Dark", "Mine")
	w.Body.Sides[2].Stages, w.Body.Sides[2].Done = cutoff(sound("Warm"), "Filter").Stages(), 2
	w.Body.Sides[3].Recipe, w.Set.Tracks = nil, w.Set.Tracks[:1]
	r, err := rebuilding(w.View(), nil, nil)
	require.NoError(t, err)
	assert.Equal(t, "B<A:1 C<A:2", left(r))
	assert.Contains(t, fmt.Sprint(r.warnings), "no recipe")
	_, err = r.describe(t.Context(), lawTuner, stocked(r.stages()))
	require.NoError(t, err)
	assert.Equal(t, "Dark", r.works[1].side.Name)
}

func TestASearchResultPassedOnWholeNamesItsTrackAfterItsSound(t *testing.T) {
	whole := sound("Acid Bass")
	whole.Name = "Acid Bass.adv"
	r, _, err := planned(compared.Of(), false, whole, sound("#1 Hit"))
	require.NoError(t, err)
	assert.Equal(t, []string{"Acid Bass", "1 Hit"}, []string{r.works[0].side.Name, r.works[1].side.Name})
}

func TestAnEditionsLimitSaysHowManyFit(t *testing.T) {
	set := compared.Of("Warm", "Acid").Set
	assert.NoError(t, roomFor(set, "Lite", 5))
	assert.ErrorContains(t, roomFor(set, "Lite", 6), "5 of these 6")
	assert.ErrorContains(t, roomFor(set, "Intro", 14), "13 of these 14")
	assert.NoError(t, roomFor(set, "", 100))
}

func TestThePlanSaysThatAnotherInstrumentLosesTheAutomation(t *testing.T) {
	w := compared.Of()
	w.Track(0).Content.Devices[0].Automated = []string{"Cutoff"}
	_, plan, err := planned(w, false, sound("Acid"))
	require.NoError(t, err)
	assert.Contains(t, fmt.Sprint(plan.Warnings), `automation on "Cutoff"`)
	_, plan, err = planned(w, false, reverb)
	require.NoError(t, err)
	assert.Empty(t, plan.Warnings)
}

func TestACopyTouchesOnlyItselfAndReadsNoNotesOfALongTrack(t *testing.T) {
	w := compared.Of()
	facts := func() (named []live.Property) {
		r, _, err := planned(w, false, from("A"))
		require.NoError(t, err)
		write := copyWrite(r.view, r.works[0], r.enrol, 0)
		for _, step := range write.Steps[1:] {
			assert.Equal(t, theCopy, step.Of)
		}
		for _, check := range write.Guards {
			named = append(named, check.Name)
		}
		for _, effect := range write.Effects {
			named = append(named, effect.Name)
		}
		return named
	}
	assert.Subset(t, facts(), []live.Property{live.FactClips, live.FactDevices, live.FactMixer, live.FactFrozen, live.FactRecording})
	assert.NotContains(t, facts(), live.FactName)
	for i := range 120 {
		fixture.AddClip(w.Track(0), "Verse", "verse", nil, live.Beats(4*i))
	}
	assert.NotContains(t, facts(), live.FactClips)
}

func TestACopysBaselineSharesNothingWithItsSource(t *testing.T) {
	set := compared.Of("Keys").Set
	set.Tracks[0].Content.Devices[0].Chains = []live.Chain{{Devices: []live.Device{{ID: "inner"}}}}
	side := &comparison.Side{Name: "Other"}
	side.Ref.ID = "new"
	insertCopy(set, set.Tracks[0].ID, side, contentIDs{Clips: []live.ClipID{"new clip"}, Devices: []live.DeviceID{"new rack", "new inner", "new filter"}})
	assert.Equal(t, []int{1, 2}, []int{set.Track("new").Index, set.Tracks[2].Index})
	assert.NotNil(t, set.Tracks[0].Content.Device("inner"))
	assert.NotNil(t, set.Track("new").Content.Device("new inner"))
	assert.Nil(t, set.Tracks[0].Clip("new clip"))
}

func TestOnlyWhatLiveShowsProvesALoad(t *testing.T) {
	was := live.Lineup{ID: "old", Name: "Round", Effects: []live.DeviceID{"filter"}}
	for name, c := range map[string]struct {
		kind         browser.Kind
		now          live.Lineup
		sameCallback bool
		want         comparison.State
	}{
		"another instrument":       {browser.Instrument, live.Lineup{ID: "new", Name: "Acid", Effects: was.Effects}, false, comparison.Ready},
		"the producer's own, late": {browser.Instrument, live.Lineup{ID: "new", Name: "Mine", Effects: was.Effects}, false, comparison.Failed},
		"nothing":                  {browser.Effect, was, true, comparison.Failed},
		"a plug-in effect":         {browser.EitherKind, live.Lineup{ID: "old", Name: "Round", Effects: []live.DeviceID{"filter", "new"}}, false, comparison.Ready},
		"the producer's effect":    {browser.Instrument, live.Lineup{ID: "old", Name: "Round", Effects: []live.DeviceID{"filter", "new"}}, false, comparison.Failed},
	} {
		side := &comparison.Side{State: comparison.Loading, Stages: sound("Acid").Stages()}
		loading{Title: "Acid", Kind: c.kind, From: was}.judge(side, c.now, "devices", c.sameCallback)
		assert.Equal(t, c.want, side.State, name)
	}
}

func TestChangingASoundDropsItsStagesAndKeepsTheRest(t *testing.T) {
	w := compared.Of("Round")
	stored := &w.Body.Sides[1]
	stored.Stages, stored.Done = cutoff(cutoff(sound("Round"), "Round"), "Filter").Stages(), 2
	acid := sound("Acid")
	change, replaced := changing(w.View().Side("B"), request{Candidate: acid}, stocked(acid.Stages()).at(acid.Path).Item)
	assert.Equal(t, []any{"Round", "Acid", 1}, []any{replaced.Name, change.rename, change.side.Done})
	assert.Equal(t, slices.Concat(cutoff(Candidate{}, "Filter").Stages(), acid.Stages()), change.side.Stages)
}

func TestAPlainCopyIsNotMadeAgainOnceItHasBeenRenamed(t *testing.T) {
	w, plain := compared.Of("Mine"), request{Candidate: Candidate{Name: "Copy"}}
	first := &matcher{round: &round{view: compared.Of().View()}}
	require.NoError(t, first.add(plain))
	made, side := first.works[0].side, &w.Body.Sides[1]
	side.Asked, side.AskedName, side.Recipe, side.Stages, side.Done = made.Asked, made.AskedName, made.Recipe, nil, 0

	again := &matcher{round: &round{view: w.View()}, repeated: true}
	require.NoError(t, again.add(plain))
	assert.Empty(t, left(again.round))
}
