package sqlite

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/reprise-live/reprise/live/fault"
)

// killedHome returns what a killed daemon leaves: 200 memos in the database, and 5 more in its log.
func killedHome(t *testing.T) string {
	t.Helper()
	source, home := t.TempDir(), t.TempDir()
	s := open(t, source)
	require.NoError(t, s.Update(func(tx *Tx) (err error) {
		for n := 0; n < 200 && err == nil; n++ {
			err = put(tx, fmt.Sprint(n), fmt.Sprintf("memo %d %s", n, strings.Repeat("x", 500)))
		}
		return err
	}))
	require.NoError(t, s.Close())
	s = open(t, source)
	for n := range 5 {
		require.NoError(t, putMemo(s, fmt.Sprint("late", n), "late"))
	}
	for _, name := range []string{databaseFile, databaseFile + "-wal", stampFile} {
		require.NoError(t, copyFile(filepath.Join(source, name), filepath.Join(home, name)))
	}
	return home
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

func spoilPageWith(text string) func([]byte) []byte {
	return func(file []byte) []byte {
		page := bytes.Index(file, []byte(text)) / pageBytes * pageBytes
		copy(file[page:], bytes.Repeat([]byte{0xAB}, pageBytes))
		return file
	}
}

func filesOf(base string) (files [2][]byte) {
	files[0], _ = os.ReadFile(base)
	files[1], _ = os.ReadFile(base + "-wal")
	return files
}

func TestDamageIsKeptAsFoundRefusesWritesAndIsRepaired(t *testing.T) {
	t.Parallel()
	for name, each := range map[string]struct {
		side        string
		change      func([]byte) []byte
		least, most int
	}{
		"garbage":       {"", func([]byte) []byte { return bytes.Repeat([]byte("garbage "), 1000) }, 0, 20},
		"one byte":      {"", func(b []byte) []byte { return b[:1] }, 0, 0},
		"emptied":       {"", func(b []byte) []byte { return b[:0] }, 0, 0},
		"deleted":       {"", func([]byte) []byte { return nil }, 0, 0},
		"truncated":     {"", func(b []byte) []byte { return b[:len(b)*3/4] }, 100, 204},
		"bad page":      {"", spoilPageWith("memo 100 "), 195, 204},
		"bad record":    {"", func(b []byte) []byte { return bytes.Replace(b, []byte("memo 100 "), []byte("memo\x00100 "), 1) }, 204, 204},
		"log deleted":   {"-wal", func([]byte) []byte { return nil }, 200, 200},
		"log garbage":   {"-wal", func(b []byte) []byte { return bytes.Repeat([]byte{7}, len(b)) }, 200, 200},
		"log cut":       {"-wal", func(b []byte) []byte { return b[:len(b)-1] }, 204, 204},
		"log bit wrong": {"-wal", func(b []byte) []byte { b[len(b)/2] ^= 1; return b }, 201, 203},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			home := killedHome(t)
			rewrite(t, filepath.Join(home, databaseFile+each.side), each.change)
			found := filesOf(filepath.Join(home, databaseFile))
			for range 2 {
				s := open(t, home)
				_, _ = memosOf(s)
				require.True(t, fault.Is(putMemo(s, "new", ""), fault.StorageFailed))
				assert.Equal(t, "reprise repair", s.Trouble().Next)
				require.NoError(t, s.Close())
				assert.Equal(t, s.Trouble(), KnownTrouble(home, &memos))
			}
			stamped, _ := readStamp(home)

			_, err := Repair(home, &memos)
			require.NoError(t, err)
			kept := filesOf(filepath.Join(home, stamped.KeptAs))
			assert.True(t, bytes.Equal(found[0], kept[0]), "the database is as it was found")
			// Where the damage is met only later, the start has added to the log.
			assert.True(t, bytes.HasPrefix(kept[1], found[1]), "the log is as it was found")
			s := open(t, home)
			all, err := memosOf(s)
			require.NoError(t, err)
			assert.True(t, each.least <= len(all) && len(all) <= each.most, "%d were saved", len(all))
			require.NoError(t, putMemo(s, "new", ""))
			assert.Nil(t, s.Trouble())
		})
	}
}

