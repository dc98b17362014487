package handles

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/fault"
)

// memo is a record that refers to the one whose id is its text.
type memo string

func (m *memo) References() References { return References{Records: []string{string(*m)}} }

var memos = Shelf[memo]{Kind: "memo"}.Declared()

func putMemo(s *Store, id, text string) error {
	return s.Update(func(tx *Tx) error { return memos.Put(tx, &Handle[memo]{ID: id, Open: true, Body: memo(text)}) })
}

// killedHome returns what a killed daemon leaves: 200 memos in the database, and 5 more in its log.
func killedHome(t *testing.T) string {
	t.Helper()
	source, home := t.TempDir(), t.TempDir()
	s := openStore(t, source)
	require.NoError(t, s.Update(func(tx *Tx) (err error) {
		for n := 0; n < 200 && err == nil; n++ {
			err = memos.Put(tx, &Handle[memo]{ID: fmt.Sprint(n), Body: memo(fmt.Sprintf("memo %d %s", n, strings.Repeat("x", 500)))})
		}
		return err
	}))
	require.NoError(t, s.Close())
	s = openStore(t, source)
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
				s := openStore(t, home)
				_, _ = memos.List(s, 0, 0)
				require.True(t, fault.Is(putMemo(s, "new", ""), fault.StorageFailed))
				assert.Equal(t, "reprise repair", s.Trouble().Next)
				require.NoError(t, s.Close())
				assert.Equal(t, s.Trouble(), KnownTrouble(home))
			}
			stamped, _ := readStamp(home)

			saved, err := Repair(home)
			require.NoError(t, err)
			kept := filesOf(filepath.Join(home, stamped.KeptAs))
			assert.True(t, bytes.Equal(found[0], kept[0]), "the database is as it was found")
			// Where the damage is met only later, the start has added to the log.
			assert.True(t, bytes.HasPrefix(kept[1], found[1]), "the log is as it was found")
			s := openStore(t, home)
			all, err := memos.List(s, 0, 0)
			require.NoError(t, err)
			assert.Len(t, all, saved.Handles)
			assert.True(t, each.least <= len(all) && len(all) <= each.most, "%d were saved", len(all))
			require.NoError(t, putMemo(s, "new", ""))
			assert.Nil(t, s.Trouble())
		})
	}
}

func TestRepairFindsDamageThatNoQueryHasMetAndLeavesASoundHomeAlone(t *testing.T) {
	t.Parallel()
	home := killedHome(t)
	saved, err := Repair(home)
	require.NoError(t, err)
	assert.Equal(t, Salvage{}, saved)

	rewrite(t, filepath.Join(home, databaseFile), spoilPageWith("memo 100 "))
	s := openStore(t, home)
	require.Nil(t, s.Trouble(), "a start does not read the whole database")
	require.NoError(t, s.Close())
	saved, err = Repair(home)
	require.NoError(t, err)
	assert.NotEmpty(t, saved.Damage)
	assert.Greater(t, saved.Handles, 190)
}

func TestRepairTakesInABackupAndASecondDamageSparesTheFirst(t *testing.T) {
	t.Parallel()
	home := killedHome(t)
	path := filepath.Join(home, databaseFile)
	backup := filesOf(path)[0]
	for round := 1; round <= 2; round++ {
		require.NoError(t, os.WriteFile(path, []byte("garbage"), 0o600))
		require.NoError(t, openStore(t, home).Close())
		require.NoError(t, os.WriteFile(path, backup, 0o600))
		saved, err := Repair(home)
		require.NoError(t, err)
		assert.Equal(t, 200, saved.Handles)
		kept, _ := keptSince(home, "")
		assert.Len(t, kept, 2*round)
	}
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
			require.NoError(t, memos.Put(tx, &Handle[memo]{ID: fmt.Sprint(n), Observation: id}))
		}
		return nil
	}))
	require.NoError(t, s.Close())
	rewrite(t, filepath.Join(home, databaseFile), func(b []byte) []byte { return bytes.ReplaceAll(b, []byte(`["blob 1.2`), []byte(`}"blob 1.2`)) })
	_, err := Repair(home)
	require.NoError(t, err)
	all, err := memos.List(openStore(t, home), 0, 0)
	require.NoError(t, err)
	assert.Equal(t, []bool{true, false}, []bool{all[0].Observation == "", all[1].Observation == ""})
}

func TestLogThatEndsInAnUnfinishedCommitIsNoDamage(t *testing.T) {
	t.Parallel()
	home := killedHome(t)
	rewrite(t, filepath.Join(home, databaseFile+"-wal"), func(b []byte) []byte { return append(b, b[len(b)-6000:]...) })
	s := openStore(t, home)
	all, err := memos.List(s, 0, 0)
	require.NoError(t, err)
	assert.Len(t, all, 205)
	assert.Nil(t, s.Trouble())
}

func TestFailedCommitLeavesNothingAndTheTroubleClearsWithRoom(t *testing.T) {
	t.Parallel()
	var told []string
	s, err := Open(t.TempDir(), func(kind, _ string) { told = append(told, kind) })
	require.NoError(t, err)
	defer s.Close()
	s.db.Load().SetMaxOpenConns(1) // the limit is a connection's
	limit := func(pages int) {
		_, err := s.db.Load().Exec(fmt.Sprint("PRAGMA max_page_count = ", pages))
		require.NoError(t, err)
	}
	limit(1)
	require.True(t, fault.Is(putMemo(s, "a", strings.Repeat("x", 1<<16)), fault.StorageFailed))
	assert.Contains(t, s.Trouble().Next, "Make room")
	limit(1 << 20)
	assert.Nil(t, s.Trouble())
	_, err = memos.Get(s, "a")
	assert.True(t, fault.Is(err, fault.NotFound))
	assert.Equal(t, []string{troubleKind, troubleKind}, told)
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
	openStore(t, home)
	for _, side := range []string{"", "-wal", "-shm"} {
		info, err := os.Stat(filepath.Join(home, databaseFile+side))
		require.NoError(t, err)
		assert.EqualValues(t, 0o600, info.Mode().Perm(), side)
	}
}

// setWith returns a Set of one track, read in full, whose notes and parameters are the nth of their kind.
func setWith(epoch live.Epoch, n int) *live.Set {
	key := func(what string) live.Digest { return digestOf(fmt.Append(nil, what, n)) }
	rack := live.Device{ParametersKey: key("rack"), Chains: []live.Chain{{Devices: []live.Device{{ParametersKey: key("inner")}}}}}
	return &live.Set{Epoch: epoch, Tracks: []live.Track{{
		ID: live.TrackID("track_" + epoch + "_1"), Clips: []live.Clip{{NotesKey: key("notes")}}, Content: &live.Content{Devices: []live.Device{rack}},
	}}}
}
