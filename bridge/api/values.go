package api

import (
	"cmp"
	"encoding/json"
	"math"
)

// TrackID names a track itself, wherever it moves and whatever it is called.
type TrackID string

// ClipID names a clip itself.
type ClipID string

// DeviceID names a device itself.
type DeviceID string

// Beats is a time or a length in quarter notes.
type Beats float64

// Decibels is a level or a gain. JSON has no infinity, so a fader that is all
// the way down travels as the string "-inf".
type Decibels float64

const silence = "-inf"

// MarshalJSON writes a number, or "-inf".
func (d Decibels) MarshalJSON() ([]byte, error) {
	if math.IsInf(float64(d), -1) {
		return json.Marshal(silence)
	}
	return json.Marshal(float64(d))
}

// UnmarshalJSON reads what MarshalJSON writes.
func (d *Decibels) UnmarshalJSON(data []byte) error {
	if string(data) == `"`+silence+`"` {
		*d = Decibels(math.Inf(-1))
		return nil
	}
	return json.Unmarshal(data, (*float64)(d))
}

// Outcome says whether an operation ran.
type Outcome string

// An outcome is proved, or it is Unknown.
const (
	Running     Outcome = "running"
	Applied     Outcome = "applied"
	NotExecuted Outcome = "not_executed"
	Partial     Outcome = "partial"
	Unknown     Outcome = "unknown"
)

// Check is the result of comparing Live now with an earlier state.
type Check string

// What could not be seen is NotObserved, never Matched.
const (
	Matched     Check = "matched"
	Changed     Check = "changed"
	NotObserved Check = "not_observed"
)

// Page asks for one page of a list that is sorted newest first.
type Page struct {
	Cursor string `json:"cursor,omitempty"`
	Limit  int    `json:"limit,omitempty" rule:"min=1,max=200"`
}

// DefaultLimit is the size of a page when the caller gives none.
const DefaultLimit = 20

// Size is the number of items asked for.
func (p Page) Size() int { return cmp.Or(p.Limit, DefaultLimit) }

// Paging asks for part of a list that is read whole each time. A cursor is refused once that list has changed.
type Paging struct {
	Cursor string `json:"cursor,omitempty"`
	Limit  int    `json:"limit,omitempty" rule:"min=1"`
}

// Window gives generic code the paging of any input.
func (p *Paging) Window() *Paging { return p }

// MaxAgentText is the most characters in the text of one MCP reply.
const MaxAgentText = 50_000
