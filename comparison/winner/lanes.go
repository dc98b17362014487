package winner

import (
	"context"
	"time"

	"github.com/reprise-live/reprise/comparison"
	"github.com/reprise-live/reprise/handles/guard"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/fault"
)

// Live shows that a track is back in the Arrangement on a later tick.
const (
	lanesShowWithin = time.Second
	lookEvery       = 20 * time.Millisecond
)

// lookForLanes returns a side that is about to be deleted to the Arrangement, as Live hides a track's automation until
// then, and refuses one that proves to have any. A Live that cannot do that for one track shows nothing, as the plan has said.
func lookForLanes(ctx context.Context, binder *comparison.Binder, r *guard.Run, v *comparison.View, side *comparison.SideView) error {
	id := side.Track.ID
	away := live.FactOf(id, live.FactBackToArranger)
	values, err := binder.Observer.Facts(ctx, v.Set.Epoch, away)
	if err != nil {
		return err
	}
	if isAway, known := live.As[bool](values[0]); !known {
		return nil
	} else if isAway {
		if _, err := r.Write(guard.Write{Write: live.Write{Steps: []live.Step{live.Put(away, false)}}}); err != nil {
			return err
		}
	}
	for deadline := time.Now().Add(lanesShowWithin); ; time.Sleep(lookEvery) {
		set, err := binder.Observer.Read(ctx, func(set *live.Set) ([]*live.Track, error) {
			return set.Where(func(t *live.Track) bool { return t.ID == id && !t.LanesHidden() }), nil
		})
		if err != nil {
			return err
		}
		switch track := set.Track(id); {
		case track != nil && track.Content != nil && comparison.ShowsLanes(binder.Store, track):
			return fault.New(fault.NotEligible, "%s has automation, which Live was hiding. It is kept unless the producer agrees to lose it%s",
				side, comparison.Overwriting(side)).WithField("overwrite").WithNext("discard_candidates")
		case track == nil || track.Content != nil || time.Now().After(deadline):
			return nil
		}
	}
}
