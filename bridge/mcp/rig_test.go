package mcp_test

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net"
	"regexp"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/bridge/client"
	"github.com/reprise-live/reprise/bridge/daemon"
	"github.com/reprise-live/reprise/bridge/events"
	"github.com/reprise-live/reprise/bridge/mcp"
	"github.com/reprise-live/reprise/bridge/web"
)

func next[T any](t *testing.T, from <-chan T) T {
	t.Helper()
	select {
	case value := <-from:
		return value
	case <-time.After(time.Minute):
		require.FailNow(t, "nothing arrived")
		panic("unreachable")
	}
}

// arrival is a call that has reached the backend and waits for the test to answer it.
type arrival struct {
	ctx    context.Context
	caller api.Caller
	name   string
	args   string
	answer chan any
}

// fakeDaemon is the real web server in front of a backend that the test plays.
type fakeDaemon struct {
	arrivals chan arrival
	ended    chan string
	// crash cuts every connection without a word, then gives up the home.
	crash func()
}

func (d *fakeDaemon) Call(ctx context.Context, caller api.Caller, name string, args json.RawMessage) (any, error) {
	a := arrival{ctx, caller, name, string(args), make(chan any, 1)}
	d.arrivals <- a
	select {
	case answer := <-a.answer:
		if err, failed := answer.(error); failed {
			return nil, err
		}
		return answer, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (d *fakeDaemon) EndSession(session string) { d.ended <- session }

type cuttableListener struct {
	net.Listener
	conns sync.Map
}

func (l *cuttableListener) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	if err == nil {
		l.conns.Store(conn, nil)
	}
	return conn, err
}

func (l *cuttableListener) cut() {
	// Closing while ranging could also cut the connection that a client opens in reply.
	for conn := range maps.Collect(l.conns.Range) {
		_ = conn.(net.Conn).Close()
	}
}

func startDaemon(t *testing.T, home string) (*fakeDaemon, *cuttableListener) {
	owner, err := daemon.Claim(t.Context(), home)
	require.NoError(t, err)
	inner, err := owner.Listen("127.0.0.1:0")
	require.NoError(t, err)
	_, err = owner.Announce(inner.Addr(), "test")
	require.NoError(t, err)
	listener := &cuttableListener{Listener: inner}
	d := &fakeDaemon{arrivals: make(chan arrival, 16), ended: make(chan string, 16)}
	ctx, stop := context.WithCancel(context.Background())
	served := make(chan error, 1)
	go func() {
		served <- web.Serve(ctx, listener, web.Config{Backend: d, Feed: events.NewFeed(), Token: owner.Token()})
	}()
	d.crash = sync.OnceFunc(func() {
		listener.cut()
		stop()
		require.NoError(t, next(t, served))
		require.NoError(t, owner.Release())
	})
	t.Cleanup(d.crash)
	return d, listener
}

// agent speaks MCP as raw lines, so that the tests see exactly what is sent.
type agent struct {
	t        *testing.T
	in       io.WriteCloser
	messages chan message
	exited   chan error
	lastID   int
}

type message struct {
	ID     int
	Method string
	Params json.RawMessage
	Result json.RawMessage
	Error  *struct {
		Code    int
		Message string
	}
}

func startAgent(t *testing.T, home string, profile mcp.Profile) *agent {
	stdin, in := io.Pipe()
	out, stdout := io.Pipe()
	a := &agent{t: t, in: in, messages: make(chan message, 64), exited: make(chan error, 1)}
	go func() {
		a.exited <- mcp.Serve(t.Context(), stdin, stdout, mcp.Config{Daemon: client.New(home, client.Options{NoStart: true}), Profile: profile})
		close(a.exited)
		_ = stdout.Close()
	}()
	lines := bufio.NewScanner(out)
	lines.Buffer(nil, 1<<20)
	go func() {
		for lines.Scan() {
			var m message
			if err := json.Unmarshal(lines.Bytes(), &m); err != nil {
				m.Method = "not JSON"
			}
			a.messages <- m
		}
	}()
	t.Cleanup(func() {
		require.NoError(t, next(t, a.exited))
		require.NoError(t, in.Close())
	})
	a.ask("initialize", `{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"studio-agent","version":"1"}}`)
	a.say(`{"jsonrpc":"2.0","method":"notifications/initialized"}`)
	return a
}

func (a *agent) say(line string) {
	_, err := io.WriteString(a.in, line+"\n")
	require.NoError(a.t, err)
}

func (a *agent) send(method, params string) {
	a.lastID++
	a.say(fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":%q,"params":%s}`, a.lastID, method, params))
}

// reply waits for the answer to the latest request.
func (a *agent) reply() message {
	for {
		if m := next(a.t, a.messages); m.ID == a.lastID {
			return m
		}
	}
}

func (a *agent) ask(method, params string) message {
	a.send(method, params)
	return a.reply()
}

func (a *agent) callTool(name, args string) {
	a.send("tools/call", fmt.Sprintf(`{"name":%q,"arguments":%s}`, name, args))
}

var emptyLists = regexp.MustCompile(`,"\w+":\[\]|"\w+":\[\],?`)

// toolResult returns the structure, having checked that the text is the same but for its empty lists.
func (a *agent) toolResult() (body string, failure *api.Error) {
	var result struct {
		Content           []struct{ Text string }
		StructuredContent json.RawMessage
		IsError           bool
	}
	require.NoError(a.t, json.Unmarshal(a.reply().Result, &result))
	require.Len(a.t, result.Content, 1)
	require.JSONEq(a.t, emptyLists.ReplaceAllString(string(result.StructuredContent), ""), result.Content[0].Text)
	require.LessOrEqual(a.t, len(result.Content[0].Text), api.MaxAgentText)
	var failed api.Failure
	require.NoError(a.t, json.Unmarshal(result.StructuredContent, &failed))
	require.Equal(a.t, failed.Error != nil, result.IsError)
	return string(result.StructuredContent), failed.Error
}
