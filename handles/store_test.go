package handles

import (
	"database/sql"
	"fmt"
	"os"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/reprise-live/reprise/live"
)

const databaseFile = "reprise.db"

func openStore(t *testing.T, home string) *Store {
	t.Helper()
	store, err := Open(home, func(string, string) {})
	require.NoError(t, err)
	t.Cleanup(func() { _ = store.Close() })
	return store
}

// memo is a record that refers to the one whose id is its text.
type memo string

func (m *memo) References() References { return References{Records: []string{string(*m)}} }

var memos = Shelf[memo]{Kind: "memo"}.Declared()

func putMemo(s *Store, id, text string) error {
	return s.Update(func(tx *Tx) error { return memos.Put(tx, &Handle[memo]{ID: id, Open: true, Body: memo(text)}) })
}

func rewrite(t *testing.T, path string, change func([]byte) []byte) {
	t.Helper()
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	if text = change(text); text == nil {
		require.NoError(t, os.Remove(path))
		return
	}
	require.NoError(t, os.WriteFile(path, text, 0o600))
}

func spoilHeader(file []byte) []byte {
	clear(file[:100])
	return file
}

func alter(t *testing.T, path, statement string, args ...any) {
	t.Helper()
	db, err := sql.Open("sqlite", path)
	require.NoError(t, err)
	_, err = db.Exec(statement, args...)
	require.NoError(t, err)
	require.NoError(t, db.Close())
}

// setWith returns a Set of one track, read in full, whose notes and parameters are the nth of their kind.
func setWith(epoch live.Epoch, n int) *live.Set {
	key := func(what string) live.Digest { return digestOf(fmt.Append(nil, what, n)) }
	rack := live.Device{ParametersKey: key("rack"), Chains: []live.Chain{{Devices: []live.Device{{ParametersKey: key("inner")}}}}}
	return &live.Set{Epoch: epoch, Tracks: []live.Track{{
		ID: live.TrackID("track_" + epoch + "_1"), Clips: []live.Clip{{NotesKey: key("notes")}}, Content: &live.Content{Devices: []live.Device{rack}},
	}}}
}
