package main

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/reprise-live/reprise/bridge/api"
)

func TestEmptyListsSayWhatToDo(t *testing.T) {
	serveScripted(t, func(in any) (any, error) {
		if _, ok := in.(*api.GetCaptureInput); ok {
			return api.GetCaptureOutput{}, nil
		}
		return api.Observed{Live: api.Offline}, nil
	})
	for name, want := range map[string]string{
		"captures": "reprise capture", "comparisons": "reprise compare",
		"operations": "No operations yet", "status": "reprise doctor", "use": "reprise doctor",
	} {
		require.Contains(t, command(t, "", name).stdout, want)
	}
	require.Equal(t, "{\"captures\":[]}\n", command(t, "", "captures", "--json").stdout)
}

func TestPagesShowNamesAsText(t *testing.T) {
	const name = "Bass\x1b[2J\nforged"
	comparison := api.Comparison{ComparisonID: "id", Name: name, Original: api.Side{Letter: "A", Name: name}}
	capture, operation := api.Capture{Name: name}, api.OperationRecord{Summary: name}
	serveScripted(t, func(in any) (any, error) {
		switch in := in.(type) {
		case *api.GetComparisonInput:
			if in.ComparisonID != "" {
				return api.GetComparisonOutput{Comparison: &comparison}, nil
			}
			return api.GetComparisonOutput{Comparisons: []api.Comparison{comparison}, NextCursor: in.Cursor + "2"}, nil
		case *api.GetCaptureInput:
			if in.CaptureID != "" {
				return api.GetCaptureOutput{Capture: &capture}, nil
			}
			return api.GetCaptureOutput{Captures: []api.Capture{capture}}, nil
		case *api.GetOperationInput:
			if in.OperationID != "" {
				return api.GetOperationOutput{Operation: &operation}, nil
			}
			return api.GetOperationOutput{Operations: []api.OperationRecord{operation}}, nil
		case *api.ResumeInput:
			return api.Resumption{Captures: []api.CaptureBrief{{Name: name}}}, nil
		}
		return api.LiveState{Instances: []api.LiveInstance{{PID: 1}, {PID: 2, SetPath: name}}}, nil
	})
	for line := range strings.SplitSeq("comparisons,comparisons id,captures,captures id,operations,operations id,resume,status,use 2", ",") {
		require.Contains(t, command(t, "", strings.Fields(line)...).stdout, "Bass\ufffd[2J forged", line)
	}
	require.Contains(t, command(t, "", "comparisons", "--cursor", "1").stdout, "--cursor 12")
}

func TestAFailureGoesToStderrUnlessJSONIsAskedFor(t *testing.T) {
	serveScripted(t, func(any) (any, error) { return nil, api.Errorf(api.CodeNotFound, "no such Live").WithNext("look") })
	require.Equal(t, commandResult{1, "", "reprise: no such Live\nNext: look\n"}, command(t, "", "use", "7"))
	require.Equal(t, api.CodeNotFound, decoded[api.Failure](t, command(t, "", "use", "7", "--json"), 1).Error.Code)
	require.Equal(t, "pid", decoded[api.Failure](t, command(t, "", "use", "Live", "--json"), 1).Error.Field)
}
