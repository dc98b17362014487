package api

import "time"

// Confirm is embedded in the input of every planned operation.
type Confirm struct {
	ConfirmationToken string `json:"confirmationToken,omitempty" doc:"Omit for a plan; add its token to run"`
}

// Confirming gives generic code the token of any planned input.
func (c *Confirm) Confirming() *Confirm { return c }

// WriteReply is part of the reply to every write to Live. It holds a plan, or
// says that the work is already present, or holds the confirmed operation.
type WriteReply struct {
	OperationID    string           `json:"operationId,omitempty"`
	Plan           *Plan            `json:"plan,omitempty"`
	Confirmation   *Confirmation    `json:"confirmation,omitempty"`
	AlreadyPresent bool             `json:"alreadyPresent,omitempty"`
	Operation      *OperationRecord `json:"operation,omitempty"`
	Warnings       []string         `json:"warnings,omitempty"`
}

// Reply gives generic code the common part of any write's output.
func (r *WriteReply) Reply() *WriteReply { return r }

// Plan says in plain words what confirming would do.
type Plan struct {
	Summary  string   `json:"summary"`
	Steps    []string `json:"steps"`
	Warnings []string `json:"warnings"`
}

// Confirmation holds the token that runs a plan, once.
type Confirmation struct {
	Token     string    `json:"token"`
	ExpiresAt time.Time `json:"expiresAt"`
}
