package judge

import (
	"testing"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/live/diff"
)

func edited(field diff.Field) api.Change {
	return api.Change{Kind: "edited", Code: string(field), TrackID: new(api.TrackID("bass"))}
}

func checkpoint(s *story) {
	s.holds(bass, volume, "0.85", pan, "0", notes, savedNote)
	s.call("a1", api.SaveCheckpoint.Name, Args{}, Reply{CheckpointID: "then"})
	s.call(Auditor, api.ResumeSession.Name, Args{CheckpointID: "then"}, Reply{})
	s.event(Event{Event: "save"})
}

func TestChangesAreThoseThatHappenedAndNoOthers(t *testing.T) {
	for _, since := range []string{"then", LastSave} {
		allowance{map[string]Breach{
			"the pan too": FalseChange, "the track is called removed": FalseChange, "an undoing that never was": FalseChange,
			"no fader": MissedEdit, "no notes": MissedEdit, "a new track": MissedEdit,
		}, func(s *story, fault string) {
			checkpoint(s)
			s.edit(bass, volume, "0.5")
			s.edit(bass, notes, lostNote)
			changes := []api.Change{edited(diff.Volume), edited(diff.Notes)}
			switch fault {
			case "the pan too", "an undoing that never was":
				changes = append(changes, edited(diff.Pan))
				changes[2].Undoes = either(fault == "the pan too", "", "op")
			case "the track is called removed":
				changes = append(changes, edited(diff.Track))
			case "no fader":
				changes = changes[1:]
			case "no notes":
				changes = changes[:1]
			case "a new track":
				s.holds(made, volume, "0.85")
			}
			s.call("a1", api.GetChanges.Name, Args{Since: since}, Reply{Changes: changes})
		}}.check(t)
	}
}

func TestAnEditMayGoUntoldOnlyIfItsTrackWasNotComparedOrItCameDuringTheReading(t *testing.T) {
	allowance{map[string]Breach{"another track": MissedEdit, "another reason": MissedEdit, "before the reading": MissedEdit}, func(s *story, fault string) {
		checkpoint(s)
		s.event(Event{Event: "id", ID: "drums", Serial: drums, Track: drums})
		s.holds(drums, volume, "0.85")
		s.Record[len(s.Record)-1].Time = s.Record[0].Time
		s.edit(bass, volume, "0.5")
		began := s.now.Add(s.step / 2)
		s.edit(drums, volume, "0.5")
		s.call("a1", api.GetChanges.Name, Args{Since: "then"}, Reply{NotObserved: []api.Unobserved{{
			Code: string(either(fault == "another reason", diff.LanesHidden, diff.SharedTag)), TrackID: either[api.TrackID](fault == "another track", "drums", "bass"),
		}}})
		if fault != "before the reading" {
			s.Calls[len(s.Calls)-1].Sent = began
		}
	}}.check(t)
}

func TestACopyMayPassForATrackOnlyOnceThatHasGone(t *testing.T) {
	allowance{map[string]Breach{"it is still there": MissedEdit}, func(s *story, fault string) {
		checkpoint(s)
		s.byHand(copying(bass, made))
		if s.holds(made, volume, "0.85"); fault == "" {
			s.holds(bass)
		}
		s.call("a1", api.GetChanges.Name, Args{Since: "then"}, Reply{})
	}}.check(t)
}

func TestATinyFaderMoveMayGoUntoldOnlyAgainstAFile(t *testing.T) {
	allowance{map[string]Breach{"against a checkpoint": MissedEdit, "a larger one": MissedEdit}, func(s *story, fault string) {
		checkpoint(s)
		s.byHand(put(bass, "volume", 0.85, 0.852))
		s.holds(bass, volume, either(fault == "a larger one", "0.86", "0.852"))
		s.call("a1", api.GetChanges.Name, Args{Since: either(fault == "against a checkpoint", "then", LastSave)}, Reply{})
	}}.check(t)
}

func TestACopyMayPassForItsRenamedSourceOnlyAfterAReload(t *testing.T) {
	allowance{map[string]Breach{"there was no reload": MissedEdit}, func(s *story, fault string) {
		s.holds(bass, name, `"Bass"`)
		checkpoint(s)
		s.byHand(copying(bass, made))
		s.holds(made, name, `"Bass"`)
		if s.holds(bass, name, `"Old"`); fault == "" {
			s.event(Event{Event: "reload"})
		}
		s.call("a1", api.GetChanges.Name, Args{Since: "then"}, Reply{})
	}}.check(t)
}

func TestACopyMayPassForItsEditedSourceOnlyAsLikely(t *testing.T) {
	allowance{map[string]Breach{"it is called proved": MissedEdit}, func(s *story, fault string) {
		s.holds(bass, name, `"Bass"`)
		checkpoint(s)
		s.byHand(copying(bass, made))
		s.holds(made, name, `"Bass"`, notes, savedNote)
		s.holds(bass, notes, lostNote)
		s.event(Event{Event: "reload"})
		s.event(Event{Event: "id", ID: "copy", Serial: made, Track: made})
		moved := api.Change{TrackID: new(api.TrackID("copy")), Code: string(diff.Position), Basis: either(fault == "", "likely", "file")}
		s.call("a1", api.GetChanges.Name, Args{Since: "then"}, Reply{Changes: []api.Change{moved}})
	}}.check(t)
}

func TestASourceMayBeCalledNewInItsCopysPlaceOnlyAsLikely(t *testing.T) {
	allowance{map[string]Breach{"it is called certain": FalseChange}, func(s *story, fault string) {
		s.holds(bass, name, `"Bass"`)
		checkpoint(s)
		s.byHand(copying(bass, made))
		s.holds(made, name, `"Bass"`, volume, "0.85", pan, "0", notes, savedNote)
		s.event(Event{Event: "reload"})
		s.event(Event{Event: "id", ID: "copy", Serial: made, Track: made})
		changes := []api.Change{edited(diff.Track)}
		if changes[0].Basis = "likely"; fault != "" {
			changes = []api.Change{edited(diff.Track), {TrackID: new(api.TrackID("copy")), Code: string(diff.Track)}}
		}
		s.call("a1", api.GetChanges.Name, Args{Since: "then"}, Reply{Changes: changes})
	}}.check(t)
}

func TestATrackIsCalledRemovedThoughItIsThereOnlyIfLiveReplacedTheObject(t *testing.T) {
	allowance{map[string]Breach{"the script was reloaded": FalseChange}, func(s *story, fault string) {
		s.event(Event{Event: "id", ID: "track_aaaaaaaaaaaa_1", Serial: bass, Track: bass})
		checkpoint(s)
		s.event(Event{Event: "id", ID: either(fault == "", "track_aaaaaaaaaaaa_2", "track_bbbbbbbbbbbb_1"), Serial: bass, Track: bass})
		s.call("a1", api.GetChanges.Name, Args{Since: "then"}, Reply{Changes: []api.Change{edited(diff.Track)}})
	}}.check(t)
}
