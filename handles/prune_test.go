package handles

import (
	"encoding/json"
	"flag"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/fault"
	"github.com/reprise-live/reprise/live/link"
)

// eager keeps nothing for its age alone.
var eager = retention{bytes: 1 << 40, pinned: standard.pinned}

type task struct {
	Position int64
	Evidence []string
}

func (t *task) References() References {
	return References{Records: t.Evidence, JournalAfter: &t.Position}
}

var checkpoints = Shelf[task]{Kind: checkpointKind}.Declared()

func observe(t *testing.T, home string) *Observer {
	t.Helper()
	log := slog.New(slog.DiscardHandler)
	lives := link.Open(link.Config{Home: home, Log: log, Chose: func(link.Choice) {}, Changed: func() {}})
	t.Cleanup(lives.Close)
	o, err := NewObserver(openStore(t, home), lives, log)
	require.NoError(t, err)
	return o
}

// read does what a reading of Live does: it is sent only the blobs that it does not claim to have.
func read(t require.TestingT, o *Observer, epoch live.Epoch, n int, meanwhile func()) *live.Set {
	set := setWith(epoch, n)
	track := &set.Tracks[0]
	set.At, track.Content.At = time.Now(), time.Now()
	if o.open.Epoch != epoch {
		clear(o.seen)
		o.open.Epoch = epoch
	}
	batch := o.Batch()
	require.NoError(t, batch.addOutline(&live.Set{Epoch: epoch, At: set.At}, false))
	have := o.have(epoch, track.ID)
	meanwhile()
	for _, key := range track.BlobKeys() {
		if !slices.Contains(have, key) {
			batch.blobs[key] = json.RawMessage(`[]`)
		}
	}
	require.NoError(t, batch.addTracks(set, []*live.Track{track}))
	require.NoError(t, batch.Commit(nil))
	return set
}

func requireWhole(t require.TestingT, s *Store, track *live.Track) {
	for _, key := range track.BlobKeys() {
		_, err := blob(s, key)
		require.NoError(t, err)
	}
}

func ended(id string, outcome live.Outcome, at time.Time) *Operation {
	return &Operation{ID: id, Outcome: outcome, StartedAt: at, EndedAt: at}
}

func journalIDs(t require.TestingT, s *Store) (ids []string) {
	all, err := Operations(s, Query{})
	require.NoError(t, err)
	for _, each := range slices.Backward(all) {
		ids = append(ids, each.ID)
	}
	return ids
}

func TestJournalLosesOnlyWhatIsOldSettledAndNotReferredTo(t *testing.T) {
	t.Parallel()
	o, now := observe(t, t.TempDir()), time.Now()
	old, checkpointed := now.Add(-200*day), now.Add(-100*day)
	with := func(op *Operation, change func(*Operation)) *Operation { change(op); return op }
	evidence, namedHandle := NewID("op"), NewID("cmp")
	doomed := []*Operation{
		ended("applied", live.Applied, old), ended("refused", live.NotExecuted, old),
		with(ended("resolved", live.Unknown, old), func(o *Operation) { o.Resolution = &Resolution{At: old} }),
		ended("partial before a checkpoint", live.Partial, old),
		with(ended("of a finished handle", live.Partial, old), func(o *Operation) { o.Handle = "finished" }),
	}
	spared := []*Operation{
		ended("running", live.Running, old), ended("unknown", live.Unknown, old),
		ended(evidence, live.Applied, old), ended("after a checkpoint", live.Applied, checkpointed.Add(day)),
		with(ended("ended after a checkpoint", live.Applied, old), func(o *Operation) { o.EndedAt = checkpointed.Add(day) }),
		with(ended("resolved lately", live.Unknown, old), func(o *Operation) { o.Resolution = &Resolution{At: now} }),
		with(ended("leased", live.Applied, old), func(o *Operation) { o.Leases = []Lease{{LeaseState: live.LeaseState{Phase: live.Holding}}} }),
		with(ended("of an open handle", live.Applied, old), func(o *Operation) { o.Handle = "open" }),
		with(ended("of a named handle", live.Applied, old), func(o *Operation) { o.Handle = namedHandle }),
		ended("past a checkpoint's position", live.Applied, old), ended("newest", live.Applied, old),
	}
	var want []string
	require.NoError(t, o.store.Update(func(tx *Tx) error {
		for _, op := range slices.Concat(doomed, spared) {
			require.NoError(t, tx.PutOperation(op))
			want = append(want, op.ID)
		}
		require.NoError(t, memos.Put(tx, &Handle[memo]{ID: "open", Open: true}))
		require.NoError(t, memos.Put(tx, &Handle[memo]{ID: "finished"}))
		body := task{int64(len(want) - 2), []string{evidence, namedHandle}}
		return checkpoints.Put(tx, &Handle[task]{ID: "task", Open: true, CreatedAt: checkpointed, Body: body})
	}))
	keep := standard
	keep.operations = 1
	require.NoError(t, o.prune(t.Context(), keep, now))
	assert.Equal(t, want[len(doomed):], journalIDs(t, o.store))
}

