package mcp_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/reprise-live/reprise/bridge/api"
)

func (a *agent) answered(d *fakeDaemon, name, args string, reply any) string {
	a.callTool(name, args)
	next(a.t, d.arrivals).answer <- reply
	body, _ := a.toolResult()
	return body
}

func TestASwitchCostsTheSameHoweverMuchTheComparisonHolds(t *testing.T) {
	d, a := start(t)
	comparison := &api.Comparison{ComparisonID: "c", Status: "attached", Selected: new("B"), Remarks: []api.Remark{{Text: strings.Repeat("warm ", 500)}}}
	for _, letter := range strings.Split("BCD", "") {
		comparison.Alternatives = append(comparison.Alternatives, api.Side{Letter: letter})
		comparison.Fairness = append(comparison.Fairness, api.Unfairness{Kind: "not_playing", Letter: letter, Message: "It is not playing", Next: "play"})
	}
	const args = `{"comparisonId":"c","choice":"B"}`
	plan := api.ComparisonReply{WriteReply: api.WriteReply{Plan: &api.Plan{Summary: "Hear B", Steps: []string{"Unmute B"}}}, Comparison: comparison}
	require.JSONEq(t, `{"plan":{"summary":"Hear B","steps":["Unmute B"],"warnings":[]},"comparison":{"comparisonId":"c","status":"attached"}}`,
		a.answered(d, "select_instrument_comparison", args, plan))

	record := &api.OperationRecord{Outcome: api.Applied, Steps: []api.Step{{Description: "Unmute B"}}, StepsDone: []string{"Unmute B"}}
	done := api.ComparisonReply{WriteReply: api.WriteReply{Operation: record}, Comparison: comparison}
	body := a.answered(d, "select_instrument_comparison", args, done)
	require.Contains(t, body, `"fairness":[{"kind":"not_playing","next":"play","letters":["B","C","D"]}]`)
	for _, unsaid := range []string{"null", "Unmute B", "warm"} {
		require.NotContains(t, body, unsaid)
	}

	record.Outcome = api.Partial
	require.Equal(t, 1, strings.Count(a.answered(d, "select_instrument_comparison", args, done), "Unmute B"), "what became of each step is news")
}

func TestAPageThatIsTooLongIsAskedForAgainSmaller(t *testing.T) {
	d, a := start(t)
	records := slices.Repeat([]api.OperationRecord{{Summary: strings.Repeat("x", 1000)}}, 200)
	a.callTool("get_operation", `{"limit":200}`)
	next(t, d.arrivals).answer <- api.GetOperationOutput{Operations: records}
	again := next(t, d.arrivals)
	var in api.GetOperationInput
	require.NoError(t, json.Unmarshal([]byte(again.args), &in))
	again.answer <- api.GetOperationOutput{Operations: records[:in.Limit], NextCursor: "7"}
	body, _ := a.toolResult()
	require.Equal(t, in.Limit, strings.Count(body, `"summary"`))
	require.Contains(t, body, `"nextCursor":"7","more":`)
}

func TestWhatCannotBePagedIsCutAndSaysSo(t *testing.T) {
	d, a := start(t)
	points := slices.Repeat([]api.WaveformPoint{{Min: -0.12345, Max: 0.12345}}, 4096)
	body := a.answered(d, "analyze_audio_file", `{}`, api.Analysis{Format: "WAV", Waveform: points, Warnings: []string{strings.Repeat("é", 60_000)}})
	require.Contains(t, body, `"format":"WAV"`)
	require.Contains(t, body, fmt.Sprintf("waveform has %d items", len(points)))
	require.Contains(t, body, "warnings[] has 60000 characters")
}
