package borrow

import (
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestLiveCanSaveOverASetThatIsBeingRead(t *testing.T) {
	// Windows takes a path of over 260 characters only in a form of its own.
	folder := filepath.Join(t.TempDir(), strings.Repeat("Zoë's songs ", 12)+"1", strings.Repeat("Project ", 18)+"2")
	require.NoError(t, os.MkdirAll(folder, 0o755))
	path := filepath.Join(folder, "song.als")
	_, err := Open(path)
	require.ErrorIs(t, err, fs.ErrNotExist)

	require.NoError(t, os.WriteFile(path, []byte("old"), 0o644))
	file, err := Open(path)
	require.NoError(t, err)
	defer file.Close()
	require.NoError(t, os.Rename(path, filepath.Join(folder, "backup.als")))
	require.NoError(t, os.WriteFile(path, []byte("new"), 0o644))
	text, err := io.ReadAll(file)
	require.NoError(t, err)
	assert.Equal(t, "old", string(text))
}

func TestLiveCanDeleteAFileThatIsBeingRead(t *testing.T) {
	path := filepath.Join(t.TempDir(), "take.wav")
	require.NoError(t, os.WriteFile(path, []byte("audio"), 0o644))
	file, err := Open(path)
	require.NoError(t, err)
	require.NoError(t, os.Remove(path))
	require.NoError(t, file.Close())
	_, err = ReadFile(path)
	require.ErrorIs(t, err, fs.ErrNotExist)
	assert.ErrorContains(t, err, "take.wav")
}
