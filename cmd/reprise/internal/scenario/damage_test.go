package scenario

import (
	"bytes"
	"crypto/sha256"
	encoding "encoding/binary"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/handles"
)

// stopDaemon stops the daemon in good order.
func (r *rig) stopDaemon() {
	r.t.Helper()
	_, stderr, code := r.cli("shutdown")
	require.Zero(r.t, code, stderr)
	<-r.exited
}

// spoil changes a file of the home, and returns what it then holds.
func (r *rig) spoil(name string, change func([]byte) []byte) []byte {
	r.t.Helper()
	text, err := os.ReadFile(filepath.Join(r.home, name))
	require.NoError(r.t, err)
	text = change(text)
	require.NoError(r.t, os.WriteFile(filepath.Join(r.home, name), text, 0o600))
	return text
}

// pagesWith spoils each page of a database that holds a text.
func pagesWith(text string) func([]byte) []byte {
	return func(file []byte) []byte {
		for page := range slices.Chunk(file, 4096) {
			if bytes.Contains(page, []byte(text)) {
				copy(page, bytes.Repeat([]byte{0xAB}, len(page)))
			}
		}
		return file
	}
}

func TestDamagedDatabaseIsKeptAndRefusesWritesUntilItIsRepaired(t *testing.T) {
	t.Parallel()
	for name, each := range map[string]struct {
		side     string
		change   func([]byte) []byte
		salvaged bool
	}{
		"garbage":            {"", func([]byte) []byte { return bytes.Repeat([]byte("garbage "), 999) }, false},
		"emptied":            {"", func([]byte) []byte { return nil }, false},
		"truncated":          {"", func(file []byte) []byte { return file[:3*4096] }, false},
		"page of parameters": {"", pagesWith("Filter Freq"), true},
		"page of an index":   {"", func(file []byte) []byte { clear(file[3*4096:][:4096]); return file }, true},
		"header":             {"", func(file []byte) []byte { clear(file[:100]); return file }, true},
		"log":                {"-wal", func(file []byte) []byte { return file[:len(file)/8] }, false},
	} {
		t.Run(name, func(t *testing.T) {
			r := start(t)
			copying := plan(r, api.PrepareInstrumentComparison, r.copyingBass())
			id := copying.applied().Comparison.ComparisonID
			r.until("the selection", func() bool { return r.settled(copying.id).Leases[0].State == "released" })
			if each.side == "" {
				r.stopDaemon()
			}
			r.killDaemon()
			found := r.spoil("reprise.db"+each.side, each.change)

			for range 2 {
				r.restartDaemon()
				r.readsLiveButChangesNothing()
				assert.Equal(t, "reprise repair", r.storageTrouble().Next)
				refused(r, api.CodeStorageFailed, api.GetInstrumentComparison, api.GetComparisonInput{})
				refused(r, api.CodeStorageFailed, api.ResumeSession, api.ResumeInput{})
			}
			r.stopDaemon()
			stdout, _, code := r.cli("doctor")
			assert.Equal(t, 1, code)
			assert.Contains(t, stdout, "reprise repair")

			r.startDaemon()
			_, stderr, code := r.cli("repair")
			assert.Equal(t, 1, code)
			assert.Contains(t, stderr, "are forgotten")
			require.NotNil(t, r.storageTrouble(), "nothing is repaired unasked")
			stdout, stderr, code = r.cli("repair", "--yes")
			require.Zero(t, code, stderr)
			kept, _ := filepath.Glob(filepath.Join(r.home, "damaged-*.db"))
			require.Len(t, kept, 1)
			assert.Contains(t, stdout, filepath.Base(kept[0]))
			text, err := os.ReadFile(kept[0] + each.side)
			require.NoError(t, err)
			assert.True(t, bytes.Equal(found, text), "the damaged file is as it was found")

			r.restartDaemon()
			assert.Nil(t, r.storageTrouble())
			_, refusal := copying.confirm()
			require.NotNil(t, refusal, "a token does not come back to life")
			if each.salvaged {
				do(r, api.SelectInstrumentComparison, api.SelectComparisonInput{ComparisonID: id, Choice: "B"})
			} else {
				do(r, api.SetTrack, r.mutingBass())
			}
			assert.Equal(t, true, r.live.See("track('Bass').mute"))
			assert.Equal(t, []string{"Drums", "Bass", "Copy", "Chords"}, r.trackNames())
		})
	}
}

