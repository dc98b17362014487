package diff

import (
	"slices"

	"github.com/reprise-live/reprise/live"
)

// SavedTracks is Contents that also has the tracks of saved files, so that readings of Live are compared in what only a file shows.
type SavedTracks interface {
	SavedTrack(live.Bound) (*live.Track, error)
}

// asSaved adds how the saves that two readings of Live are tied to differ in what Live shows to no script.
// from is the number of changes that were known before these tracks were compared.
func (s scope) asSaved(was, now *live.Track, from int) {
	if was.Saved.Key == "" || now.Saved.Key == "" || was.Saved.Key == now.Saved.Key {
		return
	}
	before, after := savedTrack(s.Was.Contents, was), savedTrack(s.Now.Contents, now)
	if before == nil || after == nil {
		return
	}
	shown, copied := s.result.Changes[from:], was.Saved.Identity != now.Saved.Identity
	for _, c := range (Readings{Was: Reading{Contents: s.Was.Contents}, Now: Reading{Contents: s.Now.Contents}}).Tracks(before, after).Changes {
		switch c.Field {
		case Automation, Envelopes, Sidechain:
		case Stored, PluginState:
			// A copy differs from its source in much that nobody hears, and a plug-in seldom stores the same bytes twice.
			if copied && (c.Device() == nil || c.Kind == Uncertain) {
				continue
			}
		default:
			continue
		}
		var foundWas, foundNow bool
		c.Was, foundWas = placeOn(was, c.Was)
		c.Now, foundNow = placeOn(now, c.Now)
		if c.Basis = s.basis; foundWas && foundNow && !slices.ContainsFunc(shown, c.toldBy) {
			s.result.Changes = append(s.result.Changes, c)
		}
	}
}

// toldBy reports whether a change that Live showed is this one of the files', which names parameters in its own way.
func (c Change) toldBy(shown Change) bool {
	return c.Field == shown.Field && c.Now.Clip == shown.Now.Clip && (c.Field == Envelopes || c.Kind == shown.Kind && c.Now.Device == shown.Now.Device)
}

func savedTrack(contents Contents, track *live.Track) *live.Track {
	if files, ok := contents.(SavedTracks); ok {
		saved, _ := files.SavedTrack(track.Saved) // what it would have shown stays listed as unseen
		return saved
	}
	return nil
}

// placeOn finds a place in a saved track on the track in Live, which has the same devices but may have other clips.
func placeOn(track *live.Track, saved Place) (Place, bool) {
	place := Place{Track: track}
	if saved.Device != nil {
		at := slices.IndexFunc(slices.Collect(devicePlaces(saved.Track)), func(p Place) bool { return p.Device == saved.Device })
		places := slices.Collect(devicePlaces(track))
		if at < 0 || at >= len(places) {
			return place, false
		}
		place = places[at]
		for i := range min(len(saved.Device.Chains), len(place.Device.Chains)) {
			if saved.Chain == &saved.Device.Chains[i] {
				place.Chain = &place.Device.Chains[i]
			}
		}
	}
	if clip := saved.Clip; clip != nil {
		at := slices.IndexFunc(track.Clips, func(c live.Clip) bool {
			if c.Slot != nil && clip.Slot != nil {
				return *c.Slot == *clip.Slot && c.Name == clip.Name
			}
			return c.Slot == clip.Slot && c.Name == clip.Name && max(c.StartBeats-clip.StartBeats, clip.StartBeats-c.StartBeats) < 1e-3
		})
		if at < 0 {
			return place, false
		}
		place.Clip = &track.Clips[at]
	}
	return place, true
}
