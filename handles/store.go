// Package handles is what Reprise remembers: handles, the journal of operations,
// and observations of Live, in one SQLite database in the home.
//
// A transaction that has returned is on disk, so it outlives a killed daemon and
// a power cut. The package also decides what a memory proves: whether the open
// Set is the one that a handle was made in, which track a handle means, and
// whether an operation's work still holds. It never writes to Live; its
// sub-package guard alone does.
//
// A full disk fails transactions until there is room again. A damaged database
// is kept aside, and an empty one that takes no transaction stands in for it
// until [Repair]. Damage is found by the query that meets it, by [Screen] or by [Store.AwaitCheck].
package handles

import (
	"crypto/rand"
	"database/sql"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/fault"
)

// Store is the database of one home. The caller must own the home.
type Store struct {
	statements statements
	home       string
	db         atomic.Pointer[sql.DB]
	anchor     *anchor
	lastStop   Stop
	changed    func(kind, id string)

	// writing is held for a transaction, and guards the stamp and touched.
	writing  sync.Mutex
	stamp    stamp
	stampOut *os.File
	// touched collects the handles that change while a pruning is under way. It is nil otherwise.
	touched map[string]bool

	// refusal is why the last transaction failed to reach the disk, and outage why the database is out of use.
	refusal, outage atomic.Pointer[fault.Error]
	// checking is held while the whole database is checked in use, and sound is true once it has passed.
	checking sync.Mutex
	sound    atomic.Bool
	late     lateCheck
	// background counts a check, and the keeping aside of a damaged database.
	background sync.WaitGroup

	recent atomic.Pointer[recent]
	pins   pins
	// unsaved holds blobs that the disk would not take, so that reading works even then.
	unsaved sync.Map
}

// Reader is a Store, or a Tx that also sees its own changes.
type Reader interface {
	rows(query string, args ...any) (*sql.Rows, error)
	failed(err error) error
}

func (s *Store) rows(query string, args ...any) (*sql.Rows, error) {
	db := s.db.Load()
	if statement := s.statements.prepared(db, query, args); statement != nil {
		return statement.Query(args...)
	}
	return db.Query(query, args...)
}

// Tx is a transaction. All of it reaches the disk, or none.
type Tx struct {
	db      *sql.DB
	tx      *sql.Tx
	store   *Store
	changes []change
	recent  *recent
}

// change names a handle or an operation that a transaction has stored or dropped.
type change struct {
	kind, id string
	private  bool
}

// Update runs change in a transaction. An error from change rolls it back and is returned as it is.
// Transactions run one at a time, so change must not wait for Live.
func (s *Store) Update(change func(*Tx) error) error {
	s.writing.Lock()
	defer s.writing.Unlock()
	diskPoint()
	if s.Outage() == nil {
		if err := s.anchor.beforeChange(); err != nil {
			return s.failed(err)
		}
		defer s.anchor.afterChange()
	}
	db := s.db.Load()
	inner, err := db.Begin()
	if err != nil {
		return s.refused(err)
	}
	defer inner.Rollback() //nolint:errcheck // does nothing after a commit
	if err := s.Outage(); err != nil {
		return err
	}
	tx := &Tx{db: db, tx: inner, store: s, recent: s.recent.Load()}
	if err := change(tx); err != nil {
		return err
	}
	return tx.commit()
}

func (tx *Tx) commit() error {
	s, counted := tx.store, len(tx.changes) > 0
	if counted {
		if err := tx.PutSetting(commitsSetting, s.stamp.Commits+1); err != nil {
			return err
		}
	}
	if err := s.Outage(); err != nil {
		return err
	}
	s.recent.Store(nil) // only the database knows when the commit takes effect, and whether a failed one has
	if err := tx.tx.Commit(); err != nil {
		return s.refused(err)
	}
	s.recent.Store(tx.recent)
	if counted {
		s.stamp.Commits++
		_ = s.writeStamp() // a stamp that lags only proves less, and this commit stands
	}
	for _, each := range tx.changes {
		if s.touched != nil && each.kind != OperationKind {
			s.touched[each.id] = true
		}
		if !each.private {
			s.changed(each.kind, each.id)
		}
	}
	return nil
}

func (tx *Tx) rows(query string, args ...any) (*sql.Rows, error) {
	if statement := tx.store.statements.prepared(tx.db, query, args); statement != nil {
		return tx.tx.Stmt(statement).Query(args...)
	}
	return tx.tx.Query(query, args...)
}

func (tx *Tx) failed(err error) error { return tx.store.failed(err) }

func (tx *Tx) exec(query string, args ...any) (err error) {
	if statement := tx.store.statements.prepared(tx.db, query, args); statement != nil {
		_, err = tx.tx.Stmt(statement).Exec(args...)
	} else {
		_, err = tx.tx.Exec(query, args...)
	}
	return tx.store.refused(err)
}

// collect runs a query and gathers what scan makes of each row.
func collect[T any](from Reader, scan func(*sql.Rows) (T, error), query string, args ...any) ([]T, error) {
	rows, err := from.rows(query, args...)
	if err != nil {
		return nil, from.failed(err)
	}
	defer rows.Close()
	var found []T
	for rows.Next() {
		each, err := scan(rows)
		if err != nil {
			return nil, from.failed(err)
		}
		found = append(found, each)
	}
	return found, from.failed(rows.Err())
}

func column[T any](rows *sql.Rows) (T, error) {
	var value T
	err := rows.Scan(&value)
	return value, err
}

// Setting reads a small stored value into v, and reports whether there was one.
func Setting(from Reader, key string, v any) (bool, error) {
	found, err := collect(from, column[[]byte], `SELECT body FROM settings WHERE key = ?`, key)
	if err != nil || len(found) == 0 {
		return false, err
	}
	return true, from.failed(decode(found[0], v))
}

// PutSetting stores a small value.
func (tx *Tx) PutSetting(key string, v any) error {
	body, err := json.Marshal(v)
	if err != nil {
		return fmt.Errorf("encode setting %s: %w", key, err)
	}
	return tx.exec(`INSERT INTO settings (key, body) VALUES (?, ?) ON CONFLICT (key) DO UPDATE SET body = excluded.body`, key, body)
}

// NewID returns a random id that starts with what it names.
func NewID(prefix string) string {
	random := make([]byte, 6)
	_, _ = rand.Read(random) // never fails
	return prefix + "_" + hex.EncodeToString(random)
}

// NewTag returns a tag that no Set or track has yet.
func NewTag() live.Tag { return live.Tag(strings.ToLower(rand.Text())) }
