package capture

import (
	"context"
	"slices"
	"time"

	"github.com/reprise-live/reprise/capture/take"
	"github.com/reprise-live/reprise/live"
)

// withUnstoredEnd catches up with a lease whose end is long overdue in the store, as it is when the disk is full.
// If the disk will not take the news now either, the capture is returned as ended all the same.
func (d *Deck) withUnstoredEnd(ctx context.Context, h *Handle) *Handle {
	if !h.Body.underWay() {
		return h
	}
	state, over := d.leaseEnd(ctx, &h.Body)
	if !over || time.Since(state.EndedAt.Time()) < patience {
		return h
	}
	ended, now := *h, time.Now().UTC()
	c := &ended.Body
	c.Sides = slices.Clone(c.Sides)
	c.hearLease(state, now)
	err := d.change(h.ID, func(stored *Capture) { stored.hearLease(state, now) })
	if c.unread() && err != nil {
		c.Obstacle = take.CannotStore(err)
	} else if c.unread() {
		d.verify(h.ID)
	}
	return &ended
}

// leaseEnd asks the script, or its log if it has gone, whether a capture's lease is over.
func (d *Deck) leaseEnd(ctx context.Context, c *Capture) (live.LeaseState, bool) {
	if conn := d.Link.Conn(c.Set.Epoch); conn != nil {
		ctx, cancel := context.WithTimeout(ctx, glance)
		defer cancel()
		if states, _ := conn.Leases(ctx, []live.LeaseID{c.Lease}, false); len(states) == 1 { // with no answer, nothing is known
			return states[0], states[0].Over()
		}
		return live.LeaseState{}, false
	}
	log, _ := d.Link.Log(c.Set.Epoch) // an unreadable log has nothing to add
	state := log.Leases[c.Lease]
	if !state.Over() && c.Process.Dead() {
		state.Phase = live.Lost
	}
	return state, state.Over()
}
