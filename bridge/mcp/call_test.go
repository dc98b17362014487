package mcp_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/bridge/mcp"
)

const (
	planned   = `{"name":"Take","beats":"4"}`
	confirmed = `{"name":"Take","beats":"4","confirmationToken":"token"}`
)

func start(t *testing.T) (*fakeDaemon, *agent) {
	t.Parallel()
	home := t.TempDir()
	d, _ := startDaemon(t, home)
	return d, startAgent(t, home, mcp.All)
}

// read makes one successful call, and returns who the daemon took it to be from.
func read(t *testing.T, d *fakeDaemon, a *agent) api.Caller {
	a.callTool("get_operation", `{}`)
	arrived := next(t, d.arrivals)
	require.Equal(t, "get_operation", arrived.name)
	arrived.answer <- api.GetOperationOutput{}
	body, _ := a.toolResult()
	require.JSONEq(t, `{"operations":[]}`, body)
	return arrived.caller
}

func TestCallsShareOneSessionInTheAgentsName(t *testing.T) {
	d, a := start(t)
	first, second := read(t, d, a), read(t, d, a)
	require.Equal(t, "studio-agent", first.Client)
	require.Equal(t, api.MCP, first.Surface)
	require.Equal(t, first.Session, second.Session)

	require.NoError(t, a.in.Close())
	require.Equal(t, first.Session, next(t, d.ended), "its plans die with the agent")
	require.NoError(t, next(t, a.exited))
}

func TestAnErrorArrivesWhole(t *testing.T) {
	d, a := start(t)
	a.callTool("capture_live_audio", confirmed)
	arrived := next(t, d.arrivals)
	require.JSONEq(t, confirmed, arrived.args)
	used := api.Errorf(api.CodePlanUsed, "used").WithOperation(&api.OperationRecord{OperationID: "op1", Outcome: api.Applied})
	arrived.answer <- used
	_, failure := a.toolResult()
	used.Operation.Steps = []api.Step{}
	require.Equal(t, used, failure)
}

func TestBadArgumentsGetACodedErrorAndGoNoFurther(t *testing.T) {
	d, a := start(t)
	a.callTool("capture_live_audio", `{"name":"Take","bars":4}`)
	_, failure := a.toolResult()
	require.Equal(t, api.CodeInvalidArgument, failure.Code)
	require.Equal(t, "bars", failure.Field)

	a.callTool("capture_live_audio", `{"name":"`+strings.Repeat("a", api.MaxRequestBytes)+`"}`)
	_, failure = a.toolResult()
	require.Equal(t, api.CodeLimitExceeded, failure.Code)
	require.Empty(t, d.arrivals)
}

func TestACallFarPastALimitIsRefusedUnderItsOwnID(t *testing.T) {
	d, a := start(t)
	for _, value := range []string{
		strings.Repeat("[", 1500) + strings.Repeat("]", 1500),
		strings.Repeat(`{"a":`, 50_000) + "1" + strings.Repeat("}", 50_000),
		`"` + strings.Repeat(`}\"`, 3*api.MaxRequestBytes) + `"`,
	} {
		a.lastID++
		a.say(fmt.Sprintf(`{"method":"tools/call","params":{"name":"save_checkpoint","arguments":{"risks":%s}},"jsonrpc":"2.0","id":%d}`, value, a.lastID))
		_, failure := a.toolResult()
		require.Equal(t, api.CodeLimitExceeded, failure.Code)
	}
	require.Empty(t, d.arrivals)
}

func TestAnUnreadableLineIsAnsweredAndTheSessionGoesOn(t *testing.T) {
	d, a := start(t)
	before := read(t, d, a)
	for line, code := range map[string]int{`{"jsonrpc":`: -32700, `{} {}`: -32700, `[1]`: -32600, `{"id":1}`: -32600} {
		a.say("\r\n" + line)
		require.Equal(t, code, next(t, a.messages).Error.Code, line)
	}
	a.say(strings.Repeat("[", 9*api.MaxRequestBytes))
	require.Contains(t, next(t, a.messages).Error.Message, "at most")
	require.Equal(t, before.Session, read(t, d, a).Session)
}

