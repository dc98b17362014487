package ledger

import (
	"slices"
	"time"

	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/live"
)

// longestOperation is how long before a reading an operation may have begun, and still be looked at by Between.
const longestOperation = 10 * time.Minute

// Between lists the changes from one stored reading of a Set to another, made at a time, with whose they are.
// It does not say what was undone, as a track that had yet to be read again lacks an operation's work too.
func (l Ledger) Between(was, now *live.Set, at time.Time) ([]Entry, error) {
	operations, err := handles.Operations(l.Store, handles.Query{Since: was.At.Add(-longestOperation), Until: at})
	if err != nil {
		return nil, err
	}
	operations = slices.DeleteFunc(operations, func(o *handles.Operation) bool { return !o.EndedAt.IsZero() && o.EndedAt.Before(was.At) })
	slices.Reverse(operations)
	h, err := l.historyOf(operations, was, now, now.At)
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(accountOf(h, l.Store).Entries, func(e Entry) bool { return e.Undoes != "" }), nil
}
