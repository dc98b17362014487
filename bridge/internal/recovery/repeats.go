package recovery

import (
	"slices"

	"github.com/reprise-live/reprise/live"
)

// withoutRepeats offers once the work that several closings have lost, as when a recovery came between two crashes.
// The items are given newest first. repeats has, for each one that is kept, those that it stands for.
func withoutRepeats(items []*Item) (kept []*Item, repeats map[*Item][]*Item) {
	repeats = map[*Item][]*Item{}
	var begun []*Item
	for _, item := range items {
		if item.Source.Begun[item.ID] || item.Kind == Track {
			begun = append(begun, item)
		}
	}
	first, slots := map[string]*Item{}, map[string]*Source{}
	for _, item := range items {
		key, standsFor := item.work(), (*Item)(nil)
		if at := slices.IndexFunc(begun, item.partOf); at >= 0 {
			standsFor = begun[at]
		} else if first[key] == nil {
			first[key] = item
		} else if first[key].Source != item.Source {
			standsFor = first[key]
		}
		if standsFor != nil {
			repeats[standsFor] = append(repeats[standsFor], item)
			continue
		}
		// Of two clips that were in one slot, the later one gets it.
		if item.Kind == Clip && item.Way == InPlace {
			slot := fingerprint(32, item.Target.ID, item.Source.row(*item.Change.Was.Clip.Slot))
			if slots[slot] != nil && slots[slot] != item.Source {
				item.Way = Beside
			} else {
				slots[slot] = item.Source
			}
		}
		kept = append(kept, item)
	}
	return kept, repeats
}

// work is the same for items of two closings if they are the same material, or set the same value.
func (i *Item) work() string {
	var what any = i.put.Of + i.put.Fact.String()
	switch was := i.Change.Was; {
	case i.Kind == Comparison:
		what = i.Comparison.ID
	case i.Kind == Clip:
		what = placeOf(was.Clip) + string(was.Clip.Digest)
	case i.Kind == Track:
		what, _ = was.Track.Value(live.FactClips)
	case i.Way != AsValue:
		what = i.Change.Old.Text
	}
	return fingerprint(32, i.Kind, i.TrackName(), i.Name(), what)
}

// partOf reports whether the item is no more than what an unfinished recovery had made of an earlier one.
func (i *Item) partOf(whole *Item) bool {
	if i.Source == whole.Source || i.Kind != Clip && i.Kind != Track || whole.Kind != Clip && whole.Kind != Track {
		return false
	}
	made, lost := i.Change.Was, whole.Change.Was
	if i.Kind == Clip {
		return whole.Kind == Clip && whole.Source.halfFilled(whole, lost.Clip, made.Clip)
	}
	return mayBe(made.Track, whole.Source.tag(lost.Track)) && !slices.ContainsFunc(made.Track.Clips, func(there live.Clip) bool {
		if whole.Kind == Clip {
			return !whole.Source.halfFilled(whole, lost.Clip, &there)
		}
		return !slices.ContainsFunc(lost.Track.Clips, func(clip live.Clip) bool {
			return clip.Digest == there.Digest || whole.Source.halfFilled(whole, &clip, &there)
		})
	})
}

// backBefore returns the items that a later closing's last sight had again, and which are therefore that closing's to offer.
func (s Source) backBefore(later *Source) []string {
	if !readWhole(later.Was) {
		return nil
	}
	s.Now = later.Was
	_, back := s.Items()
	for _, h := range s.Comparisons {
		back = slices.DeleteFunc(back, func(id string) bool { return id == s.id(h.ID) })
	}
	return back
}

func readWhole(set *live.Set) bool {
	return !slices.ContainsFunc(set.Tracks, func(t live.Track) bool { return t.Content == nil })
}
