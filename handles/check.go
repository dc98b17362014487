package handles

import (
	"context"
	"database/sql"
	"errors"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/reprise-live/reprise/live/fault"
)

// screenBytes is the largest database that is read whole before a start. A larger one is read before the first change.
const screenBytes = 4 << 20

// check looks for damage in a database of the current format.
type check func(context.Context, *sql.DB) error

// Screen reads a small database whole and keeps it aside if it is damaged, so that [Open] adds nothing to it.
// The caller must own the home, and have no Store open.
func Screen(home string) { screen(home, screenBytes, checkContent) }

// screen leaves any trouble but damage for Open to meet and word.
func screen(home string, largest int64, check check) {
	if sizeOf(filepath.Join(home, databaseFile)) > largest || CheckFormat(home) != nil {
		return
	}
	s := &Store{home: home}
	if why := damageIn(s.checkClosed(check)); why != "" && s.stamp.Damage == "" {
		s.keepAside(why, nil)
	}
}

// KnownTrouble returns what is wrong with a home that no daemon owns, or nil. It reads the whole database and changes none of it.
func KnownTrouble(home string) *fault.Error {
	if err := CheckFormat(home); err != nil {
		return fault.From(err)
	}
	err := (&Store{home: home}).checkClosed(checkReadings)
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
func (s *Store) checkClosed(check check) error {
	var used bool
	s.stamp, used = readStamp(s.home)
	path := filepath.Join(s.home, databaseFile)
	if err := lookAtFiles(s.home, s.stamp, used); err != nil || sizeOf(path) == 0 {
		return err
	}
	options := url.Values{"mode": {"ro"}}
	if sizeOf(path+"-wal") == 0 {
		options.Set("immutable", "1") // or SQLite would make side files
	}
	format, err := s.inspect(dataSource(path, options), used)
	if err == nil && format == len(migrations) {
		err = check(context.Background(), s.db.Load())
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

const columnNames = `SELECT t.name || '.' || c.name FROM sqlite_schema t, pragma_table_info(t.name) c WHERE t.type = 'table'`

var modelColumns = sync.OnceValues(func() ([]string, error) {
	model, err := emptyDatabase(":memory:")
	if err != nil {
		return nil, err
	}
	defer model.Close()
	return texts(context.Background(), model, columnNames)
})

// checkTables reads only the list of tables and columns.
func checkTables(ctx context.Context, db *sql.DB) error {
	want, err := modelColumns()
	if err != nil {
		return err
	}
	have, err := texts(ctx, db, columnNames)
	if err == nil && slices.ContainsFunc(want, func(name string) bool { return !slices.Contains(have, name) }) {
		return damage("its tables cannot be read")
	}
	return err
}

// checkContent looks at every table, page and record. Of a stored reading it asks only that it is JSON, as a call waits for this.
func checkContent(ctx context.Context, db *sql.DB) error {
	if err := checkTables(ctx, db); err != nil {
		return err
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

// checkReadings is checkContent, and then decodes every stored reading as a call would.
func checkReadings(ctx context.Context, db *sql.DB) error {
	if err := checkContent(ctx, db); err != nil {
		return err
	}
	from := bare{ctx, db}
	if err := checkRows(from, `SELECT 'sightings', subject, body FROM sightings`); err != nil {
		return err
	}
	found, err := misfits(from)
	if err == nil && len(found) > 0 {
		return unreadable
	}
	return err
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
