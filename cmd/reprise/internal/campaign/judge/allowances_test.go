package judge

import (
	"encoding/json"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/reprise-live/reprise/bridge/api"
)

var (
	adding = Event{Member: "Song.create_audio_track", Changes: copying(0, made).Changes}
	firing = Event{Member: "ClipSlot.fire", Track: made}
)

// allowance is something that the judge accepts. tell gives that case for "", and else the breach of that name, which differs in one thing.
type allowance struct {
	breaches map[string]Breach
	tell     func(s *story, fault string)
}

func (a allowance) check(t *testing.T) {
	t.Helper()
	sound := newStory()
	a.tell(sound, "")
	assert.Empty(t, Judge(sound.Evidence).Findings)
	for fault, breach := range a.breaches {
		doctored := newStory()
		a.tell(doctored, fault)
		findings := Judge(doctored.Evidence).Findings
		require.NotEmpty(t, findings, fault)
		for _, finding := range findings {
			assert.Equal(t, breach, finding.Breach, "%s: %s", fault, finding.Detail)
		}
	}
}

func match(s *story) *told { return s.plan(api.MatchComparisonLevels.Name, Args{}).confirm() }

func TestARecordingTrackEndsDisarmedOnlyUntilItsTakeIsOver(t *testing.T) {
	allowance{map[string]Breach{"armed after the take": LeftBehind}, func(s *story, fault string) {
		o := s.plan(api.CaptureLiveAudio.Name, Args{}).confirm().run(adding, put(made, arm, false, true), firing)
		if fault != "" {
			o.cleanUp(put(made, arm, true, false))
		} else {
			s.byHand(put(made, arm, true, false))
		}
		s.byHand(put(made, arm, false, true))
		s.Journal[0].Writes = append(s.Journal[0].Writes, "second")
		o.bracket("second", "", []Event{put(made, arm, true, false)}).answer(api.Applied)
		s.Switches[made] = map[string]bool{arm: false}
	}}.check(t)
}

func TestClearingLeftoversDeletesOnlyItsMatchsUneditedTrack(t *testing.T) {
	allowance{map[string]Breach{
		"another match's": WrongTarget, "a candidate": WrongTarget, "the producer's copy": WrongTarget, "by a switch": WrongTarget,
		"renamed": OverwrittenEdit, "frozen": OverwrittenEdit,
	}, func(s *story, fault string) {
		prepare(s).run(copying(bass, made+1)).answer(api.Applied)
		id, target := match(s).run(adding).answer(api.Partial).id, made
		switch fault {
		case "another match's":
			id = match(s).answer(api.NotExecuted).id
		case "a candidate":
			target = made + 1
		case "the producer's copy":
			target = made + 2
			s.byHand(copying(made, target))
		case "renamed":
			s.byHand(put(made, name, "Check", "Mine"))
		case "frozen":
			s.byHand(put(made, frozen, false, true))
		}
		clearing := either(fault == "by a switch", api.SelectInstrumentComparison.Name, api.ClearLeftovers.Name)
		s.plan(clearing, Args{OperationID: id}).confirm().run(deleting(target)).answer(api.Applied)
	}}.check(t)
}

func TestACandidateIsUneditedOnceTheProducerHasUndoneWhatAClientSet(t *testing.T) {
	allowance{map[string]Breach{
		"moved elsewhere": OverwrittenEdit, "back to the producer's own value": OverwrittenEdit, "a trim undone": OverwrittenEdit,
	}, func(s *story, fault string) {
		prepare(s).run(copying(bass, made)).answer(api.Applied)
		s.event(Event{Event: "id", ID: "made", Serial: made, Track: made})
		was := 0.85
		if fault == "back to the producer's own value" {
			s.byHand(put(made, volume, was, 0.5))
			was = 0.5
		}
		setter := either(fault == "a trim undone", api.MatchComparisonLevels.Name, api.SetTrack.Name)
		setting := s.plan(setter, Args{TrackID: "made", VolumeDb: new(api.Decibels(-6))}).confirm().run(put(made, volume, was, 0.7))
		setting.answer(either(fault == "a trim undone", api.Partial, api.Applied))
		s.byHand(put(made, volume, 0.7, either(fault == "moved elsewhere", 0.6, was)))
		s.plan(api.DiscardCandidates.Name, Args{Letters: []string{"B"}}).confirm().run(deleting(made)).answer(api.Applied)
	}}.check(t)
}

func TestALateArmIsReprisesOnlyIfLiveSelectedItsTrack(t *testing.T) {
	allowance{map[string]Breach{"Reprise's track": LeftBehind}, func(s *story, fault string) {
		prepare(s).run(copying(bass, made)).answer(api.Applied)
		s.byHand(copying(drums, made+1))
		selecting := put(0, "track", nil, map[string]Serial{"serial": either(fault == "", made+1, made)})
		s.event(Event{Event: "change", Changes: append(selecting.Changes, put(drums, arm, true, false).Changes...)})
		s.Switches[drums] = map[string]bool{arm: false}
	}}.check(t)
}

