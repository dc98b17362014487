package handles

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"github.com/reprise-live/reprise/live/fault"
)

// troubleKind is how a change in [Store.Trouble] is announced: it is part of Live's state.
const troubleKind = "live"

// probeBytes is the room that must be there before writes are said to work again: more than a large operation takes.
const probeBytes = 256 << 10

// sqliteCode returns the primary result code in an error, or zero.
func sqliteCode(err error) int {
	if found, ok := errors.AsType[*sqlite.Error](err); ok {
		return found.Code() & 0xff
	}
	return 0
}

// endsEarly reports whether SQLite found a file shorter than what refers to it.
func endsEarly(err error) bool {
	found, ok := errors.AsType[*sqlite.Error](err)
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

// damageIn tells what an error proves to be wrong with the database, if anything.
func damageIn(err error) string {
	if found, ok := errors.AsType[damage](err); ok {
		return string(found)
	}
	if _, ok := errors.AsType[*json.SyntaxError](err); ok {
		return string(unreadable)
	}
	if code := sqliteCode(err); code == sqlite3.SQLITE_CORRUPT || code == sqlite3.SQLITE_NOTADB || endsEarly(err) {
		return "part of it is missing or corrupt"
	}
	return ""
}

// failed words the failure of a query, and takes the database out of use if it shows damage.
func (s *Store) failed(err error) error {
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

// refused is failed for a change. It also remembers that the disk takes none.
func (s *Store) refused(err error) error {
	_, ofFile := errors.AsType[*fs.PathError](err)
	switch code := sqliteCode(err); {
	case err == nil || s.Outage() != nil || damageIn(err) != "":
		return s.failed(err)
	case !ofFile && (code == 0 || code == sqlite3.SQLITE_ERROR || code == sqlite3.SQLITE_CONSTRAINT):
		return fmt.Errorf("store: %w", err)
	}
	refusal := fault.New(fault.StorageFailed, "Reprise cannot write to its home folder, whose disk may be full: %v. "+
		"It changes nothing in Live that it has not recorded", err).
		WithNext("Make room on that disk. Writes then work again by themselves.")
	if s.refusal.Swap(refusal) == nil {
		s.changed(troubleKind, "")
	}
	return refusal
}

func unopened(err error) *fault.Error {
	return fault.New(fault.StorageFailed, "Reprise cannot open its database: %v. Live can be read, but not changed", err).
		WithNext("Check that the home folder's disk has room and can be written to, then run `reprise shutdown`.")
}

// Outage returns why the database is out of use, or nil. While it is, the store reads as empty, which proves nothing.
func (s *Store) Outage() error {
	if outage := s.outage.Load(); outage != nil {
		return outage
	}
	return nil
}

// Trouble returns why transactions fail, or nil. If the disk refused one, it tries the disk again.
func (s *Store) Trouble() *fault.Error {
	_ = s.failed(s.anchor.inPlace()) // that becomes the outage
	if refusal := s.refusal.Load(); refusal != nil && s.hasRoom() && s.refusal.CompareAndSwap(refusal, nil) {
		s.changed(troubleKind, "")
	}
	if outage := s.outage.Load(); outage != nil {
		return outage
	}
	return s.refusal.Load()
}

func (s *Store) hasRoom() bool {
	fill := func(tx *Tx) error {
		return tx.exec(`INSERT OR REPLACE INTO settings (key, body) VALUES ('probe', randomblob(?))`, probeBytes)
	}
	empty := func(tx *Tx) error { return tx.exec(`DELETE FROM settings WHERE key = 'probe'`) }
	return s.Update(fill) == nil && s.Update(empty) == nil && s.markRunning()
}
