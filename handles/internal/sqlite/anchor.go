package sqlite

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
)

const displaced damage = "it was deleted or replaced while in use"

// anchor ties a DB to the files that it opened. SQLite goes on committing to a file that has lost
// its name, and would open whatever has taken that name with the first one's log laid over it. Without an
// anchor, a write would be acknowledged and then lost, and could be run a second time; anchor_test.go has each case.
// A nil anchor notices nothing.
type anchor struct {
	schema       *Schema
	path, source string
	// held keeps the files open, so that their identities are not reused and a deleted database can still be read.
	held *sql.DB
	// opened has the database and its log as they were opened, and left as the last transaction left them. DB.writing guards left.
	opened, left [2]fs.FileInfo
}

// attachAnchor has every further connection made through an anchor. Windows lets nobody delete or replace an open database.
func (s *DB) attachAnchor(source string) {
	s.writing.Lock()
	defer s.writing.Unlock()
	if runtime.GOOS == "windows" || s.Outage() != nil {
		return
	}
	a := &anchor{schema: s.schema, path: filepath.Join(s.home, databaseFile), source: source, held: s.pool.Load()}
	a.opened, _ = a.look() // a file that cannot be looked at is not watched
	a.left = a.opened
	db := sql.OpenDB(a)
	db.SetMaxIdleConns(idleConnections)
	s.anchor = a
	s.pool.Store(db)
}

// Connect, Driver and Close make an anchor the connector of a pool.
func (a *anchor) Connect(context.Context) (driver.Conn, error) {
	if err := a.inPlace(); err != nil {
		return nil, err
	}
	return a.Driver().Open(a.source)
}

func (a *anchor) Driver() driver.Driver { return a.held.Driver() }

func (a *anchor) Close() error { return a.held.Close() }

// look returns the database and its log as they are now. It fails if either is no longer the one that was opened.
func (a *anchor) look() (now [2]fs.FileInfo, err error) {
	for i, side := range sideFiles[:len(now)] {
		var failure error
		now[i], failure = os.Stat(a.path + side)
		// On FAT, a file gets its lasting identity with its first byte.
		if was := a.opened[i]; was != nil && (errors.Is(failure, fs.ErrNotExist) || failure == nil && was.Size() > 0 && !os.SameFile(was, now[i])) {
			err = displaced
		}
	}
	return now, err
}

func (a *anchor) inPlace() error {
	if a == nil {
		return nil
	}
	_, err := a.look()
	return err
}

// beforeChange returns the damage that another hand has done to the files since afterChange. Unless they have been touched, it reads neither.
func (a *anchor) beforeChange() error {
	if a == nil {
		return nil
	}
	now, err := a.look()
	file, log, was, logWas := now[0], now[1], a.left[0], a.left[1]
	switch {
	case err != nil || file == nil || log == nil || was == nil || logWas == nil:
		return err
	case file.Size() == 0:
		return emptied // a new connection would delete the log
	case file.Size() == was.Size() && file.ModTime().Equal(was.ModTime()) && log.Size() >= logWas.Size():
		return nil
	}
	// It may have been only a backup tool. The open connections cannot tell, as they answer from memory.
	fresh, err := sql.Open("sqlite", a.source)
	if err != nil {
		return err
	}
	defer fresh.Close()
	return a.schema.checkContent(context.Background(), fresh)
}

func (a *anchor) afterChange() {
	if a != nil {
		a.left, _ = a.look() // beforeChange tells of a loss
	}
}

// rescue copies what can be read of a displaced database to a name in the home, and moves what is left of it to the next.
func (a *anchor) rescue(name string) {
	home := filepath.Dir(a.path)
	// Whatever fails here, a repair takes in the files that there are.
	if to := filepath.Join(home, name); reserve(to) == nil {
		_, _ = a.held.Exec(`VACUUM INTO ?`, to)
	}
	rest := asideName(home)
	if now, _ := a.look(); !os.SameFile(a.opened[0], now[0]) {
		_ = moveSides(home, rest) // a file that has taken its place stays, and must not be paired with its log
		return
	}
	_ = moveAside(home, rest)
}
