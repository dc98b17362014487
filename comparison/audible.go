package comparison

import (
	"fmt"
	"slices"

	"github.com/reprise-live/reprise/live"
)

func inaudible(v *View) []Unfairness {
	var found []Unfairness
	for _, side := range v.Playable() {
		for _, each := range v.silencers(side) {
			found = append(found, Unfairness{Inaudible, side.Letter, fmt.Sprintf("%s cannot be heard: %s", side, each.why), each.next})
		}
	}
	return found
}

// muffled says why a side would not be heard even when unmuted.
func (v *View) muffled(side *SideView) []string {
	var reasons []string
	for _, each := range v.silencers(side) {
		reasons = append(reasons, fmt.Sprintf("%s cannot be heard: %s", side, each.why))
	}
	return reasons
}

type silencer struct{ why, next string }

func (v *View) silencers(side *SideView) []silencer {
	var found []silencer
	add := func(next, format string, args ...any) {
		found = append(found, silencer{fmt.Sprintf(format, args...), next})
	}
	track := side.Track
	path := append([]*live.Track{track}, downstream(v.Set, track)...)
	// Live is not known to report muted_via_solo for a track that is muted anyway.
	elsewhere := len(v.Set.Where(func(t *live.Track) bool { return t.Solo && t.Kind != live.ReturnTrack })) > 0 &&
		!slices.ContainsFunc(path, func(t *live.Track) bool { return t.Solo })
	if track.MutedViaSolo || elsewhere {
		add("set_track", "solo is on for %s", soloed(v.Set))
	}
	for _, each := range path {
		if each != track && each.Mute {
			add("set_track", "its group %q is muted", each.Name)
		}
		if each.Content != nil && !each.Content.Mixer.Volume.Moves() && each.Content.Mixer.VolumeDB() < live.QuietestVolume {
			add("set_track", "the fader of %q is down", each.Name)
		}
	}
	if track.Monitoring != nil && *track.Monitoring == live.MonitorIn {
		add("set_track", "its monitoring is In, which silences its clips")
	}
	if side.Clip != nil && side.Clip.Timing.Muted {
		add("", "its clip is deactivated")
	}
	if content := track.Content; content != nil {
		at := slices.IndexFunc(content.Devices, func(d live.Device) bool { return d.Type == live.Instrument })
		playsAnother := content.Output != nil && content.Output.TrackID != "" && content.Output.TrackID != track.GroupID
		if at < 0 && !playsAnother {
			add("", "it has no instrument")
		} else if at >= 0 && !content.Devices[at].Active {
			add("set_device_parameters", "its instrument %q is switched off", content.Devices[at].Name)
		}
	}
	return found
}

// ReadinessErrors says what keeps a side from being chosen or heard.
func (v *View) ReadinessErrors() []string {
	switch v.Status {
	case Attached:
	case Finished:
		return nil
	default:
		return []string{v.Reason}
	}
	var errs []string
	for i := range v.Sides {
		switch side := &v.Sides[i]; {
		case side.Discarded:
		case side.obstacle() != "":
			errs = append(errs, side.obstacle())
		case side.Clip == nil && side.Track.Content != nil:
			errs = append(append(errs, fmt.Sprintf("the compared clip is no longer found on %s", side)), v.muffled(side)...)
		default:
			errs = append(errs, v.muffled(side)...)
		}
	}
	return errs
}

// soloed lists the soloed tracks for a person, and is empty if there are none.
func soloed(set *live.Set) string {
	return live.TrackNames(set.Where(func(t *live.Track) bool { return t.Solo }))
}