func TestOneClickOnANewTrackMayBeTakenForLivesMove(t *testing.T) {
	// selecting moves the selection, and the arm with it.
	selecting := func(from, to Serial) Event {
		return Event{Changes: slices.Concat(
			put(0, "track", nil, map[string]Serial{"serial": to}).Changes, put(from, arm, true, false).Changes, put(to, arm, false, true).Changes)}
	}
	tell := func(s *story, fault string) {
		s.step = 20 * time.Millisecond
		copied := copying(bass, made)
		copied.Changes = append(copied.Changes, selecting(drums, made).Changes...)
		o := prepare(s).run(copied).cleanUp(selecting(made, drums))
		clicked := either(fault == "another track", bass, made)
		if fault == "too late" {
			s.now = s.now.Add(2 * time.Second)
		}
		s.byHand(selecting(drums, clicked))
		back := []Event{selecting(clicked, drums)}
		if fault == "another arm too" {
			s.byHand(put(bass, arm, false, true))
			back = append(back, put(bass, arm, true, false))
		}
		o.cleanUp(back...)
		if fault == "a second click" {
			s.byHand(selecting(drums, made))
			o.cleanUp(selecting(made, drums))
		}
		if fault == "" || fault == "Live's move comes too late" {
			s.now = s.now.Add(either(fault == "", time.Second/2, 2*time.Second))
			s.event(Event{Event: "change", Changes: selecting(drums, made).Changes})
			s.Switches[made], s.Switches[drums] = map[string]bool{arm: true}, map[string]bool{arm: false}
		}
		o.answer(api.Applied)
	}
	allowance{map[string]Breach{
		"another track": OverwrittenEdit, "too late": OverwrittenEdit, "another arm too": OverwrittenEdit, "a second click": OverwrittenEdit,
		"Live's move comes too late": LeftBehind,
	}, tell}.check(t)
	s := newStory()
	tell(s, "")
	assert.Equal(t, 1, Judge(s.Evidence).MistakenClicks)
}

func TestAnArmInTheTickOfLivesSelectionMayBeTakenForLives(t *testing.T) {
	tell := func(s *story, fault string) {
		s.Quirks = either(fault == "listeners would tell", nil, []string{"arm-before-selection"})
		o, track := prepare(s).run(copying(bass, made)), either(fault == "another track", drums, made)
		if fault == "a disarm" {
			track = drums
		}
		s.byHand(put(track, arm, fault == "a disarm", fault != "a disarm"))
		s.event(Event{Event: "change", Changes: put(0, "track", nil, map[string]Serial{"serial": made}).Changes})
		selection := len(s.Record) - 1
		o.cleanUp(put(track, arm, fault != "a disarm", fault == "a disarm")).answer(api.Applied)
		if fault == "" {
			s.Switches = map[Serial]map[string]bool{track: {arm: false}}
		}
		before := s.Record[selection+1].Callback - 1
		s.Record[selection].Callback, s.Record[selection-1].Callback = before, either(fault == "a tick earlier", before-1, before)
	}
	allowance{map[string]Breach{"listeners would tell": OverwrittenEdit, "another track": OverwrittenEdit, "a tick earlier": OverwrittenEdit}, tell}.check(t)
	for _, same := range []string{"", "a disarm"} {
		s := newStory()
		tell(s, same)
		assert.Equal(t, 1, Judge(s.Evidence).MistakenArms, same)
	}
}

func TestAnArmThatFollowsTheSelectionIsNotJudgedIfLiveDiesInThatCallback(t *testing.T) {
	allowance{map[string]Breach{"Live lives": OverwrittenEdit}, func(s *story, fault string) {
		s.byHand(put(drums, arm, true, false))
		o := prepare(s).run(copying(bass, made))
		o.cleanUp(Event{Changes: slices.Concat(put(0, "track", nil, map[string]Serial{"serial": drums}).Changes, put(drums, arm, false, true).Changes)})
		if fault == "" {
			s.Record = s.Record[:len(s.Record)-1]
			s.event(Event{Event: "crash"})
		}
		o.answer(either(fault == "", api.Unknown, api.Applied))
	}}.check(t)
}

func TestAnArmThatIsPutBackJustBeforeLiveDiesHasNotMoved(t *testing.T) {
	s := newStory()
	s.byHand(put(drums, arm, true, false))
	o := prepare(s).run(copying(bass, made))
	selecting := Event{Changes: slices.Concat(put(0, "track", nil, map[string]Serial{"serial": drums}).Changes, put(drums, arm, false, true).Changes)}
	o.cleanUp(selecting, put(drums, arm, true, false))
	s.Record = s.Record[:len(s.Record)-1]
	s.event(Event{Event: "crash"})
	o.answer(api.Unknown)
	assert.Empty(t, Judge(s.Evidence).Findings)
}

