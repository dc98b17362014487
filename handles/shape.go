package handles

import (
	"database/sql"
	"encoding/json"
	"reflect"
)

const unreadable damage = "a record in it cannot be read"

// kind is what the store knows of one kind of handle, whose type belongs to another package.
type kind struct {
	decode  func(body []byte) (referrer, error)
	upgrade func(*Tx, *Handle[json.RawMessage]) ([]byte, error)
	derive  func(*Tx) error
	private bool
}

// references returns none for a kind that was not declared.
func (k kind) references(body []byte) (References, error) {
	if k.decode == nil {
		return References{}, nil
	}
	record, err := k.decode(body)
	if err != nil {
		return References{}, err
	}
	return record.References(), nil
}

// kinds and settings are filled as packages are initialised. Whatever a query takes for
// damage must be known here, or a repair would copy it.
var (
	kinds    = map[string]kind{}
	settings = map[string]func(body []byte) error{}
)

// Declared makes the shelf known to upgrades, pruning, checks and repairs. Call it to initialise a package's variable.
// The body must say what it refers to: see [References].
func (s Shelf[T]) Declared() Shelf[T] {
	if _, ok := any(new(T)).(referrer); !ok {
		panic("handles: the body of a " + s.Kind + " has no References method")
	}
	kinds[s.Kind] = kind{upgrade: s.upgraded, derive: s.Derive, private: s.Private, decode: func(body []byte) (referrer, error) {
		record := new(T)
		return any(record).(referrer), decodeRecord(body, record)
	}}
	return s
}

// DeclaredSetting is [Shelf.Declared] for a setting, whose key it returns.
func DeclaredSetting[T any](key string) string {
	settings[key] = func(body []byte) error { return decode(body, new(T)) }
	return key
}

// decode reads what Reprise itself has encoded, so any failure is damage.
func decode(body []byte, v any) error {
	if json.Unmarshal(body, v) != nil {
		return unreadable
	}
	return nil
}

// decodeRecord is decode for a handle's body or an operation. Null and any foreign object decode without
// complaint, so a struct must also hold something, and all that its Whole method asks for, if it has one.
func decodeRecord[T any](body []byte, record *T) error {
	if err := decode(body, record); err != nil {
		return err
	}
	if value := reflect.ValueOf(record).Elem(); value.Kind() == reflect.Struct && value.IsZero() {
		return unreadable
	}
	if judged, ok := any(record).(interface{ Whole() bool }); ok && !judged.Whole() {
		return unreadable
	}
	return nil
}

// checkShape judges the body of a row. name is a handle's kind, a setting's key or a sighting's subject.
func checkShape(table, name string, body []byte) error {
	switch {
	case table == "operations":
		return decodeRecord(body, new(Operation))
	case table == "handles" && kinds[name].decode != nil:
		_, err := kinds[name].decode(body)
		return err
	case table == "settings" && settings[name] != nil:
		return settings[name](body)
	case table == "sightings":
		return checkSighting(name, body)
	case !json.Valid(body):
		return unreadable
	}
	return nil
}

// checkShapes reads every handle, operation and setting as a call would.
func checkShapes(from Reader) error {
	return checkRows(from, `SELECT 'handles', kind, body FROM handles WHERE format >= 2
		UNION ALL SELECT 'operations', name, body FROM operations WHERE format >= 2
		UNION ALL SELECT 'settings', key, body FROM settings WHERE key != 'probe'`)
}

// checkRows runs a query that gives the arguments of checkShape.
func checkRows(from Reader, query string) error {
	_, err := collect(from, func(rows *sql.Rows) (none struct{}, _ error) {
		var table, name string
		var body sql.RawBytes
		if err := rows.Scan(&table, &name, &body); err != nil {
			return none, err
		}
		return none, checkShape(table, name, body)
	}, query)
	return err
}
