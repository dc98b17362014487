package live

// Clip is a Session or Arrangement clip.
type Clip struct {
	ID   ClipID `json:"id"`
	Name string `json:"name"`
	MIDI bool   `json:"midi"`
	// Slot is nil for an Arrangement clip, whose place is StartBeats to EndBeats.
	Slot       *int  `json:"slot"`
	StartBeats Beats `json:"startBeats,omitempty"`
	EndBeats   Beats `json:"endBeats,omitempty"`
	// Live never shows an Arrangement clip as playing.
	Playing   bool `json:"playing,omitempty"`
	Triggered bool `json:"triggered,omitempty"`
	Recording bool `json:"recording,omitempty"`

	// The rest is set only when the clip's track was read in full.

	Timing       Timing `json:"timing,omitzero"`
	LengthBeats  Beats  `json:"lengthBeats,omitempty"`
	HasEnvelopes bool   `json:"hasEnvelopes,omitempty"`
	NoteCount    int    `json:"noteCount,omitempty"`
	// NotesUnread is true for a clip with more notes than the script reads. It has no NotesKey,
	// and equal digests do not prove its notes unchanged.
	NotesUnread bool `json:"notesUnread,omitempty"`
	// NotesDigest leaves out note ids, so a copy has the same. NotesKey is where the notes are stored.
	NotesDigest Digest     `json:"notesDigest,omitempty"`
	NotesKey    Digest     `json:"notesKey,omitempty"`
	Audio       *AudioClip `json:"audio,omitempty"`
	// Digest covers timing, notes or audio, and the place in the Arrangement.
	Digest   Digest   `json:"digest,omitempty"`
	Settings Settings `json:"settings,omitzero"`
	// EnvelopesDigest covers the automation envelopes of a Session clip, from Live 12.2. It is empty if they were
	// not read. Live shows a script no envelope of an Arrangement clip, of modulation or of a MIDI controller.
	EnvelopesDigest Digest `json:"envelopesDigest,omitempty"`
	// Only a file shows Envelopes, which are all of them, and Stored.
	Envelopes []Envelope `json:"envelopes,omitempty"`
	Stored    Stored     `json:"stored,omitempty"`
}

// Timing is a clip's loop and markers: in beats, but in seconds for unwarped audio.
type Timing struct {
	Looping     bool  `json:"looping"`
	LoopStart   Beats `json:"loopStart"`
	LoopEnd     Beats `json:"loopEnd"`
	StartMarker Beats `json:"startMarker"`
	EndMarker   Beats `json:"endMarker"`
	Numerator   int   `json:"numerator"`
	Denominator int   `json:"denominator"`
	Muted       bool  `json:"muted"`
}

// AudioClip is the state of an audio clip.
type AudioClip struct {
	Path string `json:"path"`
	// Frames is -1 when Live has no sample for the clip.
	Frames     int64   `json:"frames"`
	SampleRate float64 `json:"sampleRate"`
	Warping    bool    `json:"warping"`
	WarpMode   int     `json:"warpMode"`
	// WarpMarkers pairs a beat with a time in the file, in seconds.
	WarpMarkers [][2]float64 `json:"warpMarkers"`
	Gain        float64      `json:"gain"`
	GainDisplay string       `json:"gainDisplay"`
	PitchCoarse int          `json:"pitchCoarse"`
	PitchFine   float64      `json:"pitchFine"`
}

// NoteName spells a pitch without its octave.
func NoteName(pitch int) string {
	return [...]string{"C", "C#", "D", "D#", "E", "F", "F#", "G", "G#", "A", "A#", "B"}[(pitch%12+12)%12]
}
