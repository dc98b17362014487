package handles

import (
	"database/sql"
	"encoding/json"
	"fmt"

	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/fault"
)

// OperationKind is how a change to the journal is announced.
const OperationKind = "operation"

// PutOperation stores an operation, new or not.
func (tx *Tx) PutOperation(o *Operation) error {
	body, err := json.Marshal(o)
	if err != nil {
		return fmt.Errorf("encode operation: %w", err)
	}
	tx.changes = append(tx.changes, [2]string{OperationKind, o.ID})
	return tx.exec(`INSERT INTO operations (id, token, name, handle, outcome, pending, unsettled, started_at, body)
		VALUES (?, nullif(?, ''), ?, ?, ?, ?, ?, ?, ?)
		ON CONFLICT (id) DO UPDATE SET handle = excluded.handle, outcome = excluded.outcome,
			pending = excluded.pending, unsettled = excluded.unsettled, body = excluded.body`,
		o.ID, o.TokenHash, o.Name, o.Handle, string(o.Outcome), o.Pending(), o.Unsettled(), o.StartedAt.UnixMicro(), body)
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
	// Reach picks among only that many of the newest operations, of any sort, that come before Before.
	Reach int
	Limit int
}

// Operations returns the operations that a query picks, newest first.
func Operations(from Reader, q Query) ([]*Operation, error) {
	if q.Reach > 0 {
		beyond, err := positionBeyond(from, q.Reach, q.Before)
		if err != nil {
			return nil, err
		}
		q.After = max(q.After, beyond)
	}
	query, args := `SELECT seq, body FROM operations WHERE seq > ? AND seq < ?`, []any{q.After, orEndless(q.Before)}
	for _, each := range [][2]string{
		{"id", q.ID}, {"token", q.TokenHash}, {"name", q.Name}, {"handle", q.Handle}, {"outcome", string(q.Outcome)},
	} {
		if each[1] != "" {
			query, args = query+` AND `+each[0]+` = ?`, append(args, each[1])
		}
	}
	if q.Pending {
		query += ` AND pending`
	}
	if q.Unsettled {
		query += ` AND unsettled`
	}
	if q.Epoch != "" {
		query, args = query+` AND instr(body, CAST(? AS BLOB))`, append(args, `"epoch":"`+string(q.Epoch)+`"`)
	}
	if q.Leased {
		query += ` AND instr(body, CAST('"takenAt":' AS BLOB))`
	}
	return collect(from, func(rows *sql.Rows) (*Operation, error) {
		var o Operation
		var body []byte
		if err := rows.Scan(&o.Seq, &body); err != nil {
			return nil, err
		}
		return &o, decodeRecord(body, &o)
	}, query+` ORDER BY seq DESC LIMIT ?`, append(args, orEndless(int64(q.Limit)))...)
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
	found, err := collect(from, column[int64], `SELECT coalesce(max(seq), 0) FROM operations`)
	if err != nil {
		return 0, err
	}
	return found[0], nil
}

// positionBeyond counts back a number of operations from a position, and returns the Seq of the next older one, or zero.
func positionBeyond(from Reader, count int, before int64) (int64, error) {
	found, err := collect(from, column[int64], `SELECT seq FROM operations WHERE seq < ? ORDER BY seq DESC LIMIT 1 OFFSET ?`, orEndless(before), count)
	if err != nil || len(found) == 0 {
		return 0, err
	}
	return found[0], nil
}
