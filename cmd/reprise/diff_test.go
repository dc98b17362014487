package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/reprise-live/reprise/bridge/api"
)

// saves writes a Set at some paths, each with some texts replaced, and goes to their folder.
func saves(t *testing.T, files map[string][]string) {
	song, err := os.ReadFile("../../live/als/testdata/song.als")
	require.NoError(t, err)
	t.Chdir(t.TempDir())
	for path, edits := range files {
		require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o700))
		require.NoError(t, os.WriteFile(path, []byte(strings.NewReplacer(edits...).Replace(string(song))), 0o600))
	}
}

func TestDiffComparesOneFileWithItsNewestBackup(t *testing.T) {
	newest := filepath.Join("Backup", "Song [2026-01-02 090000].als")
	saves(t, map[string][]string{
		"Song.ALS":                            {`"124"`, `"90"`, `Velocity="90"`, `Velocity="30"`},
		newest:                                nil,
		"Backup/Song [2026-01-01 235900].als": {"Drop", "Break"},
	})
	assert.Equal(t, commandResult{stdout: "Since " + newest + `

The Set:
  tempo was 124 BPM, now 90 BPM

Bass:
  clip “Riff & Co”: 1 note changed
    C1 at beat 2: velocity was 90, now 30
`}, command(t, "", "diff", "Song.ALS"))
	assert.Contains(t, command(t, "", "diff", newest).stderr, "has no earlier save")
}

func TestDiffGivesTheRecordsOfGetChanges(t *testing.T) {
	saves(t, map[string][]string{"a.als": nil, "b.als": {"BEEF", "F00D"}})
	var reply struct{ Changes []api.Change }
	require.NoError(t, json.Unmarshal([]byte(command(t, "", "diff", "a.als", "b.als", "--json").stdout), &reply))
	require.Len(t, reply.Changes, 1)
	change := reply.Changes[0]
	assert.Equal(t, []string{"uncertain", "plugin_state", "file", "2-Audio"}, []string{change.Kind, change.Code, change.Basis, change.TrackName})
	assert.Contains(t, command(t, "", "diff", "a.als", "a.als", "--json").stdout, `"changes":[]`)
}

func TestDiffCallsNothingRemovedFromAFileThatIsCutShort(t *testing.T) {
	saves(t, map[string][]string{"a.als": nil, "b.als": {"</LiveSet>\n</Ableton>", ""}})
	result := command(t, "", "diff", "a.als", "b.als")
	assert.Equal(t, []any{1, ""}, []any{result.code, result.stdout})
	assert.Contains(t, result.stderr, "b.als is cut short")
}

func TestDiffPassesNoControlFromANameToTheTerminal(t *testing.T) {
	saves(t, map[string][]string{"a.als": nil, "b.als": {`"Bass"`, `"&#27;[2JBass"`}})
	shown := command(t, "", "diff", "a.als", "b.als").stdout
	assert.Contains(t, shown, "renamed from Bass")
	assert.NotContains(t, shown, "\x1b")
}

func TestDiffServesAsADriverForGit(t *testing.T) {
	saves(t, map[string][]string{"a.als": nil})
	assert.Equal(t, "Song.als\n\nNo changes.\n", command(t, "", "diff", "--git", "--", "Song.als", "a.als", "1", "100644", "a.als", "2", "100644").stdout)
	assert.Equal(t, "Song.als is new.\n", command(t, "", "diff", "--git", "--", "Song.als", "/dev/null", ".", ".", "a.als", "2", "100644").stdout)
}