func TestAMatchIsPartialWithoutLiveOnlyForMeasuringRecordedTakes(t *testing.T) {
	const measure, trim = "Keep a copy of each take, and measure its loudness", "Turn the louder sides down"
	allowance{map[string]Breach{
		"nothing was recorded": FalseOutcome, "it was to record": FalseOutcome, "no step is done": FalseOutcome,
		"the trim is called done": FalseOutcome, "a match that never recorded is applied": FalseOutcome,
	}, func(s *story, fault string) {
		match(s).run(either(fault == "nothing was recorded", []Event{adding}, []Event{adding, firing})...).answer(api.Partial)
		if fault == "a match that never recorded is applied" {
			match(s).run().answer(api.Applied)
		}
		o := match(s)
		steps := either(fault == "it was to record", []string{"Add a temporary track", measure, trim}, []string{measure, trim})
		s.Calls[o.confirmation-1].Reply.Plan = &api.Plan{Steps: steps}
		done := steps[:either(fault == "no step is done", 0, either(fault == "the trim is called done", 2, 1))]
		o.answer(api.Partial)
		for _, call := range s.Calls[o.confirmation:] {
			call.Reply.Operation.StepsDone = done
		}
	}}.check(t)
}

func TestAnIgnoredArmIsAppliedOnlyIfNobodyIsToldThatItHolds(t *testing.T) {
	allowance{map[string]Breach{
		"matched at once": FalseOutcome, "matched to another client": FalseOutcome, "the wrong value": FalseOutcome,
		"the wrong track": FalseOutcome, "the call failed": FalseOutcome, "only the implicit arm is set": FalseOutcome,
	}, func(s *story, fault string) {
		s.byHand(put(bass, arm, false, true))
		call := Event{Member: "Track.arm", Track: either(fault == "the wrong track", drums, bass), Args: []any{fault == "the wrong value"}}
		call.Error = either(fault == "the call failed", "RuntimeError", "")
		call = either(fault == "only the implicit arm is set", put(bass, "implicit_arm", true, false), call)
		o := s.plan(api.SetTrack.Name, Args{TrackID: "bass", Arm: new(false)}).confirm().run(call).answer(api.Applied)
		s.Calls[o.confirmation].Reply.Operation.Readback = either(fault == "matched at once", api.Matched, api.Changed)
		if fault != "matched to another client" {
			s.byHand(put(bass, arm, true, false))
		}
		if later := o.reply(api.Applied); fault == "" || fault == "matched to another client" {
			later.Operation.Readback = api.Matched
			s.call("a2", api.GetOperation.Name, Args{}, later)
		}
	}}.check(t)
}

func TestAnAdoptionCarriesOverOnlySidesThatKeepTheirLetters(t *testing.T) {
	allowance{map[string]Breach{"under another letter": WrongTarget, "no side at all": WrongTarget}, func(s *story, fault string) {
		s.plan(api.PrepareInstrumentComparison.Name, Args{TrackID: "bass", Candidates: make([]api.Candidate, 2)}).confirm().
			run(copying(bass, made), copying(bass, made+1)).answer(api.Partial)
		s.show("handle", bass, made, made+1)
		o := s.plan(api.AdoptInstrumentComparison.Name, Args{Original: &api.Part{TrackID: "bass"}, Alternative: &api.Part{}, Replaces: "handle"}).confirm()
		s.Journal[1].Handle = "successor"
		o.run(put(bass, tag, "old", "new"), put(either(fault == "no side at all", drums, made), tag, "old", "new")).answer(api.Applied)
		s.show("successor", bass, either(fault == "under another letter", made+1, made))
	}}.check(t)
}

func TestTheScriptMayOnlyDropItsMarksUnasked(t *testing.T) {
	const before = `{"lease/a/arm":true,"lease/b/solo":true}`
	allowance{map[string]Breach{
		"a mark is added": WrongTarget, "a mark is altered": WrongTarget, "other data is set": WrongTarget, "a solo is put back too": WrongTarget,
	}, func(s *story, fault string) {
		data := func(marks string) string {
			text, _ := json.Marshal(map[string]string{marksKey: marks})
			return string(text)
		}
		after := either(fault == "a mark is added", `{"lease/c/arm":true}`, either(fault == "a mark is altered", `{"lease/a/arm":false}`, `{"lease/a/arm":true}`))
		calls := []Event{{
			Member: "Song.set_data", Args: []any{either(fault == "other data is set", "reprise.tag", marksKey), after},
			Changes: put(0, tag, data(before), data(after)).Changes,
		}}
		if fault == "a solo is put back too" {
			calls = append(calls, put(drums, solo, true, false))
		}
		(&told{story: s}).bracket("", "", calls)
	}}.check(t)
}

func TestAFrozenTracksNotesAreNoTarget(t *testing.T) {
	allowance{map[string]Breach{"still frozen": WrongTarget}, func(s *story, fault string) {
		prepare(s).run(copying(bass, made)).answer(api.Applied)
		o := s.plan(api.SyncComparisonNotes.Name, Args{Letters: []string{"B"}})
		if s.byHand(put(made, frozen, false, true)); fault == "" {
			s.byHand(put(made, frozen, true, false))
		}
		o.confirm().run(put(made, notes, []int{60}, []int{64})).answer(api.Applied)
	}}.check(t)
}
