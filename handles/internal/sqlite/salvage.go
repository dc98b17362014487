package sqlite

import (
	"cmp"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"strings"

	"github.com/reprise-live/reprise/live/fault"
)

const (
	// salvageSteps is how many rows past a bad page are tried one by one, before the strides double.
	salvageSteps = 2000
	lastRowID    = 1 << 40

	pageBytes       = 4096
	headerBytes     = 100
	pageCountOffset = 28
)

// salvage copies whatever rows can be read from a damaged database. SQLite is given only a copy of its files.
func (s *DB) salvage(kept, scratch string) error {
	if sizeOf(kept+"-wal") > 0 {
		if err := s.salvageFiles(kept, scratch, true); err != nil {
			return err
		}
	}
	// The log has the later records. But it may be that of another database, and then hides this one's.
	return s.salvageFiles(kept, scratch, false)
}

func (s *DB) salvageFiles(kept, scratch string, withLog bool) error {
	tables, err := s.salvageCopy(kept, scratch, withLog, nil)
	if err != nil || tables > 0 || sizeOf(kept) <= 2*pageBytes {
		return err
	}
	// SQLite reads no record of a file whose header or first page is spoilt, although every other page may be sound.
	// Any database of this format has much the same there, so a sound one is put in their place, in the copy.
	// That saves all the records where none would be: see TestDamageThatNoQueryMeetsIsFoundBeforeAnythingIsWritten.
	page, err := s.schema.soundFirstPage(scratch + ".model")
	if err == nil {
		tables, err = s.salvageCopy(kept, scratch, withLog, page[:headerBytes])
	}
	if err == nil && tables == 0 {
		_, err = s.salvageCopy(kept, scratch, withLog, page)
	}
	return err
}

// salvageCopy reads a copy that begins with start in the place of its own bytes, and counts the tables that it finds.
func (s *DB) salvageCopy(kept, scratch string, withLog bool, start []byte) (tables int, err error) {
	defer func() {
		for _, side := range sideFiles {
			_ = os.Remove(scratch + side) // it may be absent, and its folder is removed in the end
		}
	}()
	if err = copyFile(kept, scratch, start...); err == nil && withLog {
		err = copyFile(kept+"-wal", scratch+"-wal")
	}
	if err != nil {
		return 0, err
	}
	// With writable_schema, SQLite reads a file that is shorter than its header says.
	from, err := sql.Open("sqlite", dataSource(scratch, url.Values{"_pragma": {"writable_schema(on)"}}))
	if err != nil {
		return 0, err
	}
	defer from.Close()
	for _, table := range s.schema.Tables {
		name, err := s.schema.nameIn(from, table)
		if err != nil {
			return 0, err
		} else if name == "" {
			continue
		}
		tables++
		if err := s.Update(func(tx *Tx) error { return tx.salvageTable(from, name, table) }); err != nil {
			return 0, err
		}
	}
	return tables, nil
}

// nameIn returns what a damaged database calls a table, or "" if that cannot be found there.
func (schema *Schema) nameIn(from *sql.DB, table string) (string, error) {
	for _, name := range []string{table, cmp.Or(schema.FormerNames[table], table)} {
		if _, err := from.Exec(`SELECT * FROM ` + name + ` LIMIT 0`); err == nil || wantsRoom(err) {
			return name, err
		}
	}
	return "", nil
}

// soundFirstPage makes a database at path and returns its header and list of tables.
func (schema *Schema) soundFirstPage(path string) ([]byte, error) {
	defer os.Remove(path)
	if err := create(path); err != nil {
		return nil, err
	}
	db, err := schema.empty(dataSource(path, nil))
	if err != nil {
		return nil, err
	}
	// Salvage reads no index, and without them the list fits on the one page.
	_, err = db.Exec(`PRAGMA writable_schema = on; DELETE FROM sqlite_schema WHERE type = 'index' AND sql IS NOT NULL`)
	if err := errors.Join(err, db.Close()); err != nil {
		return nil, err
	}
	file, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	clear(file[pageCountOffset:][:4]) // SQLite then goes by the file's size
	return file[:pageBytes], nil
}

// copyFile writes start, if there is one, over the beginning of the copy.
func copyFile(from, to string, start ...byte) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	target, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	if _, err = io.Copy(target, source); err == nil {
		_, err = target.WriteAt(start, 0)
	}
	return errors.Join(err, target.Close())
}

// salvageTable copies the table of some name in order, and after each failure looks for the next row that can be reached.
func (tx *Tx) salvageTable(from *sql.DB, name, table string) error {
	for after, misses, stride := int64(0), 0, int64(1); after < lastRowID; after += stride {
		reached, ended, err := tx.salvageRows(from, name, table, after)
		if ended || err != nil {
			return err
		}
		if misses++; reached > after {
			after, misses, stride = reached, 0, 1
		} else if misses > salvageSteps {
			stride *= 2
		}
	}
	return nil
}

// salvageRows copies the rows after one, up to the table's end or the first failure. Its error is the new database's.
func (tx *Tx) salvageRows(from *sql.DB, name, table string, after int64) (reached int64, ended bool, err error) {
	rows, failure := from.Query(`SELECT rowid, * FROM `+name+` WHERE rowid > ? ORDER BY rowid`, after)
	if failure != nil {
		return after, false, roomIn(failure)
	}
	defer rows.Close()
	names, _ := rows.Columns() // fails only once the rows are closed
	values, targets := make([]any, len(names)), []any{&reached}
	for i := 1; i < len(names); i++ {
		targets = append(targets, &values[i])
	}
	insert := fmt.Sprintf(`INSERT OR IGNORE INTO %s ("%s") VALUES (?%s)`, table, strings.Join(names[1:], `", "`), strings.Repeat(", ?", len(names)-2))
	for rows.Next() && rows.Scan(targets...) == nil {
		row := map[string]any{}
		for i := 1; i < len(names); i++ {
			row[names[i]] = values[i]
		}
		if !tx.db.schema.Readable(table, row) || table == "settings" && !soundSetting(row) {
			continue
		}
		// A row that has the wrong types is passed over like any other damaged one.
		if err := tx.Exec(insert, values[1:]...); fault.Is(err, fault.StorageFailed) {
			return reached, false, err
		}
	}
	return reached, rows.Err() == nil, nil
}

// roomIn returns err if it comes from the disk and not from damage, as records would then be given up for nothing.
func roomIn(err error) error {
	if wantsRoom(err) {
		return err
	}
	return nil
}

// soundSetting judges a row of the settings. This package's own are never copied, as the new database has its own.
func soundSetting(row map[string]any) bool {
	body, _ := row["body"].([]byte)
	return json.Valid(body) && row["key"] != commitsSetting && row["key"] != stopSetting
}
