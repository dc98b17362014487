package demo

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/bridge/client"
	"github.com/reprise-live/reprise/live"
)

const (
	takeSeconds = 4
	// stallTime is long enough to start a client and kill it, and within a write's deadline.
	stallTime = 3 * time.Second
)

// story is what the demo knows as it goes.
type story struct {
	*Stage
	part         part
	tracksBefore int
	prepare      api.PrepareComparisonInput
	// choice is the switch whose reply is lost, with its token.
	choice    api.SelectComparisonInput
	captureID string
}

// Interrupt compares and captures, kills the client and the daemon with a reply unsent, finishes the job, and then gets back what a crash of Live takes.
func (s *Stage) Interrupt(ctx context.Context) (err error) {
	t := &story{Stage: s}
	if t.part, t.tracksBefore, err = s.setScene(ctx); err != nil {
		return err
	}
	for i, act := range []struct {
		title string
		play  func(context.Context) error
	}{
		{"Prepare a comparison", t.compare},
		{"Start a capture", t.capture},
		{"Switch to B, and kill the client and the daemon before the reply", t.crash},
		{"Start again, and see what survived", t.survey},
		{"Try again, as an agent that lost its reply would", t.retry},
		{"Finish the job", t.finish},
		{"Lose unsaved notes in a crash of Live", t.lose},
		{"Get them back", t.getBack},
	} {
		s.sayf("\n%d. %s", i+1, act.title)
		if err := act.play(ctx); err != nil {
			return fmt.Errorf("%s: %w", act.title, err)
		}
	}
	return nil
}

func (t *story) compare(ctx context.Context) error {
	t.prepare = api.PrepareComparisonInput{Part: t.part.Part, Name: "Other sound"}
	reply, err := client.Do(ctx, t.client, api.PrepareInstrumentComparison, t.prepare)
	if err != nil {
		return err
	}
	c := reply.Comparison
	t.choice = api.SelectComparisonInput{ComparisonID: c.ComparisonID, Choice: c.Alternatives[0].Letter}
	t.sayf("   %s is %s (%d notes in its clip), and %s is the copy %s: %s, readback %s.", c.Original.Letter, live.Quote(c.Original.Name), t.part.notes,
		c.Alternatives[0].Letter, live.Quote(c.Alternatives[0].Name), reply.Operation.Outcome, reply.Operation.Readback)
	return nil
}

func (t *story) capture(ctx context.Context) error {
	if _, err := client.Do(ctx, t.client, api.Play, api.PlayInput{ComparisonID: t.choice.ComparisonID, Loop: t.part.arranged}); err != nil {
		return err
	}
	state, err := client.Call(ctx, t.client, api.GetLiveState, api.None{})
	if err != nil {
		return err
	}
	beats := api.Beats(math.Ceil(takeSeconds * *state.TempoBPM / 60))
	reply, err := client.Do(ctx, t.client, api.CaptureLiveAudio, api.CaptureInput{Name: "Demo take", Beats: beats, DisarmOthers: true})
	if err != nil {
		return err
	}
	t.captureID = reply.Capture.CaptureID
	t.sayf("   %s is %s: %g beats, %.1f s.", live.Quote(reply.Capture.Name), reply.Capture.Status, reply.Capture.Beats, reply.Capture.DurationSeconds)
	return nil
}

func (t *story) crash(ctx context.Context) error {
	plan, err := client.Call(ctx, t.client, api.SelectInstrumentComparison, t.choice)
	if err != nil {
		return err
	}
	t.choice.ConfirmationToken = plan.Confirmation.Token
	arguments, err := api.Encode(t.choice)
	if err != nil {
		return err
	}
	// With Live stalled, the write waits in its socket, so no reply can come before the kill.
	if err := t.stall(stallTime); err != nil {
		return err
	}
	var heard bytes.Buffer
	agent := t.command(ctx, "call", api.SelectInstrumentComparison.Name, string(arguments))
	agent.Stdout = &heard
	if err := agent.Start(); err != nil {
		return err
	}
	defer kill(agent)
	var operation *api.OperationRecord
	if err := until(ctx, "the write to be sent", func() (bool, error) {
		reply, _ := client.Call(ctx, t.client, api.GetOperation, api.GetOperationInput{OperationID: plan.OperationID}) // unknown until confirmed
		operation = reply.Operation
		return operation != nil && (operation.Outcome != api.Running ||
			slices.ContainsFunc(operation.Steps, func(step api.Step) bool { return step.State == "running" })), nil
	}); err != nil {
		return err
	}
	kill(agent)
	kill(t.daemon)
	t.sayf("   Live is stalled, and %s is %s.", operation.OperationID, operation.Outcome)
	t.sayf("   Killed the client (pid %d), which had %d bytes of its reply, and the daemon (pid %d).",
		agent.Process.Pid, heard.Len(), t.daemon.Process.Pid)
	return nil
}

