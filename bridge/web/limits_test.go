package web

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"

	"github.com/gorilla/websocket"
	"github.com/stretchr/testify/require"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/bridge/internal/wire"
)

func TestTheLargestBodyPassesAndOneByteMoreDoesNot(t *testing.T) {
	s := start(t, echo, false)
	for extra, want := range []int{http.StatusOK, http.StatusRequestEntityTooLarge} {
		status, _ := s.request("POST", "/v1/play", strings.Repeat(" ", api.MaxRequestBytes+extra))
		require.Equal(t, want, status)
	}
}

func TestAnOversizedBodyIsRefusedWhetherOrNotItHasAllBeenSent(t *testing.T) {
	s := start(t, echo, false)
	const size = 80 << 20
	for _, each := range []struct{ header, body string }{
		{fmt.Sprint("Content-Length: ", size), ""},
		{fmt.Sprint("Content-Length: ", size), strings.Repeat(" ", size)},
		{"Transfer-Encoding: chunked", fmt.Sprintf("%x\r\n%s", size, strings.Repeat(" ", 2*api.MaxRequestBytes))},
	} {
		conn, err := net.Dial("tcp", s.host)
		require.NoError(t, err)
		head := fmt.Sprintf("POST /v1/play HTTP/1.1\r\nHost: %s\r\nAuthorization: Bearer %s\r\n%s\r\n\r\n", s.host, token, each.header)
		_, err = io.Copy(conn, io.MultiReader(strings.NewReader(head), strings.NewReader(each.body)))
		require.NoError(t, err)
		response, err := http.ReadResponse(bufio.NewReader(conn), nil)
		require.NoError(t, err)
		body, err := io.ReadAll(response.Body)
		require.NoError(t, err)
		require.Equal(t, api.CodeLimitExceeded, codeOf(t, string(body)))
		require.NoError(t, response.Body.Close())
		require.NoError(t, conn.Close())
	}
	require.Zero(t, s.calls.Load())
}

func TestAnOversizedMessageIsRefusedUnderItsOwnID(t *testing.T) {
	p := start(t, echo, false).dial()
	p.say(`{"method": "play", "params": {"a": "` + strings.Repeat("}", 2*maxMessageBytes) + `"}, "jsonrpc": "2.0", "id": "my call"}`)
	reply := p.hear()
	require.JSONEq(t, `"my call"`, string(reply.ID))
	require.Equal(t, api.CodeLimitExceeded, codeOf(t, string(reply.Error.Data)))
}

func TestAMessageOfAnyDepthIsRefusedForItsDepth(t *testing.T) {
	request, ok := parseRequest([]byte(`{"jsonrpc": "2.0", "id": 1, "method": "play", "params": {"clipId": ` +
		strings.Repeat("[", 50_000) + strings.Repeat("]", 50_000) + `}}`))
	require.True(t, ok)
	_, err := api.Play.Decode(request.Params)
	require.Equal(t, api.CodeLimitExceeded, api.AsError(err).Code)
}

func TestBracketsInTextAreNotNesting(t *testing.T) {
	params := `{"a": "\\", "b": "\"` + strings.Repeat("[{", 500) + `", "c": [` + strings.Repeat("{},", 500) + `{}]}`
	request, _ := parseRequest([]byte(`{"jsonrpc": "2.0", "method": "play", "params": ` + params + `}`))
	require.Equal(t, params, string(request.Params))
}

func TestAWebSocketNeedsTheTokenAndThisHostAndOrigin(t *testing.T) {
	s := start(t, echo, false)
	for _, each := range []struct {
		token, header, value string
		want                 int
	}{
		{"", "Origin", "http://" + s.host, http.StatusUnauthorized},
		{token + "X", "Origin", "http://" + s.host, http.StatusUnauthorized},
		{token, "Origin", "null", http.StatusForbidden},
		{token, "Origin", "http://127.0.0.1:1", http.StatusForbidden},
		{token, "Origin", "http://" + s.host + ".example", http.StatusForbidden},
		{token, "Host", "localhost.example", http.StatusForbidden},
	} {
		dialer := websocket.Dialer{Subprotocols: []string{wire.Protocol, wire.TokenProtocol + each.token}}
		_, response, err := dialer.Dial("ws://"+s.host+wire.SocketPath, http.Header{each.header: {each.value}})
		require.ErrorIs(t, err, websocket.ErrBadHandshake)
		require.Equal(t, each.want, response.StatusCode, each)
		require.NoError(t, response.Body.Close())
	}
}
