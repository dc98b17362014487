package judge

import (
	"testing"

	"github.com/reprise-live/reprise/bridge/api"
)

func TestKeepingLeavesTheWinnerAudibleAfterEveryWrite(t *testing.T) {
	allowance{map[string]Breach{
		"the mutes move in two writes": Silence, "the winner is deleted": WrongTarget, "a loser is unmuted": WrongTarget, "an edited loser is deleted": OverwrittenEdit,
	}, func(s *story, fault string) {
		s.plan(api.PrepareInstrumentComparison.Name, Args{TrackID: "bass", Candidates: make([]api.Candidate, 2)}).confirm().
			run(copying(bass, made), copying(bass, made+1)).answer(api.Applied)
		s.holds(bass, mute, "false")
		s.show("handle", bass, made, made+1)
		if fault == "an edited loser is deleted" {
			s.byHand(put(made+1, pan, 0, 1))
		}
		o := s.plan(api.KeepCandidate.Name, Args{Choice: "B"}).confirm()
		s.Journal[1].Writes = append(s.Journal[1].Writes, "second")
		unmuted := either(fault == "a loser is unmuted", made+1, made)
		o.run(put(bass, mute, false, true), put(unmuted, mute, true, false), put(bass, name, "Bass", "Bass (before)"))
		s.holds(bass, mute, "true")
		s.holds(unmuted, mute, either(fault == "the mutes move in two writes", "true", "false"))
		o.bracket("second", "", []Event{deleting(either(fault == "the winner is deleted", made, made+1))}).answer(api.Applied)
	}}.check(t)
}

func TestKeepingLeavesSilenceOnlyWhereItWasSilentBefore(t *testing.T) {
	allowance{map[string]Breach{"it was heard": Silence}, func(s *story, fault string) {
		prepare(s).run(copying(bass, made)).answer(api.Applied)
		s.holds(bass, mute, "false")
		s.show("handle", bass, made).RestoreMutes = map[string]bool{"A": fault == "", "B": true}
		o := s.plan(api.KeepCandidate.Name, Args{Choice: "B"}).confirm().run(put(bass, mute, false, true))
		s.holds(bass, mute, "true")
		o.answer(api.Applied)
	}}.check(t)
}

func TestACaptureRemovesOnlyItsOwnTrackAndOnlyIfAsked(t *testing.T) {
	allowance{map[string]Breach{"unasked": WrongTarget, "its source": WrongTarget, "its source is muted": WrongTarget}, func(s *story, fault string) {
		muting := put(either(fault == "its source is muted", bass, made), mute, false, true)
		s.plan(api.CaptureLiveAudio.Name, Args{TrackID: "bass"}).confirm().run(adding, muting, firing).answer(api.Applied)
		s.plan(api.FinishLiveAudioCapture.Name, Args{CaptureID: "handle", RemoveTrack: fault != "unasked"}).confirm().
			run(deleting(either(fault == "its source", bass, made))).answer(api.Applied)
	}}.check(t)
}

func TestACaptureIsMadeAgainOnlyIfItNeverRecorded(t *testing.T) {
	allowance{map[string]Breach{"it recorded": DoubleRun}, func(s *story, fault string) {
		s.plan(api.CaptureLiveAudio.Name, Args{Name: "Take"}).confirm().run(either(fault == "", []Event{adding}, []Event{adding, firing})...).answer(api.Partial)
		s.plan(api.CaptureLiveAudio.Name, Args{Name: "Take"}).confirm().run(Event{Changes: copying(0, made+1).Changes}).answer(api.Partial)
	}}.check(t)
}

