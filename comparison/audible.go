package comparison

import (
	"fmt"
	"slices"

	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/fault"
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

// Muffled says why a side would not be heard even when unmuted.
func (v *View) Muffled(side *SideView) []string {
	var reasons []string
	for _, each := range v.silencers(side) {
		reasons = append(reasons, fmt.Sprintf("%s cannot be heard: %s", side, each.why))
	}
	return reasons
}

// Silenced says why a side would be silent even with every solo and mute lifted, or is nil.
func (v *View) Silenced(side *SideView) error {
	lifted := v.Set.Clone()
	for i := range lifted.Tracks {
		lifted.Tracks[i].Solo, lifted.Tracks[i].Mute, lifted.Tracks[i].MutedViaSolo = false, false, false
	}
	v = Bind(v.Handle, lifted)
	if found := v.silencers(v.Side(side.Letter)); len(found) > 0 {
		return fault.New(fault.NotEligible, "%s is silent: %s", side, found[0].why).WithNext(found[0].next)
	}
	return nil
}

type silencer struct{ why, next string }

func (v *View) silencers(side *SideView) []silencer {
	var found []silencer
	add := func(next, format string, args ...any) {
		found = append(found, silencer{fmt.Sprintf(format, args...), next})
	}
	track := side.Track
	path := append([]*live.Track{track}, Downstream(v.Set, track)...)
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
		case side.Obstacle() != "":
			errs = append(errs, side.Obstacle())
		case side.Clip == nil && side.Track.Content != nil:
			errs = append(append(errs, fmt.Sprintf("the compared clip is no longer found on %s", side)), v.Muffled(side)...)
		default:
			errs = append(errs, v.Muffled(side)...)
		}
	}
	return errs
}

// soloed lists the soloed tracks for a person, and is empty if there are none.
func soloed(set *live.Set) string {
	return live.TrackNames(set.Where(func(t *live.Track) bool { return t.Solo }))
}
