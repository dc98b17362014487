package recovery

import (
	"slices"

	"github.com/reprise-live/reprise/handles/ledger"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/diff"
)

// ItemIDs returns the function that gives, for a change between two readings of a Set, the id under
// which [Desk.Plan], given the earlier one as From, puts it back, or "" if it does not.
// A value's id holds while it is as the later one has it. Several changes get one id, which is theirs joined.
func ItemIDs(contents diff.Contents, was, now *live.Set) func(...diff.Change) string {
	items, _ := Source{Contents: contents, FileExists: fileExists}.returningTo(was, now).Items()
	ids := map[string]string{}
	for _, item := range items {
		if item.Way != ByHand {
			ids[thingOf(item.Change)] = item.ID
		}
	}
	return func(changes ...diff.Change) string {
		var all []string
		for _, c := range changes {
			if id := ids[thingOf(c)]; id != "" {
				all = append(all, id)
			}
		}
		return joinIDs(all)
	}
}

// WithoutLosses leaves out the entries, which may be from any baseline, that are lost work and so nobody's edit.
func (o *Offer) WithoutLosses(entries []ledger.Entry) []ledger.Entry {
	lost, goneTracks := map[string]bool{}, map[live.TrackID]bool{}
	for _, item := range o.Items {
		switch {
		case item.Kind == Comparison:
			for _, side := range item.Sides {
				goneTracks[side.Ref.ID] = true
			}
			if item.Target != nil {
				lost[laterSide(diff.Change{Field: diff.Mute, Now: diff.Place{Track: item.Target}})] = true
			}
		case item.Kind == Track:
			goneTracks[item.Change.Was.Track.ID] = true
		case item.Reason != ChangedSince && !item.editedSince():
			lost[laterSide(item.Change)] = true
			if item.Kind == Clip {
				// Its name was lost with it.
				lost[laterSide(diff.Change{Field: diff.ClipName, Now: item.Change.Now})] = true
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(entries), func(e ledger.Entry) bool {
		if e.Field == diff.Track && e.Kind == diff.Removed {
			return goneTracks[e.Was.Track.ID]
		}
		return e.Operation == "" && (lost[laterSide(e.Change)] || e.Shifted && len(goneTracks) > 0)
	})
}

// editedSince reports whether the clip that stands in a lost one's place is no longer the one that the Set was reopened with.
func (i *Item) editedSince() bool {
	if i.Kind != Clip || i.Change.Now.Clip == nil {
		return false
	}
	return i.reopened.Now.Clip == nil || slices.ContainsFunc(i.Source.readings(nil).Clips(i.reopened.Now.Clip, i.Change.Now.Clip).Changes, ofMaterial)
}

// laterSide names what a change is about by the open Set, so that it has one name against any baseline.
func laterSide(c diff.Change) string {
	field, track, place := c.Field, live.TrackID(""), labelOf(c.Now)
	if ofMaterial(c) {
		field = diff.Clip
	}
	if c.Now.Track != nil {
		track = c.Now.Track.ID
	}
	if c.Kind == diff.Removed {
		place = diff.Word(c).Old
	}
	return fingerprint(32, track, field, c.Name, c.Index, place)
}
