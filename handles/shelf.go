package handles

import (
	"database/sql"
	"encoding/json"
	"fmt"
	"math"
	"time"

	"github.com/reprise-live/reprise/live/fault"
)

// Handle is a durable record: a comparison, a capture or a checkpoint. The
// package that owns its kind owns Body, whose JSON is part of the stored format.
type Handle[T any] struct {
	ID string
	// Seq orders handles by creation. It is set when one is read.
	Seq int64
	// Open is true until the work is finished.
	Open bool
	// Reading is the stored reading that the record is about, such as the baseline of its changes. It may be empty.
	Reading   ReadingID
	CreatedAt time.Time
	Body      T
}

// Shelf holds the handles of one kind.
type Shelf[T any] struct {
	Kind string
	// Field is the argument that names such a handle, and Lister is the call that lists them.
	Field, Lister string
	// Private is true of records that no client reads by id, so that no event tells of them.
	Private bool
	// Upgrade makes a body out of one of format 1. It is nil if that decodes as it is. The journal has been upgraded by then.
	Upgrade func(tx *Tx, old *Handle[json.RawMessage]) (T, error)
	// Derive makes the records of a kind that format 1 lacked, once all else has been upgraded. A repair may call it again.
	Derive func(*Tx) error
}

// storedHandle is a handle of any kind.
type storedHandle struct {
	Handle[json.RawMessage]
	kind string
}

const handleColumns = `SELECT kind, id, seq, open, observation, created_at, body FROM handles `

func scanStored(rows *sql.Rows) (h storedHandle, err error) {
	var created int64
	err = rows.Scan(&h.kind, &h.ID, &h.Seq, &h.Open, &h.Reading, &created, (*[]byte)(&h.Body))
	h.CreatedAt = time.UnixMicro(created).UTC()
	return h, err
}

func scanHandle[T any](rows *sql.Rows) (*Handle[T], error) {
	stored, err := scanStored(rows)
	if err != nil {
		return nil, err
	}
	h := &Handle[T]{ID: stored.ID, Seq: stored.Seq, Open: stored.Open, Reading: stored.Reading, CreatedAt: stored.CreatedAt}
	return h, decodeRecord(stored.Body, &h.Body)
}

// Get returns a handle, or not_found.
func (s Shelf[T]) Get(from Reader, id string) (*Handle[T], error) {
	if h := fromRecent[T](recentOf(from), s.Kind, id); h != nil {
		return h, nil
	}
	found, err := collect(from, scanHandle[T], handleColumns+`WHERE kind = ? AND id = ?`, s.Kind, id)
	if err != nil {
		return nil, err
	}
	if len(found) == 0 {
		return nil, fault.New(fault.NotFound, "there is no %s %q in this home; that says nothing about any tracks or files", s.Kind, id).
			WithField(s.Field).WithNext(s.Lister)
	}
	// Outside a transaction, what has been read may be out of date already.
	if tx, ok := from.(*Tx); ok && found[0].Open && !s.Private {
		tx.recent = afterGet(s.Kind, found[0])
	}
	return found[0], nil
}

// Open returns every unfinished handle, newest first.
func (s Shelf[T]) Open(from Reader) ([]*Handle[T], error) {
	return collect(from, scanHandle[T], handleColumns+`WHERE kind = ? AND open ORDER BY seq DESC`, s.Kind)
}

// List returns up to limit handles older than the Seq before, newest first. Zero lifts either bound.
func (s Shelf[T]) List(from Reader, before int64, limit int) ([]*Handle[T], error) {
	return collect(from, scanHandle[T], handleColumns+`WHERE kind = ? AND seq < ? ORDER BY seq DESC LIMIT ?`,
		s.Kind, orEndless(before), orEndless(int64(limit)))
}

func orEndless(bound int64) int64 {
	if bound == 0 {
		return math.MaxInt64
	}
	return bound
}

// Put stores a handle, new or not.
func (s Shelf[T]) Put(tx *Tx, h *Handle[T]) error {
	body, err := json.Marshal(h.Body)
	if err != nil {
		return fmt.Errorf("encode %s: %w", s.Kind, err)
	}
	if h.CreatedAt.IsZero() {
		h.CreatedAt = time.Now().UTC()
	}
	tx.changes = append(tx.changes, change{s.Kind, h.ID, s.Private})
	known := tx.recent.is(s.Kind, h.ID)
	if known && h.Open {
		// This touches no index, so the commit has fewer pages to write.
		if err = tx.exec(`UPDATE handles SET observation = ?, body = ? WHERE seq = ?`, string(h.Reading), body, tx.recent.seq); err == nil {
			tx.recent = afterPut(tx.recent, h, body)
		}
		return err
	} else if known {
		tx.recent = nil
	}
	return tx.exec(`INSERT INTO handles (id, kind, open, observation, created_at, body, format) VALUES (?, ?, ?, ?, ?, ?, ?)
		ON CONFLICT (id) DO UPDATE SET open = excluded.open, observation = excluded.observation, body = excluded.body`,
		h.ID, s.Kind, h.Open, string(h.Reading), h.CreatedAt.UnixMicro(), body, format)
}

// Change reads a handle, lets change alter it, and stores it, so that no other change is lost in between.
func (s Shelf[T]) Change(tx *Tx, id string, change func(*Handle[T]) error) error {
	h, err := s.Get(tx, id)
	if err != nil {
		return err
	}
	if err := change(h); err != nil {
		return err
	}
	return s.Put(tx, h)
}

// Drop forgets a handle of any kind.
func (tx *Tx) Drop(kind, id string) error {
	if tx.changes = append(tx.changes, change{kind, id, kinds[kind].private}); tx.recent != nil && tx.recent.id == id {
		tx.recent = nil
	}
	return tx.exec(`DELETE FROM handles WHERE id = ?`, id)
}
