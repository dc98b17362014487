package api

import "time"

// GetLiveAudioCapture reads captures.
var GetLiveAudioCapture = declare[GetCaptureInput, GetCaptureOutput](Operation{
	Name: "get_live_audio_capture", Title: "Read captures",
	Description: "One capture or all, newest first, with file evidence. Only status complete proves a whole recording. Works with Live closed.",
})

// CaptureLiveAudio records Live's output.
var CaptureLiveAudio = declare[CaptureInput, CaptureReply](Operation{
	Name: "capture_live_audio", Title: "Record Live's output", Idempotent: true,
	Description: "Record what Live plays, or start a section and record that, onto a new muted track called name, for up to 5 minutes. It stops by itself. " +
		"applied means only launched: check get_live_audio_capture.",
})

// FinishLiveAudioCapture releases a capture.
var FinishLiveAudioCapture = declare[FinishCaptureInput, CaptureReply](Operation{
	Name: "finish_live_audio_capture", Title: "Finish a capture", Idempotent: true,
	Description: "Release a capture, keeping its track and file.",
})

// LimitCaptureStorage reads or sets how much room the copies of released captures get.
var LimitCaptureStorage = declare[CaptureStorageInput, CaptureStorage](Operation{
	Name: "limit_capture_storage", Title: "Limit the room for released captures", Writes: true, Idempotent: true, Surfaces: forPeople,
	Description: "Report what kept audio takes up. With limitMegabytes, also store that limit and prune the audio of released captures and " +
		"finished comparisons down to it, oldest first. A capture's only copy, unfinished work and Live's own files are never touched.",
})

// NoteCaptureExport tells the daemon of an exported copy.
var NoteCaptureExport = declare[CaptureExportInput, None](Operation{
	Name: "note_capture_export", Title: "Note that a capture was exported", Writes: true, Idempotent: true, Surfaces: forPeople,
	Description: "Check that the file at path, outside Reprise's home, has a capture's audio, and let the kept copy be pruned for as long as it does.",
})

// CaptureExportInput names a capture, and the file that it was copied to.
type CaptureExportInput struct {
	CaptureID string `json:"captureId" rule:"required"`
	Path      string `json:"path" rule:"required"`
}

// CaptureStorageInput may hold a new limit.
type CaptureStorageInput struct {
	LimitMegabytes *float64 `json:"limitMegabytes,omitempty" rule:"min=0,max=1000000000"`
}

// CaptureStorage is what the kept copies take up, in millions of bytes.
type CaptureStorage struct {
	// LimitMegabytes bounds ReleasedMegabytes.
	LimitMegabytes      float64 `json:"limitMegabytes"`
	ReleasedMegabytes   float64 `json:"releasedMegabytes"`
	UnreleasedMegabytes float64 `json:"unreleasedMegabytes"`
	// OnlyCopyMegabytes is the part of ReleasedMegabytes that is kept over the limit, as it exists nowhere else.
	OnlyCopyMegabytes float64 `json:"onlyCopyMegabytes"`
}

// GetCaptureInput names one capture, or a page of them.
type GetCaptureInput struct {
	CaptureID string `json:"captureId,omitempty"`
	Page
}

// GetCaptureOutput holds Capture for an id, and otherwise Captures.
type GetCaptureOutput struct {
	Capture    *Capture  `json:"capture,omitempty"`
	Captures   []Capture `json:"captures,omitzero" unless:"Capture"`
	NextCursor string    `json:"nextCursor,omitempty"`
}

// CaptureInput says what to record.
type CaptureInput struct {
	Name  string `json:"name" rule:"required,max=200"`
	Beats Beats  `json:"beats,omitempty" rule:"positive,max=256" doc:"Default the section's"`
	SectionInput
	TrackID      TrackID `json:"trackId,omitempty" doc:"Record only this track"`
	DisarmOthers bool    `json:"disarmOthers,omitempty" doc:"Disarm armed tracks meanwhile"`
	Confirm
}

// FinishCaptureInput names the capture to release.
type FinishCaptureInput struct {
	CaptureID   string `json:"captureId" rule:"required"`
	Cancel      bool   `json:"cancel,omitempty" doc:"Stop it now, or retry a failed clean-up"`
	RemoveTrack bool   `json:"removeTrack,omitempty" doc:"Delete its track, if unedited"`
	Confirm
}

// CaptureReply is the reply to a write about a capture.
type CaptureReply struct {
	WriteReply
	Capture *Capture `json:"capture,omitempty"`
}

// Capture is a recording of Live's output and the evidence for it.
type Capture struct {
	CaptureID string `json:"captureId"`
	Name      string `json:"name"`
	Status    string `json:"status" enum:"recording,stopping,finalizing,complete,partial,unverified,interrupted,cancelled,failed"`
	// Reason is a stable word for why the capture is not simply complete, and
	// Message says the same in a sentence.
	Reason      *string  `json:"reason"`
	Message     string   `json:"message,omitempty"`
	OperationID string   `json:"operationId"`
	SetPath     string   `json:"setPath"`
	TrackID     *TrackID `json:"trackId"`
	ClipID      *ClipID  `json:"clipId"`
	Beats       Beats    `json:"beats"`
	// StartBeats is where in the song the take began. It is null until then.
	StartBeats *Beats `json:"startBeats"`
	// Source names the one track that was recorded. It is empty for Live's whole output.
	Source string `json:"source,omitempty"`
	// Section names the part of the song that was started for it.
	Section string `json:"section,omitempty"`
	// Heard lists the sides of comparisons that were on, at any time during the take.
	Heard           []HeardSide `json:"heard"`
	TempoBPM        float64     `json:"tempoBpm"`
	DurationSeconds float64     `json:"durationSeconds"`
	MeasuredSeconds *float64    `json:"measuredSeconds"`
	// RemainingSeconds is how long to wait for a capture that is under way.
	RemainingSeconds *float64 `json:"remainingSeconds"`
	Silent           *bool    `json:"silent"`
	CleanupErrors    []string `json:"cleanupErrors"`
	// Leftovers says what is still armed or disarmed in the open Set because of this capture; cancel clears them.
	Leftovers []string `json:"leftovers,omitempty"`
	// HeaderRecovered is set when Live never finished the file's header.
	HeaderRecovered bool      `json:"headerRecovered,omitempty"`
	File            *LiveFile `json:"file"`
	FileUnchanged   *bool     `json:"fileUnchanged"`
	Retained        *Retained `json:"retained"`
	// AudioID fetches the kept copy from the daemon as a WAV file.
	AudioID  string `json:"audioId,omitempty"`
	Released bool   `json:"released"`
	// Pruned is set when the kept copy of a released capture was removed for space.
	Pruned     bool       `json:"pruned"`
	SaveNotice string     `json:"saveNotice,omitempty"`
	StartedAt  time.Time  `json:"startedAt"`
	EndedAt    *time.Time `json:"endedAt"`
	Observed
}

// HeardSide is a side of a comparison that is in a capture.
type HeardSide struct {
	ComparisonID string `json:"comparisonId"`
	Letter       string `json:"letter"`
	Sound        string `json:"sound"`
}

// LiveFile is the file that Live recorded.
type LiveFile struct {
	Path string `json:"path"`
}

// Retained is Reprise's own copy of a take.
type Retained struct {
	Path   string `json:"path"`
	SHA256 string `json:"sha256"`
	Bytes  int64  `json:"bytes"`
}
