package diff

import (
	"cmp"
	"strings"

	"github.com/reprise-live/reprise/live"
)

func (s scope) route(field Field, was, now *live.Route) {
	if was == nil || now == nil {
		return
	}
	same, doubt := s.sameRoute(was, now)
	if doubt != "" {
		s.unseen(Unseen{Field: field, Reason: doubt, Place: s.now})
	} else if !same {
		s.add(Change{Field: field, Old: RouteValue(was), New: RouteValue(now)})
	}
}

// RouteValue returns a route with the text that Live displays for it.
func RouteValue(route *live.Route) Value {
	return Value{route, cmp.Or(strings.TrimSuffix(route.Name+" / "+route.Channel, " / "), route.Target)}
}

// sameRoute compares where two routes lead. Labels follow Live's language and the names of tracks and devices.
func (s scope) sameRoute(was, now *live.Route) (same bool, doubt Reason) {
	// A track's first instrument turns its output from MIDI to audio, and nobody has routed anything.
	if s.files() && strings.HasPrefix(was.Target, "Midi") != strings.HasPrefix(now.Target, "Midi") {
		return true, ""
	}
	if was.Category != now.Category {
		return false, ""
	}
	// Live names a track for a route to the main track or the group too, and a file does not.
	if !s.mixed() || was.Category == live.TrackRoute {
		switch same, known := s.sameTrack(was.TrackID, now.TrackID); {
		case !known && was.Category != live.MainRoute:
			return false, TargetUnpaired
		case known && !same:
			return false, ""
		}
	}
	switch {
	case s.files():
		return was.Target == now.Target, ""
	case s.mixed():
		return true, ""
	case was.Category == live.ExternalRoute:
		return was.Name == now.Name && was.Channel == now.Channel, ""
	case was.Channel == now.Channel:
		return true, ""
	}
	before, after := s.wasTracks[was.TrackID], s.nowTracks[now.TrackID]
	if before == nil || after == nil {
		return false, ""
	}
	if before.Content == nil || after.Content == nil {
		return false, TargetUnread
	}
	channel := was.Channel
	for device := range before.Content.AllDevices() {
		if renamed := after.Content.Device(device.ID); renamed != nil && device.Name != "" {
			channel = strings.ReplaceAll(channel, device.Name, renamed.Name)
		}
	}
	return channel == now.Channel, ""
}
