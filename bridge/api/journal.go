package api

import "time"

// GetOperation reads the journal.
var GetOperation = declare[GetOperationInput, GetOperationOutput](Operation{
	Name: "get_operation", Title: "Read the journal",
	Description: "One recorded write, or all, newest first. outcome says whether it ran (running, applied, not_executed, partial, unknown); " +
		"readback says whether it still holds in Live (matched, changed, not_observed). After a lost reply, look here before planning again. Works with Live closed.",
})

// CancelOperation ends the steps of an operation that have not started.
var CancelOperation = declare[CancelOperationInput, OperationReply](Operation{
	Name: "cancel_operation", Title: "Cancel an operation", Writes: true, Idempotent: true,
	Description: "End the steps of a running operation that have not started. Undoes nothing.",
})

// ResolveOperation records a decision about a write whose fate is not known.
var ResolveOperation = declare[ResolveOperationInput, OperationReply](Operation{
	Name: "resolve_operation", Title: "Resolve an operation", Writes: true, Idempotent: true,
	Description: "After inspecting the Set, record a decision about an unknown or overdue write so that it stops blocking new plans. " +
		"Changes nothing in Live or the outcome. The first decision stands.",
})

// GetOperationInput names one operation, or a page of them.
type GetOperationInput struct {
	OperationID string  `json:"operationId,omitempty" doc:"Omit to list"`
	Unsettled   bool    `json:"unsettled,omitempty" doc:"List only what is running or unresolved"`
	TrackID     TrackID `json:"trackId,omitempty" doc:"List only what acted on it"`
	Since       string  `json:"since,omitempty" doc:"An id, a time, an age like 2h, or last_save"`
	WaitSeconds float64 `json:"waitSeconds,omitempty" rule:"min=0,max=600" doc:"Wait this long for operationId to end"`
	Page
}

// GetOperationOutput holds Operation for an id, and otherwise Operations.
type GetOperationOutput struct {
	Operation  *OperationRecord  `json:"operation,omitempty"`
	Operations []OperationRecord `json:"operations,omitzero" unless:"Operation"`
	NextCursor string            `json:"nextCursor,omitempty"`
}

// CancelOperationInput names a running operation.
type CancelOperationInput struct {
	OperationID string `json:"operationId" rule:"required"`
}

// ResolveOperationInput is a decision about an operation.
type ResolveOperationInput struct {
	OperationID string `json:"operationId" rule:"required"`
	Decision    string `json:"decision,omitempty" enum:"happened,did_not_happen,dismissed" doc:"Default dismissed"`
	Note        string `json:"note,omitempty" doc:"What you saw"`
}

// OperationReply holds one record of the journal.
type OperationReply struct {
	Operation *OperationRecord `json:"operation"`
}

// OperationRecord is what the journal knows of one confirmed operation.
type OperationRecord struct {
	OperationID string     `json:"operationId"`
	Name        string     `json:"name"`
	Client      string     `json:"client"`
	Summary     string     `json:"summary"`
	StartedAt   time.Time  `json:"startedAt"`
	EndedAt     *time.Time `json:"endedAt"`
	Outcome     Outcome    `json:"outcome"`
	Readback    Check      `json:"readback"`
	// Settled is true if the operation needs nobody's attention: it is not running, unknown with no decision, or partial with work left.
	Settled bool `json:"settled"`
	// Differences says what no longer holds, or why it could not be seen.
	// Saved says whether its work is in the Set's file. It is left out if none of that is worth saving.
	Saved       string   `json:"saved,omitempty" enum:"yes,no,unknown"`
	Differences []string `json:"differences,omitempty"`
	Steps       []Step   `json:"steps"`
	// StepsDone and StepsLeft hold the descriptions of the steps that are proved
	// to have run, and of those that never started.
	StepsDone []string `json:"stepsDone"`
	StepsLeft []string `json:"stepsLeft"`
	// Changes are what it changed in the Set. Revertible is true if revert_operation can put back any that still holds.
	Changes    []OperationChange `json:"changes,omitempty"`
	Revertible bool              `json:"revertible"`
	// Error says why the operation did not apply whole.
	Error *Fault `json:"error"`
	// HandleID is the comparison or capture that the operation is about.
	HandleID      string      `json:"handleId,omitempty"`
	Leases        []Lease     `json:"leases,omitempty"`
	CleanupErrors []string    `json:"cleanupErrors,omitempty"`
	Resolution    *Resolution `json:"resolution"`
}

// Step is one step of a plan and what became of it.
type Step struct {
	Description string `json:"description"`
	State       string `json:"state" enum:"done,running,not_started,failed,unknown"`
}

// Fault is a coded reason that is part of a record, not the failure of a call.
type Fault struct {
	Code    Code   `json:"code"`
	Message string `json:"message"`
	Next    string `json:"next,omitempty"`
}

// Lease is clean-up that the Remote Script carries out with or without a daemon.
type Lease struct {
	Description string `json:"description"`
	State       string `json:"state" enum:"held,released,failed,unknown"`
	// Reason is what ended the lease.
	Reason string `json:"reason,omitempty"`
}

// Resolution is a client's decision about an operation. It is not proof.
type Resolution struct {
	Decision   string    `json:"decision" enum:"happened,did_not_happen,dismissed"`
	Note       string    `json:"note"`
	Client     string    `json:"client"`
	ResolvedAt time.Time `json:"resolvedAt"`
}
