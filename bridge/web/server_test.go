package web

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/bridge/events"
	"github.com/reprise-live/reprise/bridge/internal/wire"
)

const token = "SECRET"

type answer func(ctx context.Context, caller api.Caller, name string, args json.RawMessage) (any, error)

func echo(_ context.Context, caller api.Caller, name string, args json.RawMessage) (any, error) {
	return map[string]any{"client": caller.Client, "name": name, "args": string(args), "none": []string(nil)}, nil
}

type site struct {
	t      *testing.T
	host   string
	feed   *events.Feed
	answer answer
	calls  atomic.Int64
	ended  chan string
	served chan error
}

func (s *site) Call(ctx context.Context, caller api.Caller, name string, args json.RawMessage) (any, error) {
	s.calls.Add(1)
	return s.answer(ctx, caller, name, args)
}

func (s *site) EndSession(session string) { s.ended <- session }

// everywhere passes a loopback listener off as one that other devices can reach.
type everywhere struct{ net.Listener }

func (everywhere) Addr() net.Addr { return &net.TCPAddr{IP: net.IPv4zero} }

func start(t *testing.T, answer answer, shared bool) *site {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	s := &site{t: t, host: listener.Addr().String(), feed: events.NewFeed(), answer: answer,
		ended: make(chan string, 2*maxSessions), served: make(chan error, 1)}
	if shared {
		listener = everywhere{listener}
	}
	text := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { _, _ = io.WriteString(w, "file "+r.PathValue("id")) })
	go func() {
		defer close(s.served)
		s.served <- Serve(t.Context(), listener, Config{Backend: s, Feed: s.feed, Token: token,
			Panel: text, Downloads: map[string]http.Handler{"/v1/audio/{id}": text}})
	}()
	t.Cleanup(func() { require.NoError(t, <-s.served) })
	return s
}

// request sends the token unless headers, given as names and values in turn, say otherwise.
func (s *site) request(method, path, body string, headers ...string) (int, string) {
	request, err := http.NewRequest(method, "http://"+s.host+path, strings.NewReader(body))
	require.NoError(s.t, err)
	request.Header.Set("Authorization", "Bearer "+token)
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	request.Host = request.Header.Get("Host")
	response, err := (&http.Transport{DisableKeepAlives: true}).RoundTrip(request)
	require.NoError(s.t, err)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	require.NoError(s.t, err)
	return response.StatusCode, string(text)
}

func codeOf(t *testing.T, body string) api.Code {
	var failure api.Failure
	require.NoError(t, json.Unmarshal([]byte(body), &failure), body)
	require.NotEmpty(t, failure.Error.Next)
	return failure.Error.Code
}

func TestACallPassesThroughUntouched(t *testing.T) {
	s := start(t, echo, false)
	status, body := s.request("POST", "/v1/play", `{"a":1, "a":2}`, wire.ClientHeader, "my\u009bagent", "Origin", "http://"+s.host)
	require.Equal(t, http.StatusOK, status)
	require.JSONEq(t, `{"client": "my agent", "name": "play", "args": "{\"a\":1, \"a\":2}", "none": []}`, body)
}

func TestARefusalIsJSONAndReachesNoOperation(t *testing.T) {
	s := start(t, echo, false)
	for _, test := range []struct {
		status       int
		method, path string
		headers      []string
	}{
		{401, "POST", "/v1/play", []string{"Authorization", ""}},
		{401, "POST", "/v1/play", []string{"Authorization", "Bearer SECRE"}},
		{401, "POST", "/v1/play?token=" + token, []string{"Authorization", "Bearer "}},
		{401, "POST", wire.ShutdownPath, []string{"Authorization", ""}},
		{401, "GET", "/v1/audio/7", []string{"Authorization", ""}},
		{401, "GET", wire.SocketPath, []string{"Authorization", ""}},
		{403, "POST", "/v1/play", []string{"Origin", "http://other.example"}},
		{403, "POST", "/v1/play", []string{"Origin", "null"}},
		{403, "POST", "/v1/play", []string{"Origin", "http://127.0.0.1:1"}},
		{403, "POST", "/v1/play", []string{"Host", "other.example", "Origin", "http://other.example"}},
		{403, "POST", "/v1/play", []string{"Host", "127.0.0.1.other.example"}},
		{403, "GET", "/", []string{"Host", "other.example"}},
		{403, "GET", wire.ProofPath, []string{"Origin", "http://other.example"}},
		{403, "GET", wire.SocketPath, []string{"Origin", "http://other.example"}},
		{400, "GET", wire.SocketPath, nil},
		{404, "POST", "/v1/dance", nil},
		{404, "POST", "/v1/play/again", nil},
		{405, "GET", "/v1/play", nil},
		{405, "GET", wire.ShutdownPath, nil},
		{405, "POST", "/", nil},
	} {
		status, body := s.request(test.method, test.path, "", test.headers...)
		require.Equal(t, test.status, status, test)
		require.NotEmpty(t, codeOf(t, body))
	}
	status, body := s.request("POST", "/v1/play", strings.Repeat(" ", 8*api.MaxRequestBytes))
	require.Equal(t, http.StatusRequestEntityTooLarge, status)
	require.Equal(t, api.CodeLimitExceeded, codeOf(t, body))
	require.Zero(t, s.calls.Load())
}

