package sqlite

import (
	"bytes"
	"cmp"
	"database/sql"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/reprise-live/reprise/live/fault"
)

// closedHome is a killedHome whose 205 memos are all in the database, which has no side files.
func closedHome(t *testing.T) (home, path string) {
	home = killedHome(t)
	require.NoError(t, open(t, home).Close())
	return home, filepath.Join(home, databaseFile)
}

func overwriting(at, length int) func([]byte) []byte {
	return func(file []byte) []byte {
		copy(file[at:], bytes.Repeat([]byte{0xAB}, length))
		return file
	}
}

func alter(t *testing.T, path, statement string, args ...any) {
	t.Helper()
	db, err := sql.Open("sqlite", dataSource(path, nil))
	require.NoError(t, err)
	_, err = db.Exec(statement, args...)
	require.NoError(t, err)
	require.NoError(t, db.Close())
}

func TestDamageThatNoQueryMeetsIsFoundBeforeAnythingIsWritten(t *testing.T) {
	t.Parallel()
	for name, each := range map[string]struct {
		change func([]byte) []byte
		sql    string
		least  int
	}{
		"a page":         {change: spoilPageWith("memo 100 "), least: 195},
		"the last page":  {change: func(b []byte) []byte { return b[:len(b)-100] }, least: 195},
		"the header":     {change: overwriting(0, 100), least: 205},
		"the first page": {change: overwriting(0, pageBytes), least: 205},
		"write version":  {change: overwriting(writeVersionOffset, 1), least: 205},
		"a table":        {sql: `DROP TABLE moves`, least: 205},
		"a column":       {sql: `ALTER TABLE moves RENAME COLUMN target TO tarket`, least: 205},
		"a record":       {sql: `UPDATE memos SET body = x'00ff' WHERE id = '7'`, least: 204},
		"a setting":      {sql: `INSERT INTO settings VALUES ('other', x'7b')`, least: 205},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			home, path := closedHome(t)
			if each.change != nil {
				rewrite(t, path, each.change)
			} else {
				alter(t, path, each.sql)
			}
			found := filesOf(path)[0]
			require.NotNil(t, KnownTrouble(home, &memos))

			Screen(home, &memos)
			s := open(t, home)
			require.True(t, fault.Is(putMemo(s, "new", ""), fault.StorageFailed))
			require.NoError(t, s.Close())
			saved, err := Repair(home, &memos)
			require.NoError(t, err)
			assert.GreaterOrEqual(t, countMemos(t, home), each.least)
			assert.True(t, bytes.Equal(found, filesOf(filepath.Join(home, saved.KeptAs[0]))[0]), "it is kept as it was found")
			assert.Nil(t, KnownTrouble(home, &memos))
		})
	}
}

func TestCheckingASoundHomeChangesNothing(t *testing.T) {
	t.Parallel()
	closed, _ := closedHome(t)
	for _, home := range []string{closed, killedHome(t), t.TempDir()} {
		before := filesOf(filepath.Join(home, databaseFile))
		assert.Nil(t, KnownTrouble(home, &memos))
		Screen(home, &memos)
		assert.Equal(t, before, filesOf(filepath.Join(home, databaseFile)))
	}
	entries, err := os.ReadDir(closed)
	require.NoError(t, err)
	assert.Len(t, entries, 2)
}

func TestADatabaseTooLargeToScreenIsCheckedWhileInUse(t *testing.T) {
	t.Parallel()
	home, path := closedHome(t)
	rewrite(t, path, spoilPageWith("memo 100 "))
	memos.screen(home, pageBytes, memos.checkContent)
	s := open(t, home)
	require.NoError(t, putMemo(s, "early", ""))
	require.Error(t, s.CheckInUse(t.Context()))
	assert.True(t, fault.Is(putMemo(s, "late", ""), fault.StorageFailed))
}

// homeEndingInALongRecord returns a closed home whose last page is the tail of a setting.
func homeEndingInALongRecord(t *testing.T, length int) (home, path string) {
	home, path = closedHome(t)
	s := open(t, home)
	require.NoError(t, s.Update(func(tx *Tx) error { return tx.PutSetting("bulk", strings.Repeat("x", length)) }))
	require.NoError(t, s.Close())
	return home, path
}

func TestADatabaseCutInsideItsLastPageIsDamagedAndNotOnAFullDisk(t *testing.T) {
	t.Parallel()
	for name, length := range map[string]int{"small": 10 * pageBytes, "large": screenBytes} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			home, path := homeEndingInALongRecord(t, length)
			require.NoError(t, os.Truncate(path, sizeOf(path)-4000))
			require.NotNil(t, KnownTrouble(home, &memos))
			Screen(home, &memos)
			s := open(t, home)
			require.Error(t, cmp.Or(s.Outage(), s.CheckInUse(t.Context())))
			assert.Equal(t, "reprise repair", s.Trouble().Next)
			require.NoError(t, s.Close())
			_, err := Repair(home, &memos)
			require.NoError(t, err)
			assert.Equal(t, 205, countMemos(t, home))
		})
	}
}

func TestAStartFindsAWrongHeaderOrAMissingTableAtAnySize(t *testing.T) {
	t.Parallel()
	for name, spoil := range map[string]func(t *testing.T, path string){
		"write version": func(t *testing.T, path string) { rewrite(t, path, overwriting(writeVersionOffset, 1)) },
		"a table":       func(t *testing.T, path string) { alter(t, path, `DROP TABLE moves`) },
		"a column":      func(t *testing.T, path string) { alter(t, path, `ALTER TABLE moves DROP COLUMN target`) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			home, path := homeEndingInALongRecord(t, screenBytes)
			spoil(t, path)
			Screen(home, &memos)
			s := open(t, home)
			require.NotNil(t, s.Trouble())
			assert.Equal(t, "reprise repair", s.Trouble().Next)
		})
	}
}
