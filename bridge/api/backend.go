package api

import (
	"context"
	"encoding/json"
)

// Backend carries operations out. Front ends hold no rules: they pass it a name
// and raw arguments, and encode what it returns.
type Backend interface {
	// Call runs one operation. Cancelling ctx ends the wait, never a write.
	Call(ctx context.Context, caller Caller, name string, args json.RawMessage) (any, error)
	// EndSession voids the plans that a closed connection asked for.
	EndSession(session string)
}

// Caller says who is asking, and through what.
type Caller struct {
	// Client is the name that the journal records.
	Client string
	// Session identifies a connection, whose plans die with it. It is empty for HTTP.
	Session string
	Surface Surface
	// Plain asks for plans, warnings and refusals as a person reads them, with no ids, operations or arguments in brackets.
	Plain bool
	// Progress is told how a long call advances. It may be nil.
	Progress func(Progress)
}

// Progress is how far a long operation has come.
type Progress struct {
	OperationID string `json:"operationId"`
	Done        int    `json:"done"`
	Total       int    `json:"total"`
	Message     string `json:"message"`
}

// Event is a hint that says what to read again. It carries no state of its own,
// so a client that misses one loses nothing but time.
type Event struct {
	Seq  uint64 `json:"seq"`
	Kind string `json:"kind"`
	// ID names the record that changed, when there is one.
	ID       string    `json:"id,omitempty"`
	Progress *Progress `json:"progress,omitempty"`
}

// The kinds of [Event].
const (
	EventLive       = "live"
	EventOperation  = "operation"
	EventComparison = "comparison"
	EventCapture    = "capture"
	EventCheckpoint = "checkpoint"
	EventMIDI       = "midi"
	EventBlind      = "blind"
	EventTimeline   = "timeline"
	EventProgress   = "progress"
)
