package judge

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/reprise-live/reprise/bridge/api"
)

const savedNote, lostNote, lateNote = "0:40@0+1", "0:72@0+1", "0:73@0+1"

// loseWork saves, edits a clip and a fader, waits, edits once more, and crashes.
func loseWork(s *story) {
	s.holds(bass, notes, savedNote, volume, "0.85", pan, "0")
	s.holds(drums, volume, "0.85")
	s.event(Event{Event: "save", Path: "song"})
	s.edit(bass, notes, savedNote+" "+lostNote)
	s.edit(bass, volume, "0.5")
	s.now = s.now.Add(TimelineDelay)
	s.edit(bass, notes, savedNote+" "+lostNote+" "+lateNote)
	s.edit(bass, pan, "1")
	s.Deaths[pid] = s.tick()
	s.event(Event{Event: "start", Path: "song", Tracks: []struct{ Serial Serial }{{bass}, {drums}}})
	s.holds(bass, notes, savedNote, volume, "0.85", pan, "0")
}

func recovering(s *story) *told { return s.plan(api.RecoverWork.Name, Args{}).confirm() }

func nothingLeft(s *story) {
	s.call(Rescuer, api.RecoverWork.Name, Args{}, Reply{WriteReply: api.WriteReply{AlreadyPresent: true}})
}

func TestWorkOlderThanTheDelayComesBackOnceAndOverwritesNothing(t *testing.T) {
	tell := func(s *story, fault string) {
		loseWork(s)
		calls := []Event{adding, put(bass, volume, 0.85, 0.5)}
		switch fault {
		case "the fader stays":
			calls = calls[:1]
		case "the producer has moved the fader":
			s.edit(bass, volume, "0.6")
			calls[1] = put(bass, volume, 0.6, 0.5)
		case "another fader moves":
			calls = append(calls, put(drums, volume, 0.85, 0.5))
		case "a clip is replaced":
			calls = append(calls, Event{Member: "ClipSlot.delete_clip", Changes: []Change{{Serial: 9, Track: bass, Field: "clip", Removed: []Serial{10}}}})
		}
		o := recovering(s).run(calls...)
		s.holds(bass, volume, either(fault == "the fader stays", "0.85", "0.5"))
		s.holds(made, notes, either(fault == "the note stays away", savedNote, savedNote+" "+lostNote))
		if fault == "the note comes twice" {
			s.holds(made+1, notes, lostNote)
		}
		o.answer(api.Applied)
		nothingLeft(s)
	}
	allowance{map[string]Breach{
		"the note stays away": NotGivenBack, "the fader stays": NotGivenBack, "the note comes twice": GivenTwice,
		"the producer has moved the fader": OverwrittenEdit, "another fader moves": WrongTarget, "a clip is replaced": WrongTarget,
	}, tell}.check(t)
	s := newStory()
	tell(s, "")
	assert.Equal(t, Recovered{Crashes: 1, Notes: 1, NotesBack: 1, Values: 1, ValuesBack: 1}, Judge(s.Evidence).Recovered)
}

func TestAValueThatTheProducerHasMovedSinceTheCrashIsNotOwed(t *testing.T) {
	allowance{map[string]Breach{"another value": NotGivenBack}, func(s *story, fault string) {
		loseWork(s)
		s.edit(bass, either(fault == "", volume, pan), "0.6")
		o := recovering(s).run(adding)
		s.holds(made, notes, lostNote)
		o.answer(api.Applied)
		nothingLeft(s)
	}}.check(t)
}

func TestALostTrackComesBackWithItsMixer(t *testing.T) {
	allowance{map[string]Breach{"another level": NotGivenBack}, func(s *story, fault string) {
		s.event(Event{Event: "save"})
		s.holds(made+1, notes, lostNote, volume, "0.5")
		s.Deaths[pid] = s.now.Add(TimelineDelay + time.Second)
		s.now = s.Deaths[pid]
		s.event(Event{Event: "start"})
		o := recovering(s).run(adding)
		s.holds(made, notes, lostNote, volume, either(fault == "", "0.5", "0.85"))
		o.answer(api.Applied)
		nothingLeft(s)
	}}.check(t)
}

func TestARevertPutsBackOnlyWhatItsOperationLeft(t *testing.T) {
	allowance{map[string]Breach{"another value": WrongTarget, "another track": WrongTarget, "the producer's name": WrongTarget}, func(s *story, fault string) {
		id, from := rename(s).confirm().run(renaming).answer(api.Applied).id, "Low"
		if fault == "the producer's name" {
			from = "Mine"
			s.byHand(put(bass, name, "Low", from))
		}
		back := put(either(fault == "another track", drums, bass), name, from, either(fault == "another value", "High", "Bass"))
		s.plan(api.RevertOperation.Name, Args{OperationID: id}).confirm().run(back).answer(api.Applied)
	}}.check(t)
}

func TestARevertMayTypeTheNameThatLiveHadMadeUp(t *testing.T) {
	allowance{map[string]Breach{"a name never shown": WrongTarget}, func(s *story, fault string) {
		s.holds(bass, name, `"2-MIDI"`)
		id := rename(s).confirm().run(put(bass, name, "", "Low")).answer(api.Applied).id
		back := put(bass, name, "Low", either(fault != "", "3-MIDI", "2-MIDI"))
		s.plan(api.RevertOperation.Name, Args{OperationID: id}).confirm().run(back).answer(api.Applied)
	}}.check(t)
}

func TestARevertOfWorkOnATrackAndItsCopyIsJudgedForEach(t *testing.T) {
	allowance{map[string]Breach{"the copy gets its source's": WrongTarget}, func(s *story, fault string) {
		s.byHand(copying(bass, made))
		s.event(Event{Event: "id", ID: "copy", Serial: made, Track: made})
		both := Args{Original: &api.Part{TrackID: "bass"}, Alternative: &api.Part{TrackID: "copy"}}
		id := s.plan(api.AdoptInstrumentComparison.Name, both).confirm().run(put(bass, pan, 0, 1), put(made, pan, 1, 0.5)).answer(api.Applied).id
		back := put(made, pan, 0.5, either(fault == "", 1, 0))
		s.plan(api.RevertOperation.Name, Args{OperationID: id}).confirm().run(put(bass, pan, 1, 0), back).answer(api.Applied)
	}}.check(t)
}
