package main

import (
	"context"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/reprise-live/reprise/bridge/daemon"
)

func TestPanelPrintsItsAddressWhenItOpensNoBrowser(t *testing.T) {
	home, _ := serveScripted(t, nil)
	running, err := daemon.ReadAddress(home)
	require.NoError(t, err)
	address := running.URL + "/#token=" + running.Token + "\n"
	require.Equal(t, commandResult{0, address, ""}, command(t, "", "panel", "--print"))
	if runtime.GOOS == "linux" {
		t.Setenv("DISPLAY", "")
		t.Setenv("WAYLAND_DISPLAY", "")
		result := command(t, "", "panel")
		require.Equal(t, address, result.stdout)
		require.Contains(t, result.stderr, "No browser could be opened")
	}
}

// interrupter is an output whose reader presses Ctrl-C at the first line.
type interrupter struct {
	strings.Builder
	interrupt func()
}

func (w *interrupter) Write(text []byte) (int, error) {
	w.interrupt()
	return w.Builder.Write(text)
}

func TestAdmittingATabletShowsACodeAndWarns(t *testing.T) {
	serveScripted(t, nil)
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	stdout, stderr, code := interrupter{interrupt: interrupt}, new(strings.Builder), new(strings.Builder)
	require.Zero(t, run(ctx, []string{"panel", "--listen", "127.0.0.1:0"}, nil, &stdout, stderr), stderr.String())
	require.Regexp(t, `^http://127\.0\.0\.1:\d+/#token=\w+\n$`, stdout.String())
	require.NoError(t, printQRCode(code, strings.TrimSpace(stdout.String())))
	require.Contains(t, code.String(), "█")
	require.Contains(t, stderr.String(), code.String())
	require.Contains(t, stderr.String(), "not encrypted")

	for _, bad := range []string{"", "8400", "127.0.0.1"} {
		result := command(t, "", "panel", "--listen", bad)
		require.Equal(t, 1, result.code)
		require.Contains(t, result.stderr, "is not HOST:PORT")
	}
}
