package handles

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func openStore(t *testing.T, home string) *Store {
	t.Helper()
	store, err := Open(home, func(string, string) {})
	require.NoError(t, err)
	t.Cleanup(func() { _ = store.db.Load().Close() })
	return store
}

func TestEveryCommitIsFullySyncedInAHomeOfAnyName(t *testing.T) {
	home := filepath.Join(t.TempDir(), "Bjørk's #1 100% & more")
	require.NoError(t, os.Mkdir(home, 0o700))
	store := openStore(t, home)
	for pragma, want := range map[string]string{"journal_mode": "wal", "synchronous": "2", "fullfsync": "1", "checkpoint_fullfsync": "1"} {
		got, err := collect(store, column[string], "PRAGMA "+pragma)
		require.NoError(t, err)
		assert.Equal(t, []string{want}, got, pragma)
	}
	assert.FileExists(t, filepath.Join(home, databaseFile+"-wal"))
}

func TestStoreTellsACleanStopFromAKill(t *testing.T) {
	home := t.TempDir()
	first := openStore(t, home)
	require.NoError(t, first.Close())
	second := openStore(t, home)
	require.NoError(t, second.db.Load().Close())
	assert.Equal(t, []Stop{NeverRan, Clean, Killed}, []Stop{first.LastStop(), second.LastStop(), openStore(t, home).LastStop()})
}

func TestFailedTransactionLeavesNothing(t *testing.T) {
	store, shelf := openStore(t, t.TempDir()), Shelf[string]{Kind: "note"}
	require.Error(t, store.Update(func(tx *Tx) error {
		return errors.Join(shelf.Put(tx, &Handle[string]{ID: "a", Open: true}), errors.New("no"))
	}))
	kept, err := shelf.List(store, 0, 0)
	require.NoError(t, err)
	assert.Empty(t, kept)
}
