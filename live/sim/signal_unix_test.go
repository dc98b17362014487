//go:build unix

package sim_test

import (
	"bufio"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/reprise-live/reprise/live/sim"
)

func TestLiveOutlastsItsInputAndEndsCleanlyOnASignal(t *testing.T) {
	t.Parallel()
	record := filepath.Join(t.TempDir(), "record")
	cmd, err := sim.Command(t.Context(), sim.Options{Home: t.TempDir(), Record: record})
	require.NoError(t, err)
	cmd.Stdin = strings.NewReader("stall 0.1\nreload\nstall 3600\n")
	stdout, err := cmd.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, cmd.Start())
	lines := bufio.NewScanner(stdout)
	for _, want := range []string{"ready", "ok", "ready", "ok", "ok"} {
		require.True(t, lines.Scan())
		require.Equal(t, want, lines.Text())
	}
	require.NoError(t, cmd.Process.Signal(syscall.SIGTERM))
	require.NoError(t, cmd.Wait())
	events, err := os.ReadFile(record)
	require.NoError(t, err)
	require.Contains(t, string(events), `"event": "quit"`)
}