func TestNewestOperationsAndAnUnacknowledgedPartialOneStayHoweverOld(t *testing.T) {
	t.Parallel()
	o, old := observe(t, t.TempDir()), time.Now().Add(-200*day)
	require.NoError(t, o.store.Update(func(tx *Tx) error {
		for i, outcome := range []live.Outcome{live.Partial, live.Applied, live.Applied, live.NotExecuted, live.NotExecuted, live.NotExecuted} {
			require.NoError(t, tx.PutOperation(ended(fmt.Sprint(i), outcome, old)))
		}
		return nil
	}))
	keep := standard
	keep.operations = 2
	require.NoError(t, o.prune(t.Context(), keep, time.Now()))
	assert.Equal(t, []string{"0", "2", "4", "5"}, journalIDs(t, o.store))
}

func TestDatabaseOverItsSizeLosesItsOldestAndGivesTheRoomBack(t *testing.T) {
	t.Parallel()
	home, now := t.TempDir(), time.Now()
	o := observe(t, home)
	require.NoError(t, o.store.Update(func(tx *Tx) error {
		for hours := 2000; hours > 0; hours-- {
			op := ended(fmt.Sprint(hours), live.Applied, now.Add(-time.Duration(hours)*time.Hour))
			op.Summary = strings.Repeat("x", 3000)
			require.NoError(t, tx.PutOperation(op))
		}
		return nil
	}))
	keep := standard
	keep.bytes, keep.operations = 2<<20, 0
	require.NoError(t, o.prune(t.Context(), keep, now))
	left := journalIDs(t, o.store)
	assert.Greater(t, len(left), 200)
	assert.Equal(t, fmt.Sprint(len(left)), left[0], "those that are left are the newest")
	require.NoError(t, o.store.Close())
	info, err := os.Stat(filepath.Join(home, databaseFile))
	require.NoError(t, err)
	assert.LessOrEqual(t, info.Size(), keep.bytes)
}

func TestWhatNothingRefersToIsSweptOnceItsUseIsPast(t *testing.T) {
	t.Parallel()
	o := observe(t, t.TempDir())
	first := read(t, o, "aaaaaaaaaaaa", 1, func() {})
	require.NoError(t, o.store.Update(func(tx *Tx) error {
		id, err := tx.PutReading(first)
		require.NoError(t, err)
		return memos.Put(tx, &Handle[memo]{ID: "finished", Reading: id})
	}))
	read(t, o, "bbbbbbbbbbbb", 2, func() {})
	last := read(t, o, "bbbbbbbbbbbb", 3, func() {})
	for _, each := range []struct {
		later       time.Duration
		blobs, last int
	}{{0, 11, 4}, {day, 8, 4}, {100 * day, 3, 2}} {
		require.NoError(t, o.prune(t.Context(), standard, time.Now().Add(each.later)))
		counts, err := collect(o.store, column[int], `SELECT count(*) FROM blobs UNION ALL SELECT count(*) FROM last_readings`)
		require.NoError(t, err)
		assert.Equal(t, []int{each.blobs, each.last}, counts, each.later)
	}
	requireWhole(t, o.store, &last.Tracks[0])
	finished, err := memos.Get(o.store, "finished")
	require.NoError(t, err)
	assert.Empty(t, finished.Reading)
}

