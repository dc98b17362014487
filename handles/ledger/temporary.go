package ledger

import (
	"slices"
	"time"

	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/diff"
)

// temporaryTrack is a track that an operation made and a lease was to delete.
type temporaryTrack struct {
	Tag live.Tag `json:"tag"`
	// AsMade is what the write that made it read back of [diff.MadeFacts].
	AsMade map[live.Property]live.Value `json:"asMade"`
	Takes  []seenTake                   `json:"takes,omitempty"`
}

// seenTake is a take that a lease saw being recorded.
type seenTake struct {
	live.Take
	// Began is set if Live died before it had told the take's path.
	Began time.Time `json:"began,omitzero"`
}

func temporaryTrackOf(operation *handles.Operation, made step) temporaryTrack {
	track := temporaryTrack{Tag: made.Tag, AsMade: map[live.Property]live.Value{}, Takes: takesSeen(operation)}
	for _, fact := range diff.MadeFacts {
		if value, read := readBack(made.write, made.made(), fact); read {
			track.AsMade[fact] = value
		}
	}
	return track
}

func takesSeen(operation *handles.Operation) (takes []seenTake) {
	for _, lease := range operation.Leases {
		for _, note := range lease.Notes {
			var seen seenTake
			if seen.Take, _ = live.As[live.Take](note); seen.ClipID == "" {
				continue // a note of another fact
			}
			if lease.Phase == live.Lost && seen.Path == "" {
				seen.Began = lease.StartedAt.Time()
			}
			takes = append(takes, seen)
		}
	}
	return takes
}

func (t temporaryTrack) name() string {
	name, _ := live.As[string](t.AsMade[live.FactName])
	return name
}

// unedited reports whether a fully read track is as it was made, with no clip but its own take. An edited one is the producer's.
func (t temporaryTrack) unedited(track *live.Track) bool {
	made := diff.Made{Facts: map[live.Property]live.Value{}, Owns: func(clip live.Clip) bool { return isTake(t.Takes, track, clip) }}
	for _, fact := range diff.MadeFacts {
		made.Facts[fact] = t.AsMade[fact] // one that was not read back equals nothing
	}
	return len(made.Edits(track)) == 0
}

// Unedited reports whether an operation made a fully read track, and it is still as made, with no clip but its own take.
func Unedited(operation *handles.Operation, track *live.Track) bool {
	return slices.ContainsFunc(allStepsRun(operation), func(made step) bool {
		return made.MakesTrack() && made.Tag == track.Tag && temporaryTrackOf(operation, made).unedited(track)
	})
}

// RecordedBy reports whether a clip of a fully read track is a take that one of the operation's leases saw being
// recorded. Its name proves nothing, as Live calls every take after its track, the producer's too.
func RecordedBy(operation *handles.Operation, track *live.Track, clip live.Clip) bool {
	return isTake(takesSeen(operation), track, clip)
}

func isTake(takes []seenTake, track *live.Track, clip live.Clip) bool {
	return clip.Slot != nil && clip.Audio != nil && slices.ContainsFunc(takes, func(seen seenTake) bool {
		// With no path to go by, the file's time tells: any take of the producer's came after a restart.
		return seen.SameAs(live.Take{ClipID: clip.ID, Path: clip.Audio.Path}) || live.CouldBeTake(clip.Audio.Path, track.Name, seen.Began)
	})
}
