package comparison

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/handles/guard"
	"github.com/reprise-live/reprise/live"
)

// Note is stored with a write, and says what the write means for its comparison.
type Note[T any] struct {
	Kind string `json:"kind"`
	Body T      `json:"body"`
}

// settlers holds the code for each kind of note, and listeners the code for every event.
var (
	settlers  = map[string]func(*handles.Tx, *Handle, *handles.Write, json.RawMessage) error{}
	listeners []guard.Keeper
)

// NoteKind declares a kind of note, and returns the function that makes one for [guard.Write].
// settle runs once the write is settled, whatever its outcome; the handle is stored after it.
func NoteKind[T any](kind string, settle func(*handles.Tx, *Handle, *handles.Write, T) error) func(T) any {
	settlers[kind] = func(tx *handles.Tx, h *Handle, write *handles.Write, raw json.RawMessage) error {
		var body T
		if err := json.Unmarshal(raw, &body); err != nil {
			return fmt.Errorf("decode %s note: %w", kind, err)
		}
		return settle(tx, h, write, body)
	}
	return func(body T) any { return Note[T]{kind, body} }
}

// OnEvent has listen told of all news of every operation on a comparison, after any note has been settled.
func OnEvent(listen guard.Keeper) struct{} {
	listeners = append(listeners, listen)
	return struct{}{}
}

// Keep is the [guard.Keeper] of comparisons.
func Keep(tx *handles.Tx, event guard.Event) error {
	if write := event.Write; write != nil && len(write.Note) > 0 {
		var n Note[json.RawMessage]
		if err := json.Unmarshal(write.Note, &n); err != nil {
			return fmt.Errorf("decode note: %w", err)
		}
		if err := Shelf.Change(tx, event.Operation.Handle, func(h *Handle) error {
			if write.Outcome != live.NotExecuted {
				// It ran between being sent and being settled, and a save may have come before the latter.
				h.Body.WrittenAt = write.SentAt()
			}
			if settle := settlers[n.Kind]; settle != nil {
				return settle(tx, h, write, n.Body)
			}
			return nil
		}); err != nil {
			return err
		}
	}
	for _, listen := range listeners {
		if err := listen(tx, event); err != nil {
			return err
		}
	}
	return nil
}

// ReadBack returns a fact from a settled write's receipt, and false if it was not read. A new track goes by its name in the write.
func ReadBack[T any](write *handles.Write, fact live.Fact) (T, bool) {
	if at := slices.Index(write.Request.Read, fact); at >= 0 && at < len(write.Receipt.Values) {
		return live.As[T](write.Receipt.Values[at])
	}
	return *new(T), false
}

// observe makes a reading the handle's baseline.
func observe(tx *handles.Tx, h *Handle, set *live.Set) (err error) {
	h.Reading, err = tx.PutReading(set)
	return err
}

// Propose stores, as a write is committed, the reading that becomes the baseline if the write is applied.
func Propose(tx *handles.Tx, h *Handle, set *live.Set) error {
	draft, err := tx.Draft(set)
	if err != nil {
		return err
	}
	return proposeDraft(tx, h, draft)
}

func proposeDraft(tx *handles.Tx, h *Handle, draft *handles.Draft) (err error) {
	h.Body.Proposed, err = tx.PutDraft(draft)
	if h.Reading == "" {
		Accept(h)
	}
	return err
}

// Accept makes the proposed reading the baseline.
func Accept(h *Handle) { h.Reading = h.Body.Proposed }

// Amend changes the handle's baseline by what a write did.
func Amend(tx *handles.Tx, h *Handle, change func(*live.Set)) error {
	set, err := handles.Reading(tx, h.Reading)
	if err != nil {
		return err
	}
	change(set)
	return observe(tx, h, set)
}
