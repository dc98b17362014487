// Package handles is what Reprise remembers: handles, the journal of operations, and readings of Live, in one
// database in the home. What a transaction has stored outlives a killed daemon and a power cut.
//
// The package also decides what a memory proves: whether the open Set is the one that a handle was made in,
// which track is which, whether an operation's work still holds, and whether it is saved. It never writes
// to Live; its sub-package guard alone does.
//
// While the database is out of use, as [Store.Outage] tells, the store reads as empty, which proves nothing.
package handles

import (
	"context"
	"crypto/rand"
	"database/sql"
	"encoding/hex"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/reprise-live/reprise/handles/internal/sqlite"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/fault"
)

// troubleKind is how a change in [Store.Trouble] is announced: it is part of Live's state.
const troubleKind = "live"

// Stop tells how the previous daemon of a home ended.
type Stop = sqlite.Stop

// The ways in which a daemon ends. NeverRan is a new home.
const (
	NeverRan = sqlite.NeverRan
	Clean    = sqlite.Clean
	Killed   = sqlite.Killed
)

// Store is the memory of one home. The caller must own the home.
type Store struct {
	db      *sqlite.DB
	changed func(kind, id string)

	// writing is held for a transaction, and guards touched.
	writing sync.Mutex
	// touched collects the handles that change while a pruning is under way. It is nil otherwise.
	touched map[string]bool

	// journaled is when an operation was last stored.
	journaled atomic.Pointer[time.Time]

	recent atomic.Pointer[recent]
	pins   pins
	// unstored holds blobs that the disk would not take, so that reading works even then.
	unstored sync.Map
}

// Open opens a home's database, creating or upgrading it. It refuses a home from a newer Reprise; with any other
// trouble it opens, and [Store.Trouble] tells. After each commit, changed is told of every handle and operation in it.
func Open(home string, changed func(kind, id string)) (*Store, error) {
	s := &Store{changed: changed}
	var err error
	if s.db, err = sqlite.Open(home, s.schema(), func() { changed(troubleKind, "") }); err != nil {
		return nil, err
	}
	return s, nil
}

// Close records a clean stop, if the disk allows, and closes the database.
func (s *Store) Close() error { return s.db.Close() }

// LastStop tells how the previous daemon ended.
func (s *Store) LastStop() Stop { return s.db.LastStop() }

// Outage returns why the database is out of use, or nil.
func (s *Store) Outage() error { return s.db.Outage() }

// Trouble returns why transactions fail, or nil. If the disk refused one, it tries the disk again.
func (s *Store) Trouble() *fault.Error { return s.db.Trouble() }

// AwaitCheck has a database that was too large to [Screen] checked now, and returns why it is out of use, if it is.
func (s *Store) AwaitCheck(ctx context.Context) error { return s.db.AwaitCheck(ctx) }

// Reader is a Store, or a Tx that also sees its own changes.
type Reader interface{ source() sqlite.Reader }

func (s *Store) source() sqlite.Reader { return s.db }

// Tx is a transaction. All of it reaches the disk, or none.
type Tx struct {
	tx      *sqlite.Tx
	store   *Store
	changes []change
	recent  *recent
}

// change names a handle or an operation that a transaction has stored or dropped.
type change struct {
	kind, id string
	private  bool
}

func (tx *Tx) source() sqlite.Reader { return tx.tx }

func (tx *Tx) exec(query string, args ...any) error { return tx.tx.Exec(query, args...) }

// Update runs change in a transaction. An error from change rolls it back and is returned as it is.
// Transactions run one at a time, so change must not wait for Live.
func (s *Store) Update(change func(*Tx) error) error {
	s.writing.Lock()
	defer s.writing.Unlock()
	tx := &Tx{store: s, recent: s.recent.Load()}
	if err := s.db.Update(func(inner *sqlite.Tx) error {
		tx.tx = inner
		if err := change(tx); err != nil {
			return err
		}
		inner.Acknowledged = len(tx.changes) > 0
		s.recent.Store(nil) // only the database knows when the commit takes effect, and whether a failed one has
		return nil
	}); err != nil {
		return err
	}
	s.recent.Store(tx.recent)
	for _, each := range tx.changes {
		if each.kind == OperationKind {
			s.journaled.Store(new(time.Now()))
		} else if s.touched != nil {
			s.touched[each.id] = true
		}
		if !each.private {
			s.changed(each.kind, each.id)
		}
	}
	return nil
}

// AwaitLull waits, for half a second at most, until no operation has been stored for a moment. A commit that
// nobody waits for calls it first, so as not to come between the two commits of a write.
func (s *Store) AwaitLull(ctx context.Context) {
	const lull, tries = 50 * time.Millisecond, 10
	for range tries {
		if last := s.journaled.Load(); last == nil || time.Since(*last) >= lull || ctx.Err() != nil {
			return
		}
		time.Sleep(lull)
	}
}

// collect runs a query and gathers what scan makes of each row.
func collect[T any](from Reader, scan func(*sql.Rows) (T, error), query string, args ...any) ([]T, error) {
	return sqlite.Collect(from.source(), scan, query, args...)
}

func column[T any](rows *sql.Rows) (T, error) { return sqlite.Column[T](rows) }

// only runs a query that gives one value at most. With none, it returns the zero value.
func only[T any](from Reader, query string, args ...any) (value T, err error) {
	found, err := collect(from, column[T], query, args...)
	if len(found) > 0 {
		value = found[0]
	}
	return value, err
}

// failed words a failure to read, and takes the database out of use if it shows damage.
func failed(from Reader, err error) error { return from.source().Failed(err) }

// Setting reads a small stored value into v, and reports whether there was one.
func Setting(from Reader, key string, v any) (bool, error) {
	return sqlite.Setting(from.source(), key, v)
}

// PutSetting stores a small value.
func (tx *Tx) PutSetting(key string, v any) error { return tx.tx.PutSetting(key, v) }

// NewID returns a random id that starts with what it names.
func NewID(prefix string) string {
	random := make([]byte, 6)
	_, _ = rand.Read(random) // never fails
	return prefix + "_" + hex.EncodeToString(random)
}

// NewTag returns a tag that no Set or track has yet.
func NewTag() live.Tag { return live.Tag(strings.ToLower(rand.Text())) }
