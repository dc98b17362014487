package scenario

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/reprise-live/reprise/bridge/api"
)

func TestKilledTypeScriptClientIsResumedByANewOne(t *testing.T) {
	folder := filepath.Join("..", "..", "testdata", "mcpclient")
	_, noNode := exec.LookPath("node")
	_, noModules := os.Stat(filepath.Join(folder, "node_modules", "@modelcontextprotocol", "sdk"))
	if err := errors.Join(noNode, noModules); err != nil {
		require.NotEqual(t, "true", os.Getenv("CI"), "CI needs Node and npm ci in %s: %v", folder, err)
		t.Skipf("needs Node, and npm ci in %s", folder)
	}
	r := start(t)
	// agent runs until it has said its one line.
	agent := func(mode string, said any) *exec.Cmd {
		cmd := exec.CommandContext(t.Context(), "node", filepath.Join(folder, "agent.js"), binary, mode)
		var errs bytes.Buffer
		cmd.Env, cmd.Stderr = r.command().Env, &errs
		stdout, err := cmd.StdoutPipe()
		require.NoError(t, err)
		require.NoError(t, cmd.Start())
		line, err := bufio.NewReader(stdout).ReadBytes('\n')
		if err != nil {
			t.Fatalf("%s: %v\n%s", mode, cmd.Wait(), &errs)
		}
		require.NoError(t, json.Unmarshal(line, said))
		return cmd
	}

	var begun struct{ ComparisonID, Token string }
	first := agent("begin", &begun)
	require.NoError(t, first.Process.Kill())
	require.Error(t, first.Wait())

	var resumed api.Resumption
	require.NoError(t, agent("resume", &resumed).Wait())
	assert.Equal(t, "continue", resumed.Verdict, resumed.Summary)
	assert.Equal(t, "Keep B and finish the comparison", resumed.Checkpoint.NextAction)
	assert.Equal(t, []string{"B sits better under the kick"}, resumed.Checkpoint.Decisions)
	require.Len(t, resumed.SinceCheckpoint, 1)
	assert.Equal(t, api.Matched, resumed.SinceCheckpoint[0].Readback)
	assert.Equal(t, begun.ComparisonID, resumed.Comparisons[0].ComparisonID)

	refused(r, api.CodePlanExpired, api.SelectInstrumentComparison,
		api.SelectComparisonInput{ComparisonID: begun.ComparisonID, Choice: "A", Confirm: api.Confirm{ConfirmationToken: begun.Token}})
	assert.Equal(t, []string{"Drums", "Bass", "Other", "Chords"}, r.trackNames())
	assert.Equal(t, []any{true, false}, r.live.See("[track('Bass').mute, track('Other').mute]"))
	assert.Zero(t, call(r, api.GetSessionOrientation, api.None{}).Unfinished)
}
