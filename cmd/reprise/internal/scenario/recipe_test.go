package scenario

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/reprise-live/reprise/bridge/api"
)

func TestARecipeIsMadeProvedAndFinishedAfterAKill(t *testing.T) {
	r := start(t)
	r.live.ByHand("ui.group('Bass').fold_state = 1; song.view.selected_track = track('Drums')")
	in := r.bassAgainst(api.Candidate{
		BrowserPath: []string{"Audio Effects", "Auto Filter", "Dull.adv"}, Bypass: []string{"auto filter"}, Name: "Dark",
		Parameters: []api.RecipeSetting{{Device: "Dull", Name: "Frequency", Display: "800 Hz"}},
	})
	in.ClipID = ""
	r.crashAt("after-send", api.PrepareInstrumentComparison.Name, "2")
	r.connected()
	plan(r, api.PrepareInstrumentComparison, in).walkAway()
	r.crashed()
	r.startDaemon()
	r.until("the end of loading", func() bool { return r.sideStates() == "B:failed" })

	again := plan(r, api.PrepareInstrumentComparison, in)
	assert.Len(t, again.Steps, 2, "the values and the proof")
	out := again.applied()
	assert.Equal(t, api.Matched, out.Operation.Readback)
	assert.Empty(t, out.Comparison.Fairness)
	assert.Equal(t, []any{[]any{"Round Bass", true}, []any{"Auto Filter", false}, []any{"Dull", true}},
		r.live.See("[[d.name, d.is_active] for d in track('Dark').devices]"))
	assert.Equal(t, "800 Hz", r.live.See("[p.str_for_value(p.value) for p in track('Dark').devices[2].parameters if p.name == 'Frequency'][0]"))
	assert.Equal(t, true, r.live.See("bool(track('Bass').group_track.fold_state)"))

	id := out.Comparison.ComparisonID
	do(r, api.LoadBrowserItem, api.LoadBrowserItemInput{ComparisonID: id, Letter: "B", Candidate: api.Candidate{BrowserPath: []string{"Audio Effects", "Reverb"}}})
	assert.Contains(t, r.chains(), "Dark=Round Bass+Auto Filter+Reverb")

	dark := call(r, api.GetTrack, api.GetTrackInput{TrackID: r.track("Dark").TrackID})
	do(r, api.SetDeviceParameters, api.SetDeviceParametersInput{DeviceID: dark.Devices[1].DeviceID, Parameters: []api.ParameterSetting{{Name: "Frequency", Display: "500 Hz"}}})
	do(r, api.SetTrack, api.SetTrackInput{TrackID: dark.TrackID, Name: new("Darker")})
	do(r, api.DiscardCandidates, api.DiscardCandidatesInput{ComparisonID: id, Letters: []string{"B"}})
}

func TestAnInstrumentPlugInOnAnAudioTrackLeavesNoStrayTrack(t *testing.T) {
	r := start(t)
	r.live.ByHand("song.create_audio_track(-1).name = 'Voice'")
	p := plan(r, api.PrepareInstrumentComparison, api.PrepareComparisonInput{
		Part: api.Part{TrackID: r.track("Voice").TrackID}, Name: "Space", Candidates: []api.Candidate{monolith, tapeGlue},
	})
	_, _ = p.confirm()
	r.settled(p.id)
	assert.Equal(t, "B:failed C:ready", r.sideStates())
	assert.Equal(t, []string{"Voice=", "Tape Glue=Tape Glue"}, r.chains()[3:])
}

