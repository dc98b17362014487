package scenario

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/reprise-live/reprise/bridge/api"
)

// Sounds of the simulator's browser. The demo's Bass holds a Drift, as Acid Bass does.
var (
	acidBass    = api.Candidate{BrowserPath: []string{"Sounds", "Bass", "Acid Bass.adv"}}
	warmBass    = api.Candidate{BrowserPath: []string{"Sounds", "Bass", "Warm Bass.adv"}}
	fingerBass  = api.Candidate{BrowserPath: []string{"Sounds", "Bass", "Finger Bass.adg"}}
	brokenSynth = api.Candidate{BrowserPath: []string{"Plug-Ins", "VST3", "Example Audio", "Broken Synth"}}
	tapeGlue    = api.Candidate{BrowserPath: []string{"Plug-Ins", "VST3", "Example Audio", "Tape Glue"}}
	monolith    = api.Candidate{BrowserPath: []string{"Plug-Ins", "VST3", "Example Audio", "Monolith Bass"}}
)

func (r *rig) bassAgainst(candidates ...api.Candidate) api.PrepareComparisonInput {
	return api.PrepareComparisonInput{Part: r.part("Bass"), Name: "Shoot-out", Candidates: candidates}
}

// bassRound makes a comparison of the Bass with these sounds, and returns its id.
func (r *rig) bassRound(candidates ...api.Candidate) string {
	r.t.Helper()
	return do(r, api.PrepareInstrumentComparison, r.bassAgainst(candidates...)).Operation.HandleID
}

func (r *rig) newestComparison() api.Comparison {
	return call(r, api.GetInstrumentComparison, api.GetComparisonInput{}).Comparisons[0]
}

// sideStates gives the newest comparison's alternatives as "B:ready C:failed".
func (r *rig) sideStates() string {
	var states []string
	for _, side := range r.newestComparison().Alternatives {
		states = append(states, side.Letter+":"+side.State)
	}
	return strings.Join(states, " ")
}

// chains gives each track as "name=device+device", from Live itself.
func (r *rig) chains() (tracks []string) {
	r.live.SeeInto("[t.name + '=' + '+'.join(d.name for d in t.devices) for t in song.tracks]", &tracks)
	return tracks
}

func amongTheDemo(copies ...string) []string {
	return append(append([]string{"Drums=Tape Kit", "Bass=Round Bass+Auto Filter"}, copies...), "Chords=Evening Keys")
}

func copyOfSound(title string) string { return title + "=" + title + "+Auto Filter" }

const (
	theFocus     = "[song.view.selected_track.name, [t.name for t in song.tracks if t.can_be_armed and (t.arm or t.implicit_arm)]]"
	bassSettings = "[[p.value for p in d.parameters] for d in track('Bass').devices]"
)

func TestLoadingTouchesOnlyTheCopiesAndPutsTheSelectionBack(t *testing.T) {
	t.Parallel()
	for quirks, hotSwapped := range map[string]string{
		"fragile-browser selection-set-fails implicit-arm": "track('Bass').devices[0]",
		"late-load selection-late arm-follows-selection":   "track('Bass').devices[1]",
		"selection-same-tick timer-dead translated":        "track('Chords').devices[0]",
	} {
		t.Run(quirks, func(t *testing.T) {
			r := start(t, strings.Fields(quirks)...)
			r.live.ByHand("song.view.selected_track = track('Chords'); track('Chords').arm = True")
			r.live.ByHand(theBrowser + ".hotswap_target = " + hotSwapped)
			focus, settings := r.live.See(theFocus), r.live.See(bassSettings)

			r.bassRound(acidBass, warmBass, fingerBass)
			assert.Equal(t, amongTheDemo(copyOfSound("Finger Bass"), copyOfSound("Warm Bass"), copyOfSound("Acid Bass")), r.chains())
			assert.Equal(t, "B:ready C:ready D:ready", r.sideStates())
			assert.Equal(t, focus, r.live.See(theFocus))
			assert.Equal(t, settings, r.live.See(bassSettings))
			assert.True(t, call(r, api.PrepareInstrumentComparison, r.bassAgainst(acidBass, warmBass, fingerBass)).AlreadyPresent)
		})
	}
}

