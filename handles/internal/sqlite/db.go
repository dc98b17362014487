// Package sqlite keeps a home's one database safe: it opens and migrates it, notices damage, and salvages
// what is left. It knows nothing of the records, which a [Schema] describes.
//
// A transaction that has returned is on disk, so it outlives a killed daemon and a power cut. A full disk
// fails transactions until there is room again. A damaged database is kept aside as it was found, and an
// empty one that takes no transaction stands in for it until [Repair]. Damage is found by the query that
// meets it, by [Screen] or by [DB.AwaitCheck].
package sqlite

import (
	"database/sql"
	"sync"
	"sync/atomic"

	"github.com/reprise-live/reprise/live/fault"
)

// DB is the database of one home. The caller must own the home.
type DB struct {
	schema     *Schema
	home       string
	pool       atomic.Pointer[sql.DB]
	statements statements
	anchor     *anchor
	lastStop   Stop
	// troubled is told when [DB.Trouble] has changed.
	troubled func()

	// writing is held for a transaction, and guards the stamp.
	writing sync.Mutex
	stamp   stamp

	// refusal is why the last transaction failed to reach the disk, and outage why the database is out of use.
	refusal, outage atomic.Pointer[fault.Error]
	// checking is held while the whole database is checked in use, and sound is true once it has passed.
	checking sync.Mutex
	sound    atomic.Bool
	late     lateCheck
	// background counts a check, and the keeping aside of a damaged database.
	background sync.WaitGroup
}

func (s *DB) rows(query string, args ...any) (*sql.Rows, error) {
	db := s.pool.Load()
	if statement := s.statements.prepared(db, query, args); statement != nil {
		return statement.Query(args...)
	}
	return db.Query(query, args...)
}

// Tx is a transaction. All of it reaches the disk, or none.
type Tx struct {
	// Acknowledged is to be set if someone will be told that this is stored. A database that later lacks it is damaged.
	Acknowledged bool

	pool *sql.DB
	tx   *sql.Tx
	// db is nil while the home is being opened, which judges failures by itself.
	db *DB
}

// Update runs change in a transaction. An error from change rolls it back and is returned as it is.
func (s *DB) Update(change func(*Tx) error) error {
	s.writing.Lock()
	defer s.writing.Unlock()
	diskPoint()
	if s.Outage() == nil {
		if err := s.anchor.beforeChange(); err != nil {
			return s.Failed(err)
		}
		defer s.anchor.afterChange()
	}
	pool := s.pool.Load()
	inner, err := pool.Begin()
	if err != nil {
		return s.refused(err)
	}
	defer inner.Rollback() //nolint:errcheck // does nothing after a commit
	if err := s.Outage(); err != nil {
		return err
	}
	tx := &Tx{pool: pool, tx: inner, db: s}
	if err := change(tx); err != nil {
		return err
	}
	return s.commit(tx)
}

func (s *DB) commit(tx *Tx) error {
	if tx.Acknowledged {
		if err := tx.PutSetting(commitsSetting, s.stamp.Commits+1); err != nil {
			return err
		}
	}
	if err := s.Outage(); err != nil {
		return err
	}
	syncPoint()
	if err := tx.tx.Commit(); err != nil {
		return s.refused(err)
	}
	if tx.Acknowledged {
		s.stamp.Commits++
		_ = s.stamp.write(s.home) // a stamp that lags only proves less, and this commit stands
	}
	return nil
}

func (tx *Tx) prepared(query string, args []any) *sql.Stmt {
	if tx.db != nil {
		if statement := tx.db.statements.prepared(tx.pool, query, args); statement != nil {
			return tx.tx.Stmt(statement)
		}
	}
	return nil
}

func (tx *Tx) rows(query string, args ...any) (*sql.Rows, error) {
	if statement := tx.prepared(query, args); statement != nil {
		return statement.Query(args...)
	}
	return tx.tx.Query(query, args...)
}

// Failed is [DB.Failed].
func (tx *Tx) Failed(err error) error {
	if tx.db == nil {
		return err
	}
	return tx.db.Failed(err)
}

// Exec runs a statement that returns no rows.
func (tx *Tx) Exec(query string, args ...any) (err error) {
	if statement := tx.prepared(query, args); statement != nil {
		_, err = statement.Exec(args...)
	} else {
		_, err = tx.tx.Exec(query, args...)
	}
	if tx.db == nil {
		return err
	}
	return tx.db.refused(err)
}