func TestAWrongParameterOfALoadedDeviceLeavesNoTrackHoweverOftenItIsAsked(t *testing.T) {
	r := start(t)
	before := r.chains()
	in := r.bassAgainst(api.Candidate{
		BrowserPath: []string{"Audio Effects", "Auto Filter", "Dull.adv"},
		Parameters:  []api.RecipeSetting{{Device: "Dull", Name: "Nothing", Display: "800 Hz"}},
	})
	for range 2 {
		assert.Contains(t, plan(r, api.PrepareInstrumentComparison, in).refused(api.CodeWriteFailed).Message, "deleted again")
		assert.Equal(t, before, r.chains())
		assert.EqualValues(t, "finished", r.newestComparison().Status)
	}
	in.Candidates[0].Parameters[0].Name = "Frequency"
	do(r, api.PrepareInstrumentComparison, in)
	assert.Equal(t, "B:ready", r.sideStates(), "nothing stands in the way of the corrected recipe")
}

func TestALongTrackThatIsEditedAsItIsCopiedIsRefusedLikeAShortOne(t *testing.T) {
	r := start(t)
	r.live.ByHand("t = track('Bass')\nfor n in range(30): t.duplicate_clip_to_arrangement(t.clip_slots[0].clip, n * 8.0)")
	before, p := r.chains(), plan(r, api.PrepareInstrumentComparison, r.bassAgainst(acidBass))
	r.live.ByHand(`net.requests.hold = lambda data: b'duplicate_track' in data and bool(t.arrangement_clips[7].remove_notes_extended(0, 128, 0.0, 1.0))`)
	assert.Contains(t, p.refused(api.CodeGuardFailed).Message, "has changed since this was planned")
	assert.Equal(t, before, r.chains())

	r.live.ByHand("net.heal()")
	r.bassRound(acidBass)
	assert.Equal(t, "B:ready", r.sideStates())
}

func TestOnlyTheChosenSideSoundsWhenAutomatedMutesPlayAgain(t *testing.T) {
	r := start(t)
	r.live.ByHand("ui.automate(track('Bass').mixer_device.track_activator)")
	heard := func() (names []string) {
		r.live.ByHand("song.re_enable_automation()")
		r.live.Until("all(t.mixer_device.track_activator.automation_state != 2 for t in song.tracks)")
		r.live.SeeInto("[t.name for t in song.tracks if 'Bass' in t.name and t.mixer_device.volume.value > 0.84]", &names)
		return names
	}
	id := r.bassRound(acidBass, warmBass)
	do(r, api.SelectInstrumentComparison, api.SelectComparisonInput{ComparisonID: id, Choice: "B", Finish: true})
	assert.Equal(t, []string{"Acid Bass"}, heard())

	again := do(r, api.PrepareInstrumentComparison, api.PrepareComparisonInput{Part: r.part("Bass"), Name: "Bass again"}).Comparison.ComparisonID
	call(r, api.Press, api.PressInput{Choice: "A"})
	assert.Equal(t, true, r.live.See("all(track(name).mixer_device.volume.value > 0.84 for name in ('Bass', 'Bass again'))"))
	do(r, api.SelectInstrumentComparison, api.SelectComparisonInput{ComparisonID: again, Choice: "restore", Finish: true})
	assert.Equal(t, []string{"Acid Bass"}, heard())

	do(r, api.KeepCandidate, api.KeepCandidateInput{ComparisonID: id, Choice: "C"})
	assert.Equal(t, []string{"Bass"}, heard())
	assert.Equal(t, "Warm Bass", r.live.See("track('Bass').devices[0].name"))
}

func TestLivesRenumberingOfACandidateIsNoEdit(t *testing.T) {
	for _, quirks := range [][]string{nil, {"hash-name-as-typed"}} {
		t.Run(fmt.Sprint(quirks), func(t *testing.T) {
			r := start(t, quirks...)
			first, second := acidBass, warmBass
			first.Name, second.Name = "# acid", "#1 pick"
			id := r.bassRound(first, second)
			r.live.ByHand("song.create_midi_track(0)")
			again := do(r, api.AddComparisonCandidates, api.AddCandidatesInput{ComparisonID: id, Candidates: []api.Candidate{first, tapeGlue}})
			assert.NotContains(t, fmt.Sprint(again.Warnings), "no track is called")
			do(r, api.DiscardCandidates, api.DiscardCandidatesInput{ComparisonID: id, Letters: []string{"B", "C"}})
			assert.Len(t, r.chains(), 5)
		})
	}
}

