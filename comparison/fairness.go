package comparison

import (
	"fmt"
	"os"
	"slices"

	"github.com/reprise-live/reprise/live"
)

// Flaw is a way in which a comparison can cease to be a fair test.
type Flaw string

// The flaws.
const (
	NotesDiffer Flaw = "notes_differ"
	LoopDiffers Flaw = "loop_differs"
	LevelsStale Flaw = "levels_stale"
	NotPlaying  Flaw = "not_playing"
	Inaudible   Flaw = "inaudible"
)

// Unfairness is one reason why a comparison is not a fair test.
type Unfairness struct {
	Flaw    Flaw
	Letter  Letter
	Message string
	// Next names the call that puts it right, if there is one.
	Next string
}

var fairnessChecks = []func(*View) []Unfairness{drifted, notPlaying, inaudible}

// fairnessCheck adds a check of attached comparisons. It must be pure, and expect tracks whose Content is nil.
func fairnessCheck(check func(*View) []Unfairness) struct{} {
	fairnessChecks = append(fairnessChecks, check)
	return struct{}{}
}

// Fairness lists why an attached comparison is not a fair test.
func (v *View) Fairness() []Unfairness {
	var found []Unfairness
	for _, check := range fairnessChecks {
		if v.Status == Attached {
			found = append(found, check(v)...)
		}
	}
	return found
}

func drifted(v *View) []Unfairness {
	var found []Unfairness
	original := v.Sides[0].Clip
	for _, side := range v.Playable() {
		add := func(flaw Flaw, next, format string) {
			found = append(found, Unfairness{flaw, side.Letter, fmt.Sprintf(format, side), next})
		}
		switch clip := side.Clip; {
		case side.Track.Content == nil:
		case clip == nil:
			add(NotesDiffer, "adopt_instrument_comparison", "no clip on %s holds the notes that were being compared")
		case original != nil:
			if clip.NotesDigest != original.NotesDigest {
				add(NotesDiffer, "sync_comparison_notes", "the notes of %s differ from the original's")
			}
			a, b := clip.Timing, original.Timing
			if a.Muted = b.Muted; a != b {
				add(LoopDiffers, "sync_comparison_notes", "the loop or markers of %s differ from the original's")
			} else if (clip.Slot == nil) != (original.Slot == nil) || clip.StartBeats != original.StartBeats || clip.EndBeats != original.EndBeats {
				add(LoopDiffers, "", "the clip of %s is not at the same place in the Arrangement as the original's")
			}
		}
	}
	return found
}

// notPlaying reports sides that are left out while others play. With all of them stopped, none has an advantage.
func notPlaying(v *View) []Unfairness {
	sides := slices.DeleteFunc(v.Playable(), func(s *SideView) bool { return s.Clip == nil })
	if !v.Set.Song.Playing || !slices.ContainsFunc(sides, (*SideView).launched) {
		return nil
	}
	var found []Unfairness
	for _, side := range sides {
		if !side.launched() {
			found = append(found, Unfairness{NotPlaying, side.Letter, fmt.Sprintf("%s is not playing its clip, and another side is", side), "play"})
		}
	}
	return found
}

// launched reports whether the side plays its clip, or is about to. An Arrangement clip plays unless a Session clip has taken its track.
func (s *SideView) launched() bool {
	is := func(slot *int, wanted int) bool { return slot != nil && *slot == wanted }
	if s.Clip.Slot == nil {
		return s.Track.PlayingSlot == nil || *s.Track.PlayingSlot < 0
	}
	return is(s.Track.PlayingSlot, *s.Clip.Slot) || is(s.Track.FiredSlot, *s.Clip.Slot)
}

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

// SaveNotice says why the comparison may not be in a saved Set, or is empty. Live has no
// modified flag, so all that can be known is the path and the time of its file.
func (v *View) SaveNotice() string {
	const stakes = " Save it in Live: tags do not make Live ask to, and without them the comparison cannot be found again."
	path, open := v.Body.Set.Path, v.Status == Attached || v.Status == Ambiguous
	if path == "" && open {
		return "This Set has never been saved." + stakes
	} else if path == "" {
		return "Its Set was not seen to be saved."
	}
	file, err := os.Stat(path)
	switch {
	case err != nil:
		return fmt.Sprintf("The Set's file cannot be seen at %s, so it is not known whether this work is saved.", path)
	case !file.ModTime().Before(v.Body.WrittenAt):
		return ""
	case open:
		return "The Set's file is older than the last change to this comparison." + stakes
	default:
		return "The Set's file is older than the last change to this comparison, which may not have been saved."
	}
}