func TestAFirstInstrumentLeavesArmsAndFoldsAsTheyWere(t *testing.T) {
	r := start(t, "late-load")
	r.live.ByHand("track('Bass').delete_device(1); track('Bass').delete_device(0); song.view.selected_track = track('Drums')")
	r.live.ByHand("group = ui.group('Bass', 'Chords'); group.fold_state = 1; track('Drums').arm = True")
	r.live.Until("not track('Bass').is_visible")
	r.bassRound(acidBass)
	assert.Contains(t, r.chains(), "Acid Bass=Acid Bass")
	assert.Equal(t, []any{"Drums"}, r.live.See(theFocus+"[1]"))
	assert.Equal(t, true, r.live.See("bool(group.fold_state)"))
}

func TestALoadThatLiveDiedInIsNeverReady(t *testing.T) {
	r := start(t)
	r.live.ByHand("ui.crash_at(2, 'Browser.load_item')")
	p := plan(r, api.PrepareInstrumentComparison, r.bassAgainst(acidBass, warmBass, fingerBass))
	_, _ = p.confirm()
	assert.Equal(t, api.Unknown, r.settled(p.id).Outcome)
	assert.Equal(t, "B:ready C:failed D:not_started", r.sideStates())
}

func TestEverySearchResultCanBePassedStraightOn(t *testing.T) {
	r := start(t)
	var candidates []api.Candidate
	for _, item := range append(r.search("twin").Items, r.search("lo/fi").Items...) {
		candidates = append(candidates, api.Candidate{BrowserPath: item.BrowserPath})
	}
	out := do(r, api.PrepareInstrumentComparison, r.bassAgainst(candidates...))
	assert.Equal(t, []any{"LoungeLizard", "Operator", "UltraAnalog"}, r.live.See("[t.devices[0].class_name for t in song.tracks[2:5]]"))
	assert.Equal(t, api.Matched, r.settled(out.Operation.OperationID).Readback)
}

func TestAPathThatIsNoSoundIsRefusedAtPlanning(t *testing.T) {
	r := start(t, "lite")
	for path, code := range map[string]api.Code{
		"Sounds>Bass>Nothing.adv": api.CodeNotFound, "Clips>Four Kicks.alc": api.CodeNotFound,
		"Sounds>Bass": api.CodeInvalidArgument,
	} {
		in := r.bassAgainst(acidBass, api.Candidate{BrowserPath: strings.Split(path, ">")})
		assert.Equal(t, "candidates[1].browserPath", refused(r, code, api.PrepareInstrumentComparison, in).Field, path)
	}
	six := r.bassAgainst(acidBass, acidBass, acidBass, acidBass, acidBass, acidBass)
	assert.Contains(t, refused(r, api.CodeNotEligible, api.PrepareInstrumentComparison, six).Message, "allows 8 tracks")
	assert.Empty(t, r.touches())
}

func TestAFailedLoadNeverPosesAsACandidateAndStopsNoOther(t *testing.T) {
	t.Parallel()
	for _, quirk := range []string{"failed-load-raises", "late-load"} {
		t.Run(quirk, func(t *testing.T) {
			r := start(t, quirk)
			p := plan(r, api.PrepareInstrumentComparison, r.bassAgainst(brokenSynth, tapeGlue, warmBass))
			_, _ = p.confirm()
			assert.Equal(t, api.Partial, r.settled(p.id).Outcome)
			require.Equal(t, "B:failed C:ready D:ready", r.sideStates())
			assert.Equal(t, amongTheDemo(copyOfSound("Warm Bass"), "Tape Glue=Round Bass+Auto Filter+Tape Glue", "Broken Synth=Round Bass+Auto Filter"), r.chains())
			assert.Equal(t, "Bass", r.live.See("song.view.selected_track.name"))
			c := r.newestComparison()
			assert.Equal(t, "not_loaded", c.Alternatives[0].Cause)
			refused(r, api.CodeNotEligible, api.SelectInstrumentComparison, api.SelectComparisonInput{ComparisonID: c.ComparisonID, Choice: "B"})

			do(r, api.LoadBrowserItem, api.LoadBrowserItemInput{ComparisonID: c.ComparisonID, Letter: "b", Candidate: acidBass})
			do(r, api.DiscardCandidates, api.DiscardCandidatesInput{ComparisonID: c.ComparisonID, Letters: []string{"C"}, Consent: api.Consent{Overwrite: []string{"C"}}})
			assert.Equal(t, amongTheDemo(copyOfSound("Warm Bass"), copyOfSound("Acid Bass")), r.chains())
		})
	}
}

