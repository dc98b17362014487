//go:build unix

package sqlite

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/reprise-live/reprise/live/fault"
)

func TestFilesTakenFromARunningDBEndItsCommitsAndLoseNoRecord(t *testing.T) {
	t.Parallel()
	remove := func(sides ...string) func(*testing.T, string, []byte) {
		return func(t *testing.T, path string, _ []byte) {
			for _, side := range sides {
				require.NoError(t, os.Remove(path+side))
			}
		}
	}
	for name, take := range map[string]func(t *testing.T, path string, backup []byte){
		"deleted":               remove(""),
		"deleted with its logs": remove("", "-wal", "-shm"),
		"its log deleted":       remove("-wal"),
		"replaced": func(t *testing.T, path string, backup []byte) {
			require.NoError(t, os.WriteFile(path+".new", backup, 0o600))
			require.NoError(t, os.Rename(path+".new", path))
		},
	} {
		for who, meet := range map[string]func(*DB) error{
			"a commit": func(s *DB) error { return putMemo(s, "lost", "") },
			"a status": func(s *DB) error { _ = s.Trouble(); return s.Outage() },
			"a new connection": func(s *DB) error {
				s.pool.Load().SetMaxIdleConns(0)
				_, err := memosOf(s)
				return err
			},
		} {
			t.Run(name+", met by "+who, func(t *testing.T) {
				t.Parallel()
				home, path := closedHome(t)
				backup := filesOf(path)[0]
				s := open(t, home)
				require.NoError(t, putMemo(s, "acknowledged", ""))
				take(t, path, backup)
				require.True(t, fault.Is(meet(s), fault.StorageFailed))
				assert.Equal(t, "reprise repair", s.Trouble().Next)
				require.NoError(t, s.Close())

				_, err := Repair(home, &memos)
				require.NoError(t, err)
				assert.Equal(t, 206, countMemos(t, home))
			})
		}
	}
}

func TestADatabaseChangedInPlaceIsCheckedBeforeTheNextCommit(t *testing.T) {
	t.Parallel()
	for name, each := range map[string]struct {
		change func([]byte) []byte
		sound  bool
	}{
		"the same bytes": {func(b []byte) []byte { return b }, true},
		"emptied":        {func(b []byte) []byte { return b[:0] }, false},
		"a page":         {spoilPageWith("memo 100 "), false},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			home, path := closedHome(t)
			s := open(t, home)
			require.NoError(t, putMemo(s, "early", ""))
			rewrite(t, path, each.change)
			require.NoError(t, os.Chtimes(path, time.Time{}, time.Now().Add(time.Minute))) // a file's clock is coarse
			err := putMemo(s, "late", "")
			assert.Equal(t, each.sound, err == nil, err)
			require.NoError(t, s.Close())
			assert.Equal(t, each.sound, KnownTrouble(home, &memos) == nil)
		})
	}
}

func TestADBLeavesAloneTheHomeThatHasTakenThePlaceOfItsOwn(t *testing.T) {
	t.Parallel()
	home := filepath.Join(t.TempDir(), "home")
	require.NoError(t, os.Mkdir(home, 0o700))
	old := open(t, home)
	require.NoError(t, os.RemoveAll(home))
	require.NoError(t, os.Mkdir(home, 0o700))
	fresh := open(t, home)

	require.True(t, fault.Is(putMemo(old, "lost", ""), fault.StorageFailed))
	require.NoError(t, old.Close())
	require.NoError(t, putMemo(fresh, "kept", ""))
	require.NoError(t, fresh.Close())
	assert.Nil(t, KnownTrouble(home, &memos))
}

func TestALogCutUnderARunningDBIsDamage(t *testing.T) {
	t.Parallel()
	home, path := closedHome(t)
	s := open(t, home)
	require.NoError(t, putMemo(s, "early", ""))
	require.NoError(t, os.Truncate(path+"-wal", 0))
	require.Error(t, putMemo(s, "late", ""))
	require.NotNil(t, s.Trouble())
	assert.Equal(t, "reprise repair", s.Trouble().Next)
	require.NoError(t, s.Close())
}
