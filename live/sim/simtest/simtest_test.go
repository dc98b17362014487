package simtest_test

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/reprise-live/reprise/live/sim/simtest"
)

func TestASavedSetOutlivesAKill(t *testing.T) {
	t.Parallel()
	file := filepath.Join(t.TempDir(), "my söng.json")
	live := simtest.Start(t, simtest.Options{})
	require.EqualValues(t, live.Pid(), live.See("__import__('os').getpid()"))
	live.ByHand("song.duplicate_track(index('Bass')); song.tracks[2].name = 'Kept'; track('Kept').set_data('tag', [1])")
	live.Command("save " + file)
	live.ByHand("song.create_midi_track(0)")
	live.Kill()
	require.ErrorIs(t, live.Process.ByHand("pass"), simtest.ErrGone)

	live = simtest.Start(t, simtest.Options{Set: file})
	require.Equal(t, []any{"Drums", "Bass", "Kept", "Chords"}, live.See("[t.name for t in song.tracks]"))
	require.Equal(t, []any{file, []any{1.0}}, live.See("song.file_path, track('Kept').get_data('tag', None)"))
}
