package sqlite

import (
	"cmp"
	"database/sql"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// memos is a schema with one table of texts, and one that stays empty.
var memos = Schema{
	Migrations: []string{`CREATE TABLE settings (key TEXT PRIMARY KEY, body BLOB NOT NULL) STRICT;
		CREATE TABLE memos (seq INTEGER PRIMARY KEY AUTOINCREMENT, id TEXT NOT NULL UNIQUE, body BLOB NOT NULL) STRICT;
		CREATE TABLE moves (source TEXT NOT NULL, target TEXT NOT NULL) STRICT`},
	Upgrade:      func(*Tx) error { return nil },
	CheckRecords: func(from Reader) error { _, err := memosOf(from); return err },
	CheckAll:     func(Reader) error { return nil },
	Tables:       []string{"memos", "settings", "moves"},
	Readable: func(_ string, row map[string]any) bool {
		body, _ := row["body"].([]byte)
		return json.Valid(body)
	},
	Mend: func(*Tx, *int64) error { return nil },
}

func put(tx *Tx, id, text string) error {
	tx.Acknowledged = true
	return tx.Exec(`INSERT INTO memos (id, body) VALUES (?, ?) ON CONFLICT (id) DO UPDATE SET body = excluded.body`, id, []byte(strconv.Quote(text)))
}

func putMemo(s *DB, id, text string) error {
	return s.Update(func(tx *Tx) error { return put(tx, id, text) })
}

func memosOf(from Reader) ([]string, error) {
	return Collect(from, func(rows *sql.Rows) (text string, _ error) {
		body, err := Column[[]byte](rows)
		err = cmp.Or(err, Decode(body, &text))
		return text, err
	}, `SELECT body FROM memos WHERE seq > ?`, 0)
}

func countMemos(t *testing.T, home string) int {
	s := open(t, home)
	all, err := memosOf(s)
	require.NoError(t, errors.Join(err, s.Close()))
	return len(all)
}

func open(t *testing.T, home string) *DB {
	t.Helper()
	s, err := Open(home, &memos, func() {})
	require.NoError(t, err)
	t.Cleanup(func() { _ = s.pool.Load().Close() })
	return s
}

func TestEveryCommitIsFullySyncedInAHomeOfAnyName(t *testing.T) {
	home := filepath.Join(t.TempDir(), "Bjørk's #1 100% & more")
	require.NoError(t, os.Mkdir(home, 0o700))
	store := open(t, home)
	for pragma, want := range map[string]string{"journal_mode": "wal", "synchronous": "2", "fullfsync": "1", "checkpoint_fullfsync": "1"} {
		got, err := Collect(store, Column[string], "PRAGMA "+pragma)
		require.NoError(t, err)
		assert.Equal(t, []string{want}, got, pragma)
	}
	assert.FileExists(t, filepath.Join(home, databaseFile+"-wal"))
}

func TestDBTellsACleanStopFromAKill(t *testing.T) {
	home := t.TempDir()
	first := open(t, home)
	require.NoError(t, first.Close())
	second := open(t, home)
	require.NoError(t, second.pool.Load().Close())
	assert.Equal(t, []Stop{NeverRan, Clean, Killed}, []Stop{first.LastStop(), second.LastStop(), open(t, home).LastStop()})
}

func TestFailedTransactionLeavesNothing(t *testing.T) {
	s := open(t, t.TempDir())
	require.Error(t, s.Update(func(tx *Tx) error { return errors.Join(put(tx, "a", ""), errors.New("no")) }))
	kept, err := memosOf(s)
	require.NoError(t, err)
	assert.Empty(t, kept)
}

func TestAMigrationThatIsCutShortLeavesTheOldFormatWholeAndIsDoneAgain(t *testing.T) {
	home, _ := closedHome(t)
	later, cutShort := memos, true
	later.Migrations = []string{memos.Migrations[0], `ALTER TABLE memos ADD COLUMN upgraded INTEGER NOT NULL DEFAULT 0`}
	later.Upgrade = func(tx *Tx) error {
		if err := tx.Exec(`UPDATE memos SET upgraded = upgraded + 1`); err != nil || !cutShort {
			return err
		}
		return errors.New("cut short")
	}
	s, err := Open(home, &later, func() {})
	require.NoError(t, err)
	require.ErrorContains(t, s.Outage(), "cut short")
	require.NoError(t, s.Close())
	assert.Equal(t, 205, countMemos(t, home), "the earlier program still reads it")

	cutShort = false
	s, err = Open(home, &later, func() {})
	require.NoError(t, err)
	once, err := Collect(s, Column[int], `SELECT count(*) FROM memos WHERE upgraded = 1`)
	require.NoError(t, errors.Join(err, s.Close()))
	assert.Equal(t, []int{205}, once)
	assert.ErrorContains(t, CheckFormat(home, &memos), "newer Reprise")
}
