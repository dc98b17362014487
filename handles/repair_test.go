package handles

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/reprise-live/reprise/live"
)

// orphanedLog returns a home with the log of a database that is gone, and a backup of 205 memos from long before.
func orphanedLog(t *testing.T) (home string, backup []byte) {
	source, path := closedHome(t)
	home, backup = t.TempDir(), filesOf(path)[0]
	// Records that grow move to pages that the backup does not have.
	grow := func(s *Store, from, to int) {
		require.NoError(t, s.Update(func(tx *Tx) (err error) {
			for n := from; n < to && err == nil; n++ {
				err = memos.Put(tx, &Handle[memo]{ID: fmt.Sprint(n), Body: memo(strings.Repeat("y", 2000))})
			}
			return err
		}))
	}
	s := openStore(t, source)
	grow(s, 0, 100)
	require.NoError(t, s.Close())
	grow(openStore(t, source), 190, 200)
	for _, name := range []string{databaseFile + "-wal", stampFile} {
		require.NoError(t, copyFile(filepath.Join(source, name), filepath.Join(home, name)))
	}
	return home, backup
}

func TestRepairSavesAllOfABackupBesideTheLogOfALostDatabase(t *testing.T) {
	t.Parallel()
	for _, noticedFirst := range []bool{true, false} {
		t.Run(fmt.Sprint("noticed first: ", noticedFirst), func(t *testing.T) {
			t.Parallel()
			home, backup := orphanedLog(t)
			if noticedFirst {
				require.NoError(t, openStore(t, home).Close())
			}
			require.NoError(t, os.WriteFile(filepath.Join(home, databaseFile), backup, 0o600))
			saved, err := Repair(home)
			require.NoError(t, err)
			assert.Equal(t, 205, saved.Handles)
			if noticedFirst {
				assert.NoFileExists(t, filepath.Join(home, saved.KeptAs[len(saved.KeptAs)-1]+"-wal"), "the backup is kept apart from that log")
			}
		})
	}
}

func TestRepairDoesNotBringBackAHandleWhoseFirstWriteNeverRan(t *testing.T) {
	t.Parallel()
	home, path := closedHome(t)
	backup := filesOf(path)[0]
	s := openStore(t, home)
	require.NoError(t, s.Update(func(tx *Tx) error {
		require.NoError(t, tx.Drop(memos.Kind, "late0"))
		return tx.PutOperation(&Operation{
			ID: "refused", Kind: memos.Kind, Handle: "late0", Outcome: live.NotExecuted, Writes: []Write{{Opens: true, Outcome: live.NotExecuted}},
		})
	}))
	require.NoError(t, s.Close())
	rewrite(t, path, spoilPageWith("memo 100 "))
	Screen(home)
	require.NoError(t, os.WriteFile(path, backup, 0o600))
	saved, err := Repair(home)
	require.NoError(t, err)
	assert.Equal(t, 204, saved.Handles)
}

func TestRepairGivesNoPositionInTheJournalTwice(t *testing.T) {
	t.Parallel()
	home := t.TempDir()
	s := openStore(t, home)
	putEachThrice(t, s, 6)
	remembered, err := JournalPosition(s)
	require.NoError(t, err)
	require.NoError(t, s.Close())
	// The first repair saves the journal, and the second nothing.
	for _, change := range []func([]byte) []byte{overwriting(0, 100), func([]byte) []byte { return nil }} {
		rewrite(t, filepath.Join(home, databaseFile), change)
		_, err = Repair(home)
		require.NoError(t, err)
		require.NoError(t, openStore(t, home).Close())
	}
	s = openStore(t, home)
	putEachThrice(t, s, 1)
	position, err := JournalPosition(s)
	require.NoError(t, err)
	assert.Greater(t, position, remembered)
}
