package handles

import (
	"context"
	"database/sql"
	"errors"
	"net/url"
	"os"
	"path/filepath"
	"slices"

	"github.com/reprise-live/reprise/live/fault"
)

const (
	// screenBytes is the largest database that is read whole before a start. A larger one is read before the first change.
	screenBytes = 4 << 20
	// writeVersionOffset is where a value above 2 makes SQLite refuse every change, and call nothing corrupt.
	writeVersionOffset = 18
)

// Screen reads a small database whole and keeps it aside if it is damaged, so that [Open] adds nothing to it.
// The caller must own the home, and have no Store open.
func Screen(home string) { screen(home, screenBytes) }

// screen leaves any trouble but damage for Open to meet and word.
func screen(home string, largest int64) {
	if sizeOf(filepath.Join(home, databaseFile)) > largest || CheckFormat(home) != nil {
		return
	}
	s := &Store{home: home}
	if why := damageIn(s.checkClosed()); why != "" && s.stamp.Damage == "" {
		s.keepAside(why, nil)
	}
}

// KnownTrouble returns what is wrong with a home that no daemon owns, or nil. It reads the whole database and changes none of it.
func KnownTrouble(home string) *fault.Error {
	if err := CheckFormat(home); err != nil {
		return fault.From(err)
	}
	err := (&Store{home: home}).checkClosed()
	if newer, ok := errors.AsType[newerError](err); ok {
		return newer.fault
	}
	if why := damageIn(err); why != "" {
		return damaged(why)
	}
	return nil
}

func sizeOf(path string) int64 {
	info, err := os.Stat(path)
	if err != nil {
		return 0
	}
	return info.Size()
}

// checkClosed reads the stamp and checks the files of a store that has not been opened.
func (s *Store) checkClosed() error {
	var used bool
	s.stamp, used = readStamp(s.home)
	path := filepath.Join(s.home, databaseFile)
	if err := lookAtFiles(s.home, s.stamp, used); err != nil || sizeOf(path) == 0 {
		return err
	}
	if header, err := readHeader(s.home); err == nil && isDatabase(header) && header[writeVersionOffset] > 2 {
		return damage("its header is wrong")
	}
	options := url.Values{"mode": {"ro"}}
	if sizeOf(path+"-wal") == 0 {
		options.Set("immutable", "1") // or SQLite would make side files
	}
	format, err := s.inspect(dataSource(path, options), used)
	if err == nil && format == len(migrations) {
		err = checkContent(context.Background(), s.db.Load())
	}
	return errors.Join(err, s.disconnect())
}

// checkInUse reads the whole database beside other work, and takes it out of use if it is damaged.
func (s *Store) checkInUse(ctx context.Context) error {
	s.checking.Lock()
	defer s.checking.Unlock()
	if s.sound.Load() {
		return nil
	}
	err := s.failed(checkContent(ctx, s.db.Load()))
	s.sound.Store(err == nil)
	return err
}

// checkContent looks at every table, page and record of a database of the current format.
func checkContent(ctx context.Context, db *sql.DB) error {
	const columnNames = `SELECT t.name || '.' || c.name FROM sqlite_schema t, pragma_table_info(t.name) c WHERE t.type = 'table'`
	model, err := emptyDatabase(":memory:")
	if err != nil {
		return err
	}
	defer model.Close()
	want, err := texts(ctx, model, columnNames)
	if err != nil {
		return err
	}
	have, err := texts(ctx, db, columnNames)
	if err != nil {
		return err
	}
	if slices.ContainsFunc(want, func(name string) bool { return !slices.Contains(have, name) }) {
		return damage("its tables cannot be read")
	}
	findings, err := texts(ctx, db, `SELECT * FROM pragma_integrity_check
		UNION ALL SELECT 'record' FROM (SELECT body FROM blobs UNION ALL SELECT body FROM sightings)
		WHERE NOT json_valid(CAST(body AS TEXT)) LIMIT 2`)
	if err != nil {
		return err
	}
	if !slices.Equal(findings, []string{"ok"}) {
		return damage("a check of the whole found errors")
	}
	return checkShapes(bare{ctx, db})
}

// texts is collect for a database that no Store judges, and a query that can be interrupted.
func texts(ctx context.Context, db *sql.DB, query string) ([]string, error) {
	return collect(bare{ctx, db}, column[string], query)
}

type bare struct {
	ctx context.Context
	db  *sql.DB
}

func (b bare) rows(query string, args ...any) (*sql.Rows, error) {
	return b.db.QueryContext(b.ctx, query, args...)
}

func (bare) failed(err error) error { return err }
