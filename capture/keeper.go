package capture

import (
	"cmp"
	"slices"
	"time"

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
		c.Track.ID = cmp.Or(c.Track.ID, Created(event.Write.Receipt))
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
	c.StartedAt = state.StartedAt.Time().UTC()
	if c.Stage == preparing {
		c.Disarmed = slices.DeleteFunc(slices.Clone(state.Holds), func(hold live.Hold) bool { return hold.Of == string(c.Track.ID) })
	}
	c.Disarmed = slices.DeleteFunc(c.Disarmed, func(hold live.Hold) bool {
		return slices.ContainsFunc(state.LetGo, func(touched live.Hold) bool { return touched.Fact == hold.Fact })
	})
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
		for _, hold := range state.Holds {
			c.NotPutBack = append(c.NotPutBack, hold.Fact)
		}
	}
	if len(state.Notes) > 0 {
		// A track that was moved may hold the same take under a new id.
		if take, ok := live.As[live.Take](state.Notes[0]); ok && (c.Take.ClipID == "" || c.Cause == trackMoved || c.owns(take)) {
			take.Path = cmp.Or(take.Path, c.Take.Path)
			c.Take = take
		}
	}
}
