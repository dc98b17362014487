package sqlite

import (
	"database/sql"
	"errors"
	"fmt"
)

// Schema describes what a database holds.
type Schema struct {
	// Migrations[n] takes the tables from format n to n+1. The first makes settings (key, body), which this package uses too.
	Migrations []string
	// Upgrade brings the records up to date. It runs at every opening, in one transaction with any migration.
	Upgrade func(*Tx) error
	// CheckRecords looks for damage in the records while a call waits. CheckAll goes on from there, however long that takes.
	CheckRecords, CheckAll func(Reader) error
	// Tables are those that a repair copies. Readable judges each row, by column, which may be of an earlier format.
	Tables   []string
	Readable func(table string, row map[string]any) bool
	// FormerNames gives, for a table that a migration has renamed, the name that it has in a database of an earlier format.
	FormerNames map[string]string
	// Mend makes what a repair has copied consistent. It is told how many commits were ever acknowledged, and may raise that count.
	Mend func(tx *Tx, commits *int64) error
}

func (schema *Schema) format() int { return len(schema.Migrations) }

// migrate takes a database from a format to the current one, wholly or not at all.
func (schema *Schema) migrate(db *sql.DB, from int) error {
	inner, err := db.Begin()
	if err != nil {
		return err
	}
	defer inner.Rollback() //nolint:errcheck // does nothing after a commit
	for version := from; version < schema.format(); version++ {
		if _, err := inner.Exec(fmt.Sprintf("%s; PRAGMA user_version = %d", schema.Migrations[version], version+1)); sqliteCode(err) == sqlError {
			return errTablesUnreadable
		} else if err != nil {
			return err
		}
	}
	if from > 0 {
		if err := schema.Upgrade(&Tx{pool: db, tx: inner}); err != nil {
			return err
		}
	}
	return inner.Commit()
}

// empty gives a new database the current format's tables.
func (schema *Schema) empty(source string) (*sql.DB, error) {
	db, err := sql.Open("sqlite", source)
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(1) // in memory, each connection would have a database of its own
	if err := schema.migrate(db, 0); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return db, nil
}
