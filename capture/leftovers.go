package capture

import (
	"fmt"
	"slices"

	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/handles/guard"
	"github.com/reprise-live/reprise/live"
)

// leftover is an arm switch that a capture has left the wrong way.
type leftover struct {
	fact        live.Fact
	back        bool
	description string
}

// leftovers lists what an ended capture has left behind in a Set that is proved to be its own. track may be nil.
func (c *Capture) leftovers(open *live.Set, track *live.Track) []leftover {
	if c.underWay() || c.Cause == notLaunched {
		return nil
	}
	// After a clean end, arms are the producer's, unless the Set comes back with the marks of a save made under the lease.
	marked := func(tag live.Tag) bool {
		return open.Epoch != c.Set.Epoch && open.Song.Marked(c.Lease, tag, live.FactArm)
	}
	failed := len(c.CleanupErrors) > 0
	var found []leftover
	if track != nil && isTrue(track.Arm) && (failed || marked(c.Track.Tag)) {
		found = append(found, leftover{live.FactOf(track.ID, live.FactArm), false, fmt.Sprintf("%q is still armed", track.Name)})
	}
	for _, hold := range c.Disarmed {
		owed := marked(hold.Tag) || failed && open.Epoch == c.Set.Epoch && slices.Contains(c.NotPutBack, hold.Fact)
		other, _ := (&handles.TrackRef{ID: live.TrackID(hold.Of), Tag: hold.Tag}).Find(open)
		if owed && hold.Name == live.FactArm && other != nil && other.Arm != nil && !*other.Arm {
			found = append(found, leftover{live.FactOf(other.ID, live.FactArm), true, fmt.Sprintf("%q is still disarmed", other.Name)})
		}
	}
	return found
}

// retryWrite runs the lease's clean-up again, and words it for the plan. track is nil if it has been deleted.
func retryWrite(track *live.Track, left []leftover) (guard.Write, string) {
	lease, step := live.Lease{ID: guard.NewLease()}, "Clean up"
	write := guard.Write{Performs: []int{0}, Write: live.Write{Steps: []live.Step{}}}
	if track != nil {
		lease, step = windDown(lease.ID, track.ID), fmt.Sprintf("Stop the take and disarm %q", track.Name)
		write.Effects = []handles.Effect{{Check: live.FactOf(track.ID, live.FactArm).IsNot(true).Else("the track is armed"), Tag: track.Tag}}
	}
	for _, each := range left {
		if each.back {
			lease.After = append(lease.After, live.Put(each.fact, true).To("arm a track again"))
			step += "; " + each.description + ", so arm it"
		}
	}
	write.Leases, write.Purposes = []live.Lease{lease}, map[live.LeaseID]string{lease.ID: step}
	return write, step
}

// ArmedCopy is an armed track that carries a capture's tag, and is not proved to be its track. Duplicating
// the track during a take makes one. It is the producer's, so it is reported and never disarmed.
type ArmedCopy struct{ Track *live.Track }

func (a ArmedCopy) String() string {
	return fmt.Sprintf("%q (track %d) is armed, and may be a copy of the capture's track; Reprise disarms only its own", a.Track.Name, a.Track.Index+1)
}

// armedCopies takes a Set that is proved to be the capture's own. track may be nil.
func (c *Capture) armedCopies(open *live.Set, track *live.Track) (copies []ArmedCopy) {
	for _, each := range open.Tagged(c.Track.Tag) {
		if each != track && isTrue(each.Arm) && !c.underWay() {
			copies = append(copies, ArmedCopy{each})
		}
	}
	return copies
}
