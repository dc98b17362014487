package handles

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/reprise-live/reprise/live"
)

func TestRepairDoesNotBringBackAHandleWhoseFirstWriteNeverRan(t *testing.T) {
	t.Parallel()
	home := t.TempDir()
	path := filepath.Join(home, databaseFile)
	s := openStore(t, home)
	require.NoError(t, errors.Join(putMemo(s, "late0", "x"), putMemo(s, "kept", "x"), s.Close()))
	backup, err := os.ReadFile(path)
	require.NoError(t, err)
	s = openStore(t, home)
	require.NoError(t, s.Update(func(tx *Tx) error {
		require.NoError(t, tx.Drop(memos.Kind, "late0"))
		return tx.PutOperation(&Operation{
			ID: "refused", Kind: memos.Kind, Handle: "late0", Outcome: live.NotExecuted, Writes: []Write{{Opens: true, Outcome: live.NotExecuted}},
		})
	}))
	require.NoError(t, s.Close())
	rewrite(t, path, spoilHeader)
	Screen(home)
	require.NoError(t, os.WriteFile(path, backup, 0o600))
	saved, err := Repair(home)
	require.NoError(t, err)
	assert.Equal(t, 1, saved.Handles)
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
	for _, change := range []func([]byte) []byte{spoilHeader, func([]byte) []byte { return nil }} {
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

func TestRepairKeepsNoObservationThatHasLostAPart(t *testing.T) {
	t.Parallel()
	home := t.TempDir()
	s := openStore(t, home)
	require.NoError(t, s.Update(func(tx *Tx) error {
		for n := range 2 {
			set := setWith("epoch", n)
			for i, key := range set.Tracks[0].BlobKeys() {
				body := fmt.Appendf(nil, `[["blob %d.%d"]]`, n, i)
				if key == set.Tracks[0].Clips[0].NotesKey {
					body = []byte(`[]`)
				}
				require.NoError(t, tx.putBlob(key, body))
			}
			id, err := tx.PutReading(set)
			require.NoError(t, err)
			require.NoError(t, memos.Put(tx, &Handle[memo]{ID: fmt.Sprint(n), Reading: id}))
		}
		return nil
	}))
	require.NoError(t, s.Close())
	rewrite(t, filepath.Join(home, databaseFile), func(b []byte) []byte { return bytes.ReplaceAll(b, []byte(`["blob 1.2`), []byte(`}"blob 1.2`)) })
	_, err := Repair(home)
	require.NoError(t, err)
	all, err := memos.List(openStore(t, home), 0, 0)
	require.NoError(t, err)
	assert.Equal(t, []bool{true, false}, []bool{all[0].Reading == "", all[1].Reading == ""})
}

func TestRepairSavesEveryRecordOfADatabaseThatHasLostItsFirstPage(t *testing.T) {
	t.Parallel()
	home := t.TempDir()
	s := openStore(t, home)
	putEachThrice(t, s, 6)
	require.NoError(t, errors.Join(putMemo(s, "kept", "x"), s.Close()))
	rewrite(t, filepath.Join(home, databaseFile), func(file []byte) []byte { clear(file[:4096]); return file })
	saved, err := Repair(home)
	require.NoError(t, err)
	assert.Equal(t, []int{1, 6}, []int{saved.Handles, saved.Operations})
}
