package handles

import (
	"math"
	"slices"
	"time"

	"github.com/reprise-live/reprise/live"
)

// Save is one state of a Set's file. Its JSON is part of the stored format.
type Save struct {
	// Sum is that of the file's bytes.
	Sum string `json:"sum"`
	// WrittenAt is the file's time when those bytes were first seen. Touching or copying the file does not move it.
	WrittenAt     time.Time `json:"writtenAt"`
	NextPointeeID int       `json:"nextPointeeId"`
	// Line and Identities, which are by the ids of the file's reading, are as in [live.Bound].
	Line       string                  `json:"line"`
	Identities map[live.TrackID]string `json:"identities"`
}

// descent is what is known of how a file came from the save that was seen before it.
type descent struct {
	// traced is true if every save in between is accounted for.
	traced bool
	// fellTo is the lowest NextPointeeID of the saves in between. Every number from there on was handed out again.
	fellTo int
	// oldest is the lowest of any earlier state that may have come back unseen.
	oldest int
}

func untraced() descent { return descent{fellTo: math.MaxInt, oldest: math.MaxInt} }

// firstSave begins a line of saves.
func firstSave(file *live.Set, sum string) Save {
	save := Save{Sum: sum, WrittenAt: file.At, NextPointeeID: file.Song.File.NextPointeeID, Line: sum[:12], Identities: map[live.TrackID]string{}}
	for _, track := range file.Tracks {
		save.Identities[track.ID] = sum[:12] + "/" + string(track.ID)
	}
	return save
}

// next returns the save that follows this one. A track keeps its identity if it has the same numbers, unless
// they can have been handed out twice. was is this save's reading, or nil if that is no longer kept.
func (s Save) next(was, file *live.Set, sum string, d descent) Save {
	next := firstSave(file, sum)
	if next.NextPointeeID < s.NextPointeeID {
		// An older state has come back, whatever the backups say. If it is none that is known, any number may be in use again.
		if d.traced = false; d.oldest > next.NextPointeeID {
			d.oldest = 0
		}
	}
	alike := func(track *live.Track) bool { return was != nil && resembles(was.Track(track.ID), track) }
	numbered := file.Where(func(t *live.Track) bool { return s.Identities[t.ID] != "" })
	// The numbers are counters, which the tracks of an unrelated Set share.
	own := slices.DeleteFunc(slices.Clone(numbered), func(t *live.Track) bool { return !t.Own() })
	strangers := slices.DeleteFunc(slices.Clone(own), alike)
	otherTag := was != nil && was.Song.Tag != "" && file.Song.Tag != "" && was.Song.Tag != file.Song.Tag
	if !d.traced && (otherTag || len(own) == 0 || 2*len(strangers) > len(own)) {
		return next
	}
	next.Line = s.Line
	for _, track := range numbered {
		if target := track.File.Target; target < d.fellTo && (d.traced || target < d.oldest || alike(track)) {
			next.Identities[track.ID] = s.Identities[track.ID]
		}
	}
	return next
}

// resembles reports whether two saved tracks have their name or a clip in common.
func resembles(was, now *live.Track) bool {
	return was != nil && (was.Name == now.Name || was.File.GivenName != "" && was.File.GivenName == now.File.GivenName ||
		slices.ContainsFunc(was.Clips, func(a live.Clip) bool {
			return slices.ContainsFunc(now.Clips, func(b live.Clip) bool {
				return a.NoteCount > 0 && a.NotesKey == b.NotesKey || a.Audio != nil && b.Audio != nil && a.Audio.Path == b.Audio.Path
			})
		}))
}
