package handles

import (
	"database/sql"
	"errors"
	"slices"
	"time"

	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/link"
)

// Follow returns a reference with its path moved along by every Save As on record.
func (o *Observer) Follow(ref SetRef) SetRef {
	o.mu.Lock()
	defer o.mu.Unlock()
	return ref.after(o.moves)
}

// Relate tells what can be proved about a remembered Set and the open one.
func (o *Observer) Relate(ref SetRef, open *live.Set) Relation { return o.Follow(ref).Relate(open) }

func (o *Observer) loadMoves() error {
	moves, err := collect(o.store, func(rows *sql.Rows) (link.Move, error) {
		var move link.Move
		var at int64
		err := rows.Scan(&move.Epoch, &at, &move.Tag, &move.From, &move.To)
		move.At = time.UnixMicro(at)
		return move, err
	}, `SELECT epoch, moved_at, tag, from_path, to_path FROM moves ORDER BY moved_at`)
	o.moves = moves
	if o.store.Outage() != nil {
		return nil //nolint:nilerr // Live can be read without them
	}
	return err
}

// CatchUp has [Observer.Follow] know of every Save As so far. Otherwise it learns of one at the next reading.
func (o *Observer) CatchUp() { o.note(o.gatherMoves()) }

// gatherMoves copies each Save As from the scripts' logs, which know of those made while no daemon ran.
// The moves count from now on even if they cannot be stored.
func (o *Observer) gatherMoves() error {
	epochs, err := o.link.Logged()
	if err != nil {
		return err
	}
	var failures []error
	for _, epoch := range epochs {
		// An epoch with no connection is not known to be gone: a script makes its log before it announces itself.
		info, err := o.link.LogInfo(epoch)
		if size, done := o.gathered.Load(epoch); err == nil && done && size == info.Size() {
			continue
		}
		moves, err := o.link.Moves(epoch)
		if err == nil {
			err = o.keepMoves(moves)
		}
		if err == nil && info != nil {
			o.gathered.Store(epoch, info.Size())
		}
		failures = append(failures, err)
	}
	return errors.Join(failures...)
}

func (o *Observer) keepMoves(moves []link.Move) error {
	o.mu.Lock()
	fresh := slices.DeleteFunc(moves, func(move link.Move) bool {
		return slices.ContainsFunc(o.moves, func(known link.Move) bool { return known.Epoch == move.Epoch && known.At.Equal(move.At) })
	})
	o.moves = append(o.moves, fresh...)
	slices.SortStableFunc(o.moves, func(a, b link.Move) int { return a.At.Compare(b.At) })
	o.mu.Unlock()
	return o.storeMoves(fresh)
}

func (o *Observer) storeMoves(moves []link.Move) error {
	if len(moves) == 0 {
		return nil
	}
	return o.store.Update(func(tx *Tx) error {
		for _, move := range moves {
			if err := tx.exec(`INSERT OR IGNORE INTO moves (epoch, moved_at, tag, from_path, to_path) VALUES (?, ?, ?, ?, ?)`,
				string(move.Epoch), move.At.UnixMicro(), string(move.Tag), move.From, move.To); err != nil {
				return err
			}
		}
		return nil
	})
}
