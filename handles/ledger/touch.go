package ledger

import (
	"slices"

	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/live"
)

// Touches reports whether an operation acted, or was to act, on a track or on one of the clips and devices that it was read to have.
// An operation from before the Set was opened again is recognised by the track's tag.
func Touches(operation *handles.Operation, track *live.Track) bool {
	earlier := operation.Set.Epoch != live.EpochOf(track.ID) && track.Tag != ""
	for i := range operation.Writes {
		write := &operation.Writes[i]
		on := func(name string) bool { return name != "" && handles.Holds(track, boundID(write, name)) }
		tagged := func(tag live.Tag) bool { return earlier && tag == track.Tag }
		// Copying a track does nothing to the source.
		if slices.ContainsFunc(write.Request.Steps, func(s live.Step) bool { return on(s.As) || tagged(s.Tag) || !s.MakesTrack() && on(s.Of) }) ||
			slices.ContainsFunc(write.Effects, func(e live.Effect) bool { return on(e.Of) || tagged(e.Tag) || tagged(e.Within) }) {
			return true
		}
	}
	return false
}
