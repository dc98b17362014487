package ledger

import (
	"cmp"
	"maps"
	"slices"

	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/diff"
)

// identities finds, in the later reading, what a baseline and the journal call by ids that may have lapsed.
type identities struct {
	history
	pairing diff.Pairing
	// others pairs the tracks of the readings in between.
	others map[live.TrackID]diff.Match
	// tags holds the last tag that each earlier id is known to have carried.
	tags map[live.TrackID]live.Tag
	// ownTags are those of the tracks that operations have made since the baseline.
	ownTags map[live.Tag]bool
}

func identify(h history) identities {
	ids := identities{history: h, others: map[live.TrackID]diff.Match{}, tags: map[live.TrackID]live.Tag{}, ownTags: map[live.Tag]bool{}}
	for _, reading := range append(slices.Clone(h.between), h.was) {
		for _, track := range reading.Where(func(t *live.Track) bool { return t.Tag != "" }) {
			ids.tags[track.ID] = track.Tag
		}
	}
	// A track may have had no tag at the baseline, and have been given one since.
	for _, operation := range h.operations {
		for _, effect := range operation.Effects() {
			if effect.Tag != "" && live.EpochOf(effect.Of) != "" {
				ids.tags[live.TrackID(effect.Of)] = effect.Tag
			}
		}
		for _, each := range allStepsRun(operation) {
			if each.MakesTrack() {
				// A baseline from the middle of the operation has the track already, and a file has it under another id.
				ids.tags[each.made()], ids.ownTags[each.Tag] = each.Tag, h.was.Track(each.made()) == nil && len(h.was.Tagged(each.Tag)) == 0
			} else if tag, _ := live.As[live.Tag](live.ValueOf(each.Value)); each.Fact == live.FactTag && each.Of != live.TheSong {
				ids.tags[each.target()] = tag
			}
		}
	}
	// A track that Reprise made since is none of the earlier ones, however alike.
	earlier := h.now.Clone()
	earlier.Tracks = slices.DeleteFunc(earlier.Tracks, func(t live.Track) bool { return ids.ownTags[t.Tag] && handles.ByTag(h.now, t.Tag) != nil })
	ids.pairing = handles.Pair(h.was, earlier, handles.Clues{Tags: ids.tags})
	for _, reading := range h.between {
		maps.Copy(ids.others, handles.Pair(reading, h.now, handles.Clues{Tags: ids.tags}).Pairs)
	}
	return ids
}

// find returns what an earlier track is now, or nil.
func (ids *identities) find(id live.TrackID) *live.Track {
	if match, paired := ids.pairing.Pairs[id]; paired {
		return ids.now.Track(match.Now)
	}
	if track := ids.now.Track(id); track != nil || ids.was.Track(id) != nil {
		return track
	}
	// A copy that Reprise made is like its source, and one made by hand is like its twin, so likeness finds neither.
	if match, paired := ids.others[id]; paired && (match.Basis != diff.Likely || !ids.ownTags[ids.tags[id]] && !ids.twinned(id)) {
		return ids.now.Track(match.Now)
	}
	// A reading shows a track's twins and its place in the file, so the tag alone must not overrule its pairing.
	if !ids.ownTags[ids.tags[id]] && slices.ContainsFunc(ids.between, func(reading *live.Set) bool { return reading.Track(id) != nil }) {
		return nil
	}
	track, _ := (&handles.TrackRef{ID: id, Tag: ids.tags[id]}).Find(ids.now)
	return track
}

func (ids *identities) foundByLikeness(id live.TrackID) bool {
	return cmp.Or(ids.pairing.Pairs[id], ids.others[id]).Basis == diff.Likely
}

// twinned reports whether the tag of an earlier track may lead to several tracks now.
func (ids *identities) twinned(id live.TrackID) bool {
	return len(ids.now.Where(func(t *live.Track) bool { return t.Tag.Kin(ids.tags[id]) })) > 1
}

// subject is one spelling for an object, whichever of its ids is given: its id now if it has one, and else its tag.
func (ids *identities) subject(of string) string {
	if track := ids.find(live.TrackID(of)); track != nil {
		return string(track.ID)
	}
	if tag := ids.tags[live.TrackID(of)]; tag != "" && ids.pairing.Doubts[live.TrackID(of)] == "" && !ids.twinned(live.TrackID(of)) {
		return string(tag)
	}
	return of
}

// key is one spelling for a fact.
func (ids *identities) key(fact live.Fact) live.Fact {
	switch fact.Name.Kind() {
	case live.FactParameter:
		return live.FactOf(ids.deviceNow(live.DeviceID(fact.Of)), fact.Name)
	case live.FactSend:
		fact.Name = live.FactSend.With(ids.subject(fact.Name.Argument()))
	}
	return live.FactOf(ids.subject(fact.Of), fact.Name)
}

// deviceNow follows a device through a reopening, by its place among those of its class on its track.
func (ids *identities) deviceNow(id live.DeviceID) live.DeviceID {
	if live.EpochOf(id) == ids.now.Epoch {
		return id
	}
	for _, reading := range append(slices.Clone(ids.between), ids.was) {
		for _, was := range reading.Where(func(t *live.Track) bool { return t.Content != nil && t.Content.Device(id) != nil }) {
			class := was.Content.Device(id).ClassName
			before, after := devicesOfClass(was, class), devicesOfClass(ids.find(was.ID), class)
			if len(before) == len(after) {
				return after[slices.Index(before, id)]
			}
		}
	}
	return id
}

func devicesOfClass(track *live.Track, class string) (found []live.DeviceID) {
	if track == nil || track.Content == nil {
		return nil
	}
	for device := range track.Content.AllDevices() {
		if device.ClassName == class {
			found = append(found, device.ID)
		}
	}
	return found
}
