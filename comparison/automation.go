package comparison

import (
	"fmt"
	"slices"

	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/diff"
)

// MuteLane is what is known of the automation of a side's mute.
type MuteLane string

// What a mute's automation can be. Live hides it while a Session clip has the track, so it is remembered once it has been seen.
const (
	NoLane MuteLane = ""
	// LanePlayed is automation that played until a switch overrode it.
	LanePlayed MuteLane = "played"
	// LaneOverridden is automation that the producer had overridden before the comparison began, and so is theirs to re-enable.
	LaneOverridden MuteLane = "overridden"
)

func muteLaneOf(track *live.Track) MuteLane {
	switch {
	case !track.MuteAutomated():
		return NoLane
	case *track.MuteAutomation == live.AutomationOverridden:
		return LaneOverridden
	}
	return LanePlayed
}

// followAutomation remembers which sides have automation, for the times when Live hides it.
func (v *View) followAutomation(contents diff.Contents) {
	for _, side := range v.Bound() {
		track := side.Track
		shown := !track.LanesHidden()
		if track.MuteAutomated() && side.MuteLane == NoLane {
			side.MuteLane = LanePlayed
		} else if shown && track.MuteAutomation != nil && !track.MuteAutomated() {
			side.MuteLane = NoLane
		}
		if shown && track.Content != nil {
			side.Automated = ShowsLanes(contents, track)
		}
	}
}

// ShowsLanes reports whether anything on a track that was read in full is seen to be automated.
func ShowsLanes(contents diff.Contents, track *live.Track) bool {
	return slices.ContainsFunc(diff.Unchecked(contents, track), func(u diff.Unseen) bool { return u.Reason == diff.LanesUnread })
}

// MuteSteps sets the mute of the side's track. Only a change overrides automation, so an
// automated mute is first set the other way, or it would move again at the lane's next step.
func (s *Side) MuteSteps(track live.TrackID, mute bool) []live.Step {
	fact := live.FactOf(track, live.FactMute)
	if s.MuteLane != NoLane {
		return []live.Step{live.Put(fact, !mute), live.Put(fact, mute)}
	}
	return []live.Step{live.Put(fact, mute)}
}

// MuteAutomationWarnings says what switching does to a track whose mute is automated.
func MuteAutomationWarnings(track *live.Track) []string {
	if muteLaneOf(track) != LanePlayed {
		return nil
	}
	return []string{fmt.Sprintf("The mute of %s is automated. Switching overrides that automation; restoring or finishing lets it play again.", live.Quote(track.Name))}
}

// AutomatedIn names, in quotes, the parameters of a device and of those inside it that are seen to be automated.
func AutomatedIn(contents diff.Contents, device *live.Device) (names []string) {
	alone := &live.Track{Content: &live.Content{Devices: []live.Device{*device}}}
	for _, entry := range diff.Unchecked(contents, alone) {
		if entry.Reason == diff.LanesUnread && entry.Place.Device != nil {
			names = append(names, live.Quote(entry.Name))
		}
	}
	return names
}