func TestProgressOnlyEverAdvances(t *testing.T) {
	d, a := start(t)
	a.send("tools/call", `{"name":"capture_live_audio","arguments":`+confirmed+`,"_meta":{"progressToken":"p"}}`)
	arrived := next(t, d.arrivals)
	for _, done := range []int{0, 0, 2} {
		arrived.caller.Progress(api.Progress{Done: done, Total: 3, Message: "Loading"})
	}
	for _, want := range []int{0, 2} {
		require.JSONEq(t, fmt.Sprintf(`{"progressToken":"p","progress":%d,"total":3,"message":"Loading"}`, want), string(next(t, a.messages).Params))
	}
	arrived.answer <- api.CaptureReply{}
	_, failure := a.toolResult()
	require.Nil(t, failure)
}

func TestCancellingEndsAReadButNeverAWrite(t *testing.T) {
	d, a := start(t)
	cancelled := func(name, args string) arrival {
		a.callTool(name, args)
		arrived := next(t, d.arrivals)
		a.say(fmt.Sprintf(`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":%d}}`, a.lastID))
		return arrived
	}
	write := cancelled("capture_live_audio", confirmed)
	next(t, cancelled("list_tracks", `{}`).ctx.Done())
	require.Equal(t, write.caller.Session, read(t, d, a).Session)
	require.NoError(t, write.ctx.Err())
}

func TestAWriteWithNoReplyIsNeverSentAgain(t *testing.T) {
	for name, args := range map[string]string{"capture_live_audio": confirmed, "stop": `{}`} {
		t.Run(name, func(t *testing.T) {
			home := t.TempDir()
			d, connections := startDaemon(t, home)
			a := startAgent(t, home, mcp.All)
			a.callTool(name, args)
			write := next(t, d.arrivals)
			connections.cut()
			_, failure := a.toolResult()
			require.Equal(t, api.Unknown, failure.Outcome)
			require.Contains(t, failure.Next, "get_operation")
			require.NotEqual(t, write.caller.Session, read(t, d, a).Session)
			require.Empty(t, d.arrivals)
		})
	}
}

func TestACallThatChangesNothingRidesOutALostConnection(t *testing.T) {
	home := t.TempDir()
	d, connections := startDaemon(t, home)
	a := startAgent(t, home, mcp.All)
	a.callTool("capture_live_audio", planned)
	next(t, d.arrivals)
	connections.cut()
	next(t, d.arrivals).answer <- api.WriteReply{OperationID: "op1"}
	body, _ := a.toolResult()
	require.JSONEq(t, `{"operationId":"op1"}`, body)
}

func TestAnAgentOutlivesTheDaemon(t *testing.T) {
	home := t.TempDir()
	d, _ := startDaemon(t, home)
	a := startAgent(t, home, mcp.All)
	read(t, d, a)
	d.crash()

	a.callTool("get_live_state", `{}`)
	_, failure := a.toolResult()
	require.Equal(t, api.CodeDaemonUnavailable, failure.Code)
	require.Equal(t, api.NotExecuted, failure.Outcome)

	d, _ = startDaemon(t, home)
	require.Equal(t, "studio-agent", read(t, d, a).Client)
}

func TestACancelledCallIsNotAnswered(t *testing.T) {
	d, a := start(t)
	a.callTool("list_tracks", `{}`)
	arrived := next(t, d.arrivals)
	a.say(fmt.Sprintf(`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":%d}}`, a.lastID))
	next(t, arrived.ctx.Done())
	a.send("ping", `{}`)
	require.Equal(t, a.lastID, next(t, a.messages).ID)
	require.NoError(t, a.in.Close())
	require.NoError(t, next(t, a.exited))
	require.Empty(t, a.messages)
}
