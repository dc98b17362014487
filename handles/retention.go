package handles

import (
	"context"
	"errors"
	"io/fs"
	"slices"
	"time"

	"github.com/reprise-live/reprise/live"
)

const day = 24 * time.Hour

// retention is how much is kept of what nothing needs any more.
type retention struct {
	// While the database is over bytes, age is halved, down to leastAge.
	age, leastAge time.Duration
	bytes         int64
	// operations is how many of the newest stay, however old.
	operations int
	logAge     time.Duration
	logBytes   int64
	// pinned is how long a blob stays after its last use. It outlasts a plan and its wait in the queue.
	pinned time.Duration
	// first is the wait after a start, and every the wait between passes.
	first, every time.Duration
}

var standard = retention{
	age: 90 * day, leastAge: time.Hour, bytes: 512 << 20, operations: 1000,
	logAge: 7 * day, logBytes: 32 << 20, pinned: 15 * time.Minute, first: time.Minute, every: time.Hour,
}

// KeepPruning forgets what is old and no longer needed, now and then, until ctx ends.
// First it checks the whole database, as a damaged one cannot tell what is needed.
func (o *Observer) KeepPruning(ctx context.Context) {
	keep := retentionPoint(standard)
	for wait := keep.first; ; wait = keep.every {
		select {
		case <-ctx.Done():
			return
		case <-time.After(wait):
		}
		err := o.store.db.CheckInUse(ctx)
		if err == nil {
			err = o.prune(ctx, keep, time.Now())
		}
		if err != nil && ctx.Err() == nil {
			o.log.Warn("cannot prune; trying again later", "error", err)
		}
	}
}

// Prune makes one pass, as if at a given time.
func (o *Observer) Prune(ctx context.Context, now time.Time) error {
	return o.prune(ctx, standard, now)
}

func (o *Observer) prune(ctx context.Context, keep retention, now time.Time) error {
	s := o.store
	// An operation waits for a stalled Live however long that takes, with its readings in hand.
	running, err := Operations(s, Query{Outcome: live.Running, Limit: 1})
	if err != nil {
		return err
	}
	if len(running) == 0 {
		s.pins.release(now.Add(-keep.pinned), s.unstored.Delete)
	}
	if s.Outage() != nil {
		return nil //nolint:nilerr // what is needed cannot be told
	}
	// Logs go first, as deleting them takes no room.
	return errors.Join(o.pruneLogs(keep, now), s.prune(ctx, keep, now, inUse{o.inUse, o.files.readingsAtHand()}))
}

// inUse is what the daemon is working with, which stays whatever its age.
type inUse struct {
	epoch    func(live.Epoch) bool
	readings []ReadingID
}

func (o *Observer) inUse(epoch live.Epoch) bool {
	o.mu.Lock()
	open := o.open.Epoch
	o.mu.Unlock()
	return epoch == open || o.link.Conn(epoch) != nil
}

func (s *Store) prune(ctx context.Context, keep retention, now time.Time, used inUse) error {
	for age := keep.age; ; age = max(age/2, keep.leastAge) {
		if err := s.pass(ctx, now.Add(-age), keep.operations, used); err != nil {
			return err
		}
		if size, err := s.size(); err != nil || size <= keep.bytes || age == keep.leastAge {
			return err
		}
	}
}

func (s *Store) size() (int64, error) {
	return only[int64](s, `SELECT (page_count - freelist_count) * page_size FROM pragma_page_count, pragma_freelist_count, pragma_page_size`)
}

// pruneLogs deletes the receipt logs of epochs that are gone, oldest first, unless an operation may yet be judged by one.
func (o *Observer) pruneLogs(keep retention, now time.Time) error {
	epochs, err := o.link.Logged()
	if err != nil {
		return err
	}
	logs := map[live.Epoch]fs.FileInfo{}
	epochs = slices.DeleteFunc(epochs, func(epoch live.Epoch) bool {
		info, err := o.link.LogInfo(epoch)
		logs[epoch] = info
		return err != nil || o.link.Conn(epoch) != nil
	})
	// These are read after the epochs are known to be gone, when no write can be added to one.
	pending, err := Operations(o.store, Query{Pending: true})
	unsettled, failure := Operations(o.store, Query{Unsettled: true})
	if err := errors.Join(err, failure, o.store.Outage()); err != nil {
		return err
	}
	needing := slices.Concat(pending, unsettled)
	slices.SortFunc(epochs, func(a, b live.Epoch) int { return logs[b].ModTime().Compare(logs[a].ModTime()) })
	var total int64
	for _, epoch := range epochs {
		total += logs[epoch].Size()
		// A script makes its log before it announces itself, so a fresh log may not be gone at all.
		quiet := now.Sub(logs[epoch].ModTime())
		if quiet < keep.leastAge || quiet < keep.logAge && total <= keep.logBytes ||
			slices.ContainsFunc(needing, func(op *Operation) bool { return op.Set.Epoch == epoch }) {
			continue
		}
		err = errors.Join(err, o.forgetLog(epoch))
	}
	return err
}

// forgetLog first makes sure that each Save As in the log is stored.
func (o *Observer) forgetLog(epoch live.Epoch) error {
	moves, err := o.link.Moves(epoch)
	if err != nil {
		return err
	}
	if err := errors.Join(o.storeMoves(moves), o.keepMoves(moves)); err != nil {
		return err
	}
	return o.link.Forget(epoch)
}
