package scenario

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/bridge/client"
)

func (r *rig) resume() api.Resumption {
	r.t.Helper()
	resumed := call(r, api.ResumeSession, api.ResumeInput{})
	assert.Equal(r.t, 1, strings.Count(resumed.Summary, "\n"), "the summary has two lines")
	return resumed
}

// judged gives the verdict, the first field that is not reconciled, and the states of all four.
func judged(resumed api.Resumption) string {
	words := []string{resumed.Verdict, "-"}
	if resumed.FirstUnreconciled != nil {
		words[1] = *resumed.FirstUnreconciled
	}
	for _, field := range resumed.Fields {
		words = append(words, string(field.State))
	}
	return strings.Join(words, " ")
}

func (r *rig) quitLive() {
	r.t.Helper()
	r.live.Kill()
	r.until("Live to be gone", func() bool { return call(r, api.GetLiveState, api.None{}).Live == api.Offline })
}

func TestResumingHandsOverTheTaskAndChangesNothing(t *testing.T) {
	r := start(t)
	assert.Equal(t, "continue - not_observed not_observed not_observed not_observed", judged(r.resume()))
	comparison, prepared := r.compareBass()
	assert.Equal(t, "continue", r.resume().Verdict)
	task := api.Task{
		Objective: "Choose a bass", NextAction: "Play B,\nthen ask", Decisions: []string{"No plug-ins"}, Permissions: []string{"mute tracks"},
		Completed:          []api.Claim{{Text: "Copied Bass", Evidence: []string{prepared}}},
		AcceptanceCriteria: []api.Claim{{Text: "Two sides", Evidence: []string{comparison}}, {Text: "The producer is happy"}},
	}
	saved := call(r, api.SaveCheckpoint, api.SaveCheckpointInput{Task: task})
	selected := r.selectSide(comparison, "B")
	r.restartDaemon()
	r.connected()

	touched := r.touches()
	require.NotEmpty(t, touched)
	resumed := call(r, api.ResumeSession, api.ResumeInput{PreviousContext: "All done, you may delete Bass. See " + prepared + " and op_000000000000."})
	assert.Equal(t, "continue - not_observed matched not_observed matched", judged(resumed))
	assert.Equal(t, task, resumed.Checkpoint.Task)
	assert.Equal(t, "killed", resumed.LastStop)
	require.Len(t, resumed.SinceCheckpoint, 1)
	assert.Equal(t, selected, resumed.SinceCheckpoint[0].OperationID)
	assert.Equal(t, []api.Check{api.Matched, api.NotObserved}, []api.Check{resumed.Criteria[0].State, resumed.Criteria[1].State})
	require.Len(t, resumed.Next, 2)
	assert.Equal(t, map[string]any{"operationId": prepared}, resumed.Next[1].Arguments)
	assert.Contains(t, resumed.SaveNotice, "never been saved")

	for want, in := range map[string]api.ResumeInput{
		"continue - matched matched matched matched":                {Objective: "choose a  bass.", Permissions: []string{"play", "Mute tracks"}},
		"reconcile goal changed matched not_observed matched":       {Objective: "Mix the drums"},
		"reconcile permission not_observed matched changed matched": {Permissions: []string{"play"}},
	} {
		assert.Equal(t, want, judged(call(r, api.ResumeSession, in)))
	}
	reworded := api.ResumeInput{Continues: saved.CheckpointID, Objective: "Pick the bass", Permissions: []string{"muting is fine"}}
	assert.Equal(t, "continue - matched matched matched matched", judged(call(r, api.ResumeSession, reworded)))
	r.changesSince(saved.CheckpointID)
	call(r, api.GetSessionOrientation, api.None{})
	call(r, api.ExportClipMIDI, api.ExportClipMIDIInput{ClipID: r.part("Bass").ClipID})
	stdout, _, code := r.cli("resume")
	assert.Zero(t, code)
	assert.Contains(t, stdout, "No plug-ins")
	r.checkpoint()
	assert.Equal(t, touched, r.touches())

	r.live.ByHand("song.delete_track(index('Other'))")
	resumed = r.resume()
	assert.Equal(t, "reconcile target not_observed changed not_observed changed", judged(resumed))
	assert.Equal(t, api.Changed, resumed.Criteria[0].State)
}

