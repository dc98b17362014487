package api

// RevertOperation puts back the values that one operation set.
var RevertOperation = declare[RevertOperationInput, WriteReply](Operation{
	Name: "revert_operation", Title: "Put an operation back", Idempotent: true,
	Description: "Put back the values that one operation set, where they are still as it left them. Never uses Live's undo.",
})

// RevertOperationInput names the operation to put back.
type RevertOperationInput struct {
	OperationID string `json:"operationId" rule:"required"`
	Confirm
}

// OperationChange is something that an operation changed in the Set, or may have if its outcome is not known.
type OperationChange struct {
	// TrackName is the name that the track had then. It is empty for the song.
	TrackName string `json:"trackName,omitempty"`
	What      string `json:"what"`
	// Old and New are as Live shows them. For a track, a device or a clip, New says what became of it.
	Old string `json:"old,omitempty"`
	New string `json:"new"`
}
