package live

import (
	"slices"
)

// NotesPerWrite is how many notes one write may carry. Adding them takes about as long as one slice of a read.
const NotesPerWrite = 160

// Blueprint is what a new clip is made from: all that a script can set of a clip, but its notes.
type Blueprint struct {
	Name string `json:"name"`
	// Slot is nil for an Arrangement clip, whose place is StartBeats to EndBeats.
	Slot       *int       `json:"slot"`
	StartBeats Beats      `json:"startBeats,omitzero"`
	EndBeats   Beats      `json:"endBeats,omitzero"`
	Timing     Timing     `json:"timing"`
	Audio      *AudioClip `json:"audio,omitempty"`
	Settings   Settings   `json:"settings,omitzero"`
}

// NoteList is notes as a step carries them: a row of [Note.Fields] for each.
type NoteList [][fieldsPerNote]float64

// MakeClip makes a clip like one that was read, in a slot or, with none, at that clip's time in the Arrangement.
// Later steps may call it by name. That place must be free.
func MakeClip[T ~string](track T, like *Clip, slot *int, name string) Step {
	blueprint := &Blueprint{like.Name, slot, like.StartBeats, like.EndBeats, like.Timing, nil, like.Settings}
	if like.Audio != nil {
		blueprint.Audio = new(*like.Audio)
		blueprint.Audio.WarpMarkers = nil // the script sets none
	}
	return Step{Verb: VerbMakeClip, Of: string(track), As: name, Clip: blueprint}
}

// AddNotes adds notes to a MIDI clip.
func AddNotes[T ~string](clip T, notes []Note) Step {
	step := Step{Verb: VerbAddNotes, Of: string(clip), Notes: make(NoteList, len(notes))}
	for i, note := range notes {
		step.Notes[i] = note.Fields()
	}
	return step
}

// InsertScene adds an empty scene with no tempo or metre of its own, and leaves the selection alone.
func InsertScene(index int, name string) Step {
	return Step{Verb: VerbInsertScene, Scene: &NewScene{index, name}}
}

// NewScene is the place and the name of a scene that a step adds.
type NewScene struct {
	Index int    `json:"index"`
	Name  string `json:"name"`
}

// After has a step that creates a track put it just after another, and not at the end.
func (s Step) After(track TrackID) Step {
	s.From = string(track)
	return s
}

// WithoutNotes returns the write as the journal keeps it. Nothing is sent twice, so notes would only be bulk there.
func (w Write) WithoutNotes() Write {
	w.Steps = slices.Clone(w.Steps)
	for i := range w.Steps {
		w.Steps[i].Notes = nil
	}
	return w
}
