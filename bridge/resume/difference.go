package resume

import (
	"reflect"
	"slices"

	"github.com/reprise-live/reprise/bridge/api"
)

// Difference is how the open Set differs from a baseline.
type Difference struct {
	Changes []api.Change
	// Undone is Reprise's work that someone has taken back, which leaves no change from the baseline.
	Undone      []api.Change
	NotObserved []api.Unobserved
	// Blind is true if a whole track, or the whole Set, could not be compared.
	Blind bool
	// Alike is true if those tracks, though not proved to be the earlier ones, differ from them in nothing that was read.
	Alike bool
}

// Outside returns what someone other than Reprise has done.
func (d *Difference) Outside() []api.Change {
	return slices.DeleteFunc(slices.Concat(d.Undone, d.Changes), func(c api.Change) bool { return c.OperationID != "" })
}

// Unseen is the difference from a Set that cannot be compared at all.
func Unseen(why string) Difference {
	return Difference{NotObserved: []api.Unobserved{{What: "the Set", Reason: why}}, Blind: true}
}

// Merge adds the difference from one handle's baseline, keeping to the handle's own tracks unless all is set.
func (d *Difference) Merge(other Difference, own []api.TrackID, all bool) {
	merge := func(into *[]api.Change, changes []api.Change) {
		for _, c := range changes {
			if (all || c.TrackID != nil && slices.Contains(own, *c.TrackID)) &&
				!slices.ContainsFunc(*into, func(known api.Change) bool { return reflect.DeepEqual(known, c) }) {
				*into = append(*into, c)
			}
		}
	}
	merge(&d.Changes, other.Changes)
	merge(&d.Undone, other.Undone)
	for _, each := range other.NotObserved {
		if slices.Contains(own, each.TrackID) && !slices.Contains(d.NotObserved, each) {
			d.NotObserved = append(d.NotObserved, each)
		}
	}
}