func (t *story) survey(ctx context.Context) error {
	if err := t.startDaemon(ctx); err != nil {
		return err
	}
	t.sayf("   The new daemon is pid %d.\n", t.daemon.Process.Pid)
	if err := until(ctx, "the capture to end", func() (bool, error) {
		reply, err := client.Call(ctx, t.client, api.GetLiveAudioCapture, api.GetCaptureInput{CaptureID: t.captureID})
		return err == nil && !slices.Contains([]string{"recording", "stopping", "finalizing"}, reply.Capture.Status), err
	}); err != nil {
		return err
	}
	for _, command := range []string{"operations", "comparisons", "captures"} {
		if err := t.show(ctx, command); err != nil {
			return err
		}
	}
	resumed, err := client.Call(ctx, t.client, api.ResumeSession, api.ResumeInput{})
	if err == nil {
		t.sayf("   resume_session: the last daemon was %s, and the verdict is %s.", resumed.LastStop, resumed.Verdict)
	}
	return err
}

func (t *story) retry(ctx context.Context) error {
	_, err := client.Call(ctx, t.client, api.SelectInstrumentComparison, t.choice)
	refusal := api.AsError(err)
	if refusal == nil {
		return errors.New("the old token was accepted")
	} else if refusal.Operation == nil {
		return err
	}
	t.sayf("   The old token is refused: %s. That switch is %s, readback %s.", refusal.Code, refusal.Operation.Outcome, refusal.Operation.Readback)
	again, err := client.Call(ctx, t.client, api.PrepareInstrumentComparison, t.prepare)
	if err != nil {
		return err
	} else if !again.AlreadyPresent {
		return errors.New("a second comparison was planned")
	}
	t.sayf("   Planning the comparison again gives alreadyPresent, with %s and no token.", again.Comparison.ComparisonID)
	return nil
}

func (t *story) finish(ctx context.Context) error {
	released, err := client.Do(ctx, t.client, api.FinishLiveAudioCapture, api.FinishCaptureInput{CaptureID: t.captureID})
	if err != nil {
		return err
	}
	audio, err := client.Call(ctx, t.client, api.AnalyzeAudioFile, api.AnalyzeInput{CaptureID: t.captureID})
	if err != nil {
		return err
	}
	loudness := "too quiet to measure"
	if audio.IntegratedLUFS != nil {
		loudness = fmt.Sprintf("%.1f LUFS", *audio.IntegratedLUFS)
	}
	t.sayf("   The capture is %s: %d frames at %g Hz, %s.", released.Capture.Status, audio.Frames, audio.SampleRate, loudness)

	finished, err := client.Do(ctx, t.client, api.KeepCandidate, api.KeepCandidateInput{ComparisonID: t.choice.ComparisonID, Choice: t.choice.Choice})
	if err != nil {
		return err
	}
	if winner := finished.Comparison.Winner; winner != nil {
		t.sayf("   The comparison is %s, and %s is kept as %s. The original stays, muted.", finished.Comparison.Status, *winner, live.Quote(t.part.name))
	}
	list, err := client.Call(ctx, t.client, api.ListTracks, api.None{})
	if err != nil {
		return err
	}
	added := ownTracks(list) - t.tracksBefore
	t.sayf("   The Set went from %d tracks to %d.", t.tracksBefore, ownTracks(list))
	if added != 2 || released.Capture.Status != "complete" {
		return errors.New("that is not one copy and one complete take")
	}
	t.say("   That is one copy and one take: nothing was done twice.")
	return nil
}
