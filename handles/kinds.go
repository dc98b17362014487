package handles

import (
	"encoding/json"
	"reflect"

	"github.com/reprise-live/reprise/handles/internal/sqlite"
)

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

// This package's own shelves are declared here and not where they are made. The compiler does not see that a generic
// method uses kinds, so it might initialise them before that map.
func init() {
	bindings.Declared()
	fileHistories.Declared()
}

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
	settings[key] = func(body []byte) error { return sqlite.Decode(body, new(T)) }
	return key
}

// decodeRecord reads a handle's body or an operation. Null and any foreign object decode without
// complaint, so a struct must also hold something, and all that its Whole method asks for, if it has one.
func decodeRecord[T any](body []byte, record *T) error {
	if err := sqlite.Decode(body, record); err != nil {
		return err
	}
	if value := reflect.ValueOf(record).Elem(); value.Kind() == reflect.Struct && value.IsZero() {
		return sqlite.ErrUnreadable
	}
	if judged, ok := any(record).(interface{ Whole() bool }); ok && !judged.Whole() {
		return sqlite.ErrUnreadable
	}
	return nil
}