func TestASoundThatWasUndoneOrSwappedNoLongerPosesAsLoaded(t *testing.T) {
	r := start(t)
	id := r.bassRound(acidBass)
	r.live.ByHand("song.undo()")
	require.Equal(t, amongTheDemo("Acid Bass=Round Bass+Auto Filter"), r.chains())
	assert.Equal(t, "B:failed", r.sideStates())
	refused(r, api.CodeNotEligible, api.Press, api.PressInput{ComparisonID: id, Choice: "B"})
	assert.True(t, call(r, api.PrepareInstrumentComparison, r.bassAgainst(acidBass)).AlreadyPresent, "the undo was a decision")

	r.live.ByHand("song.redo()")
	assert.Equal(t, "B:ready", r.sideStates())
	assert.Equal(t, acidBass.BrowserPath, r.newestComparison().Alternatives[0].BrowserPath)

	r.live.ByHand("song.view.selected_track = track('Acid Bass')\n" + theBrowser + ".load_item(" + theBrowser + ".drums.children[0])")
	side := do(r, api.SelectInstrumentComparison, api.SelectComparisonInput{ComparisonID: id, Choice: "B", Finish: true}).Comparison.Alternatives[0]
	assert.Equal(t, "Dust Kit", *side.Preset)
	assert.Empty(t, side.BrowserPath)
}

func TestLoadingThePresetThatIsThereIsProvedToo(t *testing.T) {
	r := start(t)
	r.live.ByHand("ui.save_preset(" + theBrowser + ", 'Round Bass.adv')")
	r.bassRound(api.Candidate{BrowserPath: []string{"User Library", "Round Bass.adv"}})
	assert.Equal(t, amongTheDemo(copyOfSound("Round Bass")), r.chains())

	r.live.ByHand("track('Bass').devices[0].name = 'Broken Synth'; ui.set_quirk('failed-load-raises')")
	p := plan(r, api.AddComparisonCandidates, api.AddCandidatesInput{ComparisonID: r.newestComparison().ComparisonID, Candidates: []api.Candidate{brokenSynth}})
	_, _ = p.confirm()
	assert.Equal(t, string(api.CodeWriteFailed), string(r.settled(p.id).Error.Code))
	assert.Equal(t, "B:ready C:failed", r.sideStates(), "a name that was there already proves nothing")
	assert.Equal(t, "Broken Synth", r.live.See("song.tracks[2].devices[0].name"))
}

func TestAfterAKillPlanningTheSameDoesOnlyWhatIsLeft(t *testing.T) {
	t.Parallel()
	// The third write copies the second candidate, and the fourth loads its sound.
	for _, each := range []struct{ point, write, quirk, states string }{
		{"before-commit", "3", "", "B:ready C:not_started D:not_started"},
		{"after-commit", "3", "", "B:ready C:not_started D:not_started"},
		{"after-send", "3", "", "B:ready C:failed D:not_started"},
		{"after-settling", "3", "", "B:ready C:failed D:not_started"},
		{"after-commit", "4", "", "B:ready C:failed D:not_started"},
		{"after-send", "4", "late-load", "B:ready C:ready D:not_started"},
		{"after-receipt", "4", "", "B:ready C:ready D:not_started"},
		{"after-settling", "4", "late-load", "B:ready C:ready D:not_started"},
	} {
		t.Run(each.point+" "+each.write, func(t *testing.T) {
			r := start(t, strings.Fields(each.quirk)...)
			r.crashAt(each.point, api.PrepareInstrumentComparison.Name, each.write)
			r.connected()
			in := r.bassAgainst(acidBass, warmBass, fingerBass)
			plan(r, api.PrepareInstrumentComparison, in).walkAway()
			r.crashed()
			r.live.Until("song.view.selected_track.name == 'Bass'")
			r.startDaemon()
			r.until("the end of loading", func() bool { return !strings.Contains(r.sideStates(), "loading") })
			require.Equal(t, each.states, r.sideStates())

			again := plan(r, api.PrepareInstrumentComparison, in)
			assert.Len(t, again.Steps, 2*strings.Count(each.states, "not_started")+strings.Count(each.states, "failed")+1)
			again.applied()
			assert.Equal(t, "B:ready C:ready D:ready", r.sideStates())
			assert.Equal(t, amongTheDemo(copyOfSound("Finger Bass"), copyOfSound("Warm Bass"), copyOfSound("Acid Bass")), r.chains())
		})
	}
}

