package winner

import (
	"fmt"
	"slices"
	"strings"

	"github.com/reprise-live/reprise/comparison"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/diff"
)

// listening names each input, output and sidechain in a fully read Set that is routed to a track.
func listening(set *live.Set, id live.TrackID) (found []string) {
	routed := func(route *live.Route) bool { return route != nil && route.TrackID == id }
	for _, track := range set.Where(func(t *live.Track) bool { return t.ID != id && t.Content != nil }) {
		name := live.Quote(track.Name)
		if routed(track.Content.Input) {
			found = append(found, "the input of "+name)
		}
		if routed(track.Content.Output) {
			found = append(found, "the output of "+name)
		}
		for device := range track.Content.AllDevices() {
			if routed(device.Sidechain) {
				found = append(found, fmt.Sprintf("the sidechain of %s on %s", live.Quote(device.Name), name))
			}
		}
	}
	return found
}

// listeners warns of all that stays routed to the original once a winner has its place, and of sidechains whose source Live does not show.
func listeners(contents diff.Contents, set *live.Set, original, chosen *comparison.SideView) (warnings []string) {
	if found := listening(set, original.Track.ID); len(found) > 0 {
		warnings = append(warnings, fmt.Sprintf("Still routed to the original, and not to %s: %s. Change that in Live if it should follow.",
			chosen, strings.Join(found, "; ")))
	}
	var hidden []string
	for _, track := range set.Where(func(t *live.Track) bool { return t.Content != nil && t.ID != original.Track.ID }) {
		for device := range track.Content.AllDevices() {
			parameters, _ := contents.Parameters(device) // one that cannot be fetched only shortens this list
			if device.Sidechain == nil && slices.ContainsFunc(parameters, func(p live.Parameter) bool { return p.Name == "S/C On" && p.Value != 0 }) {
				hidden = append(hidden, fmt.Sprintf("%s on %s", live.Quote(device.Name), live.Quote(track.Name)))
			}
		}
	}
	if len(hidden) > 0 {
		warnings = append(warnings, "Live does not show which track these sidechains listen to, so check that it is not the original: "+strings.Join(hidden, "; ")+".")
	}
	return warnings
}