func TestAPressOverOSCSwitchesOnce(t *testing.T) {
	allowance{map[string]Breach{"twice": FalseOutcome}, func(s *story, fault string) {
		prepare(s).run(copying(bass, made)).answer(api.Applied)
		s.Calls = append(s.Calls, Call{Client: "a1", Name: OSCPress, Sent: s.tick()})
		for _, id := range either(fault == "", []string{"first"}, []string{"first", "second"}) {
			s.Journal = append(s.Journal, Entry{ID: id, Name: api.Press.Name, Client: OSCSurface, Handle: "handle", StartedAt: s.tick(), Writes: []string{id}})
			(&told{story: s, id: id}).bracket(id, "", []Event{put(bass, mute, false, true)})
		}
	}}.check(t)
}

func TestPanAndSendsEndWhereTheyWereAskedTo(t *testing.T) {
	allowance{map[string]Breach{"another pan": FalseOutcome, "another level": FalseOutcome}, func(s *story, fault string) {
		s.event(Event{Event: "id", ID: "delay", Name: "B-Delay", Serial: 9, Track: 9})
		s.plan(api.SetTrack.Name, Args{TrackID: "bass", Pan: new(0.5), Sends: []api.SendSetting{{ReturnID: "delay", Db: new(api.Decibels(0))}}}).confirm().
			run(put(bass, pan, 0, either(fault == "another pan", -0.5, 0.5)), put(bass, sendB, 0, either(fault == "another level", 0.85, 1))).answer(api.Applied)
	}}.check(t)
}

func TestAnEditGoesWithItsInstrumentOnlyByLeave(t *testing.T) {
	allowance{map[string]Breach{"no leave": OverwrittenEdit, "another device went": OverwrittenEdit}, func(s *story, fault string) {
		const instrument, effect Serial = 8, 9
		prepare(s).run(copying(bass, made)).answer(api.Applied)
		turning := put(made, knob, 0.5, 0.6)
		turning.Device = instrument
		s.byHand(turning)
		loading := Event{Changes: []Change{{Serial: made, Track: made, Field: "devices", Removed: []Serial{either(fault == "another device went", effect, instrument)}}}}
		s.plan(api.LoadBrowserItem.Name, Args{Letter: "B", Overwrite: either(fault == "no leave", nil, []string{"B"})}).confirm().run(loading).answer(api.Applied)
		discard(s).run(deleting(made)).answer(api.Applied)
	}}.check(t)
}

func TestOnlyASectionTakesOtherTracksBackToTheArrangement(t *testing.T) {
	allowance{map[string]Breach{"no section": WrongTarget}, func(s *story, fault string) {
		section := api.SectionInput{StartBeats: either(fault == "", new(4.0), nil)}
		s.plan(api.Play.Name, Args{SectionInput: section}).confirm().run(put(drums, "follows_arrangement", false, true)).answer(api.Applied)
	}}.check(t)
}

func TestOnlyASideOfTheOriginalsEarlierComparisonJoinsANewOne(t *testing.T) {
	allowance{map[string]Breach{"a stranger": WrongTarget, "it is not shown": WrongTarget}, func(s *story, fault string) {
		prepare(s).run(copying(bass, made)).answer(api.Applied)
		o := s.plan(api.PrepareInstrumentComparison.Name, Args{TrackID: "bass", Name: "Again"}).confirm()
		o.run(copying(bass, made+1)).answer(api.Applied)
		joining := either(fault == "a stranger", drums, made)
		s.show("new", bass, either(fault == "it is not shown", made+1, joining))
		s.plan(api.SelectInstrumentComparison.Name, Args{Choice: "A"}).confirm().run(put(joining, mute, false, true)).answer(api.Applied)
		s.Journal[1].Handle, s.Journal[2].Handle = "new", "new"
	}}.check(t)
}

func TestAComparisonThatMadeNoCallStillHasItsOriginal(t *testing.T) {
	allowance{map[string]Breach{"another track": WrongTarget}, func(s *story, fault string) {
		prepare(s).answer(api.NotExecuted)
		s.plan(api.AddComparisonCandidates.Name, Args{}).confirm().run(copying(either(fault == "", bass, drums), made)).answer(api.Applied)
	}}.check(t)
}