func TestHandleMadeDuringAPassKeepsWhatItNames(t *testing.T) {
	t.Parallel()
	o, evidence := observe(t, t.TempDir()), NewID("op")
	require.NoError(t, o.store.Update(func(tx *Tx) error {
		require.NoError(t, tx.PutOperation(ended(evidence, live.Applied, time.Now())))
		return tx.PutOperation(ended("newest", live.Applied, time.Now()))
	}))
	defer o.store.collectTouched()()
	p := &pruning{t.Context(), o.store, time.Now().Add(day), nothingNeeded()}
	require.NoError(t, p.gather(`open`))
	require.NoError(t, putMemo(o.store, "late", evidence))
	require.NoError(t, p.journal(0))
	assert.Contains(t, journalIDs(t, o.store), evidence)
}

func TestDraftIsStoredWholeAlthoughAPruningCameInBetween(t *testing.T) {
	t.Parallel()
	o := observe(t, t.TempDir())
	set := read(t, o, "aaaaaaaaaaaa", 1, func() {})
	require.NoError(t, o.store.Update(func(tx *Tx) error {
		_, err := tx.PutReading(set)
		return err
	}))
	read(t, o, "aaaaaaaaaaaa", 2, func() {})
	o.store.pins.release(time.Now().Add(time.Hour), func(any) {})
	set.Song.Path = "another"
	draft, err := o.store.Draft(set)
	require.NoError(t, err)
	assert.Len(t, draft.missing, 1, "its track is stored already")

	require.NoError(t, o.prune(t.Context(), eager, time.Now().Add(time.Second)))
	require.NoError(t, o.store.Update(func(tx *Tx) error {
		_, err := tx.PutDraft(draft)
		return err
	}))
	stored, err := Reading(o.store, draft.id)
	require.NoError(t, err)
	assert.Equal(t, "another", stored.Song.Path)
	requireWhole(t, o.store, &stored.Tracks[0])
}

func seedProperties(t *testing.T) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "15", "rapid.nofailfile": "true"} {
		if option := flag.Lookup(name); option.Value.String() == option.DefValue {
			require.NoError(t, option.Value.Set(value))
		}
	}
}

func TestPruningNeverBreaksAReference(t *testing.T) {
	seedProperties(t)
	rapid.Check(t, func(r *rapid.T) {
		o := observe(t, t.TempDir())
		s := o.store
		var plans []*live.Set
		var ids []string
		evidence := map[string]string{}
		prune := func() { require.NoError(r, o.prune(t.Context(), eager, time.Now().Add(time.Second))) }
		r.Repeat(map[string]func(*rapid.T){
			"read": func(r *rapid.T) {
				epoch := rapid.SampledFrom([]live.Epoch{"aaaaaaaaaaaa", "bbbbbbbbbbbb"}).Draw(r, "epoch")
				plans = append(plans, read(r, o, epoch, rapid.IntRange(0, 5).Draw(r, "content"), func() {
					if rapid.Bool().Draw(r, "overtaken by another reading, and a pruning") {
						read(r, o, epoch, rapid.IntRange(0, 5).Draw(r, "other content"), func() {})
						prune()
					}
				}))
			},
			"confirm": func(r *rapid.T) {
				if len(plans) == 0 {
					r.Skip()
				}
				set, op := rapid.SampledFrom(plans).Draw(r, "plan"), ended(NewID("op"), live.Applied, time.Now())
				id := fmt.Sprint(rapid.IntRange(0, 3).Draw(r, "handle"))
				require.NoError(r, s.Update(func(tx *Tx) error {
					observation, err := tx.PutReading(set)
					require.NoError(r, err)
					require.NoError(r, tx.PutOperation(op))
					return memos.Put(tx, &Handle[memo]{ID: id, Open: true, Reading: observation, Body: memo(op.ID)})
				}))
				ids, evidence[id] = append(ids, id), op.ID
			},
			"finish": func(r *rapid.T) {
				if len(ids) == 0 {
					r.Skip()
				}
				id := rapid.SampledFrom(ids).Draw(r, "handle")
				require.NoError(r, s.Update(func(tx *Tx) error {
					return memos.Change(tx, id, func(h *Handle[memo]) error { h.Open = false; return nil })
				}))
				delete(evidence, id)
			},
			"prune": func(*rapid.T) { prune() },
			"prune when every plan has lapsed": func(r *rapid.T) {
				plans = nil
				require.NoError(r, o.prune(t.Context(), eager, time.Now().Add(day)))
			},
			"": func(r *rapid.T) {
				all, err := memos.List(s, 0, 0)
				require.NoError(r, err)
				for _, h := range all {
					if h.Open || h.Reading != "" {
						set, err := Reading(s, h.Reading)
						require.NoError(r, err)
						requireWhole(r, s, &set.Tracks[0])
					}
				}
				for _, id := range evidence {
					require.Contains(r, journalIDs(r, s), id)
				}
				require.NoError(r, eachLastTrack(s, func(_ int64, track *live.Track) error { requireWhole(r, s, track); return nil }))
			},
		})
		require.NoError(r, s.Close())
	})
}

