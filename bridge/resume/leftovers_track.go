package resume

import (
	"slices"

	"github.com/reprise-live/reprise/capture"
	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/live"
)

// WithTemporaryTrack adds to an operation's leftovers the track that its lease was to delete, in place of that track's own
// values. open is the operation's Set, opened again. A track that is not proved unedited has become the producer's.
func WithTemporaryTrack(left []Leftover, operation *handles.Operation, open *live.Set) []Leftover {
	for i := range operation.Writes {
		for _, made := range stepsRun(&operation.Writes[i]) {
			if made.Verb != live.VerbCreateAudioTrack || !leaseDeletes(operation, made.id(made.As)) {
				continue
			}
			if found := open.Tagged(made.Tag); len(found) == 1 && asMade(found[0], operation, made) {
				left = slices.DeleteFunc(left, func(l Leftover) bool { return l.Of == string(found[0].ID) })
				left = append(left, Leftover{Seen: true, Track: found[0]})
			}
		}
	}
	return left
}

func leaseDeletes(operation *handles.Operation, track live.TrackID) bool {
	return slices.ContainsFunc(operation.Leases, func(lease handles.Lease) bool {
		return lease.Over() && slices.ContainsFunc(cleanupOf(operation, lease.ID), func(step ran) bool {
			return step.Verb == live.VerbDeleteTrack && step.id(step.Of) == track
		})
	})
}

// asMade reports whether a track is as the write that made it read it back, and holds no clip but its own take.
func asMade(track *live.Track, operation *handles.Operation, made ran) bool {
	if track.Content == nil || track.Frozen || track.GroupID != "" || len(track.Clips) > 1 {
		return false
	}
	for _, fact := range []live.Property{live.FactName, live.FactMute, live.FactMixer, live.FactDevices} {
		now, _ := track.Value(fact)
		if was, read := readBack(made.write, made.id(made.As), fact.String()); !read || !was.Equals(now) {
			return false
		}
	}
	return !slices.ContainsFunc(track.Clips, func(clip live.Clip) bool {
		return clip.HasEnvelopes || !capture.RecordedBy(operation, track, clip)
	})
}
