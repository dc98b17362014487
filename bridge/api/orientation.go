package api

// GetSessionOrientation says where the producer is.
var GetSessionOrientation = declare[None, Orientation](Operation{
	Name: "get_session_orientation", Title: "Look around",
	Description: "The Set, playback, the selected track and clip, the configured key, what the selected notes suggest, and counts of unfinished work.",
})

// Orientation is the state of the session in one reply. What was never observed is null.
type Orientation struct {
	Observed
	// Reason says why Live is not connected.
	Reason        string         `json:"reason,omitempty"`
	Set           *SetSummary    `json:"set"`
	TempoBPM      *float64       `json:"tempoBpm"`
	Metre         *Metre         `json:"metre"`
	Playing       *bool          `json:"playing"`
	Recording     *bool          `json:"recording"`
	Selected      *SelectedPart  `json:"selected"`
	ConfiguredKey *Key           `json:"configuredKey"`
	TonalEvidence *TonalEvidence `json:"tonalEvidence"`
	// Sections is null while Live is not connected, as their ids end with it.
	Sections   []Section  `json:"sections"`
	Unfinished Unfinished `json:"unfinished"`
	// Storage is set while trouble with the home refuses writes. If the database is damaged, Unfinished proves nothing.
	Storage *Fault `json:"storage,omitempty"`
}

// SetSummary names a Set. Path is empty for one that was never saved.
type SetSummary struct {
	Path       string `json:"path"`
	Name       string `json:"name"`
	Tracks     int    `json:"tracks"`
	SaveNotice string `json:"saveNotice,omitempty"`
	SaveCode   string `json:"saveCode,omitempty"`
}

// SelectedPart is the track and clip that are selected in Live.
type SelectedPart struct {
	TrackID   TrackID `json:"trackId"`
	TrackName string  `json:"trackName"`
	TrackKind string  `json:"trackKind" enum:"midi,audio,group,return,main"`
	ClipID    *ClipID `json:"clipId"`
	ClipName  *string `json:"clipName"`
	// ClipTrackID is the clip's own track. Live's Clip View can stay on a clip after another track is selected.
	ClipTrackID *TrackID `json:"clipTrackId"`
}

// Key is a root and a scale, such as F# and Minor.
type Key struct {
	Root  string `json:"root"`
	Scale string `json:"scale"`
	// Enabled is Live's scale mode, which a configured key has from Live 12.
	Enabled *bool `json:"enabled,omitempty"`
}

// TonalEvidence is what the selected clip's notes suggest. It is not the Set's key.
type TonalEvidence struct {
	ClipID        ClipID `json:"clipId"`
	NotesExamined int    `json:"notesExamined"`
	TotalNotes    int    `json:"totalNotes"`
	Truncated     bool   `json:"truncated"`
	// PitchClasses gives each note name's share of the sounding time.
	PitchClasses map[string]float64 `json:"pitchClasses"`
	LikelyKeys   []Key              `json:"likelyKeys"`
	Notice       string             `json:"notice"`
}

// Unfinished counts the work that resume_session would report.
type Unfinished struct {
	Comparisons       int `json:"comparisons"`
	Captures          int `json:"captures"`
	RunningOperations int `json:"runningOperations"`
	PartialOperations int `json:"partialOperations"`
	UnknownOperations int `json:"unknownOperations"`
	OpenTasks         int `json:"openTasks"`
}
