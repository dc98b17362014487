package timeline

import (
	"slices"
	"time"

	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/live"
)

const (
	// A moment may go if that leaves a gap of no more than its age divided by this: two minutes after an hour.
	editGrain, saveGrain = 30, 300
	// mostMoments and mostOpenings bound what is kept, the oldest going first.
	mostMoments, mostOpenings = 2000, 200
	// thinEvery is how many moments are stored between two thinnings.
	thinEvery = 32
)

type momentHandle = handles.Handle[storedMoment]

// thinnedOut returns which of the moments, given newest first, can go. Each opening keeps its first and its last.
func thinnedOut(all []*momentHandle, now time.Time) (gone []string) {
	older := make([]*momentHandle, len(all))
	next := map[live.Epoch]*momentHandle{}
	for i, m := range slices.Backward(all) {
		older[i], next[m.Body.Set.Epoch] = next[m.Body.Set.Epoch], m
	}
	clear(next)
	for i, m := range all {
		newer, grain := next[m.Body.Set.Epoch], time.Duration(editGrain)
		if m.Body.Kind == Saved {
			grain = saveGrain
		}
		crowded := newer != nil && older[i] != nil && newer.CreatedAt.Sub(older[i].CreatedAt) <= now.Sub(newer.CreatedAt)/grain
		if crowded || m.Reading == "" || i-len(gone) >= mostMoments {
			gone = append(gone, m.ID)
		} else {
			next[m.Body.Set.Epoch] = m
		}
	}
	return gone
}

func (t *Timeline) thinIfDue(now time.Time) error {
	if t.unthinned < thinEvery {
		return nil
	}
	all, err := moments.List(t.Store, 0, 0)
	if err != nil {
		return err
	}
	opened, err := openings.List(t.Store, 0, 0)
	if err != nil {
		return err
	}
	gone := map[string]string{}
	for _, id := range thinnedOut(all, now) {
		gone[id] = moments.Kind
	}
	for _, h := range opened[min(len(opened), mostOpenings):] {
		if !h.Open {
			gone[h.ID] = openings.Kind
		}
	}
	if t.unthinned = 0; len(gone) == 0 {
		return nil
	}
	return t.Store.Update(func(tx *handles.Tx) error {
		for id, kind := range gone {
			if err := tx.Drop(kind, id); err != nil {
				return err
			}
		}
		return nil
	})
}
