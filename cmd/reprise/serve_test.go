package main

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/bridge/daemon"
	"github.com/reprise-live/reprise/bridge/web"
)

// scripted is a backend that answers from a function of the decoded input.
type scripted func(in any) (any, error)

func (s scripted) Call(_ context.Context, _ api.Caller, name string, args json.RawMessage) (any, error) {
	op, _ := api.Lookup(name)
	in, err := op.Decode(args)
	if err != nil {
		return nil, err
	}
	return s(in)
}
func (scripted) EndSession(string) {}
func (scripted) Close() error      { return nil }

// serveScripted runs a daemon in a new home. ended waits for it to stop by itself.
func serveScripted(t *testing.T, answer scripted) (home string, ended func() error) {
	return serveBackend(t, answer)
}

func serveBackend(t *testing.T, answer backend) (home string, ended func() error) {
	home = filepath.Join(t.TempDir(), "home")
	t.Setenv(homeVariable, home)
	_, err := homeDir()
	require.NoError(t, err)
	done := make(chan struct{})
	go func() {
		defer close(done)
		err = serve(t.Context(), home, "127.0.0.1:0", io.Discard, func(string, *web.Config) (backend, error) { return answer, nil })
	}()
	t.Cleanup(func() { <-done })
	require.Eventually(t, func() bool { _, err := daemon.ReadAddress(home); return err == nil }, 20*time.Second, time.Millisecond)
	return home, func() error { <-done; return err }
}

func TestShutdownLeavesNoAddressAndNoTokenInTheLog(t *testing.T) {
	home, ended := serveScripted(t, nil)
	address, err := daemon.ReadAddress(home)
	require.NoError(t, err)
	require.Equal(t, commandResult{0, "The daemon has stopped.\n", ""}, command(t, "", "shutdown"))
	require.NoFileExists(t, filepath.Join(home, "daemon.json"))
	require.NoError(t, ended())
	log, err := os.ReadFile(filepath.Join(home, logFile))
	require.NoError(t, err)
	require.Contains(t, string(log), address.URL)
	require.NotContains(t, string(log), address.Token)
	require.Equal(t, commandResult{0, "The daemon is not running.\n", ""}, command(t, "", "shutdown"))
}

func TestADaemonThatCannotOpenItsHomeAnnouncesNothing(t *testing.T) {
	home, damaged := t.TempDir(), errors.New("damaged")
	err := serve(t.Context(), home, "127.0.0.1:0", io.Discard, func(string, *web.Config) (backend, error) { return nil, damaged })
	require.ErrorIs(t, err, damaged)
	require.NoFileExists(t, filepath.Join(home, "daemon.json"))
}

func TestADaemonStopsWhenItsHomeIsRemoved(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows does not remove open files")
	}
	home, ended := serveScripted(t, nil)
	require.NoError(t, os.RemoveAll(home))
	require.ErrorIs(t, ended(), errHomeLost)
}

func TestListeningForOtherDevicesWarns(t *testing.T) {
	var quiet, warned strings.Builder
	printListening(&quiet, daemon.Address{URL: "http://127.0.0.1:1"})
	printListening(&warned, daemon.Address{URL: "http://127.0.0.1:1", NetworkURLs: []string{"http://192.0.2.1:1"}})
	require.NotContains(t, quiet.String(), "not encrypted")
	require.Contains(t, warned.String(), "not encrypted")
}
