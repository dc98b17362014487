package sqlite

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

const (
	databaseFile    = "reprise.db"
	idleConnections = 3

	stopSetting = "stop"

	emptied             damage = "it has been emptied"
	errTablesUnreadable damage = "its tables cannot be read"
	errHeaderWrong      damage = "its header is wrong"
)

// sideFiles are the endings of a database's files, its own first.
var sideFiles = []string{"", "-wal", "-shm", "-journal"}

// Stop tells how the previous daemon of a home ended.
type Stop string

// The ways in which a daemon ends. NeverRan is a new home.
const (
	NeverRan Stop = "none"
	Clean    Stop = "clean"
	Killed   Stop = "killed"
)

// Open opens a home's database, creating or migrating it. Unless it migrates, that takes no longer for a large one.
// It refuses a home from a newer Reprise; with any other trouble it opens, and [DB.Trouble] tells.
func Open(home string, schema *Schema, troubled func()) (*DB, error) {
	if err := CheckFormat(home, schema); err != nil {
		return nil, err
	}
	diskPoint()
	s := &DB{schema: schema, home: home, troubled: troubled, lastStop: NeverRan}
	if sizeOf(filepath.Join(home, databaseFile)) > screenBytes {
		s.late.over = make(chan struct{})
	}
	var used bool
	s.stamp, used = readStamp(home)
	s.stamp.Opening = rand.Text()[:8]
	source, err := s.connect(used)
	if _, newer := errors.AsType[newerError](err); newer {
		return nil, errors.Join(err, s.disconnect())
	}
	if why := damageIn(err); why != "" {
		err = s.retire(why)
	} else if err != nil {
		s.outage.Store(unopened(err))
		err = errors.Join(s.disconnect(), s.standIn())
	} else {
		s.noteRunning()
		s.attachAnchor(source)
	}
	if err != nil {
		return nil, err
	}
	return s, nil
}

// connect returns the data source by which it has opened the database for writing.
func (s *DB) connect(used bool) (string, error) {
	if err := lookAtFiles(s.home, s.stamp, used); err != nil {
		return "", err
	}
	path := filepath.Join(s.home, databaseFile)
	if err := makePrivate(path); err != nil {
		return "", err
	}
	// A connection that can write folds the log into the database as it closes, and damage must stay as it was found.
	_, err := s.inspect(dataSource(path, url.Values{"mode": {"ro"}}), used)
	if _, newer := errors.AsType[newerError](err); newer || damageIn(err) != "" {
		return "", err
	}
	if info, err := os.Stat(path); err == nil && info.Size() == 0 {
		if err := create(path); err != nil {
			return "", err
		}
	}
	source := dataSource(path, durably())
	format, err := s.inspect(source, used)
	if wantsRoom(err) && runtime.GOOS != "windows" {
		// A full disk has no room for the log's index. This keeps it in memory, and other processes out.
		options := durably()
		options.Set("vfs", "unix-excl")
		source = dataSource(path, options)
		format, err = s.inspect(source, used)
	}
	if err != nil {
		return "", err
	}
	return source, s.schema.migrate(s.pool.Load(), format)
}

// lookAtFiles finds the damage that SQLite would take for a new database.
func lookAtFiles(home string, stamped stamp, used bool) error {
	if stamped.Damage != "" {
		return damage(stamped.Damage)
	}
	if log, err := os.Stat(filepath.Join(home, databaseFile+"-wal")); err == nil && log.Size() > 0 {
		used = true
	}
	switch header, err := readHeader(home); {
	case errors.Is(err, fs.ErrNotExist) && used:
		return damage("it is missing")
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return err
	case len(header) == 0 && used:
		return emptied
	case len(header) > 0 && !isDatabase(header):
		return damage("it is not a database")
	case len(header) > 0 && header[writeVersionOffset] > 2:
		return errHeaderWrong
	}
	return nil
}

// makePrivate creates the file if need be. SQLite gives new side files the permissions of this one.
func makePrivate(path string) error {
	file, err := os.OpenFile(path, os.O_CREATE|os.O_RDWR, 0o600)
	if err != nil {
		return err
	}
	for _, side := range sideFiles {
		_ = os.Chmod(path+side, 0o600) // it may be absent, or on a disk without permissions
	}
	return file.Close()
}

// create makes a database that can give free pages back, which cannot be turned on later.
func create(path string) error {
	db, err := sql.Open("sqlite", dataSource(path, nil))
	if err != nil {
		return err
	}
	_, err = db.Exec(`PRAGMA auto_vacuum = incremental; PRAGMA journal_mode = wal`)
	return errors.Join(err, db.Close())
}

func durably() url.Values {
	// On macOS a plain fsync leaves data in the drive's cache; fullfsync does not.
	return url.Values{"_txlock": {"immediate"}, "_pragma": {
		"busy_timeout(5000)", "journal_mode(wal)", "synchronous(full)", "fullfsync(on)", "checkpoint_fullfsync(on)",
		"journal_size_limit(8388608)",
	}}
}

func dataSource(path string, options url.Values) string {
	slashed := "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")
	return (&url.URL{Scheme: "file", Path: slashed, RawQuery: options.Encode()}).String()
}

// inspect connects afresh, checks the database against the stamp, and returns its format.
func (s *DB) inspect(source string, used bool) (format int, err error) {
	if err := s.disconnect(); err != nil {
		return 0, err
	}
	db, err := sql.Open("sqlite", source)
	if err != nil {
		return 0, err
	}
	db.SetMaxIdleConns(idleConnections)
	s.pool.Store(db)
	switch err := db.QueryRow(`PRAGMA user_version`).Scan(&format); {
	case err != nil:
		return 0, err
	case format < 0 || format >= absurdFormat:
		return 0, errHeaderWrong
	case format == 0 && used:
		return 0, damage("it has lost its tables")
	case format == 0 || format > s.schema.format():
		return format, s.schema.checkFormat(format)
	}
	if format == s.schema.format() {
		if err := s.schema.checkTables(context.Background(), db); err != nil {
			return 0, err
		}
	}
	var commits int64
	for key, value := range map[string]any{commitsSetting: &commits, stopSetting: &s.lastStop} {
		var body []byte
		if err = db.QueryRow(`SELECT body FROM settings WHERE key = ?`, key).Scan(&body); err == nil {
			err = Decode(body, value)
		}
		if sqliteCode(err) == sqlError {
			return 0, errTablesUnreadable
		} else if err != nil && !errors.Is(err, sql.ErrNoRows) {
			return 0, err
		}
	}
	if commits < s.stamp.Commits {
		return 0, damage("it has lost its latest changes")
	}
	s.stamp.Commits = commits
	return format, nil
}

func (s *DB) disconnect() error {
	if db := s.pool.Swap(nil); db != nil {
		return db.Close()
	}
	return nil
}

// noteRunning records that this daemon has not stopped cleanly. If the disk refuses, Trouble says so and tries again.
func (s *DB) noteRunning() bool {
	return s.Update(func(tx *Tx) error {
		s.stamp.Format = s.schema.format()
		if err := s.stamp.write(s.home); err != nil {
			return s.refused(err)
		}
		return tx.PutSetting(stopSetting, Killed)
	}) == nil
}

// LastStop tells how the previous daemon ended.
func (s *DB) LastStop() Stop { return s.lastStop }

// Close records a clean stop, if the disk allows, and closes the database.
func (s *DB) Close() error {
	_ = s.Update(func(tx *Tx) error { return tx.PutSetting(stopSetting, Clean) }) // it then passes for a kill, which loses nothing
	s.late.abandon()
	s.background.Wait()
	return s.pool.Load().Close()
}
