package client_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/bridge/client"
	"github.com/reprise-live/reprise/bridge/daemon"
)

func TestManyClientsAtOnceStartOneDaemon(t *testing.T) {
	c, home := newClient(t)
	var clients errgroup.Group
	for range 16 {
		clients.Go(func() error {
			_, err := client.Call(t.Context(), c, api.GetLiveState, api.None{})
			return err
		})
	}
	require.NoError(t, clients.Wait())
	require.Equal(t, "start\n", notes(t, home))
}

func TestACallThatMayHaveArrivedIsNeverRepeated(t *testing.T) {
	c, home := newClient(t)
	session, err := c.Dial(t.Context(), client.SessionOptions{})
	require.NoError(t, err)
	for _, conn := range []client.Conn{session, c} {
		_, err = client.Do(t.Context(), conn, api.CaptureLiveAudio, api.CaptureInput{Name: "crash"})
		requireFailure(t, err, api.CodeDaemonUnavailable, api.Unknown)
		require.Contains(t, api.AsError(err).Next, "op1")
	}
	require.Equal(t, "start\nconfirm\nstart\nconfirm\n", notes(t, home))
	_, err = client.Call(t.Context(), session, api.GetLiveState, api.None{})
	requireFailure(t, err, api.CodeDaemonUnavailable, api.NotExecuted)
}

func TestAStrangerOnThePortNeverSeesTheToken(t *testing.T) {
	c, home := newClient(t)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	seen := make(chan string, 1000)
	stranger := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if seen <- fmt.Sprint(r.Method, r.URL, r.Header); len(seen) == 3 {
			cancel()
		}
		_, _ = io.WriteString(w, `{"proof": "trust me"}`)
	}))
	defer stranger.Close()
	owner, err := daemon.Claim(t.Context(), home)
	require.NoError(t, err)
	address, err := owner.Announce(stranger.Listener.Addr(), "test")
	require.NoError(t, err)
	stale, err := os.ReadFile(filepath.Join(home, "daemon.json"))
	require.NoError(t, err)

	_, err = client.Call(ctx, c, api.GetLiveState, api.None{})
	requireFailure(t, err, api.CodeDaemonUnavailable, api.NotExecuted)

	require.NoError(t, owner.Release())
	require.NoError(t, os.WriteFile(filepath.Join(home, "daemon.json"), stale, 0o600))
	state, err := client.Call(t.Context(), c, api.GetLiveState, api.None{})
	require.NoError(t, err)
	require.Equal(t, "tester", state.Label)
	for len(seen) > 0 {
		require.NotContains(t, <-seen, address.Token)
	}
}

func TestADaemonThatWillNotStartSaysWhy(t *testing.T) {
	c, home := newClient(t)
	for _, reason := range []string{"the home is from a newer version", "the disk is full"} {
		require.NoError(t, os.WriteFile(filepath.Join(home, "broken"), []byte(reason), 0o600))
		_, err := c.Address(t.Context())
		requireFailure(t, err, api.CodeDaemonUnavailable, api.NotExecuted)
		require.ErrorContains(t, err, "did not start: reprise: "+reason)
	}
}

func TestNoStartStartsNothing(t *testing.T) {
	_, home := newClient(t)
	_, err := client.New(home, client.Options{Executable: os.Args[0], NoStart: true}).Address(t.Context())
	requireFailure(t, err, api.CodeDaemonUnavailable, api.NotExecuted)
	left, err := os.ReadDir(home)
	require.NoError(t, err)
	require.Empty(t, left)
}

func TestASessionReportsProgressAndResumesEvents(t *testing.T) {
	c, _ := newClient(t)
	first, err := c.Dial(t.Context(), client.SessionOptions{})
	require.NoError(t, err)
	since, _ := first.Start()
	var told []string
	ctx := client.WithProgress(t.Context(), func(p api.Progress) { told = append(told, p.Message) })
	_, err = client.Do(ctx, first, api.CaptureLiveAudio, api.CaptureInput{Name: "take"})
	require.NoError(t, err)
	require.Equal(t, []string{"take"}, told)
	require.NoError(t, first.Close())

	second, err := c.Dial(t.Context(), client.SessionOptions{Events: true, Since: since})
	require.NoError(t, err)
	defer second.Close()
	_, resumed := second.Start()
	require.True(t, resumed)
	require.Equal(t, api.Event{Seq: 1, Kind: api.EventCapture, ID: "take"}, <-second.Events())
}

func TestAPlanIsVoidOnceItsSessionHasClosed(t *testing.T) {
	c, _ := newClient(t)
	session, err := c.Dial(t.Context(), client.SessionOptions{})
	require.NoError(t, err)
	in := api.CaptureInput{Name: "take"}
	plan, err := client.Call(t.Context(), session, api.CaptureLiveAudio, in)
	require.NoError(t, err)
	require.NoError(t, session.Close())
	in.ConfirmationToken = plan.Confirmation.Token
	_, err = client.Call(t.Context(), c, api.CaptureLiveAudio, in)
	requireFailure(t, err, api.CodePlanExpired, api.NotExecuted)
}

func TestAbandonedCallsDoNotUseUpASession(t *testing.T) {
	c, _ := newClient(t)
	session, err := c.Dial(t.Context(), client.SessionOptions{Name: "agent"})
	require.NoError(t, err)
	defer session.Close()
	for range 80 {
		ctx, cancel := context.WithTimeout(t.Context(), time.Millisecond)
		_, err := client.Call(ctx, session, api.Play, api.PlayInput{})
		cancel()
		require.Error(t, err)
	}
	require.Eventually(t, func() bool {
		state, err := client.Call(t.Context(), session, api.GetLiveState, api.None{})
		return err == nil && state.Label == "agent"
	}, 20*time.Second, time.Millisecond)
}
