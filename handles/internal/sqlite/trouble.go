package sqlite

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"syscall"

	modernc "modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"github.com/reprise-live/reprise/live/fault"
)

const (
	// probeBytes is the room that must be there before writes are said to work again: more than a large operation takes.
	probeBytes   = 256 << 10
	probeSetting = "probe"
	// sqlError is the result code of a statement that does not fit the tables.
	sqlError = sqlite3.SQLITE_ERROR
)

// sqliteCode returns the primary result code in an error, or zero.
func sqliteCode(err error) int {
	if found, ok := errors.AsType[*modernc.Error](err); ok {
		return found.Code() & 0xff
	}
	return 0
}

// endsEarly reports whether SQLite found a file shorter than what refers to it.
func endsEarly(err error) bool {
	found, ok := errors.AsType[*modernc.Error](err)
	return ok && found.Code() == sqlite3.SQLITE_IOERR_SHORT_READ
}

// wantsRoom reports whether an error is one that SQLite gives on a full disk.
func wantsRoom(err error) bool {
	code := sqliteCode(err)
	return code == sqlite3.SQLITE_FULL || code == sqlite3.SQLITE_IOERR && !endsEarly(err)
}

// damage says in a few words what is wrong with the database.
type damage string

func (d damage) Error() string { return string(d) }

// IsDamage reports whether an error proves that something stored is not as it was written.
func IsDamage(err error) bool { return damageIn(err) != "" }

// damageIn tells what an error proves to be wrong with the database, if anything.
func damageIn(err error) string {
	if found, ok := errors.AsType[damage](err); ok {
		return string(found)
	}
	if _, ok := errors.AsType[*json.SyntaxError](err); ok {
		return string(ErrUnreadable)
	}
	if code := sqliteCode(err); code == sqlite3.SQLITE_CORRUPT || code == sqlite3.SQLITE_NOTADB || endsEarly(err) {
		return "part of it is missing or corrupt"
	}
	return ""
}

// Failed words the failure of a query, and takes the database out of use if it shows damage.
func (s *DB) Failed(err error) error {
	if err == nil {
		return nil
	}
	if why := damageIn(err); why != "" {
		s.retireSoon(why)
	}
	if outage := s.Outage(); outage != nil {
		return outage
	}
	return fault.New(fault.StorageFailed, "Reprise cannot read its home folder: %v", err).WithNext("reprise doctor")
}

// refused is [DB.Failed] for a change. It also remembers that the disk takes none.
func (s *DB) refused(err error) error {
	_, ofFile := errors.AsType[*fs.PathError](err)
	switch code := sqliteCode(err); {
	case err == nil || s.Outage() != nil || damageIn(err) != "":
		return s.Failed(err)
	case !ofFile && (code == 0 || code == sqlError || code == sqlite3.SQLITE_CONSTRAINT):
		return fmt.Errorf("store: %w", err)
	}
	refusal := fault.New(fault.StorageFailed, "Reprise cannot write to its home folder, whose disk may be full: %v. "+
		"It changes nothing in Live that it has not recorded", err).
		WithNext("Make room on that disk. Writes then work again by themselves.")
	if forbidden(err) {
		refusal = readOnly(err).WithNext("Let your user write to that folder and its files. Writes then work again by themselves.")
	}
	if s.refusal.Swap(refusal) == nil {
		s.troubled()
	}
	return refusal
}

// forbidden reports whether an error comes from permissions or a read-only disk.
func forbidden(err error) bool {
	code := sqliteCode(err)
	return errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.EROFS) || code == sqlite3.SQLITE_READONLY || code == sqlite3.SQLITE_PERM
}

func readOnly(err error) *fault.Error {
	return fault.New(fault.StorageFailed, "Reprise's home folder is read-only: %v. Live can be read, but not changed", err)
}

func unopened(err error) *fault.Error {
	if forbidden(err) {
		return readOnly(err).WithNext("Let your user write to that folder and its files, or set REPRISE_HOME to another; then run `reprise shutdown`.")
	}
	return fault.New(fault.StorageFailed, "Reprise cannot open its database: %v. Live can be read, but not changed", err).
		WithNext("Check that the home folder's disk has room and can be written to, then run `reprise shutdown`.")
}

// Outage returns why the database is out of use, or nil. While it is, the database reads as empty, which proves nothing.
func (s *DB) Outage() error {
	if outage := s.outage.Load(); outage != nil {
		return outage
	}
	return nil
}

// Trouble returns why transactions fail, or nil. If the disk refused one, it tries the disk again.
func (s *DB) Trouble() *fault.Error {
	_ = s.Failed(s.anchor.inPlace()) // that becomes the outage
	if refusal := s.refusal.Load(); refusal != nil && s.hasRoom() && s.refusal.CompareAndSwap(refusal, nil) {
		s.troubled()
	}
	if outage := s.outage.Load(); outage != nil {
		return outage
	}
	return s.refusal.Load()
}

func (s *DB) hasRoom() bool {
	fill := func(tx *Tx) error {
		return tx.Exec(`INSERT OR REPLACE INTO settings (key, body) VALUES (?, randomblob(?))`, probeSetting, probeBytes)
	}
	empty := func(tx *Tx) error { return tx.Exec(`DELETE FROM settings WHERE key = ?`, probeSetting) }
	return s.Update(fill) == nil && s.Update(empty) == nil && s.noteRunning()
}
