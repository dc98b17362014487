package capture

import (
	"github.com/reprise-live/reprise/capture/take"
	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/handles/guard"
	"github.com/reprise-live/reprise/handles/ledger"
	"github.com/reprise-live/reprise/live"
)

// leftovers asks the ledger what leases have left in the open Set. With none open, nothing is proved to be there.
func (d *Deck) leftovers(open *live.Set) (ledger.Left, error) {
	return ledger.Ledger{Store: d.Store, Observer: d.Observer}.Leftovers(open)
}

// provedLeft returns those of the leftovers that are of one kind, and proved to be there.
func provedLeft(left []ledger.Leftover, kind ledger.LeftoverKind) (found []ledger.Leftover) {
	for _, each := range left {
		if each.Seen && each.Kind == kind {
			found = append(found, each)
		}
	}
	return found
}

// retryWrite runs the lease's clean-up again, and words it for the plan. track is nil if it has been deleted.
func retryWrite(track *live.Track, left []ledger.Leftover) (guard.Write, string) {
	lease, step := live.Lease{ID: guard.NewLease()}, "Clean up"
	write := guard.Write{Performs: []int{0}, Write: live.Write{Steps: []live.Step{}}}
	if track != nil {
		recorder := take.Recorder{Tracks: []*take.Track{{TrackRef: handles.TrackRef{ID: track.ID}}}}
		lease, step = recorder.WindDown(lease.ID), "Stop the take and disarm "+live.Quote(track.Name)
		write.Effects = []live.Effect{{Check: live.FactOf(track.ID, live.FactArm).IsNot(true).Else("the track is armed"), Tag: track.Tag}}
	}
	for _, each := range left {
		if each.Track != track {
			lease.After = append(lease.After, live.Put(each.Fact, each.Back).To("arm a track again"))
			step += "; " + each.String() + ", so arm it"
		}
	}
	write.Leases, write.Purposes = []live.Lease{lease}, map[live.LeaseID]string{lease.ID: step}
	return write, step
}