func TestThePanelNeedsNoTokenAndDownloadsDo(t *testing.T) {
	s := start(t, echo, false)
	_, body := s.request("GET", "/app.js", "", "Authorization", "", "Host", "localhost:1")
	require.Equal(t, "file ", body)
	_, body = s.request("GET", "/v1/audio/7", "")
	require.Equal(t, "file 7", body)
}

func TestOnlyASharedServerAnswersToThisMachinesAddresses(t *testing.T) {
	local, shared := start(t, echo, false), start(t, echo, true)
	status := func(s *site, host, origin string) int {
		status, _ := s.request("POST", "/v1/play", "", "Host", host, "Origin", "http://"+origin)
		return status
	}
	require.Equal(t, http.StatusForbidden, status(shared, "203.0.113.9:1", "203.0.113.9:1"))
	require.Equal(t, http.StatusForbidden, status(shared, "studio.example:1", "studio.example:1"))
	own, err := net.InterfaceAddrs()
	require.NoError(t, err)
	for _, address := range own {
		if ip := address.(*net.IPNet).IP; !ip.IsLoopback() {
			host := net.JoinHostPort(ip.String(), "1")
			require.Equal(t, http.StatusOK, status(shared, host, host))
			require.Equal(t, http.StatusForbidden, status(shared, host, shared.host))
			require.Equal(t, http.StatusForbidden, status(local, host, host))
		}
	}
}

func TestAnUnexplainedFailureProvesNothing(t *testing.T) {
	s := start(t, func(_ context.Context, _ api.Caller, name string, _ json.RawMessage) (any, error) {
		if name == "play" {
			panic("oops")
		}
		return nil, errors.New("oops")
	}, false)
	for _, path := range []string{"/v1/play", "/v1/stop"} {
		status, body := s.request("POST", path, "")
		require.Equal(t, http.StatusInternalServerError, status)
		require.Contains(t, body, `"outcome":"unknown"`)
	}
}

func TestAConnectionPastTheLimitIsToldSo(t *testing.T) {
	s := start(t, echo, false)
	for range maxConnections {
		conn, err := net.Dial("tcp", s.host)
		require.NoError(t, err)
		defer conn.Close()
	}
	status, body := s.request("POST", "/v1/play", "")
	require.Equal(t, http.StatusTooManyRequests, status)
	require.Equal(t, api.CodeLimitExceeded, codeOf(t, body))
}

func TestShutdownAnswersTheCallsThatItCutsShort(t *testing.T) {
	t.Parallel()
	entered, reply := make(chan struct{}), make(chan string)
	s := start(t, func(ctx context.Context, _ api.Caller, _ string, _ json.RawMessage) (any, error) {
		close(entered)
		<-ctx.Done()
		return nil, ctx.Err()
	}, false)
	s.dial().greet(`{}`)
	go func() {
		_, body := s.request("POST", "/v1/play", "")
		reply <- body
	}()
	<-entered
	s.request("POST", wire.ShutdownPath, "")
	body := <-reply
	require.Equal(t, api.CodeDaemonUnavailable, codeOf(t, body))
	require.Contains(t, body, `"outcome":"unknown"`)
	require.NoError(t, <-s.served)
	require.Len(t, s.ended, 1)
}
