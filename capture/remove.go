package capture

import (
	"context"
	"fmt"

	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/handles/guard"
	"github.com/reprise-live/reprise/handles/ledger"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/diff"
	"github.com/reprise-live/reprise/live/fault"
	"github.com/reprise-live/reprise/live/say"
)

// planRemoval adds to the plan the deletion of the capture's track, unless that has gone already.
func (d *Deck) planRemoval(ctx context.Context, plan *guard.Plan, h *Handle) error {
	c := &h.Body
	open, err := d.Observer.Read(ctx, func(set *live.Set) ([]*live.Track, error) { return c.Track.Carriers(set), nil })
	if err != nil {
		return err
	}
	refuse := func(why string) error {
		return fault.New(fault.NotEligible, "the track of the capture %s is not deleted, as %s; finish and leave the track%s",
			live.Quote(c.Name), why, say.Aside("without removeTrack")).WithField("removeTrack")
	}
	track, rivals := c.Track.Find(open)
	switch {
	case !d.Observer.Relate(c.Set, open).Proved():
		return refuse("the open Set is not proved to be its own")
	case len(rivals) > 0:
		return refuse("several tracks could be it")
	case track == nil:
		return nil
	case c.unread() || c.Pruned || c.copied() && !verified(d.copyPath(h.ID), c.Evidence.Copy):
		return refuse("Reprise has no verified copy of its audio")
	}
	operation, err := handles.GetOperation(d.Store, c.OperationID)
	if err != nil {
		return err
	}
	if track.Content == nil || !ledger.Unedited(operation, track) || len(track.Clips) == 1 && diff.TakeEdited(track.Clips[0], c.Name, live.Beats(c.Take.Length)) {
		return refuse("it has been edited")
	}
	const label = "the capture's track"
	write := guard.Deletion(open, track, label, track.AsRead(label, live.FactMute)...)
	write.Performs = []int{len(plan.Steps)}
	plan.Steps = append(plan.Steps, fmt.Sprintf("Delete the track %s; Reprise's copy of the audio and Live's file stay", live.Quote(track.Name)))
	plan.Set, plan.Reading, plan.Writes, plan.Present = handles.RefOf(open), open, append(plan.Writes, write), false
	return nil
}
