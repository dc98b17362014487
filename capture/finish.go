package capture

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/handles/guard"
	"github.com/reprise-live/reprise/handles/ledger"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/fault"
	"github.com/reprise-live/reprise/live/say"
)

// stopWait is how long a cancelled take gets to end: the lease's own 3 s, and time for a Live that stalls.
const stopWait = 30 * time.Second

// Finishing says how to release a capture.
type Finishing struct {
	// Cancel first stops the take, or retries its clean-up.
	Cancel bool
	// RemoveTrack also deletes the capture's track.
	RemoveTrack bool
}

// Finish plans to release a capture.
func (d *Deck) Finish(ctx context.Context, id string, how Finishing) (*guard.Plan, error) {
	h, err := d.latest(ctx, id)
	if err != nil {
		return nil, err
	}
	c := &h.Body
	switch {
	case c.underWay() && !how.Cancel:
		return nil, fault.New(fault.NotEligible, "the capture is still %s; wait for it, or end it now%s", c.judge().Status, say.Aside("pass cancel")).
			WithNext(Shelf.Lister)
	case c.underWay() && how.RemoveTrack:
		return nil, fault.New(fault.NotEligible, "a track is deleted only once its audio has been copied; cancel the capture first, and then remove the track").
			WithField("removeTrack")
	}
	plan := &guard.Plan{Summary: "Finish the capture " + live.Quote(c.Name), Kind: Kind, Handle: id, Present: !h.Open}
	open, err := d.Observer.Outline(ctx)
	needsLive := how.Cancel && (c.underWay() || fault.Is(err, fault.LiveBusy) && len(c.CleanupErrors) > 0)
	if err != nil && (needsLive || !fault.Unanswered(err)) {
		return nil, err
	}
	all, err := d.leftovers(open)
	if err != nil {
		return nil, err
	}
	var tidy func(context.Context, *guard.Run) error
	if how.Cancel {
		if tidy, err = d.planTidying(plan, h, open, provedLeft(all.Of(id), ledger.HeldValue)); err != nil {
			return nil, err
		}
	}
	if tidy == nil {
		for _, failure := range c.CleanupErrors {
			plan.Warnings = append(plan.Warnings, "The clean-up failed and is not retried: "+failure+".")
		}
	}
	// Finishing accepts what may have been left behind, and Reprise cannot put back.
	accepted := slices.DeleteFunc(all.Of(id), func(left ledger.Leftover) bool { return c.underWay() || left.Seen && left.Kind != ledger.ArmedCopy })
	for _, left := range accepted {
		plan.Present, plan.Warnings = false, append(plan.Warnings, "This is left for you to put right, and is then no longer reported: "+left.String()+".")
	}
	if c.unread() && c.Obstacle != nil {
		plan.Warnings = append(plan.Warnings, "There is no copy of the audio yet. "+c.Obstacle.Message)
	}
	keeping := "its track and Live's file"
	if how.RemoveTrack {
		if keeping, err = "Live's file", d.planRemoval(ctx, plan, h); err != nil {
			return nil, err
		}
	}
	plan.Steps = append(plan.Steps, "Mark it as finished, keeping "+keeping+"; Reprise's own copy may later be removed for space, unless it is the only one")
	plan.Run = func(ctx context.Context, run *guard.Run) error {
		if tidy != nil {
			if err := tidy(ctx, run); err != nil {
				return err
			}
		}
		if err := run.WriteAll(); err != nil {
			return err
		}
		return d.release(run, id, len(plan.Steps)-1, len(accepted)+len(c.CleanupErrors) > 0)
	}
	return plan, nil
}

// planTidying adds to the plan whatever there is to do in Live, and returns the function that does it, or nil.
// open is nil if Live did not answer, and left are the values that the capture is proved to have left there.
func (d *Deck) planTidying(plan *guard.Plan, h *Handle, open *live.Set, left []ledger.Leftover) (func(context.Context, *guard.Run) error, error) {
	c := &h.Body
	switch {
	case c.underWay() && open.Epoch != c.Set.Epoch:
		return nil, fault.New(fault.NotEligible, "this capture is recording in a Live that is not the one in use").WithNext("reprise use")
	case c.underWay():
		plan.Summary, plan.Set = fmt.Sprintf("Cancel the capture %s", live.Quote(c.Name)), handles.RefOf(open)
		plan.Steps = []string{"Stop the take, disarm its track and arm again any that it disarmed; what was recorded is kept"}
		plan.Basis = c.Lease
		return func(ctx context.Context, run *guard.Run) error { return d.stopTake(ctx, run, h) }, nil
	case open == nil || !d.Observer.Relate(c.Set, open).Proved():
		return nil, nil // without its Set, a capture is released with no write
	}
	track, _ := c.Track.Find(open)
	if len(left) == 0 && (len(c.CleanupErrors) == 0 || track == nil || !h.Open) {
		return nil, nil
	}
	write, step := retryWrite(track, left)
	plan.Summary, plan.Set = fmt.Sprintf("Clean up after the capture %s", live.Quote(c.Name)), handles.RefOf(open)
	plan.Steps, plan.Basis, plan.Present = []string{step}, step, false
	return func(ctx context.Context, run *guard.Run) error {
		if _, err := run.Write(write); err != nil {
			return err
		}
		state, err := run.AwaitLease(ctx, write.Leases[0].ID)
		if err != nil {
			return err
		}
		if state.Phase == live.Lost {
			return fault.New(fault.LiveOffline, "Live went away during the clean-up").WithNext(Shelf.Lister)
		}
		if err := d.change(h.ID, func(c *Capture) { c.CleanupErrors = state.Errors }); err != nil {
			return err
		}
		return cleanupFailure(state.Errors)
	}, nil
}

// stopTake ends the capture's lease, and waits to hear how its clean-up went.
func (d *Deck) stopTake(ctx context.Context, run *guard.Run, h *Handle) error {
	end := live.Write{Steps: []live.Step{live.EndLease(h.Body.Lease, string(cancelled))}}
	if _, err := run.Write(guard.Write{Write: end, Performs: []int{0}}); err != nil {
		return err
	}
	waiting, cancel := context.WithTimeout(ctx, stopWait)
	defer cancel()
	h, err := d.await(waiting, h, func(h *Handle) bool { return !h.Body.underWay() })
	switch {
	case err != nil:
		return err
	case h.Body.underWay():
		return fault.New(fault.LiveBusy, "Live has not said that the take has stopped, so the capture is not released").WithNext(Shelf.Lister)
	}
	return cleanupFailure(h.Body.CleanupErrors)
}

func cleanupFailure(failures []string) error {
	if len(failures) == 0 {
		return nil
	}
	return fault.New(fault.WriteFailed, "the clean-up failed (%s), so the capture is not released; cancel it again to retry",
		strings.Join(failures, "; ")).WithNext("finish_live_audio_capture")
}

// release ends the reports of leftovers only if the plan has shown some, so that one which turns up later is still told of.
func (d *Deck) release(run *guard.Run, id string, step int, shown bool) error {
	if err := run.Local(func(tx *handles.Tx) error {
		return Shelf.Change(tx, id, func(h *Handle) error {
			if h.Open {
				h.Open, h.Body.ReleasedAt = false, time.Now().UTC()
			}
			if !shown {
				return nil
			}
			return ledger.Dismiss(tx, id)
		})
	}, step); err != nil {
		return err
	}
	d.prune()
	return nil
}