func TestMatchingAtATerminalGivesEachWarningOnce(t *testing.T) {
	r := start(t)
	r.pair()
	r.live.ByHand("track('Other').mixer_device.volume.value = 0.3")
	stdout, stderr, code := r.cli("match", "Chorus", "--beats", "2", "--yes")
	require.Zero(t, code, stderr)
	assert.Equal(t, 1, strings.Count(stdout+stderr, "is very quiet"), stdout+stderr)
}

func TestACopyOfAClipWithEnvelopesReadsBackMatched(t *testing.T) {
	r := start(t)
	r.live.ByHand("ui.draw_envelope(" + firstClipOf("Bass") + "); track('Bass').clip_slots[0].fire()")
	r.live.Until("track('Bass').playing_slot_index == 0")
	out := do(r, api.PrepareInstrumentComparison, r.copyOfBass())
	assert.Equal(t, api.Matched, out.Operation.Readback, out.Operation.Differences)
	assert.Equal(t, []string{"not_playing"}, []string{out.Comparison.Fairness[0].Kind})
}

func TestAutomationThatAPlayingClipHidesIsNotDiscardedUnasked(t *testing.T) {
	r := start(t)
	in := api.DiscardCandidatesInput{ComparisonID: r.bassRound(acidBass, warmBass), Letters: []string{"B", "C"}}
	do(r, api.Play, api.PlayInput{ComparisonID: in.ComparisonID})
	r.live.Until("track('Acid Bass').playing_slot_index == 0")
	r.live.ByHand("ui.automate(track('Acid Bass').devices[1].parameters[2])")
	p := plan(r, api.DiscardCandidates, in)
	assert.Contains(t, p.refused(api.CodeNotEligible).Message, `overwrite: ["B"]`)
	assert.Equal(t, amongTheDemo(copyOfSound("Acid Bass")), r.chains())
	assert.Equal(t, 0.0, r.live.See("track('Bass').playing_slot_index"))
}

func TestKeepingLeavesOneSideHeardWhereverItIsKilled(t *testing.T) {
	t.Parallel()
	const clipsOf = "(lambda t: [[s.has_clip and len(s.clip.get_all_notes_extended()) for s in t.clip_slots], " +
		"[[c.start_time, c.end_time] for c in t.arrangement_clips]])(track('Bass'))"
	// The writes sync the clips, swap the tracks, and delete the loser.
	for _, at := range [][2]string{{"after-send", "1"}, {"after-commit", "2"}, {"after-send", "2"}, {"after-commit", "3"}} {
		t.Run(at[0]+" "+at[1], func(t *testing.T) {
			r := start(t)
			r.live.ByHand("t = track('Bass'); t.duplicate_clip_to_arrangement(t.clip_slots[0].clip, 64.0)")
			in := api.KeepCandidateInput{ComparisonID: r.bassRound(acidBass, warmBass), Choice: "B"}
			r.live.ByHand("t.delete_clip(t.arrangement_clips[-1]); t.duplicate_clip_to_arrangement(t.clip_slots[1].clip, 66.0); " +
				"t.clip_slots[1].duplicate_clip_to(t.clip_slots[3]); t.clip_slots[1].delete_clip(); t" + extraNote)
			edited := r.live.See(clipsOf)
			r.crashAt(at[0], api.KeepCandidate.Name, at[1])
			r.connected()
			p := plan(r, api.KeepCandidate, in)
			p.walkAway()
			r.crashed()
			assert.Len(t, r.unmuted(), 1)
			r.startDaemon()
			r.connected()
			r.settled(p.id)

			kept := do(r, api.KeepCandidate, in).Comparison
			assert.Equal(t, []any{"finished", "B", true}, []any{kept.Status, *kept.Winner, kept.Kept})
			assert.Equal(t, []string{"Bass (before)=Round Bass+Auto Filter", "Bass=Acid Bass+Auto Filter", "Chords=Evening Keys"}, r.chains()[1:])
			assert.Equal(t, []string{"Bass"}, r.unmuted())
			assert.Equal(t, edited, r.live.See(clipsOf))
			assert.True(t, call(r, api.KeepCandidate, in).AlreadyPresent)
		})
	}
}

