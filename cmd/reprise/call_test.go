package main

import (
	"context"
	"encoding/json"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/reprise-live/reprise/bridge/api"
)

// slowCapture plans a capture, answers its confirmation with running, and then ends it as told.
func slowCapture(end api.OperationRecord, confirmed *atomic.Int32) scripted {
	return func(in any) (any, error) {
		switch in := in.(type) {
		case *api.CaptureInput:
			if in.ConfirmationToken == "" {
				return api.WriteReply{OperationID: "op", Plan: &api.Plan{Summary: in.Name}, Confirmation: &api.Confirmation{Token: "go"}}, nil
			}
			confirmed.Add(1)
			running := api.WriteReply{Operation: &api.OperationRecord{OperationID: "op", Outcome: api.Running}}
			return api.CaptureReply{WriteReply: running, Capture: &api.Capture{Name: "stale"}}, nil
		case *api.GetCaptureInput:
			return api.GetCaptureOutput{Capture: &api.Capture{CaptureID: in.CaptureID, Name: "fresh"}}, nil
		}
		return api.GetOperationOutput{Operation: &end}, nil
	}
}

func decoded[T any](t *testing.T, got commandResult, code int) T {
	require.Equal(t, code, got.code, got)
	require.Empty(t, got.stderr)
	var reply T
	require.NoError(t, json.Unmarshal([]byte(got.stdout), &reply))
	return reply
}

const captureArgs = `{"name": "Té\u009b", "beats": 4}`

func TestCallOnlyPlansWithoutYes(t *testing.T) {
	var confirmed atomic.Int32
	serveScripted(t, slowCapture(api.OperationRecord{}, &confirmed))
	wide := "\xff\xfe"
	for _, r := range captureArgs {
		wide += string([]byte{byte(r), 0})
	}
	for _, stdin := range []string{captureArgs, "\ufeff" + captureArgs + "\r\n", wide} {
		got := command(t, stdin, "call", "capture_live_audio", "-")
		require.Equal(t, "Té\u009b", decoded[api.WriteReply](t, got, 0).Plan.Summary)
		require.NotContains(t, got.stdout, "\u009b", "a terminal would act on it")
	}
	require.Zero(t, confirmed.Load())
}

func TestYesConfirmsOnceAndFollowsToTheEnd(t *testing.T) {
	var confirmed atomic.Int32
	serveScripted(t, slowCapture(api.OperationRecord{Outcome: api.Applied, HandleID: "take"}, &confirmed))
	reply := decoded[api.CaptureReply](t, command(t, "", "call", "capture_live_audio", captureArgs, "--yes"), 0)
	require.Equal(t, api.Applied, reply.Operation.Outcome)
	require.Equal(t, []string{"take", "fresh"}, []string{reply.Capture.CaptureID, reply.Capture.Name})
	require.EqualValues(t, 1, confirmed.Load())
}

// reporting is a backend that reports each of its steps before it answers a confirmation.
type reporting struct {
	scripted
	steps []api.Progress
}

func (r reporting) Call(ctx context.Context, caller api.Caller, name string, args json.RawMessage) (any, error) {
	if strings.Contains(string(args), "confirmationToken") {
		for _, step := range r.steps {
			caller.Progress(step)
		}
	}
	return r.scripted.Call(ctx, caller, name, args)
}

func TestATerminalIsShownEachStepOnceAndAsText(t *testing.T) {
	add, arm := api.Progress{Total: 2, Message: "Add \x1b[2J"}, api.Progress{Done: 1, Total: 2, Message: "Arm"}
	serveBackend(t, reporting{slowCapture(api.OperationRecord{Outcome: api.Applied}, new(atomic.Int32)), []api.Progress{add, add, arm, add, arm}})
	daemon, err := newClient(cliName)
	require.NoError(t, err)
	var terminal strings.Builder
	_, err = callToTheEnd(t.Context(), daemon, api.CaptureLiveAudio.Name, []byte(`{"name": "Take", "beats": 4}`), &terminal, nil)
	require.NoError(t, err)
	require.Regexp(t, `^0/2 Add [^\x1b\n]+\n1/2 Arm\n$`, terminal.String())
}

func TestYesFailsWhenTheWriteDoes(t *testing.T) {
	end := api.OperationRecord{Outcome: api.Partial, Error: &api.Fault{Code: api.CodeGuardFailed, Message: "edited"}}
	serveScripted(t, slowCapture(end, new(atomic.Int32)))
	failure := decoded[api.Failure](t, command(t, "", "call", "capture_live_audio", captureArgs, "--yes"), 1).Error
	require.Equal(t, api.CodeGuardFailed, failure.Code)
	require.Equal(t, api.Partial, failure.Outcome)
	decoded[api.OperationReply](t, command(t, "", "call", "get_operation", `{"operationId": "op"}`, "--yes"), 0)
}

func TestEveryFailureOfCallIsOneJSONObject(t *testing.T) {
	serveScripted(t, nil)
	for want, lines := range map[api.Code][][]string{
		api.CodeInvalidArgument: {{}, {"play", "{"}, {"play", "{", "--yes"}, {"play", "{}", "{}"}, {"play", "--yse"},
			{"play", `{"clip": 1}`}, {"play", "[]", "-y"}, {"daemon/shutdown"}},
		api.CodeNotFound:      {{"dance"}, {"dance", "--yes"}},
		api.CodeLimitExceeded: {{"play", "-"}, {"play", "-", "--yes"}},
	} {
		for _, words := range lines {
			got := command(t, strings.Repeat(" ", api.MaxRequestBytes)+"{}", append([]string{"call"}, words...)...)
			failure := decoded[api.Failure](t, got, 1).Error
			require.Equal(t, want, failure.Code, words)
			require.Equal(t, api.NotExecuted, failure.Outcome, words)
		}
	}
}

func TestHelpComesFromTheDeclarations(t *testing.T) {
	require.Contains(t, command(t, "", "call", "--help").stdout, "resume_session")
	require.Regexp(t, `original\.trackId +string +Required`, command(t, "", "call", "adopt_instrument_comparison", "--help").stdout)
}

func TestYesShowsThePlansWarningsWithNoTerminal(t *testing.T) {
	serveScripted(t, func(in any) (any, error) {
		if in.(*api.SetTrackInput).ConfirmationToken == "" {
			return api.WriteReply{Plan: &api.Plan{Warnings: []string{"It is automated"}}, Confirmation: &api.Confirmation{Token: "go"}}, nil
		}
		return api.WriteReply{Operation: &api.OperationRecord{Outcome: api.Applied}}, nil
	})
	got := command(t, "", "call", "set_track", "trackId=t", "mute=true", "--yes")
	require.Zero(t, got.code, got)
	require.Equal(t, "Warning: It is automated\n", got.stderr)
}

func TestNamedValuesSpellTheSameArgumentsAsJSON(t *testing.T) {
	args, err := callArguments([]string{"name=A = B", "beats=4", "original.trackId=t", "c.0.path=Sounds", "c[0].path=Bass", "c.0.path=X", "c.1.name="}, nil)
	require.NoError(t, err)
	require.JSONEq(t, `{"name":"A = B","beats":"4","original":{"trackId":"t"},"c":[{"path":["Sounds","Bass","X"]},{"name":""}]}`, string(args))
	for _, words := range [][]string{{"a=1", "b"}, {"a=1", "a.b=2"}, {"a.b=1", "a=2"}, {"a.7=1"}, {"a.-1=1"}, {"a=\xff"}} {
		_, err := callArguments(words, nil)
		require.Equal(t, api.CodeInvalidArgument, api.AsError(err).Code, words)
	}
}
