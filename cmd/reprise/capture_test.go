package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/capture/take"
)

func TestExportedNamesAreSafeOnEverySystem(t *testing.T) {
	for name, want := range map[string]string{
		"Drop, take 1": "Drop, take 1", "../../etc/passwd": "_.._etc_passwd", `C:\a|b?`: "C__a_b_", "CON": "_CON", "nul.txt": "_nul.txt",
		"com1 .x": "_com1 .x", "Console": "Console", "end. ": "end", "..": "capture", "-rf": "rf", "a\x1b[2J\u202eb": "a_[2J_b",
		"Cafe\u0301 低音": "Café 低音", "x" + strings.Repeat("é", 200): "x" + strings.Repeat("é", 59),
	} {
		assert.Equal(t, want, safeStem(name), "%q", name)
	}
}

func TestExportOverwritesNothingAndCopiesOnce(t *testing.T) {
	kept, dir := filepath.Join(t.TempDir(), "kept.wav"), t.TempDir()
	require.NoError(t, os.WriteFile(kept, []byte("audio"), 0o600))
	sum, err := take.SumOf(kept)
	require.NoError(t, err)
	take := api.Capture{Name: "Take", Status: "complete", Retained: &api.Retained{Path: kept, SHA256: sum.SHA256, Bytes: sum.Bytes}}
	require.NoError(t, os.WriteFile(filepath.Join(dir, "Take.wav"), []byte("mine"), 0o600))
	require.NoError(t, os.Mkdir(filepath.Join(dir, "Take (2).wav"), 0o700))

	for _, result := range []string{"copied", "already_there"} {
		assert.Equal(t, exported{Name: "Take", Result: result, Path: filepath.Join(dir, "Take (3).wav")}, exportCapture(take, dir))
	}
	mine, err := os.ReadFile(filepath.Join(dir, "Take.wav"))
	require.NoError(t, err)
	assert.Equal(t, "mine", string(mine))

	take.Status = "partial"
	assert.Equal(t, filepath.Join(dir, "Take (partial).wav"), exportCapture(take, dir).Path)

	require.NoError(t, os.WriteFile(kept, []byte("noise"), 0o600))
	take.Name = "Damaged"
	assert.Equal(t, "failed", exportCapture(take, dir).Result)
	assert.NoFileExists(t, filepath.Join(dir, "Damaged (partial).wav"))
}

func TestTheBarIsRedrawnOnlyOnATerminal(t *testing.T) {
	draw := func(redraws bool) string {
		var out strings.Builder
		bar := captureBar{w: &out, redraws: redraws}
		for _, left := range []float64{8, 7.9, 4} {
			bar.show(api.Capture{Status: "recording", DurationSeconds: 8, RemainingSeconds: &left})
		}
		bar.show(api.Capture{Status: "finalizing", DurationSeconds: 8})
		bar.end()
		return out.String()
	}
	assert.Equal(t, "recording 0%\nrecording 50%\nfinalizing\n", draw(false))
	assert.Contains(t, draw(true), "\rrecording  [###############---------------]   4.0 of 8.0 s")
	assert.NotContains(t, draw(true), "\n")
}
