package capture

import (
	"slices"

	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/live"
)

// owns reports whether a track's first clip is this capture's take, and not one that has taken its place.
func (c *Capture) owns(take live.Take) bool {
	return take.ClipID == c.Take.ClipID || take.Path != "" && fileName(take.Path) == fileName(c.Take.Path)
}

// RecordedBy reports whether a clip of a fully read track is a take that one of the operation's leases saw being
// recorded. Its name proves nothing, as Live calls every take after its track, the producer's too.
func RecordedBy(operation *handles.Operation, track *live.Track, clip live.Clip) bool {
	if clip.Slot == nil || clip.Audio == nil {
		return false
	}
	return slices.ContainsFunc(operation.Leases, func(lease handles.Lease) bool {
		return slices.ContainsFunc(lease.Notes, func(note live.Value) bool {
			seen := Capture{Name: track.Name, StartedAt: lease.StartedAt.Time()}
			seen.Take, _ = live.As[live.Take](note) // any other note names no clip
			// If Live died before it had told the path, the file's time tells: any take of the producer's came after a restart.
			untold := lease.Phase == live.Lost && seen.Take.Path == ""
			return seen.Take.ClipID != "" && (seen.owns(live.Take{ClipID: clip.ID, Path: clip.Audio.Path}) || untold && seen.couldBe(clip.Audio.Path))
		})
	})
}
