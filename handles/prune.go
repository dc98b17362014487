package handles

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/reprise-live/reprise/live"
)

// rowsAtOnce bounds a pruning's queries and transactions, so that no write waits long behind one.
const rowsAtOnce = 128

// checkpointKind is the kind of handle whose making acknowledges the partial operations before it.
const checkpointKind = "checkpoint"

// pruning is one pass over a store that is in use. It forgets what is older than cutoff and not referred to.
type pruning struct {
	ctx    context.Context
	store  *Store
	cutoff time.Time
	needed
}

// collectTouched has the store note every handle that changes, until stop is called.
func (s *Store) collectTouched() (stop func()) {
	set := func(touched map[string]bool) {
		s.writing.Lock()
		defer s.writing.Unlock()
		s.touched = touched
	}
	set(map[string]bool{})
	return func() { set(nil) }
}

// pass keeps the newest operations, and what is in use, whatever their age.
func (s *Store) pass(ctx context.Context, cutoff time.Time, newest int, used inUse) error {
	defer s.collectTouched()()
	p := &pruning{ctx, s, cutoff, nothingNeeded()}
	for _, id := range used.readings {
		if err := p.blobs.follow(s, live.Digest(id)); err != nil {
			return err
		}
	}
	for _, step := range []func() error{
		func() error { return p.gather(`open`) },
		p.keepPartial,
		func() error { return p.journal(newest) },
		func() error { return p.lastReadings(used.epoch) },
		p.baselines,
		p.bindings,
		func() error { return p.gather(`NOT open`) },
		p.sweep,
		p.shrink,
	} {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}

func (p *pruning) gather(which string) error {
	return eachRow(p.store, `SELECT seq, id, NULL FROM handles WHERE seq > ? AND `+which, func(some []row) error {
		for _, each := range some {
			if err := errors.Join(p.ctx.Err(), p.add(p.store, each.key)); err != nil {
				return err
			}
		}
		return nil
	})
}

// update is a transaction in which the references are up to date.
func (p *pruning) update(change func(*Tx) error) error {
	if err := p.ctx.Err(); err != nil {
		return err
	}
	return p.store.Update(func(tx *Tx) error {
		for id := range p.store.touched {
			if err := p.add(tx, id); err != nil {
				return err
			}
		}
		clear(p.store.touched)
		return change(tx)
	})
}

// forget runs a statement on each row of a query that is not needed. The last look at that is in the statement's transaction.
func (p *pruning) forget(statement string, needed func(row) bool, query string, args ...any) error {
	return eachRow(p.store, query, func(some []row) error {
		if some = slices.DeleteFunc(slices.Clone(some), needed); len(some) == 0 {
			return p.ctx.Err()
		}
		return p.update(func(tx *Tx) error {
			for _, each := range slices.DeleteFunc(some, needed) {
				if err := tx.exec(statement, each.id, each.key); err != nil {
					return err
				}
			}
			return nil
		})
	}, args...)
}

// keepPartial keeps each partial operation that has not been acknowledged. One with a handle is acknowledged by
// finishing that, and any other by a later checkpoint. A later success stays with it, as that is what answers it.
func (p *pruning) keepPartial() error {
	partial, err := Operations(p.store, Query{Outcome: live.Partial})
	last, failure := Shelf[json.RawMessage]{Kind: checkpointKind}.List(p.store, 0, 1)
	if err := errors.Join(err, failure); err != nil {
		return err
	}
	for _, o := range partial {
		if o.Handle != "" || len(last) > 0 && last[0].CreatedAt.After(o.EndedAt) {
			continue
		}
		answer, err := Operations(p.store, Query{After: o.Seq, Name: o.Name, Outcome: live.Applied, Limit: 1})
		if err != nil {
			return err
		}
		for _, each := range append(answer, o) {
			p.records[each.ID] = true
		}
	}
	return nil
}

func (p *pruning) journal(newest int) error {
	last, err := positionBeyond(p.store, max(newest, 1), 0) // the newest one is the journal's position
	if err != nil {
		return err
	}
	return p.forget(`DELETE FROM operations WHERE seq = ? AND id = ?`, func(each row) bool {
		operation := Operation{Seq: each.id}
		return json.Unmarshal(each.body, &operation) != nil || p.needs(&operation)
	}, `SELECT seq, id, body FROM operations WHERE seq > ? AND started_at < ? AND seq <= ?`, p.cutoff.UnixMicro(), last)
}

func (p *pruning) needs(o *Operation) bool {
	last := o.EndedAt
	if o.Resolution != nil && o.Resolution.At.After(last) {
		last = o.Resolution.At
	}
	sinceCheckpoint := o.Seq > p.position || !p.since.IsZero() && !last.Before(p.since)
	return o.Pending() || o.Unsettled() || sinceCheckpoint || !last.Before(p.cutoff) || p.records[o.ID] || p.records[o.Handle]
}

// lastReadings forgets an epoch as a whole, and never the one that was seen last.
func (p *pruning) lastReadings(inUse func(live.Epoch) bool) error {
	old, err := collect(p.store, column[live.Epoch], `SELECT epoch FROM last_readings GROUP BY epoch HAVING max(seen_at) < ?
		EXCEPT SELECT * FROM (SELECT epoch FROM last_readings WHERE subject IN (?, ?) ORDER BY seen_at DESC LIMIT 1)`,
		p.cutoff.UnixMicro(), outlineSubject, partsSubject)
	if err != nil {
		return err
	}
	for _, epoch := range slices.DeleteFunc(old, inUse) {
		if err := p.forget(`DELETE FROM last_readings WHERE rowid = ? AND epoch = ?`, func(row) bool { return p.epochs[epoch] },
			`SELECT rowid, epoch, NULL FROM last_readings WHERE rowid > ? AND epoch = ?`, string(epoch)); err != nil {
			return err
		}
	}
	return nil
}

// baselines takes the baseline from finished handles. The handles themselves are history, and stay.
func (p *pruning) baselines() error {
	return p.forget(`UPDATE handles SET observation = '' WHERE seq = ? AND observation = ? AND NOT open`,
		func(each row) bool { return p.records[string(each.body)] || p.blobs[live.Digest(each.key)] },
		`SELECT seq, observation, id FROM handles JOIN blobs ON key = observation WHERE seq > ? AND NOT open AND max(stored_at, created_at) < ?`,
		p.cutoff.UnixMicro())
}

// bindings go with the last readings of their epochs.
func (p *pruning) bindings() error {
	return p.forget(`DELETE FROM handles WHERE seq = ? AND id = ?`, func(row) bool { return false },
		`SELECT seq, id, NULL FROM handles WHERE seq > ? AND kind = ?2 AND created_at < ?3
		AND NOT EXISTS (SELECT 1 FROM last_readings WHERE epoch = substr(id, length(?2) + 2))`, bindings.Kind, p.cutoff.UnixMicro())
}

// sweep deletes blobs. What a last reading stored since it was looked at refers to is pinned.
func (p *pruning) sweep() error {
	if err := eachLastTrack(p.store, func(_ int64, track *live.Track) error {
		p.blobs.add(track.BlobKeys())
		return p.ctx.Err()
	}); err != nil {
		return err
	}
	return p.forget(`DELETE FROM blobs WHERE rowid = ? AND key = ?`, func(each row) bool {
		return p.blobs[live.Digest(each.key)] || p.store.pins.holds(live.Digest(each.key))
	}, `SELECT rowid, key, NULL FROM blobs WHERE rowid > ?`)
}

// shrink gives free pages back to the disk.
func (p *pruning) shrink() error {
	const pagesAtOnce = 512
	free, err := only[int](p.store, `PRAGMA freelist_count`)
	for i := 0; err == nil && i < free; i += pagesAtOnce {
		err = p.update(func(tx *Tx) error {
			// Each step of this statement frees one page.
			_, err := collect(tx, func(*sql.Rows) (any, error) { return nil, nil }, fmt.Sprintf(`PRAGMA incremental_vacuum(%d)`, pagesAtOnce))
			return err
		})
	}
	return err
}
