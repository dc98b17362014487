package script_test

import (
	"fmt"
	"io/fs"
	"os/exec"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/reprise-live/reprise/live/script"
	"github.com/reprise-live/reprise/live/sim"
)

func TestScriptKeepsItsLaws(t *testing.T) {
	python, err := sim.Python()
	require.NoError(t, err)
	out, err := exec.Command(python, "-B", "-m", "unittest", "discover", "-s", "tests").CombinedOutput()
	require.NoError(t, err, "%s", out)
	assert.Regexp(t, `Ran [1-9]\d+ tests`, string(out))
}

func TestBothSidesNameTheSameVersion(t *testing.T) {
	source, err := fs.ReadFile(script.Sources(), "version.py")
	require.NoError(t, err)
	assert.Contains(t, string(source), fmt.Sprintf("VERSION = %d\n", script.Version))
}
