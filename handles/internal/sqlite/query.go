package sqlite

import (
	"database/sql"
	"encoding/json"
	"fmt"
)

// ErrUnreadable is the damage of a record that is not what Reprise has written.
const ErrUnreadable damage = "a record in it cannot be read"

// Reader is a DB, or a Tx that also sees its own changes.
type Reader interface {
	rows(query string, args ...any) (*sql.Rows, error)
	// Failed words a failure to read, and takes the database out of use if it shows damage.
	Failed(err error) error
}

// Collect runs a query and gathers what scan makes of each row.
func Collect[T any](from Reader, scan func(*sql.Rows) (T, error), query string, args ...any) ([]T, error) {
	rows, err := from.rows(query, args...)
	if err != nil {
		return nil, from.Failed(err)
	}
	defer rows.Close()
	var found []T
	for rows.Next() {
		each, err := scan(rows)
		if err != nil {
			return nil, from.Failed(err)
		}
		found = append(found, each)
	}
	return found, from.Failed(rows.Err())
}

// Column scans a row of one column.
func Column[T any](rows *sql.Rows) (T, error) {
	var value T
	err := rows.Scan(&value)
	return value, err
}

// Decode reads what Reprise itself has encoded, so any failure is damage.
func Decode(body []byte, v any) error {
	if json.Unmarshal(body, v) != nil {
		return ErrUnreadable
	}
	return nil
}

// Setting reads a small stored value into v, and reports whether there was one.
func Setting(from Reader, key string, v any) (bool, error) {
	found, err := Collect(from, Column[[]byte], `SELECT body FROM settings WHERE key = ?`, key)
	if err != nil || len(found) == 0 {
		return false, err
	}
	return true, from.Failed(Decode(found[0], v))
}

// PutSetting stores a small value.
func (tx *Tx) PutSetting(key string, v any) error {
	body, err := json.Marshal(v)
	if err != nil {
		return fmt.Errorf("encode setting %s: %w", key, err)
	}
	return tx.Exec(`INSERT INTO settings (key, body) VALUES (?, ?) ON CONFLICT (key) DO UPDATE SET body = excluded.body`, key, body)
}
