package api

import "time"

// GetChanges compares Live with a stored observation.
var GetChanges = declare[GetChangesInput, Changes](Operation{
	Name: "get_changes", Title: "What changed",
	Description: "What was added, removed, moved, renamed or edited in Live. Reprise's own changes carry an operationId. What is in notObserved may have changed.",
})

// GetChangesInput names the baseline.
type GetChangesInput struct {
	Since string `json:"since" rule:"required" doc:"A checkpoint, comparison or capture id"`
}

// Changes is the difference between a baseline and Live.
type Changes struct {
	Observed
	Since       string       `json:"since"`
	BaselineAt  *time.Time   `json:"baselineAt"`
	Changes     []Change     `json:"changes"`
	NotObserved []Unobserved `json:"notObserved"`
}

// Change is one difference. TrackID is null for a change to the Set itself.
type Change struct {
	Kind      string   `json:"kind" enum:"added,removed,moved,renamed,edited"`
	TrackID   *TrackID `json:"trackId"`
	TrackName string   `json:"trackName,omitempty"`
	ClipID    ClipID   `json:"clipId,omitempty"`
	DeviceID  DeviceID `json:"deviceId,omitempty"`
	// What is the aspect that differs, such as notes, mixer or a parameter's name.
	What string `json:"what,omitempty"`
	// Old and New are as Live displays them.
	Old     string `json:"old,omitempty"`
	New     string `json:"new,omitempty"`
	Message string `json:"message"`
	// OperationID is set when one of Reprise's own operations made the change.
	OperationID string `json:"operationId,omitempty"`
}

// Unobserved is something that could not be compared, and why.
type Unobserved struct {
	TrackID TrackID `json:"trackId,omitempty"`
	What    string  `json:"what"`
	Reason  string  `json:"reason"`
}
