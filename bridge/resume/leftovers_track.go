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
			if made.text("verb") != "create_audio_track" || !leaseDeletes(operation, made.id("as")) {
				continue
			}
			if found := open.Tagged(live.Tag(made.text("tag"))); len(found) == 1 && asMade(found[0], operation, made) {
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
			return step.text("verb") == "delete_track" && step.id("of") == track
		})
	})
}

// asMade reports whether a track is as the write that made it read it back, and holds no clip but its own take.
func asMade(track *live.Track, operation *handles.Operation, made ran) bool {
	if track.Content == nil || track.Frozen || track.GroupID != "" || len(track.Clips) > 1 {
		return false
	}
	for name, now := range map[string]any{"name": track.Name, "mute": track.Mute, "mixer": track.Content.Mixer.Digest, "devices": track.Content.DevicesDigest} {
		if was, read := readBack(made.write, made.id("as"), name); !read || !was.Equals(now) {
			return false
		}
	}
	return !slices.ContainsFunc(track.Clips, func(clip live.Clip) bool {
		return clip.HasEnvelopes || !capture.RecordedBy(operation, track, clip)
	})
}