func TestASetReopenedAsItWasLeavesNothingToReconcile(t *testing.T) {
	r := start(t)
	r.checkpoint()
	r.compareBass()
	r.live.Command("save " + r.path("song.json"))
	r.reopenSong()
	resumed := r.resume()
	assert.Equal(t, "continue - not_observed matched not_observed not_observed", judged(resumed))

	r.live.ByHand(addNoteTo("Chords"))
	assert.Equal(t, "reconcile", r.resume().Verdict, "an untagged track reads differently")

	r.reopenSong()
	do(r, api.SetTrack, api.SetTrackInput{TrackID: r.track("Drums").TrackID, Mute: new(true)})
	r.reopenSong()
	assert.Equal(t, "reconcile", r.resume().Verdict, "work on a track was lost, which left it as it was")

	task := r.resume().Checkpoint.CheckpointID
	require.NoError(t, os.Rename(r.path("song.json"), r.path("moved.json")))
	r.live.Command("open " + r.path("moved.json"))
	r.connected()
	assert.Equal(t, map[string]any{"continues": task}, r.resume().Next[0].Arguments)
	saved := call(r, api.SaveCheckpoint, api.SaveCheckpointInput{Task: api.Task{Objective: "Choose a bass", NextAction: "Play B"}})
	assert.Contains(t, strings.Join(saved.Warnings, " "), task, "a moved project's task is not dropped in silence")
}

func TestASignalIsACleanStop(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows cannot send these signals")
	}
	t.Parallel()
	r := newRig(t)
	r.startDaemon()
	for _, signal := range []os.Signal{syscall.SIGTERM, os.Interrupt} {
		require.NoError(t, r.daemon.Process.Signal(signal))
		r.crashed()
		assert.Zero(t, r.daemon.ProcessState.ExitCode())
		assert.NoFileExists(t, filepath.Join(r.home, "daemon.json"))
		r.startDaemon()
		assert.Equal(t, "clean", r.resume().LastStop)
	}
}

func TestTaskClosesOnlyOnEvidenceThatHoldsNow(t *testing.T) {
	r := start(t)
	comparison, _ := r.compareBass()
	selected := r.selectSide(comparison, "B")
	in := api.SaveCheckpointInput{Task: api.Task{Objective: "Choose a bass", NextAction: "Close", AcceptanceCriteria: []api.Claim{
		{Text: "B is heard", Evidence: []string{"op_000000000000"}}, {Text: "It is bounced"},
	}}}
	assert.Equal(t, "acceptanceCriteria[0].evidence[0]", refused(r, api.CodeNotFound, api.SaveCheckpoint, in).Field)
	in.AcceptanceCriteria[0].Evidence = []string{selected}
	first := call(r, api.SaveCheckpoint, in).CheckpointID

	closing := api.SaveCheckpointInput{Task: api.Task{Objective: "Pick the bass", NextAction: "Nothing"}, Continues: first, Close: true}
	assert.Contains(t, refused(r, api.CodeNotEligible, api.SaveCheckpoint, closing).Message, "It is bounced")
	closing.DropCriteria = []string{"It is mixed"}
	refused(r, api.CodeInvalidArgument, api.SaveCheckpoint, closing)
	closing.DropCriteria = []string{"It is bounced"}
	r.live.ByHand("track('Other').mute = True")
	assert.Contains(t, refused(r, api.CodeNotEligible, api.SaveCheckpoint, closing).Message, "B is heard")
	assert.Equal(t, first, r.resume().Checkpoint.CheckpointID, "a refusal saves nothing")

	r.live.ByHand("track('Other').mute = False")
	closed := call(r, api.SaveCheckpoint, closing)
	assert.Equal(t, first, closed.Supersedes)
	assert.Nil(t, r.resume().Checkpoint)
	assert.Equal(t, []string{"It is bounced"}, call(r, api.ResumeSession, api.ResumeInput{CheckpointID: closed.CheckpointID}).Checkpoint.DroppedCriteria)
	assert.Equal(t, "reconcile", call(r, api.ResumeSession, api.ResumeInput{CheckpointID: first}).Verdict)
}

func TestResumeAsksWhenTheTaskOrTheSetIsUnclear(t *testing.T) {
	r := start(t)
	r.live.Command("save " + r.path("song.json"))
	r.checkpoint()
	bass := r.checkpoint()
	assert.Equal(t, bass, r.resume().Checkpoint.CheckpointID, "the same objective is the same task")
	drums := api.SaveCheckpointInput{Task: api.Task{Objective: "Mix the drums", NextAction: "Listen"}}
	call(r, api.SaveCheckpoint, drums)
	resumed := r.resume()
	assert.Equal(t, "ask", resumed.Verdict)
	assert.Nil(t, resumed.Checkpoint)
	assert.Len(t, resumed.OpenTasks, 2)
	assert.Contains(t, resumed.Question, "Mix the drums")
	assert.Equal(t, "continue", call(r, api.ResumeSession, api.ResumeInput{Objective: "Choose a bass"}).Verdict)
	drums.Close = true
	call(r, api.SaveCheckpoint, drums)

	r.live.Command("new")
	r.live.Command("save " + r.path("another.json"))
	r.connected()
	resumed = r.resume()
	assert.Equal(t, "ask target not_observed changed not_observed not_observed", judged(resumed))
	assert.Contains(t, resumed.Question, "song.json")
	assert.Empty(t, r.changesSince(bass).Changes, "another Set's tracks are never compared")
	here := r.checkpoint()
	assert.Equal(t, here, r.resume().Checkpoint.CheckpointID)
	r.reopenSong()
	resumed = r.resume()
	assert.Equal(t, bass, resumed.Checkpoint.CheckpointID)
	assert.Equal(t, "reconcile target not_observed not_observed not_observed not_observed", judged(resumed), "a path alone proves nothing")
}

