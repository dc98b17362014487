package scenario

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/stretchr/testify/require"
)

const (
	peerFolder = "../../testdata/peer"
	peerScript = "AbletonJS"
)

// peerScriptCopy installs ableton-js and returns a scratch copy of its Remote Script, adapted to Linux:
// it ignores EAGAIN, as it does macOS's and Windows's codes for it, and sends the chunks that it sends on macOS.
func peerScriptCopy(b *testing.B) string {
	if _, err := exec.LookPath("npm"); err != nil {
		require.NotEqual(b, "true", os.Getenv("CI"), "Node is needed")
		b.Skip("the peer needs Node and npm")
	}
	source := filepath.Join(peerFolder, "node_modules", "ableton-js", "midi-script")
	if _, err := os.Stat(source); err != nil {
		install := exec.Command("npm", "ci", "--no-audit", "--no-fund", "--ignore-scripts")
		install.Dir = peerFolder
		out, err := install.CombinedOutput()
		require.NoError(b, err, "%s", out)
	}
	folder := filepath.Join(b.TempDir(), peerScript)
	require.NoError(b, os.CopyFS(folder, os.DirFS(source)))
	file := filepath.Join(folder, "Socket.py")
	text, err := os.ReadFile(file)
	require.NoError(b, err)
	for pattern, replacement := range map[string]string{
		`errno != 35 `: "errno not in (11, 35) ",
		`_chunk_limit = [^\n]*getsockopt\([^)]*\)[^\n]*`: "_chunk_limit = 9116",
	} {
		require.Regexp(b, pattern, string(text))
		text = regexp.MustCompile(pattern).ReplaceAll(text, []byte(replacement))
	}
	require.NoError(b, os.WriteFile(file, text, 0o600))
	return folder
}

type peerAnswer struct {
	MS                float64
	Notes, Parameters int
	Error             string
}

// startPeer starts ableton-js's own client, and returns the function that gives it work.
func startPeer(r *rig) func(request map[string]int) peerAnswer {
	driver := exec.Command("node", filepath.Join(peerFolder, "driver.js"))
	driver.Env, driver.Stderr = append(os.Environ(), "TMPDIR="+r.dir), os.Stderr // where the two halves leave their ports
	input, err := driver.StdinPipe()
	require.NoError(r.t, err)
	output, err := driver.StdoutPipe()
	require.NoError(r.t, err)
	require.NoError(r.t, driver.Start())
	r.t.Cleanup(func() {
		_ = driver.Process.Kill()
		_ = driver.Wait()
	})
	answers := json.NewDecoder(output)
	return func(request map[string]int) (answer peerAnswer) {
		require.NoError(r.t, json.NewEncoder(input).Encode(request))
		require.NoError(r.t, answers.Decode(&answer))
		require.Empty(r.t, answer.Error, "the peer could not finish")
		return answer
	}
}
