package handles

import (
	"slices"

	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/diff"
)

// Continues reports whether the open Set, read in full, is proved to be a remembered one: by its tag, or by its line of saves.
func (o *Observer) Continues(ref SetRef, open *live.Set) bool {
	if relation := o.Relate(ref, open); relation != SamePath {
		return relation.Proved()
	}
	line := o.File(open.Song.Path).Line
	for _, bound := range o.bindingOf(ref.Epoch).Tracks {
		if bound.Line == line {
			return true
		}
	}
	return false
}

// Counterpart returns the id that a track or a device of an earlier opening has in the open Set, read in full, or "" if
// nothing proves it. That may rest on the saved file, so it may pick a target only for a plan that is confirmed.
func (o *Observer) Counterpart(id string, tag live.Tag, open *live.Set) string {
	find := func(id live.TrackID, tag live.Tag) live.TrackID {
		now, _ := findProved(live.Track{ID: id, Tag: tag, Saved: o.FirstSaved(id)}, open)
		return now
	}
	if track, err := live.ParseID[live.TrackID]("", id); err == nil {
		return string(find(track, tag))
	}
	// If the last reading of its track cannot be had, less is proved.
	device := live.DeviceID(id)
	if was, _ := LastOwner(o, device); was != nil {
		return string(sameDevice(device, was, open.Track(find(was.ID, was.Tag))))
	}
	return ""
}

// findProved is [Pair] for one track, by anything but likeness. With no match it returns "", and whether several may be it.
func findProved(was live.Track, in *live.Set) (now live.TrackID, inDoubt bool) {
	pairing := Pair(&live.Set{Tracks: []live.Track{was}}, in, Clues{Weakest: diff.ByFile})
	return pairing.Pairs[was.ID].Now, pairing.Doubts[was.ID] != ""
}

// sameDevice finds a device by its place, on a track that has the same devices in the same order. now may be nil.
func sameDevice(id live.DeviceID, was, now *live.Track) live.DeviceID {
	if now == nil || now.Content == nil || !sameDevices(was, now) {
		return ""
	}
	before, after := slices.Collect(was.Content.AllDevices()), slices.Collect(now.Content.AllDevices())
	at := slices.IndexFunc(before, func(d *live.Device) bool { return d.ID == id })
	if at < 0 || len(before) != len(after) || before[at].Name != after[at].Name {
		return ""
	}
	return after[at].ID
}