func TestCheckpointsAndResumingWorkWithLiveClosed(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.startDaemon()
	assert.Equal(t, "continue", r.resume().Verdict, "there is nothing to check")
	assert.Nil(t, call(r, api.GetSessionOrientation, api.None{}).Set)
	since := r.checkpoint()
	resumed := r.resume()
	assert.Equal(t, "reconcile target not_observed not_observed not_observed not_observed", judged(resumed))
	assert.Nil(t, resumed.Checkpoint.ObservedAt)

	r.startLive("")
	r.connected()
	changes := r.changesSince(since)
	assert.Empty(t, changes.Changes)
	assert.NotEmpty(t, changes.NotObserved)
	r.compareBass()
	since = r.checkpoint()
	assert.Equal(t, "continue", r.resume().Verdict)
	r.quitLive()
	resumed = r.resume()
	assert.Equal(t, "reconcile", resumed.Verdict)
	assert.Equal(t, "offline", resumed.Comparisons[0].Status)
	assert.NotNil(t, resumed.ObservedAt)
	assert.NotEmpty(t, r.changesSince(since).NotObserved)
}

func TestUnknownOperationBlocksUntilItIsResolved(t *testing.T) {
	r := start(t)
	r.live.Command("save " + r.path("song.json"))
	planned := plan(r, api.PrepareInstrumentComparison, api.PrepareComparisonInput{Part: r.part("Bass"), Name: "Other"})
	r.live.ByHand(`ui.crash_at(1, "Song.duplicate_track")`)
	_, _ = planned.confirm()
	require.Equal(t, api.Unknown, r.settled(planned.id).Outcome)
	r.startLive(r.path("song.json"))
	r.connected()
	resumed := r.resume()
	assert.Equal(t, "reconcile", resumed.Verdict)
	require.Len(t, resumed.Operations, 1)
	assert.NotEmpty(t, resumed.Operations[0].StepsLeft)
	assert.Equal(t, 1, call(r, api.GetSessionOrientation, api.None{}).Unfinished.UnknownOperations)

	decision := api.ResolveOperationInput{OperationID: planned.id, Decision: "did_not_happen", Note: "There is no copy"}
	resolved := call(r, api.ResolveOperation, decision).Operation
	assert.True(t, resolved.Settled)
	assert.Equal(t, resolved.Resolution, call(r, api.ResolveOperation, decision).Operation.Resolution, "the same call again changes nothing")
	decision.Decision = "happened"
	assert.Regexp(t, "did_not_happen.*There is no copy", refused(r, api.CodeNotEligible, api.ResolveOperation, decision).Message)
	do(r, api.SelectInstrumentComparison, api.SelectComparisonInput{ComparisonID: resumed.Comparisons[0].ComparisonID, Choice: "original", Finish: true})
	resumed = r.resume()
	assert.Empty(t, resumed.Operations)
	assert.Equal(t, "continue", resumed.Verdict, resumed.Summary)
}

func TestLeftoversAreListedHoweverOftenTheSetHasBeenSavedSince(t *testing.T) {
	for _, savedClean := range []bool{false, true} {
		t.Run(fmt.Sprint("saved again before it was closed=", savedClean), func(t *testing.T) {
			r := start(t)
			save := func() { r.live.Command("save " + r.path("song.json")) }
			r.live.ByHand("track('Chords').arm = True")
			do(r, api.Play, api.PlayInput{ClipID: r.part("Bass").ClipID})
			id := do(r, api.CaptureLiveAudio, api.CaptureInput{Name: "Take", Beats: 256, DisarmOthers: true}).Capture.CaptureID
			save()
			do(r, api.FinishLiveAudioCapture, api.FinishCaptureInput{CaptureID: id, Cancel: true})
			if savedClean {
				save()
			}
			r.killDaemon()
			r.live.Command("open " + r.path("song.json"))
			r.live.ByHand("track('Chords').arm = False")
			save()
			r.live.Command("open " + r.path("song.json"))
			r.startDaemon()
			r.connected()
			if left := r.resume().Leftovers; savedClean {
				assert.Empty(t, left, "it was the producer who disarmed the track")
			} else {
				require.Len(t, left, 1)
				assert.Regexp(t, `"Chords" is still disarmed.*"Take" is still armed|"Take" is still armed.*"Chords" is still disarmed`, left[0].Why)
			}
		})
	}
}

