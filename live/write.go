package live

import (
	"cmp"
	"time"
)

// Write is guards plus steps. The script checks the one and runs the other in one callback.
type Write struct {
	Guards []Check `json:"guards,omitempty"`
	// Holding names leases that must still be held.
	Holding []LeaseID `json:"holding,omitempty"`
	Steps   []Step    `json:"steps"`
	// Leases are taken out, or given new terms, with this write.
	Leases []Lease `json:"leases,omitempty"`
	// Read lists the facts to read back in the same callback.
	Read []Fact `json:"read,omitempty"`
}

// Outcome tells whether a write or an operation ran.
type Outcome string

// The outcomes. Silence is never one of the last four.
const (
	Running     Outcome = "running"
	Applied     Outcome = "applied"
	NotExecuted Outcome = "not_executed"
	Partial     Outcome = "partial"
	Unknown     Outcome = "unknown"
)

// Unproved reports whether it may or may not have run.
func (o Outcome) Unproved() bool { return o == Running || o == Unknown }

// Receipt is the script's account of a write.
type Receipt struct {
	Write   string  `json:"write"`
	Outcome Outcome `json:"outcome"`
	// Done counts the steps that ran to their end.
	Done int `json:"done"`
	// Code and Message say why the write was refused or a step failed.
	Code    string `json:"code,omitempty"`
	Message string `json:"message,omitempty"`
	// Guard is the index of the guard that did not hold, and Found is what it read.
	Guard *int  `json:"guard,omitempty"`
	Found Value `json:"found,omitzero"`
	// Bound gives the ids of the tracks that the steps named.
	Bound map[string]TrackID `json:"bound,omitempty"`
	// Replaced gives, by the place of each Put that ran, the value that it found.
	Replaced map[int]Value `json:"replaced,omitempty"`
	// Values answers the write's Read. It is empty if they could not be read.
	Values []Value      `json:"values,omitempty"`
	Leases []LeaseState `json:"leases,omitempty"`
}

// IDOf returns the id behind a name that the write gave to a new track. Any other name is an id already. The receipt may be nil.
func (r *Receipt) IDOf(name string) string {
	if r == nil {
		return name
	}
	return cmp.Or(string(r.Bound[name]), name)
}

// WriteDeadline is how long after it is sent a write may still begin.
const WriteDeadline = 5 * time.Second
