package sqlite

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"net/url"
	"os"
	"path/filepath"
	"slices"

	"github.com/reprise-live/reprise/live/fault"
)

// screenBytes is the largest database that is read whole before a start. A larger one is read before the first change.
const screenBytes = 4 << 20

// check looks for damage in a database of the current format.
type check func(context.Context, *sql.DB) error

// Screen reads a small database whole and keeps it aside if it is damaged, so that [Open] adds nothing to it.
// The caller must own the home, and have no DB open.
func Screen(home string, schema *Schema) { schema.screen(home, screenBytes, schema.checkContent) }

// screen leaves any trouble but damage for Open to meet and word.
func (schema *Schema) screen(home string, largest int64, check check) {
	if sizeOf(filepath.Join(home, databaseFile)) > largest || CheckFormat(home, schema) != nil {
		return
	}
	s := &DB{schema: schema, home: home}
	if why := damageIn(s.checkClosed(check)); why != "" && s.stamp.Damage == "" {
		s.keepAside(why, nil)
	}
}

// KnownTrouble returns what is wrong with a home that no daemon owns, or nil. It reads the whole database and changes none of it.
func KnownTrouble(home string, schema *Schema) *fault.Error {
	if err := CheckFormat(home, schema); err != nil {
		return fault.From(err)
	}
	err := (&DB{schema: schema, home: home}).checkClosed(schema.checkAll)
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

// checkClosed reads the stamp and checks the files of a DB that has not been opened.
func (s *DB) checkClosed(check check) error {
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
	if err == nil && format == s.schema.format() {
		err = check(context.Background(), s.pool.Load())
	} else if err == nil {
		err = checkPages(context.Background(), s.pool.Load()) // its records are judged as they are upgraded
	}
	return errors.Join(err, s.disconnect())
}

// CheckInUse reads the whole database beside other work, and takes it out of use if it is damaged.
func (s *DB) CheckInUse(ctx context.Context) error {
	s.checking.Lock()
	defer s.checking.Unlock()
	if s.sound.Load() {
		return nil
	}
	err := s.Failed(s.schema.checkContent(ctx, s.pool.Load()))
	s.sound.Store(err == nil)
	return err
}

const columnNames = `SELECT t.name || '.' || c.name FROM sqlite_schema t, pragma_table_info(t.name) c WHERE t.type = 'table'`

// checkTables reads only the list of tables and columns.
func (schema *Schema) checkTables(ctx context.Context, db *sql.DB) error {
	model, err := schema.empty(":memory:")
	if err != nil {
		return err
	}
	defer model.Close()
	want, err := texts(ctx, model, columnNames)
	if err != nil {
		return err
	}
	have, err := texts(ctx, db, columnNames)
	if err == nil && slices.ContainsFunc(want, func(name string) bool { return !slices.Contains(have, name) }) {
		return errTablesUnreadable
	}
	return err
}

func checkPages(ctx context.Context, db *sql.DB) error {
	findings, err := texts(ctx, db, `PRAGMA integrity_check(1)`)
	if err == nil && !slices.Equal(findings, []string{"ok"}) {
		return damage("a check of the whole found errors")
	}
	return err
}

// checkContent looks at every table, page and record, as far as a call can wait for.
func (schema *Schema) checkContent(ctx context.Context, db *sql.DB) error {
	if err := schema.checkTables(ctx, db); err != nil {
		return err
	}
	if err := checkPages(ctx, db); err != nil {
		return err
	}
	from := bare{ctx, db}
	if _, err := Collect(from, func(rows *sql.Rows) (any, error) {
		body, err := Column[[]byte](rows)
		return nil, cmp.Or(err, Decode(body, new(json.RawMessage)))
	}, `SELECT body FROM settings WHERE key != ?`, probeSetting); err != nil {
		return err
	}
	return schema.CheckRecords(from)
}

func (schema *Schema) checkAll(ctx context.Context, db *sql.DB) error {
	if err := schema.checkContent(ctx, db); err != nil {
		return err
	}
	return schema.CheckAll(bare{ctx, db})
}

// texts is Collect for a database that no DB judges, and a query that can be interrupted.
func texts(ctx context.Context, db *sql.DB, query string) ([]string, error) {
	return Collect(bare{ctx, db}, Column[string], query)
}

type bare struct {
	ctx context.Context
	db  *sql.DB
}

func (b bare) rows(query string, args ...any) (*sql.Rows, error) {
	return b.db.QueryContext(b.ctx, query, args...)
}

func (bare) Failed(err error) error { return err }
