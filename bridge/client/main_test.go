package client_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/bridge/client"
	"github.com/reprise-live/reprise/bridge/daemon"
	"github.com/reprise-live/reprise/bridge/events"
	"github.com/reprise-live/reprise/bridge/web"
)

// TestMain lets the test binary stand in for `reprise serve`.
func TestMain(m *testing.M) {
	if len(os.Args) == 2 && os.Args[1] == "serve" {
		if err := serve(os.Getenv("REPRISE_HOME")); err != nil {
			fmt.Fprintln(os.Stderr, "reprise:", err)
			os.Exit(1)
		}
		return
	}
	os.Exit(m.Run())
}

func serve(home string) error {
	b := &standIn{home: home, feed: events.NewFeed()}
	if err := b.note("start"); err != nil {
		return err
	}
	owner, err := daemon.Claim(context.Background(), home)
	if err != nil {
		return err
	}
	if reason, err := os.ReadFile(filepath.Join(home, "broken")); err == nil {
		return errors.Join(errors.New(string(reason)), owner.Release())
	}
	listener, err := owner.Listen("127.0.0.1:0")
	if err != nil {
		return err
	}
	if _, err := owner.Announce(listener.Addr(), "test"); err != nil {
		return err
	}
	err = web.Serve(context.Background(), listener, web.Config{Backend: b, Feed: b.feed, Token: owner.Token()})
	return errors.Join(err, owner.Release())
}

// standIn plans and confirms captures, and dies on confirming one called "crash".
type standIn struct {
	home  string
	feed  *events.Feed
	plans sync.Map // by session
}

func (b *standIn) note(what string) error {
	file, err := os.OpenFile(filepath.Join(b.home, "notes"), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintln(file, what)
	return errors.Join(err, file.Close())
}

func (b *standIn) EndSession(session string) { b.plans.Delete(session) }

func (b *standIn) Call(ctx context.Context, caller api.Caller, name string, args json.RawMessage) (any, error) {
	if name == api.Play.Name {
		<-ctx.Done()
		return nil, ctx.Err()
	}
	if name != api.CaptureLiveAudio.Name {
		return api.LiveState{Observed: api.Observed{Live: api.Offline}, Label: caller.Client, Reason: strconv.Itoa(os.Getpid())}, nil
	}
	var in api.CaptureInput
	if err := json.Unmarshal(args, &in); err != nil {
		return nil, err
	}
	if in.ConfirmationToken == "" {
		b.plans.Store(caller.Session, true)
		plan := &api.Plan{Summary: "Record " + in.Name}
		return api.WriteReply{OperationID: "op1", Plan: plan, Confirmation: &api.Confirmation{Token: "+" + caller.Session}}, nil
	}
	if _, open := b.plans.LoadAndDelete(in.ConfirmationToken[1:]); !open {
		return nil, api.Errorf(api.CodePlanExpired, "expired")
	}
	err := b.note("confirm")
	if in.Name == "crash" {
		os.Exit(1)
	}
	if caller.Progress != nil {
		caller.Progress(api.Progress{Message: in.Name})
	}
	b.feed.Publish(api.Event{Kind: api.EventCapture, ID: in.Name})
	return api.WriteReply{Operation: &api.OperationRecord{Outcome: api.Applied}}, err
}

func newClient(t *testing.T) (*client.Client, string) {
	t.Parallel()
	home := filepath.Join(t.TempDir(), "my hóme")
	require.NoError(t, os.Mkdir(home, 0o700))
	c := client.New(home, client.Options{Name: "tester", Executable: os.Args[0]})
	t.Cleanup(func() {
		_, err := c.Shutdown(context.Background())
		require.NoError(t, err)
	})
	return c, home
}

func notes(t *testing.T, home string) string {
	text, err := os.ReadFile(filepath.Join(home, "notes"))
	require.NoError(t, err)
	return string(text)
}

func requireFailure(t *testing.T, err error, code api.Code, outcome api.Outcome) {
	t.Helper()
	require.Error(t, err)
	require.Equal(t, code, api.AsError(err).Code, err)
	require.Equal(t, outcome, api.AsError(err).Outcome, err)
}