func TestFinishingPutsBackTheLoopThatPlayMovedAndAPressCarriesNoRemarks(t *testing.T) {
	r := start(t)
	r.live.ByHand("t = track('Bass'); t.duplicate_clip_to_arrangement(t.clip_slots[0].clip, 16.0)")
	in, clips := r.copyOfBass(), r.track("Bass").Clips
	in.ClipID = clips[len(clips)-1].ClipID
	id := do(r, api.PrepareInstrumentComparison, in).Comparison.ComparisonID
	const loop = "[song.loop, song.loop_start, song.loop_length, song.start_time]"
	before := r.live.See(loop)
	do(r, api.Play, api.PlayInput{ComparisonID: id, Loop: true})
	r.live.Until("song.loop and song.loop_start == 16")

	call(r, api.AnnotateComparison, api.AnnotateComparisonInput{ComparisonID: id, Letter: "B", Remark: "woody"})
	pressed := call(r, api.Press, api.PressInput{Choice: "next"}).Comparison
	assert.Equal(t, []any{"B", 1, 0}, []any{*pressed.Selected, pressed.RemarkCount, len(pressed.Alternatives[0].Remarks)})

	do(r, api.SelectInstrumentComparison, api.SelectComparisonInput{ComparisonID: id, Choice: "restore", Finish: true})
	r.until("the loop", func() bool { return fmt.Sprint(r.live.See(loop)) == fmt.Sprint(before) })
}

// countNoteReads counts the clips whose notes the script reads, and the most in any one of its callbacks.
const countNoteReads = `import sys
tally = {"all": 0, "callback": 0, "most": 0, "depth": 0}
def watch(frame, event, _):
    code = frame.f_code
    if event == "call" and tally["depth"] and code.co_name.endswith("notes_extended"):
        tally["all"], tally["callback"] = tally["all"] + 1, tally["callback"] + 1
        tally["most"] = max(tally["most"], tally["callback"])
    elif "/Reprise/" in code.co_filename and event in ("call", "return"):
        tally["depth"] += {"call": 1, "return": -1}[event]
        tally["callback"] *= bool(tally["depth"])
sys.setprofile(watch)`

// BenchmarkPreparingALongTrack counts clip reads for one candidate and for five, of a track with 120 Arrangement clips.
func BenchmarkPreparingALongTrack(b *testing.B) {
	figures := map[string]float64{}
	for _, count := range []int{1, 5} {
		r := newRig(b)
		r.startLive("")
		r.startDaemon()
		r.connected()
		r.live.ByHand("t = track('Bass')\nfor n in range(120): t.duplicate_clip_to_arrangement(t.clip_slots[0].clip, n * 8.0)")
		r.live.ByHand(countNoteReads)
		in := r.bassAgainst()
		for _, name := range []string{"Acid", "Growl", "Wire", "Rubber", "Warm"}[:count] {
			in.Candidates = append(in.Candidates, api.Candidate{BrowserPath: []string{"Sounds", "Bass", name + " Bass.adv"}})
		}
		p := plan(r, api.PrepareInstrumentComparison, in)
		_, _ = p.confirm()
		require.Equal(b, api.Applied, r.settled(p.id).Outcome)
		var tally map[string]float64
		r.live.SeeInto("tally", &tally)
		figures[fmt.Sprintf("reads-for-%d", count)], figures["most-in-a-callback"] = tally["all"], max(figures["most-in-a-callback"], tally["most"])
	}
	figures["five/one"] = figures["reads-for-5"] / figures["reads-for-1"]
	report(b, figures)
}
