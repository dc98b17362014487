package web

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/gorilla/websocket"
	"github.com/stretchr/testify/require"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/bridge/internal/wire"
)

type peer struct {
	*websocket.Conn
	t *testing.T
}

// dial connects as a browser does.
func (s *site) dial() peer {
	dialer := websocket.Dialer{Subprotocols: []string{wire.TokenProtocol + token, wire.Protocol}}
	conn, response, err := dialer.Dial("ws://"+s.host+wire.SocketPath, http.Header{"Origin": {"http://" + s.host}})
	require.NoError(s.t, err)
	require.NoError(s.t, response.Body.Close())
	require.Equal(s.t, wire.Protocol, conn.Subprotocol(), "the token is not sent back")
	require.NoError(s.t, conn.SetReadDeadline(time.Now().Add(time.Minute)))
	s.t.Cleanup(func() { _ = conn.Close() })
	return peer{conn, s.t}
}

func (p peer) say(text string) {
	require.NoError(p.t, p.WriteMessage(websocket.TextMessage, []byte(text)))
}

func (p peer) ask(id int, method, params string) {
	p.say(fmt.Sprintf(`{"jsonrpc": "2.0", "id": %d, "method": %q, "params": %s}`, id, method, params))
}

func (p peer) hear() wire.Message {
	var message wire.Message
	require.NoError(p.t, p.ReadJSON(&message))
	require.Equal(p.t, "2.0", message.JSONRPC)
	return message
}

func (p peer) greet(params string) wire.Welcome {
	p.ask(0, wire.MethodHello, params)
	var welcome wire.Welcome
	require.NoError(p.t, json.Unmarshal(p.hear().Result, &welcome))
	return welcome
}

// blocked holds every call but stop until it is cancelled.
func blocked(ctx context.Context, caller api.Caller, name string, _ json.RawMessage) (any, error) {
	if name != "stop" {
		<-ctx.Done()
		return nil, ctx.Err()
	}
	return caller.Session, nil
}

func TestCallsRunSideBySideAndEndWithTheirSession(t *testing.T) {
	s := start(t, blocked, false)
	p := s.dial()
	p.ask(1, "play", "{}")
	p.ask(2, "play", "{}")
	p.ask(3, "stop", "{}")
	stopped := p.hear()
	require.Equal(t, "3", string(stopped.ID))
	p.say(`{"jsonrpc": "2.0", "method": "cancel", "params": {"id": 2}}`)
	require.Equal(t, "2", string(p.hear().ID))
	require.Empty(t, s.ended)
	require.NoError(t, p.Close())
	require.JSONEq(t, string(stopped.Result), `"`+<-s.ended+`"`)
}

func TestStopGetsThroughWhenNothingElseDoes(t *testing.T) {
	s := start(t, blocked, false)
	var p peer
	for range maxCalls / maxSessionCalls {
		p = s.dial()
		for id := range maxSessionCalls + 1 {
			p.ask(id, "play", "{}")
		}
		require.Equal(t, api.CodeLimitExceeded, codeOf(t, string(p.hear().Error.Data)))
	}
	require.Eventually(t, func() bool { return s.calls.Load() == maxCalls }, time.Minute, time.Millisecond)
	status, _ := s.request("POST", "/v1/play", "")
	require.Equal(t, http.StatusTooManyRequests, status)
	p.ask(-1, "stop", "{}")
	require.Nil(t, p.hear().Error)
}

func TestPressesArriveInTheOrderTheyWereMade(t *testing.T) {
	arrived := make(chan string, maxSessionCalls)
	p := start(t, func(_ context.Context, _ api.Caller, _ string, args json.RawMessage) (any, error) {
		runtime.Gosched()
		arrived <- string(args)
		return api.None{}, nil
	}, false).dial()
	for id := range maxSessionCalls {
		p.ask(id, "press", fmt.Sprintf("[%d]", id))
	}
	for id := range maxSessionCalls {
		require.Equal(t, fmt.Sprintf("[%d]", id), <-arrived)
	}
}

