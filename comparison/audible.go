package comparison

import (
	"fmt"
	"slices"

	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/fault"
)

// Silencer is the code of what keeps a side from being heard even when it is unmuted.
type Silencer string

// The silencers.
const (
	Solo          Silencer = "solo"
	GroupMuted    Silencer = "group_muted"
	FaderDown     Silencer = "fader_down"
	MonitoringIn  Silencer = "monitoring_in"
	ClipOff       Silencer = "clip_off"
	NoInstrument  Silencer = "no_instrument"
	InstrumentOff Silencer = "instrument_off"
	SilentRack    Silencer = "silent_rack"
)

func inaudible(v *View) (found []Unfairness) {
	for _, side := range v.Playable() {
		found = append(found, v.silencers(side)...)
	}
	return found
}

// Silenced says why a side would be silent even with every solo and mute lifted, or is nil.
func (v *View) Silenced(side *SideView) error {
	for _, each := range v.silencers(side) {
		if each.Cause != Solo && each.Cause != GroupMuted {
			return fault.New(fault.NotEligible, "%s, so it is silent", each.Message).WithNext(each.Next)
		}
	}
	return nil
}

func (v *View) silencers(side *SideView) (found []Unfairness) {
	add := func(cause Silencer, next, format string, args ...any) {
		found = append(found, Unfairness{
			Flaw: Inaudible, Letter: side.Letter, Cause: cause, Next: next, Message: fmt.Sprintf("%s cannot be heard: %s", side, fmt.Sprintf(format, args...)),
		})
	}
	track := side.Track
	path := append([]*live.Track{track}, Downstream(v.Set, track)...)
	// Live is not known to report muted_via_solo for a track that is muted anyway.
	elsewhere := len(v.Set.Where(func(t *live.Track) bool { return t.Solo && t.Kind != live.ReturnTrack })) > 0 &&
		!slices.ContainsFunc(path, func(t *live.Track) bool { return t.Solo })
	if (track.MutedViaSolo || elsewhere) && !v.soloing {
		add(Solo, "set_track", "solo is on for %s", Soloed(v.Set))
	}
	for _, each := range path {
		if each != track && each.Mute {
			add(GroupMuted, "set_track", "its group %s is muted", live.Quote(each.Name))
		}
		if each.Content == nil {
			continue
		}
		if each == track && side.Trim.silences(track) {
			add(FaderDown, "press", "its fader has been down since an earlier finish, and stays so until the next switch")
		} else if mixer := each.Content.Mixer; !mixer.Volume.Moves() && mixer.VolumeDB() < live.QuietestVolume {
			add(FaderDown, "set_track", "the fader of %s is down", live.Quote(each.Name))
		}
		if rack := each.Content.SilentRack(); rack != nil {
			add(SilentRack, "get_device", "no chain of the rack %s can be heard", live.Quote(rack.Name))
		}
	}
	if track.Monitoring != nil && *track.Monitoring == live.MonitorIn && len(track.Clips) > 0 {
		add(MonitoringIn, "set_track", "its monitoring is In, which silences its clips")
	}
	if side.Clip != nil && side.Clip.Timing.Muted {
		add(ClipOff, "", "its clip is deactivated")
	}
	if content := track.Content; content != nil && track.Kind == live.MIDITrack {
		playsAnother := content.Output != nil && content.Output.TrackID != "" && content.Output.TrackID != track.GroupID
		if instrument := InstrumentOf(track); instrument == nil && !playsAnother {
			add(NoInstrument, "", "it has no instrument")
		} else if instrument != nil && !instrument.Active {
			add(InstrumentOff, "set_device_parameters", "its instrument %s is switched off", live.Quote(instrument.Name))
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
		return []string{v.Reason.Full}
	}
	var errs []string
	for i := range v.Sides {
		switch side := &v.Sides[i]; {
		case side.Discarded:
		case !side.CanBeChosen():
			errs = append(errs, side.Obstacle().Full)
		default:
			for _, each := range v.silencers(side) {
				errs = append(errs, each.Message)
			}
		}
	}
	return errs
}

// Soloed lists the soloed tracks for a person, and is empty if there are none.
func Soloed(set *live.Set) string {
	return live.TrackNames(set.Where(func(t *live.Track) bool { return t.Solo }))
}
