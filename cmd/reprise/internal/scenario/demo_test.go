package scenario

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestDemoCrashesCarriesOnAndLeavesNothingBehind(t *testing.T) {
	t.Parallel()
	r, scratch := newRig(t), t.TempDir()
	demo := r.command("demo")
	demo.Env = append(demo.Env, "TMPDIR="+scratch, "TMP="+scratch)
	out, err := demo.CombinedOutput()
	require.NoError(t, err, "%s", out)
	for _, line := range []string{"the last daemon was killed", "refused: plan_used", "The capture is complete", "from 3 tracks to 5",
		`is kept as "Bass"`, "liveStop is crashed", `"Late-night hook" is back on "Drums", with 8 notes`} {
		assert.Contains(t, string(out), line)
	}
	assert.NoDirExists(t, r.home, "the demo has a home of its own")
	left, err := os.ReadDir(scratch)
	require.NoError(t, err)
	assert.Empty(t, left)
}

func TestDemoSaysWhyASetCannotBeOpened(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	require.NoError(t, os.WriteFile(r.path("notes.als"), []byte("not a Set"), 0o600))
	_, complaint, code := r.cli("demo", "--set", r.path("notes.als"))
	assert.Equal(t, 1, code)
	assert.Contains(t, complaint, "notes.als")
}
