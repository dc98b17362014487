package sqlite

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// orphanedLog returns a home with the log of a database that is gone, and a backup of 205 memos from long before.
func orphanedLog(t *testing.T) (home string, backup []byte) {
	source, path := closedHome(t)
	home, backup = t.TempDir(), filesOf(path)[0]
	// Records that grow move to pages that the backup does not have.
	grow := func(s *DB, from, to int) {
		require.NoError(t, s.Update(func(tx *Tx) (err error) {
			for n := from; n < to && err == nil; n++ {
				err = put(tx, fmt.Sprint(n), strings.Repeat("y", 2000))
			}
			return err
		}))
	}
	s := open(t, source)
	grow(s, 0, 100)
	require.NoError(t, s.Close())
	grow(open(t, source), 190, 200)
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
				require.NoError(t, open(t, home).Close())
			}
			require.NoError(t, os.WriteFile(filepath.Join(home, databaseFile), backup, 0o600))
			saved, err := Repair(home, &memos)
			require.NoError(t, err)
			assert.Equal(t, 205, countMemos(t, home))
			if noticedFirst {
				assert.NoFileExists(t, filepath.Join(home, saved.KeptAs[len(saved.KeptAs)-1]+"-wal"), "the backup is kept apart from that log")
			}
		})
	}
}
