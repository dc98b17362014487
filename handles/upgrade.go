package handles

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/reprise-live/reprise/handles/internal/sqlite"
)

// Each handle and operation is stored with the format that it was written in. So an upgrade that was cut
// short is done again, and a repair can take in records of any format and upgrade them afterwards.
const format = 2

// upgrade brings every record of format 1 up to date: the operations, the handles, and then what is derived from them.
// Each that cannot be read is handed to unreadable, with its table and its position there.
func (tx *Tx) upgrade(unreadable func(table string, seq int64) error) error {
	old := false
	err := eachRow(tx, `SELECT seq, id, body FROM operations WHERE seq > ? AND format < 2`, func(some []row) error {
		old = true
		for _, each := range some {
			var o Operation
			err := decodeRecord(each.body, &o)
			if err != nil {
				err = unreadable("operations", each.id)
			} else {
				err = tx.rewriteOperation(&o)
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	handles, err := collect(tx, scanStored, handleColumns+`WHERE format < 2 ORDER BY seq`)
	if err != nil {
		return err
	}
	for _, h := range handles {
		declared, known := kinds[h.kind]
		if !known {
			continue // it waits for a program that has its package
		}
		old = true
		body, err := declared.upgrade(tx, &h.Handle)
		if sqlite.IsDamage(err) {
			err = unreadable("handles", h.Seq)
		} else if err == nil {
			err = tx.exec(`UPDATE handles SET open = ?, observation = ?, body = ?, format = ? WHERE seq = ?`,
				h.Open, string(h.Reading), body, format, h.Seq)
		}
		if err != nil {
			return fmt.Errorf("upgrade %s: %w", h.ID, err)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(kinds)) {
		if derive := kinds[name].derive; old && derive != nil {
			if err := derive(tx); err != nil {
				return fmt.Errorf("upgrade each %s: %w", name, err)
			}
		}
	}
	return nil
}

// upgraded returns the body, in the current format, of a handle of format 1.
func (s Shelf[T]) upgraded(tx *Tx, old *Handle[json.RawMessage]) ([]byte, error) {
	var body T
	err := decodeRecord(old.Body, &body)
	if s.Upgrade != nil {
		body, err = s.Upgrade(tx, old)
	}
	if err != nil {
		return nil, err
	}
	text, err := json.Marshal(body)
	if err != nil {
		return nil, err
	}
	return text, decodeRecord(text, new(T))
}

// DecodeOld reads a body of an earlier format, for a shelf's Upgrade. A failure is damage.
func DecodeOld(body json.RawMessage, into any) error { return sqlite.Decode(body, into) }
