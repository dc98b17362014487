package sim_test

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/reprise-live/reprise/live/sim"
)

func TestTheSimulatorKeepsItsLaws(t *testing.T) {
	t.Parallel()
	// Reading the laws makes go test run them again when one changes.
	laws, err := filepath.Glob("tests/*.py")
	require.NoError(t, err)
	for _, law := range laws {
		_, err := os.ReadFile(law)
		require.NoError(t, err)
	}
	python, err := sim.Python()
	require.NoError(t, err)
	output, err := exec.CommandContext(t.Context(), python, "-B", "-X", "utf8", "-m", "unittest").CombinedOutput()
	require.NoError(t, err, "%s", output)
	require.NotContains(t, string(output), "Ran 0 tests")
}

func TestEveryQuirkIsUsedAndDocumented(t *testing.T) {
	dir, err := sim.Unpack(t.TempDir())
	require.NoError(t, err)
	var code strings.Builder
	for _, pattern := range []string{"*.py", "*/*.py"} {
		files, err := filepath.Glob(filepath.Join(dir, "livesim", pattern))
		require.NoError(t, err)
		for _, file := range files {
			text, err := os.ReadFile(file)
			require.NoError(t, err)
			code.Write(text)
		}
	}
	manual, err := os.ReadFile("../../docs/simulator.md")
	require.NoError(t, err)
	for _, quirk := range sim.Quirks() {
		require.True(t, strings.Contains(code.String(), "["+strconv.Quote(quirk.Name)+"]"), "%s is unused", quirk.Name)
		require.True(t, strings.Contains(string(manual), "`"+quirk.Name+"`"), "%s is undocumented", quirk.Name)
	}
}

func TestBadOptionsAreRefusedByName(t *testing.T) {
	home := t.TempDir()
	_, err := sim.Command(t.Context(), sim.Options{Home: home, Quirks: []string{"lite", "heavy"}})
	require.ErrorContains(t, err, `unknown quirk "heavy"`)
	_, err = sim.Command(t.Context(), sim.Options{Home: home, Scripts: []string{"tests", "tests"}})
	require.ErrorContains(t, err, "already in use")
	_, err = sim.Command(t.Context(), sim.Options{Home: home, Scripts: []string{home}})
	require.ErrorContains(t, err, "not a Remote Script")

	t.Setenv("REPRISE_PYTHON", "")
	t.Setenv("PATH", home)
	_, err = sim.Command(t.Context(), sim.Options{Home: home})
	require.ErrorContains(t, err, "needs Python 3.7")
}

func TestCommandsAreAnsweredInOrderAndLeaveNoLitter(t *testing.T) {
	t.Parallel()
	home := t.TempDir()
	for range 2 {
		cmd, err := sim.Command(t.Context(), sim.Options{Home: home})
		require.NoError(t, err)
		cmd.Stdin = strings.NewReader("new\r\n\nopen no\x1bwhere\nstall x\nstall 0\nmidi 90 24\nmidi 90247f b0 1 2\ndance\nquit")
		output, err := cmd.Output()
		require.NoError(t, err)
		require.Equal(t, `ready
ready
ok
error: open no where: there is no such file
error: stall takes seconds, from 0 to 3600
ok
error: midi takes whole messages in hex, such as: midi 90 24 7f
ok
error: unknown command dance; use save, open, new, reload, stall, midi or quit
ok
`, strings.ReplaceAll(string(output), "\r", ""))
	}
	own := filepath.Join(home, "simulator")
	entries, err := os.ReadDir(own)
	require.NoError(t, err)
	require.Len(t, entries, 2, "the simulator and the script, once each")
	require.NoError(t, filepath.WalkDir(own, func(path string, entry fs.DirEntry, err error) error {
		require.NoError(t, err)
		info, err := entry.Info()
		require.NoError(t, err)
		require.True(t, info.Mode().Perm()&0o077 == 0 || runtime.GOOS == "windows", "%s is %v", path, info.Mode())
		return nil
	}))
}
