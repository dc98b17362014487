// Package handles is what Reprise remembers: handles, the journal of operations,
// and observations of Live, in one SQLite database in the home.
//
// A transaction that has returned is on disk, so it outlives a killed daemon and
// a power cut. The package also decides what a memory proves: whether the open
// Set is the one that a handle was made in, which track a handle means, and
// whether an operation's work still holds. It never writes to Live; its
// sub-package guard alone does.
package handles

import (
	"crypto/rand"
	"database/sql"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"

	_ "modernc.org/sqlite" // the driver

	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/fault"
)

const databaseFile = "reprise.db"

// Stop tells how the previous daemon of a home ended.
type Stop string

// The ways in which a daemon ends. NeverRan is a new home.
const (
	NeverRan Stop = "none"
	Clean    Stop = "clean"
	Killed   Stop = "killed"
)

// Store is the database of one home. The caller must own the home.
type Store struct {
	db       *sql.DB
	lastStop Stop
	changed  func(kind, id string)
	writing  sync.Mutex
	// unsaved holds blobs that the disk would not take, so that reading works even then.
	unsaved sync.Map
}

// Reader is a Store, or a Tx that also sees its own changes.
type Reader interface {
	rows(query string, args ...any) (*sql.Rows, error)
}

// Open opens a home's database, creating or migrating it. After each commit,
// changed is told the kind and id of every handle and operation in it.
func Open(home string, changed func(kind, id string)) (*Store, error) {
	path := filepath.Join(home, databaseFile)
	// SQLite gives its side files the permissions of this one.
	file, err := os.OpenFile(path, os.O_CREATE|os.O_RDWR, 0o600)
	if err == nil {
		err = file.Close()
	}
	if err != nil {
		return nil, storageFailed(err)
	}
	db, err := sql.Open("sqlite", dataSource(path))
	if err != nil {
		return nil, storageFailed(err)
	}
	db.SetMaxIdleConns(3)
	s := &Store{db: db, changed: changed, lastStop: NeverRan}
	if err := s.start(); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return s, nil
}

func dataSource(path string) string {
	// On macOS a plain fsync leaves data in the drive's cache; fullfsync does not.
	options := url.Values{"_txlock": {"immediate"}, "_pragma": {
		"busy_timeout(5000)", "journal_mode(wal)", "synchronous(full)", "fullfsync(on)", "checkpoint_fullfsync(on)",
	}}
	slashed := "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")
	return (&url.URL{Scheme: "file", Path: slashed, RawQuery: options.Encode()}).String()
}

func (s *Store) start() error {
	if err := s.migrate(); err != nil {
		return err
	}
	if _, err := Setting(s, "stop", &s.lastStop); err != nil {
		return err
	}
	return s.Update(func(tx *Tx) error { return tx.PutSetting("stop", Killed) })
}

// LastStop tells how the previous daemon ended.
func (s *Store) LastStop() Stop { return s.lastStop }

// Close records a clean stop and closes the database.
func (s *Store) Close() error {
	return errors.Join(s.Update(func(tx *Tx) error { return tx.PutSetting("stop", Clean) }), s.db.Close())
}

func (s *Store) rows(query string, args ...any) (*sql.Rows, error) {
	return s.db.Query(query, args...)
}

// Tx is a transaction. All of it reaches the disk, or none.
type Tx struct {
	tx      *sql.Tx
	store   *Store
	changes [][2]string
}

// Update runs change in a transaction. An error from change rolls it back and is returned as it is.
// Transactions run one at a time, so change must not wait for Live.
func (s *Store) Update(change func(*Tx) error) error {
	s.writing.Lock()
	defer s.writing.Unlock()
	inner, err := s.db.Begin()
	if err != nil {
		return storageFailed(err)
	}
	defer inner.Rollback() //nolint:errcheck // does nothing after a commit
	tx := &Tx{tx: inner, store: s}
	if err := change(tx); err != nil {
		return err
	}
	if err := inner.Commit(); err != nil {
		return storageFailed(err)
	}
	for _, each := range tx.changes {
		s.changed(each[0], each[1])
	}
	return nil
}

func (tx *Tx) rows(query string, args ...any) (*sql.Rows, error) {
	return tx.tx.Query(query, args...)
}

func (tx *Tx) exec(statement string, args ...any) error {
	_, err := tx.tx.Exec(statement, args...)
	return storageFailed(err)
}

func storageFailed(err error) error {
	if err == nil {
		return nil
	}
	return fault.New(fault.StorageFailed, "Reprise cannot use its home folder; check that the disk has room: %v", err)
}

// collect runs a query and gathers what scan makes of each row.
func collect[T any](from Reader, scan func(*sql.Rows) (T, error), query string, args ...any) ([]T, error) {
	rows, err := from.rows(query, args...)
	if err != nil {
		return nil, storageFailed(err)
	}
	defer rows.Close()
	var found []T
	for rows.Next() {
		each, err := scan(rows)
		if err != nil {
			return nil, storageFailed(err)
		}
		found = append(found, each)
	}
	return found, storageFailed(rows.Err())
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
	return true, storageFailed(json.Unmarshal(found[0], v))
}

// PutSetting stores a small value.
func (tx *Tx) PutSetting(key string, v any) error {
	body, err := json.Marshal(v)
	if err != nil {
		return fmt.Errorf("encode setting %s: %w", key, err)
	}
	return tx.exec(`INSERT OR REPLACE INTO settings (key, body) VALUES (?, ?)`, key, body)
}

// NewID returns a random id that starts with what it names.
func NewID(prefix string) string {
	random := make([]byte, 6)
	_, _ = rand.Read(random) // never fails
	return prefix + "_" + hex.EncodeToString(random)
}

// NewTag returns a tag that no Set or track has yet.
func NewTag() live.Tag { return live.Tag(strings.ToLower(rand.Text())) }
