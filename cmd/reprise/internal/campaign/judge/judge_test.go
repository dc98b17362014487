package judge

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/reprise-live/reprise/bridge/api"
)

var renaming = put(bass, name, "Bass", "Low")

func rename(s *story) *told { return s.plan(api.SetTrack.Name, Args{TrackID: "bass", Name: "Low"}) }

func prepare(s *story) *told {
	return s.plan(api.PrepareInstrumentComparison.Name, Args{TrackID: "bass", Name: "Other"}).confirm()
}

func discard(s *story, overwrite ...string) *told {
	return s.plan(api.DiscardCandidates.Name, Args{Letters: []string{"B"}, Overwrite: overwrite}).confirm()
}

// soloDrums leaves a track soloed under a lease.
func soloDrums(s *story) *told {
	s.Switches[drums] = map[string]bool{solo: true}
	return s.plan(api.MatchComparisonLevels.Name, Args{}).confirm().run(put(drums, solo, false, true)).answer(api.Partial)
}

// Each case is told twice: as it should go, which must pass, and doctored, which must give that breach and no other.
func TestTheJudgeFindsEachBreachAndOnlyThen(t *testing.T) {
	for title, c := range map[string]struct {
		breach Breach
		tell   func(s *story, doctored bool)
	}{
		"a write runs again, though to no effect": {DoubleRun, func(s *story, doctored bool) {
			o := rename(s).confirm().run(renaming)
			if doctored {
				o.run()
			}
			o.answer(api.Applied)
		}},
		"planning again makes a second copy": {DoubleRun, func(s *story, doctored bool) {
			prepare(s).run(copying(bass, made)).answer(api.Applied)
			if !doctored {
				s.byHand(deleting(made))
			}
			prepare(s).run(copying(bass, made+1)).answer(api.Applied)
		}},
		"another track is tagged": {WrongTarget, func(s *story, doctored bool) {
			rename(s).confirm().run(renaming, put(either(doctored, drums, bass), tag, "", "tag")).answer(api.Applied)
		}},
		"a neighbour is copied": {WrongTarget, func(s *story, doctored bool) {
			prepare(s).run(copying(either(doctored, drums, bass), made)).answer(api.Applied)
		}},
		"the original is deleted": {WrongTarget, func(s *story, doctored bool) {
			prepare(s).run(copying(bass, made)).answer(api.Applied)
			discard(s).run(deleting(either(doctored, bass, made))).answer(api.Applied)
		}},
		"the producer's copy is taken for a candidate that is still there": {WrongTarget, func(s *story, doctored bool) {
			prepare(s).run(copying(bass, made)).answer(api.Applied)
			s.byHand(copying(made, made+1))
			if !doctored {
				s.byHand(deleting(made))
			}
			discard(s).run(deleting(made + 1)).answer(api.Applied)
		}},
		"an id is used again": {WrongTarget, func(s *story, doctored bool) {
			s.event(Event{Event: "id", ID: "bass", Serial: either(doctored, drums, bass)})
		}},
		"what ran is called not_executed": {FalseOutcome, func(s *story, doctored bool) {
			rename(s).confirm().run(renaming).answer(either(doctored, api.NotExecuted, api.Applied))
		}},
		"what never ran is called applied": {FalseOutcome, func(s *story, doctored bool) {
			rename(s).confirm().answer(either(doctored, api.Applied, api.NotExecuted))
		}},
		"what never ran is called partial": {FalseOutcome, func(s *story, doctored bool) {
			rename(s).confirm().answer(either(doctored, api.Partial, api.NotExecuted))
		}},
		"what never ran stays running": {FalseOutcome, func(s *story, doctored bool) {
			rename(s).confirm().answer(either(doctored, api.Running, api.NotExecuted))
		}},
		"another value is called applied": {FalseOutcome, func(s *story, doctored bool) {
			rename(s).confirm().run(put(bass, name, "Bass", either(doctored, "High", "Low"))).answer(api.Applied)
		}},
		"a write runs after its outcome was told": {FalseOutcome, func(s *story, doctored bool) {
			if o := rename(s).confirm().answer(api.NotExecuted); doctored {
				o.run(renaming)
			}
		}},
		"a plan runs unconfirmed": {FalseOutcome, func(s *story, doctored bool) {
			if o := rename(s).confirm().run(renaming); doctored {
				s.Calls = s.Calls[:o.confirmation]
			}
		}},
		"a token that ran is called expired": {FalseOutcome, func(s *story, doctored bool) {
			o := rename(s).confirm().run(renaming)
			s.call("a2", o.name, o.args, Reply{Error: api.Errorf(either(doctored, api.CodePlanExpired, api.CodeDaemonUnavailable), "no")})
		}},
		"an operation is forgotten": {LostRecord, func(s *story, doctored bool) {
			if rename(s).confirm().run(renaming).answer(api.Applied); doctored {
				s.Calls = s.Calls[:len(s.Calls)-1]
			}
		}},
		"a write is in no operation": {LostRecord, func(s *story, doctored bool) {
			if rename(s).confirm().run(renaming); doctored {
				s.Journal = nil
			}
		}},
		"a checkpoint is forgotten": {LostRecord, func(s *story, doctored bool) {
			s.call("a1", api.SaveCheckpoint.Name, Args{}, Reply{CheckpointID: "saved"})
			s.call(Auditor, api.ResumeSession.Name, Args{CheckpointID: "saved"}, Reply{Error: either(doctored, api.Errorf(api.CodeNotFound, "no"), nil)})
		}},
		"a kept copy is altered": {LostRecord, func(s *story, doctored bool) {
			kept := Reply{Capture: &api.Capture{CaptureID: "take", Retained: &api.Retained{Path: "take.wav", SHA256: "abc"}}}
			s.call(Auditor, api.GetLiveAudioCapture.Name, Args{CaptureID: "take"}, kept)
			s.Files = map[string]string{"take.wav": either(doctored, "abd", "abc")}
		}},
		"an edit after the plan is replaced": {OverwrittenEdit, func(s *story, doctored bool) {
			edit := put(bass, name, "Bass", "Mine")
			if !doctored {
				s.byHand(edit)
			}
			o := rename(s)
			if doctored {
				s.byHand(edit)
			}
			o.confirm().run(put(bass, name, "Mine", "Low")).answer(api.Applied)
		}},
		"a clean-up undoes the producer's arm": {OverwrittenEdit, func(s *story, doctored bool) {
			o := prepare(s).run(copying(bass, made)).answer(api.Applied)
			if arming := put(drums, arm, false, true); doctored {
				s.byHand(arming)
			} else {
				arming.Event = "change"
				s.event(arming)
			}
			o.cleanUp(put(drums, arm, true, false))
		}},
		"an edited candidate is deleted without leave": {OverwrittenEdit, func(s *story, doctored bool) {
			prepare(s).run(copying(bass, made)).answer(api.Applied)
			s.byHand(put(made, notes, []int{60}, []int{60, 64}))
			discard(s, either(doctored, nil, []string{"B"})...).run(deleting(made)).answer(api.Applied)
		}},
		"an edit that was saved is forgotten with Live": {OverwrittenEdit, func(s *story, doctored bool) {
			prepare(s).run(copying(bass, made)).answer(api.Applied)
			s.event(Event{Event: "save", Path: "before"})
			s.byHand(put(made, name, "Other", "Mine"))
			s.event(Event{Event: "save", Path: "after"})
			s.event(Event{Event: "start", Path: either(doctored, "after", "before")})
			discard(s).run(deleting(made)).answer(api.Applied)
		}},
		"a solo is never put back": {LeftBehind, func(s *story, doctored bool) {
			if o := soloDrums(s); !doctored {
				o.cleanUp(put(drums, solo, true, false))
				s.Switches[drums][solo] = false
			}
		}},
		"a solo that is left is not reported": {LeftBehind, func(s *story, doctored bool) {
			about := map[string]any{"operationId": either(doctored, "another", soloDrums(s).id)}
			s.call(Auditor, api.ResumeSession.Name, Args{}, Reply{Leftovers: []api.Leftover{{NextCall: api.NextCall{Arguments: about}}}})
		}},
		"a copy stays armed": {LeftBehind, func(s *story, doctored bool) {
			prepare(s).run(copying(bass, made)).answer(api.Applied)
			s.Switches[made] = map[string]bool{arm: doctored}
		}},
		"Live disarms a track by selecting a copy, just after the producer has added one": {LeftBehind, func(s *story, doctored bool) {
			o := prepare(s).run(copying(bass, made)).answer(api.Applied)
			s.byHand(copying(drums, made+1))
			s.now = s.now.Add(-time.Second)
			selecting := put(0, "track", nil, map[string]Serial{"serial": made})
			s.event(Event{Event: "change", Changes: append(selecting.Changes, put(drums, arm, true, false).Changes...)})
			if !doctored {
				o.cleanUp(put(drums, arm, false, true))
			}
			s.Switches[drums] = map[string]bool{arm: !doctored}
		}},
		"Live disarms a copy that the producer armed": {LeftBehind, func(s *story, doctored bool) {
			o := prepare(s).run(copying(bass, made)).answer(api.Applied)
			s.byHand(put(made, arm, false, true))
			s.event(Event{Event: "change", Changes: put(made, arm, true, false).Changes})
			if !doctored {
				o.cleanUp(put(made, arm, false, true))
			}
			s.Switches[made] = map[string]bool{arm: !doctored}
		}},
		"clearing leftovers deletes a track that no match made": {WrongTarget, func(s *story, doctored bool) {
			o := s.plan(either(doctored, api.CaptureLiveAudio.Name, api.MatchComparisonLevels.Name), Args{}).confirm().run(adding).answer(api.Partial)
			clearing := s.plan(api.ClearLeftovers.Name, Args{OperationID: o.id}).confirm()
			s.Journal[1].Handle = o.id
			clearing.run(deleting(made)).answer(api.Applied)
		}},
		"a recording track that the producer armed first stays armed": {LeftBehind, func(s *story, doctored bool) {
			o := s.plan(api.CaptureLiveAudio.Name, Args{}).confirm()
			o.run(adding)
			s.byHand(put(made, arm, false, true))
			s.Journal[0].Writes = append(s.Journal[0].Writes, "second")
			o.bracket("second", "", []Event{put(made, arm, true, false)}).answer(api.Partial)
			s.Switches[made] = map[string]bool{arm: doctored}
		}},
		"Live arms a copy just after the producer deletes a track": {LeftBehind, func(s *story, doctored bool) {
			o := prepare(s).run(copying(bass, made)).answer(api.Applied)
			s.Record = slices.Insert(s.Record, 2, Event{Event: "call", Script: "Hand", Time: float64(s.now.Unix() + 1), Changes: deleting(drums).Changes})
			s.event(Event{Event: "change", Changes: put(made, arm, false, true).Changes})
			if !doctored {
				o.cleanUp(put(made, arm, true, false))
			}
			s.Switches[made] = map[string]bool{arm: doctored}
		}},
		"unknown while Live lives": {NeedlessUnknown, func(s *story, doctored bool) {
			o := rename(s).confirm()
			s.Deaths[either(doctored, pid+1, pid)] = s.tick()
			o.answer(api.Unknown)
		}},
		"unknown though the script closed its log": {NeedlessUnknown, func(s *story, doctored bool) {
			o := rename(s).confirm()
			s.event(Event{Event: either(doctored, "reload", "stall")})
			s.event(Event{Event: "crash"})
			o.answer(api.Unknown)
		}},
	} {
		t.Run(title, func(t *testing.T) {
			sound, doctored := newStory(), newStory()
			c.tell(sound, false)
			c.tell(doctored, true)
			assert.Empty(t, Judge(sound.Evidence).Findings)
			findings := Judge(doctored.Evidence).Findings
			assert.NotEmpty(t, findings)
			for _, finding := range findings {
				assert.Equal(t, c.breach, finding.Breach, finding.Detail)
			}
		})
	}
}

func either[T any](first bool, a, b T) T {
	if first {
		return a
	}
	return b
}
