package api

import "time"

// GetChanges compares Live with a baseline.
var GetChanges = declare[GetChangesInput, Changes](Operation{
	Name: "get_changes", Title: "What changed", Pages: "Changes",
	Description: "What was added, removed, moved, renamed or edited in Live. Reprise's own changes carry an operationId. What is in notObserved may have changed.",
})

// GetChangesInput names the baseline.
type GetChangesInput struct {
	Since string `json:"since" rule:"required" doc:"A checkpoint, comparison or capture id; a time; an age such as 2h; or last_save"`
	Paging
}

// Changes is the difference between a baseline and Live.
type Changes struct {
	Observed
	Since       string       `json:"since"`
	BaselineAt  *time.Time   `json:"baselineAt"`
	Changes     []Change     `json:"changes"`
	NotObserved []Unobserved `json:"notObserved"`
	NextCursor  string       `json:"nextCursor,omitempty"`
}

// Change is one difference. TrackID is null for a change to the Set itself. Only a
// track is ever added or removed: a new or deleted clip or device is an edit of its
// track. With ClipID or DeviceID, moved and renamed are about that clip or device.
type Change struct {
	Kind string `json:"kind" enum:"added,removed,moved,renamed,edited,uncertain"`
	// Code names what differs for a program, such as notes, volume or parameter. What is for a person.
	Code string `json:"code,omitempty"`
	// Basis is what says that the track is the earlier one, or that it came or went.
	Basis     string   `json:"basis,omitempty" enum:"id,tag,file,likely"`
	TrackID   *TrackID `json:"trackId"`
	TrackName string   `json:"trackName,omitempty"`
	ClipID    ClipID   `json:"clipId,omitempty"`
	// OldClipID is the id that a deleted or replaced clip has in the baseline. export_clip_midi takes it.
	OldClipID ClipID   `json:"oldClipId,omitempty"`
	DeviceID  DeviceID `json:"deviceId,omitempty"`
	// What is the aspect that differs, such as notes, mixer or a parameter's name.
	What string `json:"what,omitempty"`
	// Old and New are as Live displays them; for a move, they are indexes.
	Old     string `json:"old,omitempty"`
	New     string `json:"new,omitempty"`
	Message string `json:"message"`
	// ItemID is set by get_changes and get_timeline if recover_work, given the same baseline as from, can put the change back.
	ItemID string `json:"itemId,omitempty"`
	// Notes is set when a clip's notes differ.
	Notes *NoteChanges `json:"notes,omitempty"`
	// Shifted is true for a track that moved only because others came, went or moved.
	Shifted bool `json:"shifted,omitempty"`
	// OperationID is set when one of Reprise's own operations made the change.
	OperationID string `json:"operationId,omitempty"`
	// Undoes is set on an outside edit that took back this operation's work. Old is then what the operation had left.
	Undoes string `json:"undoes,omitempty"`
}

// NoteChanges counts a clip's differing notes, and spells out the first few in time.
type NoteChanges struct {
	Added   int      `json:"added"`
	Removed int      `json:"removed"`
	Changed int      `json:"changed"`
	First   []string `json:"first,omitempty"`
}

// Unobserved is all that could not be compared for one reason. What and TrackName name the first few.
type Unobserved struct {
	// TrackID is set if it is all on one track, and TrackIDs if it is on several.
	TrackIDs  []TrackID `json:"trackIds,omitempty"`
	TrackID   TrackID   `json:"trackId,omitempty"`
	TrackName string    `json:"trackName,omitempty"`
	What      string    `json:"what"`
	Reason    string    `json:"reason"`
	// Code names the reason for a program. It is whole_set if nothing at all could be compared.
	Code string `json:"code,omitempty"`
	// Count is how many things the entry stands for.
	Count int `json:"count,omitempty"`
}
