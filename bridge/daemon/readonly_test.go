package daemon

import (
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/reprise-live/reprise/bridge/api"
)

func TestAReadOnlyHomeIsNamedWithWhatCannotBeWritten(t *testing.T) {
	home := t.TempDir()
	database, unmade := filepath.Join(home, "reprise.db"), filepath.Join(home, "not", "yet")
	require.NoError(t, os.WriteFile(database, nil, 0o600))
	require.Nil(t, ReadOnly(home))
	require.Nil(t, ReadOnly(unmade))
	for _, c := range []struct{ home, locked string }{{home, home}, {home, database}, {unmade, home}} {
		refusal := readOnly(c.home, func(path string) error {
			if path == c.locked {
				return fs.ErrPermission
			}
			return nil
		})
		require.Equal(t, api.CodeStorageFailed, refusal.Code)
		require.Contains(t, refusal.Message, "read-only: "+c.locked+" ")
	}
}
