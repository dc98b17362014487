package recipe

import (
	"context"
	"slices"

	"github.com/reprise-live/reprise/comparison"
	"github.com/reprise-live/reprise/handles/guard"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/diff"
	"github.com/reprise-live/reprise/live/fault"
)

// refuseIfOutdated takes back a fresh copy whose source was edited between the plan and the write. The write's own guard
// sees that only on a track of few clips (see [comparison.ClipsCheck]). v has the copy as it was just read.
func (m Maker) refuseIfOutdated(ctx context.Context, run *guard.Run, v *comparison.View, w *work, step int) error {
	made := v.Side(w.side.Letter).Track
	if made == nil || made.Content.ClipsDigest == w.source.Track.Content.ClipsDigest {
		return nil
	}
	v, err := m.Reread(ctx, v, w.source.Letter)
	if err != nil {
		return err
	}
	side, source := v.Side(w.side.Letter), v.Side(w.source.Letter).Track
	if side.Track == nil || source == nil || source.Content.ClipsDigest != made.Content.ClipsDigest {
		return nil // the copy has clips of its own, which count as the producer's edit
	}
	edits, err := m.Edits(v, side)
	if err != nil || slices.ContainsFunc(edits.Changes, func(c diff.Change) bool { return c.Aspect() != diff.OfClips }) {
		return err
	}
	refusal := fault.New(fault.GuardFailed, "%s has changed since this was planned (clips); plan again", w.source)
	fail := comparison.Alter(v.ID, func(h *comparison.Handle) { h.Body.Side(side.Letter).Fail(comparison.Refused, refusal.Message) })
	if err := run.Fail(fail, step); err != nil {
		return err
	}
	awaitLeases(ctx, run)
	if _, err := run.Write(v.Deletion(side, side.AsRead(live.FactMute)...)); err != nil {
		return err
	}
	return refusal
}
