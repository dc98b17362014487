// Package ledger answers two questions from what the store remembers: whose change a difference
// between two readings is, and what Reprise has left behind in a Set.
//
// A change is Reprise's own only when the journal proves that the value now is the one that an
// operation wrote. So a producer who sets that very value by hand cannot be told from it.
//
// Whatever a lease sets or makes for the time being is stored as a [Loan] when the lease is over, and
// is looked for until both Live and the Set's file are known to be free of it. Pruning never takes one.
// The package neither reads nor writes Live.
package ledger

import "github.com/reprise-live/reprise/handles"

// Ledger is the ledger of one home.
type Ledger struct {
	Store    *handles.Store
	Observer *handles.Observer
}
