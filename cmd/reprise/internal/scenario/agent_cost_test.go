package scenario

import (
	"encoding/json"
	"fmt"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/require"

	"github.com/reprise-live/reprise/bridge/api"
)

type arguments = map[string]any

// payingAgent is an MCP client that counts the bytes of text that it is sent.
type payingAgent struct {
	*rig
	session *sdk.ClientSession
	spent   int
}

func (r *rig) payingAgent() *payingAgent {
	session, err := sdk.NewClient(&sdk.Implementation{Name: "agent"}, nil).Connect(r.t.Context(), &sdk.CommandTransport{Command: r.command("mcp")}, nil)
	require.NoError(r.t, err)
	r.t.Cleanup(func() { _ = session.Close() })
	return &payingAgent{rig: r, session: session}
}

func (a *payingAgent) ask(tool string, args arguments, reply any) {
	result, err := a.session.CallTool(a.t.Context(), &sdk.CallToolParams{Name: tool, Arguments: args})
	require.NoError(a.t, err)
	text := result.Content[0].(*sdk.TextContent).Text
	require.False(a.t, result.IsError, text)
	require.NoError(a.t, json.Unmarshal([]byte(text), reply))
	a.spent += len(text)
}

// write plans, confirms and waits. It returns the id of the comparison.
func (a *payingAgent) write(tool string, args arguments) string {
	var planned, done api.WriteReply
	a.ask(tool, args, &planned)
	args["confirmationToken"] = planned.Confirmation.Token
	a.ask(tool, args, &done)
	for done.Operation.Outcome == api.Running {
		a.ask("get_operation", arguments{"operationId": planned.OperationID, "waitSeconds": 30}, &done)
	}
	require.Equal(a.t, api.Applied, done.Operation.Outcome)
	return done.Operation.HandleID
}

func TestASwitchAmongNineSoundsCostsAnAgentAtMost1500Characters(t *testing.T) {
	r := start(t)
	in := r.auditionBasses(7)
	in.Candidates = append(in.Candidates, api.Candidate{BrowserPath: []string{"Instruments", "Drift"}})
	id := r.settled(do(r, api.PrepareInstrumentComparison, in).Operation.OperationID).HandleID
	agent := r.payingAgent()
	agent.write("select_instrument_comparison", arguments{"comparisonId": id, "choice": "C"})
	require.LessOrEqual(t, agent.spent, 1500)
}

// BenchmarkAnAgentsWholeJob counts the replies to one job on a Set of 78 tracks and 981 clips.
func BenchmarkAnAgentsWholeJob(b *testing.B) {
	r := newRig(b)
	r.startLive("")
	r.live.ByHand("ui.add_tracks(75, 1, 24)")
	for first := 3; first < 78; first += 15 {
		r.live.ByHand(fmt.Sprintf("for t in song.tracks[%d:%d]:\n"+
			"    for n in range(12): t.duplicate_clip_to_arrangement(t.clip_slots[0].clip, n * 8.0)", first, first+15))
	}
	r.startDaemon()
	r.connected()
	agent, figures := r.payingAgent(), map[string]float64{}
	stage := func(name string, work func()) {
		before := agent.spent
		work()
		figures[name+"-bytes"] = float64(agent.spent - before)
	}
	var tracks api.TrackList
	var sounds api.SearchBrowserOutput
	var id string
	stage("resume", func() { agent.ask("resume_session", arguments{}, new(any)) })
	// An agent that has not thought of query pays for every track.
	stage("find", func() { agent.ask("list_tracks", arguments{}, &tracks) })
	stage("compare", func() {
		agent.ask("search_browser", arguments{"query": "bass"}, &sounds)
		id = agent.write("prepare_instrument_comparison", arguments{"trackId": tracks.Tracks[1].TrackID, "name": "Basses", "candidates": sounds.Items[:3]})
	})
	stage("match", func() { agent.write("match_comparison_levels", arguments{"comparisonId": id}) })
	stage("switch", func() {
		for _, letter := range "BCDAC" {
			agent.write("select_instrument_comparison", arguments{"comparisonId": id, "choice": string(letter)})
		}
	})
	stage("keep", func() { agent.write("keep_candidate", arguments{"comparisonId": id, "choice": "C"}) })
	figures["all-bytes"] = float64(agent.spent)
	report(b, figures)
}
