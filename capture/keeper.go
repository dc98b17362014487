package capture

import (
	"cmp"
	"time"

	"github.com/reprise-live/reprise/capture/take"
	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/handles/guard"
	"github.com/reprise-live/reprise/live"
)

// Keeper brings a capture in line with news of the operation that makes it. It is a [guard.Keeper].
func (d *Deck) Keeper(tx *handles.Tx, event guard.Event) error {
	h, err := Shelf.Get(tx, event.Operation.Handle)
	if err != nil || h.Body.OperationID != event.Operation.ID {
		return err
	}
	h.Body.hear(event, time.Now().UTC())
	if h.Body.unread() {
		d.verify(h.ID)
	}
	return Shelf.Put(tx, h)
}

func (c *Capture) hear(event guard.Event, now time.Time) {
	switch operation := event.Operation; {
	case event.Write != nil:
		c.Track.ID = cmp.Or(c.Track.ID, take.Created(event.Write.Receipt))
	case event.Lease != nil && event.Lease.ID == c.Lease:
		c.hearLease(event.Lease.LeaseState, now)
	case event.Concluded:
		if operation.Lease(c.Lease) == nil {
			c.Stage, c.Cause, c.EndedAt = ended, notLaunched, now
		}
		if operation.Error != nil && (c.Cause == notLaunched || c.Cause == scriptFailed) {
			c.Detail = "(" + operation.Error.Message + ".)"
		}
	}
}

// leaseCauses words the script's own reasons for ending a lease. The others are Reasons already.
var leaseCauses = map[string]Reason{
	ranOut: "", "deadline": deadlinePassed, "unloaded": scriptUnloaded, "failed": scriptFailed, "abandoned": notLaunched,
	// A lease that was lost while it was held has none.
	"": liveExited,
}

func (c *Capture) hearLease(state live.LeaseState, now time.Time) {
	if !c.underWay() {
		return
	}
	c.StartedAt = state.StartedAt.Time().UTC()
	c.Stage = launched
	if state.Phase != live.Holding {
		cause, worded := leaseCauses[state.Reason]
		if !worded {
			cause = Reason(state.Reason)
		}
		c.Stage, c.Cause, c.CleanupErrors = stopping, cause, state.Errors
	}
	if state.Over() {
		c.Stage, c.EndedAt = ended, now
		if state.EndedAt != 0 {
			c.EndedAt = state.EndedAt.Time().UTC()
		}
	}
	for i, note := range state.Notes {
		if i < noteFirstSide || state.StartedAt != 0 {
			c.hearNote(i, note)
		}
	}
}

func (c *Capture) hearNote(at int, note live.Value) {
	switch at {
	case noteTake:
		// A log from a format-1 home may note a clip that replaced the take. A track that was moved may hold the take under a new id.
		if seen, ok := live.As[live.Take](note); ok && (c.Take.ClipID == "" || c.Cause == trackMoved || c.Take.SameAs(seen)) {
			seen.Path = cmp.Or(seen.Path, c.Take.Path)
			c.Take = seen
		}
	case noteStart:
		if start, ok := live.As[live.Beats](note); ok && c.StartBeats == nil {
			c.StartBeats = &start
		}
	default:
		if note.Equals(true) {
			c.Sides[at-noteFirstSide].Heard = true
		}
	}
}
