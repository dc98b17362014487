package sqlite

import (
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/reprise-live/reprise/live/fault"
)

// asidePrefix begins the name of a database that has been kept aside. The time follows it.
const asidePrefix = "damaged-"

func damaged(why string) *fault.Error {
	return fault.New(fault.StorageFailed, "Reprise's database is damaged: %s. What is left of it is kept in the home folder. "+
		"Live can be read, but not changed, since Reprise cannot tell what it has already done", why).WithNext("reprise repair")
}

// retire takes a damaged database out of use for good, before anyone else has the database.
func (s *DB) retire(why string) error {
	s.outage.Store(damaged(why))
	s.keepAside(why, s.pool.Load())
	return s.standIn()
}

// retireSoon is retire for damage that a query has met, perhaps within a transaction. No commit follows it.
func (s *DB) retireSoon(why string) {
	db := s.pool.Load()
	if !s.outage.CompareAndSwap(nil, damaged(why)) {
		return
	}
	_ = s.standIn() // without one, queries go on failing with the outage
	s.troubled()
	s.background.Go(func() {
		s.writing.Lock()
		defer s.writing.Unlock()
		if s.anchor.inPlace() == nil {
			s.keepAside(why, db)
			return
		}
		if s.atHome() {
			s.stampDamage(why)
			s.anchor.rescue(s.stamp.KeptAs)
		}
		_ = db.Close() // it has nothing more to give
	})
}

// standIn puts an empty database in memory in the place of the real one, so that reading Live needs no second path.
func (s *DB) standIn() error {
	db, err := s.schema.empty(":memory:")
	if err != nil {
		return fmt.Errorf("stand in for the database: %w", err)
	}
	s.pool.Store(db)
	return nil
}

// keepAside records the damage, renames the files and closes db, which may be nil. None of that needs room.
// Whatever fails is done by the next daemon, or by Repair.
func (s *DB) keepAside(why string, db *sql.DB) {
	s.stampDamage(why)
	// SQLite leaves a database that has been renamed as it is, but Windows renames only closed files.
	if moveAside(s.home, s.stamp.KeptAs) != nil {
		closeUnchanged(filepath.Join(s.home, databaseFile), db)
		_ = moveAside(s.home, s.stamp.KeptAs)
	} else if db != nil {
		_ = db.Close()
	}
}

// closeUnchanged closes db, which may be nil, and leaves its files as they are. The last connection to close
// would fold the log into the database and delete it, so one that cannot write is kept open until the end.
func closeUnchanged(path string, db *sql.DB) {
	if db == nil {
		return
	}
	if last, err := sql.Open("sqlite", dataSource(path, url.Values{"mode": {"ro"}})); err == nil {
		defer last.Close()
		_, _ = last.Exec(`PRAGMA user_version`) // it holds the files from now on, even if it finds them damaged
	}
	_ = db.Close()
	// A query that is under way keeps its connection a little longer.
	for end := time.Now().Add(5 * time.Second); db.Stats().OpenConnections > 0 && time.Now().Before(end); {
		time.Sleep(10 * time.Millisecond)
	}
}

func (s *DB) stampDamage(why string) {
	if s.stamp.Damage == "" {
		s.stamp.Format, s.stamp.Damage, s.stamp.KeptAs = s.schema.format(), why, asideName(s.home)
		_ = s.stamp.write(s.home) // the next start finds the damage again
	}
}

// asideName returns a name that no kept database has.
func asideName(home string) string {
	for at := time.Now().UTC(); ; at = at.Add(time.Second) {
		name := asidePrefix + at.Format("20060102-150405") + ".db"
		if !slices.ContainsFunc(sideFiles, func(side string) bool { return exists(filepath.Join(home, name+side)) }) {
			return name
		}
	}
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// moveAside renames the database's files, its own last. Once that one is aside, any others belong to another database.
func moveAside(home, name string) error {
	if exists(filepath.Join(home, name)) {
		return nil
	}
	if err := moveSides(home, name); err != nil {
		return err
	}
	if err := moveFile(home, name, ""); err != nil {
		return err
	}
	if to := filepath.Join(home, name); exists(to + "-wal") {
		// A log whose database is missing must not get the next one that is put in the home. If it does, a repair reads that without it too.
		_ = reserve(to)
	}
	return nil
}

func moveSides(home, name string) error {
	for _, side := range slices.Backward(sideFiles[1:]) {
		if err := moveFile(home, name, side); err != nil {
			return err
		}
	}
	return nil
}

// moveFile overwrites nothing.
func moveFile(home, name, side string) error {
	to := filepath.Join(home, name+side)
	if exists(to) {
		return nil
	}
	if err := os.Rename(filepath.Join(home, databaseFile+side), to); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("keep the damaged database: %w", err)
	}
	return nil
}

// reserve takes a name with an empty file.
func reserve(path string) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	return file.Close()
}
