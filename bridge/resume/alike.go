package resume

import (
	"maps"
	"slices"

	"github.com/reprise-live/reprise/live"
)

// restAlike reports whether the tracks that a reopened Set leaves unpaired read, place for place, as those of
// the baseline did. That identifies none of them and proves none unchanged, but it leaves no difference to look at.
func (d *differ) restAlike(paired map[live.TrackID]bool) bool {
	for _, key := range slices.AppendSeq(slices.Collect(maps.Keys(d.facts)), maps.Keys(d.rewritten)) {
		// Work on something that cannot be found again may have been lost, which would leave it just as it was.
		if _, made := d.made[key.of]; !made && key.of != live.TheSong && !d.present(key.of) {
			return false
		}
	}
	was := d.was.Where(func(t *live.Track) bool { return d.find(t.ID) == nil && d.deleted[subjectOf(d.pairing, t.ID)] == "" })
	now := d.now.Where(func(t *live.Track) bool {
		_, made := d.made[subject(t.ID)]
		return !paired[t.ID] && !made
	})
	return slices.EqualFunc(was, now, d.alike)
}

// present reports whether a subject is a track or a device of the open Set.
func (d *differ) present(of subject) bool {
	return d.now.Track(live.TrackID(of)) != nil || live.EpochOf(of) == d.now.Epoch
}

func (d *differ) alike(was, now *live.Track) bool {
	place := was.Index
	if isOwn(was) {
		place = slices.Index(d.order, subjectOf(d.pairing, was.ID))
	}
	if was.Kind != now.Kind || was.Tag != now.Tag || place != now.Index || was.Content == nil || now.Content == nil {
		return false
	}
	// A group or a route's target may have no tag either, so here they go by name.
	sameName := func(a, b *live.Route) bool { return a == nil || b == nil || a.Name == b.Name }
	if nameIn(d.was, was.GroupID) != nameIn(d.now, now.GroupID) ||
		!sameName(was.Content.Input, now.Content.Input) || !sameName(was.Content.Output, now.Content.Output) {
		return false
	}
	trial := &differ{ledger: d.ledger, contents: d.contents}
	return len(trial.switches(was, now))+len(trial.content(was, now))+len(trial.Undone) == 0
}