func TestLogGoesByAgeOrSizeUnlessAnOperationNeedsItAndItsMovesStay(t *testing.T) {
	t.Parallel()
	home, now := t.TempDir(), time.Now()
	o := observe(t, home)
	require.NoError(t, os.Mkdir(filepath.Join(home, "live"), 0o700))
	for epoch, age := range map[string]time.Duration{"a": 0, "b": day, "c": 2 * day, "d": 8 * day, "e": 9 * day} {
		path := filepath.Join(home, "live", strings.Repeat(epoch, 12)+".log")
		text := fmt.Sprintf("%-999s\n", `{"event":"path","at":1,"from":"/`+epoch+`","to":"/moved","tag":"t"}`)
		require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
		require.NoError(t, os.Chtimes(path, now.Add(-age), now.Add(-age)))
	}
	unknown := ended("unknown", live.Unknown, now)
	unknown.Set.Epoch = "eeeeeeeeeeee"
	require.NoError(t, o.store.Update(func(tx *Tx) error { return tx.PutOperation(unknown) }))
	keep := standard
	for _, want := range [][]live.Epoch{
		{"aaaaaaaaaaaa", "bbbbbbbbbbbb", "cccccccccccc", "eeeeeeeeeeee"}, {"aaaaaaaaaaaa", "bbbbbbbbbbbb", "eeeeeeeeeeee"},
	} {
		require.NoError(t, o.prune(t.Context(), keep, now))
		left, err := o.link.Logged()
		require.NoError(t, err)
		assert.Equal(t, want, left)
		keep.logBytes = 2500
	}
	require.NoError(t, o.store.Close())
	assert.Len(t, observe(t, home).moves, 5)
}

func TestNothingIsPrunedWhileTheDatabaseIsDamaged(t *testing.T) {
	t.Parallel()
	home := t.TempDir()
	require.NoError(t, openStore(t, home).Close())
	require.NoError(t, os.Truncate(filepath.Join(home, databaseFile), 0))
	require.NoError(t, os.Mkdir(filepath.Join(home, "live"), 0o700))
	log := filepath.Join(home, "live", "aaaaaaaaaaaa.log")
	require.NoError(t, os.WriteFile(log, nil, 0o600))
	o := observe(t, home)
	require.True(t, fault.Is(o.store.Outage(), fault.StorageFailed))
	require.NoError(t, o.prune(t.Context(), eager, time.Now().Add(100*day)))
	assert.FileExists(t, log)
}

// putEachThrice stores operations as the guard does, which leaves gaps between their positions.
func putEachThrice(t *testing.T, s *Store, count int) {
	old := time.Now().Add(-200 * day)
	require.NoError(t, s.Update(func(tx *Tx) error {
		for i := range 3 * count {
			require.NoError(t, tx.PutOperation(ended(fmt.Sprint(i/3), live.Applied, old)))
		}
		return nil
	}))
}

func TestNewestOperationsAreCountedAndNotReckonedFromPositions(t *testing.T) {
	t.Parallel()
	o := observe(t, t.TempDir())
	putEachThrice(t, o.store, 6)
	keep := standard
	for _, keep.operations = range []int{7, 6, 4} {
		require.NoError(t, o.prune(t.Context(), keep, time.Now()))
		assert.Len(t, journalIDs(t, o.store), min(6, keep.operations))
	}
	assert.Equal(t, []string{"2", "3", "4", "5"}, journalIDs(t, o.store))
}