func TestACopyThatWasEditedIsNotLoadedUnasked(t *testing.T) {
	r := start(t)
	r.crashAt("after-settling", api.PrepareInstrumentComparison.Name, "1")
	r.connected()
	plan(r, api.PrepareInstrumentComparison, r.bassAgainst(acidBass)).walkAway()
	r.crashed()
	r.live.ByHand("track('Acid Bass').devices[0].name = 'Mine'")
	r.startDaemon()
	r.bassRound(acidBass)
	assert.Equal(t, "B:failed C:ready", r.sideStates())
	assert.Equal(t, amongTheDemo(copyOfSound("Acid Bass"), "Acid Bass=Mine+Auto Filter"), r.chains())
}

func TestTwoPlansForOneRoundMakeItOnceAndLettersAreNeverReused(t *testing.T) {
	r := start(t)
	id := r.bassRound(acidBass)
	do(r, api.DiscardCandidates, api.DiscardCandidatesInput{ComparisonID: id, Letters: []string{"B"}})
	assert.True(t, call(r, api.PrepareInstrumentComparison, r.bassAgainst(acidBass)).AlreadyPresent, "the discard was a decision")

	in := api.AddCandidatesInput{ComparisonID: id, Candidates: []api.Candidate{acidBass}}
	first, second := plan(r, api.AddComparisonCandidates, in), plan(r, api.AddComparisonCandidates, in)
	first.applied()
	assert.True(t, call(r, second.op, second.in).AlreadyPresent)
	assert.Equal(t, "C", r.newestComparison().Alternatives[1].Letter)
	assert.Equal(t, amongTheDemo(copyOfSound("Acid Bass")), r.chains())
}

func TestNewCopiesJoinALoopInStepAndTheOriginalPlaysOn(t *testing.T) {
	r := start(t)
	r.live.ByHand("track('Bass').clip_slots[0].fire()")
	r.live.Until("track('Bass').clip_slots[0].clip.playing_position > 0.3")
	const launchedAt = "track('Bass').clip_slots[0].clip.start_time"
	before := r.live.See(launchedAt)
	r.bassRound(acidBass, warmBass)
	for _, name := range []string{"Acid Bass", "Warm Bass"} {
		assert.Equal(t, true, r.live.See(fmt.Sprintf(
			"abs(track(%q).clip_slots[0].clip.playing_position - track('Bass').clip_slots[0].clip.playing_position) < 1e-3", name)), name)
	}
	assert.Equal(t, before, r.live.See(launchedAt))
	assert.Empty(t, r.newestComparison().Fairness)
}

func TestAnArmThatTheProducerSetsDuringALoadStays(t *testing.T) {
	r := start(t)
	p := plan(r, api.PrepareInstrumentComparison, r.bassAgainst(brokenSynth))
	p.walkAway()
	r.until("the load", func() bool { return strings.Contains(strings.Join(r.touches(), ""), "load_item") })
	r.live.ByHand("track('Chords').arm = True")
	r.settled(p.id)
	assert.Equal(t, []any{"Bass", []any{"Chords"}}, r.live.See(theFocus))
}