func TestRepairFindsDamageThatNoQueryHasMetAndLeavesASoundHomeAlone(t *testing.T) {
	t.Parallel()
	home := killedHome(t)
	saved, err := Repair(home, &memos)
	require.NoError(t, err)
	assert.Equal(t, Salvage{}, saved)

	rewrite(t, filepath.Join(home, databaseFile), spoilPageWith("memo 100 "))
	s := open(t, home)
	require.Nil(t, s.Trouble(), "a start does not read the whole database")
	require.NoError(t, s.Close())
	saved, err = Repair(home, &memos)
	require.NoError(t, err)
	assert.NotEmpty(t, saved.Damage)
	assert.Greater(t, countMemos(t, home), 190)
}

func TestRepairTakesInABackupAndASecondDamageSparesTheFirst(t *testing.T) {
	t.Parallel()
	home := killedHome(t)
	path := filepath.Join(home, databaseFile)
	backup := filesOf(path)[0]
	for round := 1; round <= 2; round++ {
		require.NoError(t, os.WriteFile(path, []byte("garbage"), 0o600))
		require.NoError(t, open(t, home).Close())
		require.NoError(t, os.WriteFile(path, backup, 0o600))
		_, err := Repair(home, &memos)
		require.NoError(t, err)
		assert.Equal(t, 200, countMemos(t, home))
		kept, _ := keptSince(home, "")
		assert.Len(t, kept, 2*round)
	}
}

func TestLogThatEndsInAnUnfinishedCommitIsNoDamage(t *testing.T) {
	t.Parallel()
	home := killedHome(t)
	rewrite(t, filepath.Join(home, databaseFile+"-wal"), func(b []byte) []byte { return append(b, b[len(b)-6000:]...) })
	s := open(t, home)
	all, err := memosOf(s)
	require.NoError(t, err)
	assert.Len(t, all, 205)
	assert.Nil(t, s.Trouble())
}

func TestFailedCommitLeavesNothingAndTheTroubleClearsWithRoom(t *testing.T) {
	t.Parallel()
	told := 0
	s, err := Open(t.TempDir(), &memos, func() { told++ })
	require.NoError(t, err)
	defer s.Close()
	s.pool.Load().SetMaxOpenConns(1) // the limit is a connection's
	limit := func(pages int) {
		_, err := s.pool.Load().Exec(fmt.Sprint("PRAGMA max_page_count = ", pages))
		require.NoError(t, err)
	}
	limit(1)
	require.True(t, fault.Is(putMemo(s, "a", strings.Repeat("x", 1<<16)), fault.StorageFailed))
	assert.Contains(t, s.Trouble().Next, "Make room")
	limit(1 << 20)
	assert.Nil(t, s.Trouble())
	all, err := memosOf(s)
	require.NoError(t, err)
	assert.Empty(t, all)
	assert.Equal(t, 2, told)
}

func TestLooseDatabaseIsClosedToOthers(t *testing.T) {
	t.Parallel()
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no such bits")
	}
	home := killedHome(t)
	for _, side := range []string{"", "-wal"} {
		require.NoError(t, os.Chmod(filepath.Join(home, databaseFile+side), 0o666))
	}
	open(t, home)
	for _, side := range []string{"", "-wal", "-shm"} {
		info, err := os.Stat(filepath.Join(home, databaseFile+side))
		require.NoError(t, err)
		assert.EqualValues(t, 0o600, info.Mode().Perm(), side)
	}
}

func TestClosingADamagedDatabaseBeforeItIsKeptAsideChangesNothing(t *testing.T) {
	t.Parallel()
	home := killedHome(t)
	path := filepath.Join(home, databaseFile)
	rewrite(t, path, spoilPageWith("memo 100 "))
	s := open(t, home)
	found := filesOf(path)
	require.NotEmpty(t, found[1])
	closeUnchanged(path, s.pool.Load())
	assert.True(t, reflect.DeepEqual(found, filesOf(path)))
}

func TestAHomeThatMayNotBeWrittenIsCalledReadOnlyAndNotFull(t *testing.T) {
	t.Parallel()
	s := open(t, t.TempDir())
	s.pool.Load().SetMaxOpenConns(1) // the setting is a connection's
	_, err := s.pool.Load().Exec(`PRAGMA query_only = on`)
	require.NoError(t, err)
	assert.ErrorContains(t, putMemo(s, "a", ""), "home folder is read-only")
	assert.Contains(t, unopened(&os.PathError{Op: "open", Err: os.ErrPermission}).Message, "home folder is read-only")
}