func TestProgressComesAheadOfItsReply(t *testing.T) {
	p := start(t, func(_ context.Context, caller api.Caller, _ string, _ json.RawMessage) (any, error) {
		caller.Progress(api.Progress{OperationID: "op", Done: 1, Total: 2, Message: caller.Client})
		return nil, api.Errorf(api.CodeStaleID, "gone")
	}, false).dial()
	p.greet(`{"client": "panel"}`)
	p.ask(7, "play", "{}")
	require.JSONEq(t, `{"id": 7, "operationId": "op", "done": 1, "total": 2, "message": "panel"}`, string(p.hear().Params))
	require.Equal(t, api.CodeStaleID, codeOf(t, string(p.hear().Error.Data)))
}

func TestABadMessageIsRefusedAndTheSessionGoesOn(t *testing.T) {
	s := start(t, echo, false)
	p := s.dial()
	p.greet(`{"surface": "mcp"}`)
	for text, want := range map[string]int{
		`{`: codeParse, `[]`: codeInvalidRequest, `null`: codeInvalidRequest, `{"id": 1, "method": "play"}`: codeInvalidRequest,
		`{"jsonrpc": "2.0", "id": {}, "method": "play"}`:                             codeInvalidRequest,
		`{"jsonrpc": "2.0", "id": 1, "method": "dance"}`:                             codeNoMethod,
		`{"jsonrpc": "2.0", "id": 1, "method": "press"}`:                             codeNoMethod,
		`{"jsonrpc": "2.0", "id": 1, "method": "hello", "params": {"surface": "x"}}`: codeInvalidParams,
	} {
		p.say(text)
		require.Equal(t, want, p.hear().Error.Code, text)
	}
	p.say(strings.Repeat(" ", 4*maxMessageBytes))
	require.Equal(t, api.CodeLimitExceeded, codeOf(t, string(p.hear().Error.Data)))
	require.Zero(t, s.calls.Load())
}

func TestAReturningClientGetsWhatItMissedOrResyncs(t *testing.T) {
	s := start(t, echo, false)
	first := s.dial().greet(`{}`)
	require.True(t, first.Resync)
	s.feed.Publish(api.Event{Kind: api.EventCapture, ID: "take"})
	p := s.dial()
	require.Equal(t, wire.Welcome{Position: first.Position}, p.greet(fmt.Sprintf(`{"run": %q, "seq": 0}`, first.Run)))
	require.JSONEq(t, `{"seq": 1, "kind": "capture", "id": "take"}`, string(p.hear().Params))
	require.True(t, s.dial().greet(`{"run": "earlier", "seq": 1}`).Resync)
}

func TestAClientThatStopsReadingDelaysNobody(t *testing.T) {
	t.Parallel()
	s := start(t, echo, false)
	stuck, reading := s.dial(), s.dial()
	for range 2500 { // more than the history, on top of what the system buffers
		s.feed.Publish(api.Event{ID: strings.Repeat("x", 8<<10)})
		_, _, err := reading.ReadMessage()
		require.NoError(t, err)
	}
	for {
		if _, _, err := stuck.ReadMessage(); err != nil {
			break
		}
	}
	<-s.ended
	reading.ask(1, "play", "{}")
	require.Nil(t, reading.hear().Error)
}

func FuzzRequest(f *testing.F) {
	f.Add([]byte(`{"jsonrpc": "2.0", "id": "a", "method": "play", "params": {}}`))
	f.Add([]byte(`{"id": [1], "method": 2}`))
	f.Fuzz(func(t *testing.T, text []byte) {
		message, ok := parseRequest(text)
		require.True(t, ok && message.Method != "" || !ok && message.Error != nil && message.ID != nil)
		_, err := json.Marshal(message)
		require.NoError(t, err)
	})
}
