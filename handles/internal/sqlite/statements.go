package sqlite

import (
	"database/sql"
	"sync"
)

// statements keeps queries compiled, as compiling one costs more than running it.
type statements struct{ compiled sync.Map }

type statementKey struct {
	db    *sql.DB
	query string
}

// prepared returns the compiled form of a query that takes arguments. For any other it returns nil,
// as it does when compiling fails: the caller then runs the text, and meets the error there.
func (s *statements) prepared(db *sql.DB, query string, args []any) *sql.Stmt {
	if len(args) == 0 {
		return nil
	}
	key := statementKey{db, query}
	known, ok := s.compiled.Load(key)
	if !ok {
		if db.Stats().MaxOpenConnections == 1 {
			return nil // compiling would wait for the connection that a transaction holds
		}
		fresh, err := db.Prepare(query)
		if err != nil {
			return nil
		}
		if known, ok = s.compiled.LoadOrStore(key, fresh); ok {
			_ = fresh.Close() // it has run nothing
		}
	}
	return known.(*sql.Stmt)
}