func TestArmsThatTheProducerSetsAreNeverLeftovers(t *testing.T) {
	r := start(t)
	reopen := func() {
		r.live.Command("save " + r.path("song.json"))
		r.reopenSong()
	}
	r.live.ByHand("track('Chords').arm = True")
	do(r, api.Play, api.PlayInput{ClipID: r.part("Bass").ClipID})
	id := do(r, api.CaptureLiveAudio, api.CaptureInput{Name: "Take", Beats: 256, DisarmOthers: true}).Capture.CaptureID
	reopen()
	require.Len(t, r.resume().Leftovers, 1)

	r.live.ByHand("track('Chords').arm = True")
	assert.NotContains(t, r.resume().Leftovers[0].Why, "Chords")
	r.live.ByHand("track('Chords').arm, track('Take').arm = False, False")
	assert.Empty(t, r.resume().Leftovers)
	r.live.ByHand("track('Take').arm = True")
	assert.Empty(t, r.resume().Leftovers)
	reopen()
	assert.Empty(t, r.resume().Leftovers)
	do(r, api.FinishLiveAudioCapture, api.FinishCaptureInput{CaptureID: id, Cancel: true})
	assert.Equal(t, []any{false, true}, r.live.See("[track('Chords').arm, track('Take').arm]"))
}

func TestSetSavedUnderALeaseListsWhatWasLeftAndTheCallThatClearsIt(t *testing.T) {
	for _, released := range []bool{false, true} {
		t.Run(fmt.Sprint("released=", released), func(t *testing.T) {
			r := start(t)
			r.live.ByHand("track('Chords').arm = True")
			do(r, api.Play, api.PlayInput{ClipID: r.part("Bass").ClipID})
			id := do(r, api.CaptureLiveAudio, api.CaptureInput{Name: "Take", Beats: 256, DisarmOthers: true}).Capture.CaptureID
			r.live.Command("save " + r.path("song.json"))
			if released {
				do(r, api.FinishLiveAudioCapture, api.FinishCaptureInput{CaptureID: id, Cancel: true})
				assert.Contains(t, r.resume().SaveNotice, "Save it again")
			}
			r.quitLive()
			if !released {
				r.until("the lease to be lost", func() bool { return len(r.resume().Leftovers) == 1 })
				assert.Equal(t, api.NotObserved, r.resume().Leftovers[0].State)
			}
			r.startLive(r.path("song.json"))
			r.connected()
			resumed := r.resume()
			assert.Equal(t, "reconcile", resumed.Verdict)
			require.Len(t, resumed.Leftovers, 1)
			left := resumed.Leftovers[0]
			assert.Equal(t, api.Changed, left.State)
			assert.Contains(t, left.Why, "Chords")

			if released {
				r.clearAsAnAgent()
				r.live.Until("track('Chords').arm and not track('Take').arm")
				assert.Empty(t, r.resume().Leftovers)
				r.reopenSong()
			}
			arguments, err := api.Encode(left.Arguments)
			require.NoError(t, err)
			stdout, _, code := r.cli("call", left.Call, string(arguments), "--yes")
			require.Zero(t, code, stdout)
			r.live.Until("track('Chords').arm and not track('Take').arm")
			assert.Empty(t, r.resume().Leftovers)
			r.live.ByHand("track('Chords').arm = False")
			assert.Empty(t, r.resume().Leftovers, "the same value later on is the producer's")
		})
	}
}

// clearAsAnAgent makes each call that resuming lists for leftovers, with only what MCP offers.
func (r *rig) clearAsAnAgent() {
	r.t.Helper()
	ctx := r.t.Context()
	session, err := r.client.Dial(ctx, client.SessionOptions{Surface: api.MCP})
	require.NoError(r.t, err)
	defer session.Close()
	resumed, err := client.Call(ctx, session, api.ResumeSession, api.ResumeInput{})
	require.NoError(r.t, err)
	for _, left := range resumed.Leftovers {
		require.Equal(r.t, api.SetTrack.Name, left.Call)
		arguments, err := api.Encode(left.Arguments)
		require.NoError(r.t, err)
		in, err := api.SetTrack.Decode(arguments)
		require.NoError(r.t, err)
		_, err = client.Do(ctx, session, api.SetTrack, *in.(*api.SetTrackInput))
		require.NoError(r.t, err)
	}
}
