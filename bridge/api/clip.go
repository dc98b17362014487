package api

// GetClip reads one clip.
var GetClip = declare[GetClipInput, Clip](Operation{
	Name: "get_clip", Title: "Read a clip",
	Description: "A clip's timing and all its notes, paged, or its audio state. A cursor dies if the clip changes.",
})

// ExportClipMIDI writes a clip's notes to a new file.
var ExportClipMIDI = declare[ExportClipMIDIInput, ExportedMIDI](Operation{
	Name: "export_clip_midi", Title: "Export notes", Writes: true,
	Description: "Write a clip's notes, as they are or as last observed, to a new MIDI file, to recover notes lost in a crash. Overwrites nothing.",
})

// GetClipInput names a clip and a page of its notes.
type GetClipInput struct {
	ClipID ClipID `json:"clipId" rule:"required"`
	Cursor string `json:"cursor,omitempty" doc:"The last nextCursor"`
}

// ExportClipMIDIInput names a clip and where its notes go.
type ExportClipMIDIInput struct {
	ClipID ClipID `json:"clipId" rule:"required"`
	Path   string `json:"path,omitempty" doc:"Absolute; default in Reprise's home"`
	Since  string `json:"since,omitempty" doc:"Use the notes as of this checkpoint or handle id"`
}

// ExportedMIDI describes the file that was written.
type ExportedMIDI struct {
	Observed
	Path       string   `json:"path"`
	TotalNotes int      `json:"totalNotes"`
	Source     string   `json:"source" enum:"live,observation"`
	Warnings   []string `json:"warnings"`
}

// ClipSummary is a clip as a track lists it.
type ClipSummary struct {
	ClipID   ClipID `json:"clipId"`
	Name     string `json:"name"`
	Kind     string `json:"kind" enum:"midi,audio"`
	Location string `json:"location" enum:"session,arrangement"`
	// Slot counts from 0, and is null in the Arrangement.
	Slot *int `json:"slot"`
	// StartBeats and EndBeats are the place of a clip in the Arrangement.
	StartBeats *Beats `json:"startBeats"`
	EndBeats   *Beats `json:"endBeats"`
	// NotesNotObserved is set on a clip that had too many notes when its track was last read in full.
	NotesNotObserved bool `json:"notesNotObserved,omitempty"`
}

// Clip is a clip in full. Unwarped audio is timed in seconds, so its times in
// beats are null and Audio holds them.
type Clip struct {
	Observed
	ClipSummary
	TrackID          TrackID    `json:"trackId"`
	Muted            bool       `json:"muted"`
	Playing          *bool      `json:"playing"`
	Looping          bool       `json:"looping"`
	LengthBeats      *Beats     `json:"lengthBeats"`
	LoopStartBeats   *Beats     `json:"loopStartBeats"`
	LoopEndBeats     *Beats     `json:"loopEndBeats"`
	StartMarkerBeats *Beats     `json:"startMarkerBeats"`
	EndMarkerBeats   *Beats     `json:"endMarkerBeats"`
	Metre            Metre      `json:"metre"`
	TotalNotes       *int       `json:"totalNotes"`
	Notes            []Note     `json:"notes"`
	NextCursor       string     `json:"nextCursor,omitempty"`
	Audio            *AudioClip `json:"audio"`
}

// Metre is a time signature.
type Metre struct {
	Numerator   int `json:"numerator"`
	Denominator int `json:"denominator"`
}

// Note is a MIDI note with every field that Live keeps.
type Note struct {
	// NoteID is unique within its clip only.
	NoteID            int     `json:"noteId"`
	Pitch             int     `json:"pitch"`
	StartBeats        Beats   `json:"startBeats"`
	DurationBeats     Beats   `json:"durationBeats"`
	Velocity          float64 `json:"velocity"`
	Mute              bool    `json:"mute"`
	Probability       float64 `json:"probability"`
	VelocityDeviation float64 `json:"velocityDeviation"`
	ReleaseVelocity   float64 `json:"releaseVelocity"`
}

// AudioClip is the state that only an audio clip has.
type AudioClip struct {
	FilePath   string  `json:"filePath"`
	Frames     *int64  `json:"frames"`
	SampleRate float64 `json:"sampleRate"`
	// Gain is Live's raw value, where 0.4 is 0 dB.
	Gain               float64      `json:"gain"`
	GainDisplay        string       `json:"gainDisplay"`
	PitchSemitones     int          `json:"pitchSemitones"`
	PitchCents         float64      `json:"pitchCents"`
	Warping            bool         `json:"warping"`
	WarpMode           string       `json:"warpMode"`
	WarpMarkers        []WarpMarker `json:"warpMarkers"`
	LoopStartSeconds   *float64     `json:"loopStartSeconds"`
	LoopEndSeconds     *float64     `json:"loopEndSeconds"`
	StartMarkerSeconds *float64     `json:"startMarkerSeconds"`
	EndMarkerSeconds   *float64     `json:"endMarkerSeconds"`
}

// WarpMarker pins a time in the file to a beat.
type WarpMarker struct {
	AtBeats       Beats   `json:"atBeats"`
	SampleSeconds float64 `json:"sampleSeconds"`
}