func TestALargeDatabaseIsCheckedBeforeTheFirstChange(t *testing.T) {
	t.Parallel()
	for name, first := range map[string]func(*rig){
		"a plan": func(r *rig) { refused(r, api.CodeStorageFailed, api.SetTrack, r.mutingBass()) },
		"a checkpoint": func(r *rig) {
			refused(r, api.CodeStorageFailed, api.SaveCheckpoint, api.SaveCheckpointInput{Task: api.Task{Objective: "a", NextAction: "b"}})
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := start(t)
			r.stopDaemon()
			store, err := handles.Open(r.home, func(string, string) {})
			require.NoError(t, err)
			require.NoError(t, store.Update(func(tx *handles.Tx) error {
				half := strings.Repeat("x", 5<<19)
				return tx.PutSetting("bulk", half+strings.Repeat("never read ", 10)+half)
			}))
			require.NoError(t, store.Close())
			r.restartDaemon()
			do(r, api.SetTrack, r.mutingBass())
			r.live.ByHand("track('Bass').mute = False")
			r.stopDaemon()

			r.spoil("reprise.db", pagesWith("never read"))
			r.restartDaemon()
			require.Nil(t, r.storageTrouble(), "no query meets this damage")
			first(r)
			r.readsLiveButChangesNothing()
		})
	}
}

// contents returns every file and folder of the home, with its mode.
func (r *rig) contents() map[string]string {
	found := map[string]string{}
	require.NoError(r.t, filepath.Walk(r.home, func(path string, info fs.FileInfo, err error) error {
		if err == nil {
			text, _ := os.ReadFile(path)
			found[path] = fmt.Sprintf("%v %v %x", info.Mode(), info.ModTime(), sha256.Sum256(text))
		}
		return err
	}))
	return found
}

func TestHomeOfANewerRepriseIsRefusedAndLeftUntouched(t *testing.T) {
	t.Parallel()
	for file, newer := range map[string]func([]byte) []byte{
		"format.json": func([]byte) []byte { return []byte(`{"format": 999, "more": true}`) },
		"reprise.db":  func(file []byte) []byte { encoding.BigEndian.PutUint32(file[60:], 999); return file },
	} {
		r := newRig(t)
		r.startDaemon()
		r.stopDaemon()
		r.spoil(file, newer)
		before := r.contents()
		for _, command := range [][]string{{"serve"}, {"status"}, {"call", "stop"}, {"repair", "--yes"}, {"doctor"}} {
			stdout, stderr, code := r.cli(command...)
			assert.Equal(t, 1, code, command)
			assert.Contains(t, stdout+stderr, "newer Reprise", command)
		}
		assert.Equal(t, before, r.contents())
	}
}

func TestLooseHomeIsClosedToOthers(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no such bits")
	}
	t.Parallel()
	r := newRig(t)
	r.startDaemon()
	r.killDaemon()
	want := map[string]fs.FileMode{".": 0o700, "reprise.db": 0o600, "reprise.db-wal": 0o600, "daemon.json": 0o600, "access.json": 0o600}
	for name := range want {
		require.NoError(t, os.Chmod(filepath.Join(r.home, name), 0o777))
	}
	r.startDaemon()
	for name, mode := range want {
		info, err := os.Stat(filepath.Join(r.home, name))
		require.NoError(t, err)
		assert.Equal(t, mode, info.Mode().Perm(), name)
	}
}
