package handles

import (
	"database/sql"
	"encoding/json"
	"fmt"
	"math"
	"time"

	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/fault"
)

// OperationKind is how a change to the journal is announced.
const OperationKind = "operation"

// PutOperation stores an operation, new or not.
func (tx *Tx) PutOperation(o *Operation) error {
	tx.changes = append(tx.changes, change{kind: OperationKind, id: o.ID})
	return tx.storeOperation(`INSERT INTO operations (`+changingColumns+`, id, token, name, started_at)
		VALUES (`+changingValues+`, ?9, nullif(?12, ''), ?13, ?14)
		ON CONFLICT (id) DO UPDATE SET (`+changingColumns+`) = (`+changingValues+`)`, o, o.TokenHash, o.Name, o.StartedAt.UnixMicro())
}

// rewriteOperation stores anew an operation that is in the journal. It uses up no position, and tells nobody.
func (tx *Tx) rewriteOperation(o *Operation) error {
	return tx.storeOperation(`UPDATE operations SET (`+changingColumns+`) = (`+changingValues+`) WHERE id = ?9`, o)
}

const (
	changingColumns = `handle, outcome, pending, unsettled, epoch, leased, format, body, acted_until, worth_saving`
	changingValues  = `?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?10, ?11`
)

func (tx *Tx) storeOperation(statement string, o *Operation, more ...any) error {
	body, err := json.Marshal(o)
	if err != nil {
		return fmt.Errorf("encode operation: %w", err)
	}
	_, worthSaving := o.Work()
	err = tx.exec(statement, append([]any{
		o.Handle, string(o.Outcome), o.Pending(), o.Unsettled(), string(o.Set.Epoch), len(o.Leases) > 0, format, body, o.ID, o.actedUntil(), worthSaving,
	}, more...)...)
	if err != nil {
		return err
	}
	return tx.joinRun(o)
}

// Query picks operations from the journal. A zero field picks all.
type Query struct {
	ID, TokenHash, Name, Handle string
	Outcome                     live.Outcome
	// Pending and Unsettled pick as the methods of Operation do.
	Pending, Unsettled bool
	// Epoch picks those that were planned in it.
	Epoch live.Epoch
	// Leased picks those that took out a lease.
	Leased bool
	// After and Before bound Seq, and leave themselves out.
	After, Before int64
	// Since picks those that started at that time or later. With it, Until picks those that started before.
	Since, Until time.Time
	// Folded leaves out each operation that the very next one overwrote whole, as in a run of presses.
	// The time that it takes does not grow with the length of a run.
	Folded bool
	Limit  int
}

func (q Query) where() (string, []any) {
	where, args := `WHERE seq > ? AND seq < ?`, []any{q.After, orEndless(q.Before)}
	and := ` AND `
	if q.Pending || q.Unsettled {
		and += `+` // few operations are either, and the sign keeps SQLite from the index of any other column
	}
	for _, each := range [][2]string{
		{"id", q.ID}, {"token", q.TokenHash}, {"name", q.Name}, {"handle", q.Handle}, {"outcome", string(q.Outcome)}, {"epoch", string(q.Epoch)},
	} {
		if each[1] != "" {
			where, args = where+and+each[0]+` = ?`, append(args, each[1])
		}
	}
	if !q.Since.IsZero() {
		from, until := q.Since.UnixMicro(), int64(math.MaxInt64)
		if !q.Until.IsZero() {
			until = q.Until.UnixMicro()
		}
		where, args = where+` AND seq IN (SELECT seq FROM operations WHERE started_at >= ? AND started_at < ?)`, append(args, from, until)
	}
	if q.Pending {
		where += ` AND pending`
	}
	if q.Unsettled {
		where += ` AND unsettled`
	}
	if q.Leased {
		where += ` AND leased`
	}
	return where, args
}

// Operations returns the operations that a query picks, newest first.
func Operations(from Reader, q Query) ([]*Operation, error) {
	where, args := q.where()
	if q.Folded {
		return readOperations(from, foldedJournal+where, q.Limit, append([]any{orEndless(q.Before), q.After}, args...)...)
	}
	return readOperations(from, `operations `+where, q.Limit, args...)
}

func readOperations(from Reader, source string, limit int, args ...any) ([]*Operation, error) {
	return collect(from, func(rows *sql.Rows) (*Operation, error) {
		var o Operation
		var body []byte
		if err := rows.Scan(&o.Seq, &o.RunFrom, &body); err != nil {
			return nil, err
		}
		return &o, decodeRecord(body, &o)
	}, `SELECT seq, coalesce(run_from, seq), body FROM `+source+` ORDER BY seq DESC LIMIT ?`, append(args, orEndless(int64(limit)))...)
}

// CountOperations counts what a query picks without reading any of it. It ignores Folded and Limit.
func CountOperations(from Reader, q Query) (int, error) {
	where, args := q.where()
	return only[int](from, `SELECT count(*) FROM operations `+where, args...)
}

// GetOperation returns one operation, or not_found.
func GetOperation(from Reader, id string) (*Operation, error) {
	found, err := Operations(from, Query{ID: id, Limit: 1})
	if err != nil {
		return nil, err
	}
	if len(found) == 0 || id == "" {
		return nil, fault.New(fault.NotFound, "the journal has no operation %q; one is recorded when it is confirmed, "+
			"before anything is sent to Live, and only old, settled ones are pruned", id).WithField("operationId").WithNext("get_operation")
	}
	return found[0], nil
}

// JournalPosition returns the Seq of the newest operation, or zero.
func JournalPosition(from Reader) (int64, error) {
	return only[int64](from, `SELECT coalesce(max(seq), 0) FROM operations`)
}

// positionBeyond counts back a number of operations from a position, and returns the Seq of the next older one, or zero.
func positionBeyond(from Reader, count int, before int64) (int64, error) {
	return only[int64](from, `SELECT seq FROM operations WHERE seq < ? ORDER BY seq DESC LIMIT 1 OFFSET ?`, orEndless(before), count)
}
