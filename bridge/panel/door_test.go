package panel

import (
	"context"
	"encoding/json"
	"io"
	"net"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/gorilla/websocket"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/bridge/daemon"
	"github.com/reprise-live/reprise/bridge/events"
	"github.com/reprise-live/reprise/bridge/internal/wire"
	"github.com/reprise-live/reprise/bridge/web"
)

const daemonToken = "THEDAEMONSOWNTOKEN"

type echo struct{}

func (echo) Call(_ context.Context, _ api.Caller, name string, _ json.RawMessage) (any, error) {
	return map[string]string{"called": name}, nil
}
func (echo) EndSession(string) {}

// openDoor puts a door in front of a daemon, both on loopback.
func openDoor(t *testing.T) (host, token string, shut func()) {
	listen := func() net.Listener {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		require.NoError(t, err)
		return listener
	}
	inner, outer := listen(), listen()
	door := NewDoor(func(context.Context) (daemon.Address, error) {
		return daemon.Address{URL: "http://" + inner.Addr().String(), Token: daemonToken}, nil
	})
	var serving sync.WaitGroup
	t.Cleanup(serving.Wait)
	ctx, shut := context.WithCancel(t.Context())
	serving.Go(func() {
		assert.NoError(t, web.Serve(t.Context(), inner, web.Config{Backend: echo{}, Feed: events.NewFeed(), Token: daemonToken, Panel: Handler()}))
	})
	serving.Go(func() { assert.NoError(t, door.Serve(ctx, outer)) })
	return outer.Addr().String(), door.Token(), shut
}

func TestTheDoorChecksItsOwnTokenHostAndOrigin(t *testing.T) {
	host, token, _ := openDoor(t)
	for name, c := range map[string]struct {
		method, path, token, host, origin string
		status                            int
		says                              string
	}{
		"the page":           {"GET", "/", "", host, "", 200, "<title>"},
		"a call":             {"POST", "/v1/stop", token, host, "http://" + host, 200, `"called":"stop"`},
		"the proof":          {"GET", wire.ProofPath + "?nonce=n", "", host, "", 200, wire.Prove(token, "n").Proof},
		"no token":           {"POST", "/v1/stop", "", host, "", 401, "unauthorized"},
		"the daemon's token": {"POST", "/v1/stop", daemonToken, host, "", 401, "unauthorized"},
		"another origin":     {"POST", "/v1/stop", token, host, "http://example.test", 403, "forbidden"},
		"another host":       {"POST", "/v1/stop", token, "example.test", "http://example.test", 403, "forbidden"},
		"a shutdown":         {"POST", wire.ShutdownPath, token, host, "", 403, "forbidden"},
	} {
		request, err := http.NewRequestWithContext(t.Context(), c.method, "http://"+host+c.path, nil)
		require.NoError(t, err)
		request.Host = c.host
		request.Header.Set("Authorization", "Bearer "+c.token)
		if c.origin != "" {
			request.Header.Set("Origin", c.origin)
		}
		reply, err := (&http.Transport{DisableKeepAlives: true}).RoundTrip(request)
		require.NoError(t, err, name)
		body, err := io.ReadAll(reply.Body)
		require.NoError(t, err, name)
		require.NoError(t, reply.Body.Close())
		assert.Equal(t, c.status, reply.StatusCode, name)
		assert.Contains(t, string(body), c.says, name)
		assert.NotContains(t, string(body), daemonToken, name)
	}
}

func TestClosingTheDoorCutsAnOpenWebSocket(t *testing.T) {
	host, token, shut := openDoor(t)
	dial := func(token string) (*websocket.Conn, int) {
		dialer := websocket.Dialer{Subprotocols: []string{wire.Protocol, wire.TokenProtocol + token}}
		conn, reply, _ := dialer.Dial("ws://"+host+wire.SocketPath, nil)
		require.NotNil(t, reply)
		require.NoError(t, reply.Body.Close())
		return conn, reply.StatusCode
	}
	_, status := dial(strings.ToLower(token))
	require.Equal(t, http.StatusUnauthorized, status)
	conn, status := dial(token)
	require.Equal(t, http.StatusSwitchingProtocols, status)
	defer conn.Close()
	require.NoError(t, conn.SetReadDeadline(time.Now().Add(time.Minute)))
	require.NoError(t, conn.WriteJSON(map[string]any{"jsonrpc": "2.0", "id": 1, "method": "stop"}))
	_, answer, err := conn.ReadMessage()
	require.NoError(t, err)
	require.Contains(t, string(answer), `"called":"stop"`)

	shut()
	_, _, err = conn.ReadMessage()
	require.True(t, websocket.IsUnexpectedCloseError(err), "%v", err)
}
