package handles

import (
	"cmp"
	"encoding/json"
	"slices"
	"time"

	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/fault"
	"github.com/reprise-live/reprise/live/link"
	"github.com/reprise-live/reprise/live/say"
)

// Operation is the journal's record of one confirmed call. Its JSON is part of the stored format.
type Operation struct {
	ID string `json:"id"`
	// Seq is the operation's position in the journal. It is set when one is read.
	// Positions have gaps, as each change to a record uses one up: they order operations, and do not count them.
	Seq int64 `json:"-"`
	// RunFrom is the Seq of the first of the operations in a row that this one overwrote whole, or else its own.
	RunFrom int64  `json:"-"`
	Name    string `json:"name"`
	Client  string `json:"client"`
	Summary string `json:"summary"`
	// TokenHash lets a token that comes again find this record.
	TokenHash string `json:"tokenHash,omitempty"`
	// CallHash tells whether it comes with the same arguments.
	CallHash string `json:"callHash,omitempty"`
	// Set and Process are empty for an operation that only changes the store.
	Set     SetRef       `json:"set,omitzero"`
	Process link.Process `json:"process,omitzero"`
	// Kind and Handle name what the operation is about, if anything.
	Kind   string `json:"kind,omitempty"`
	Handle string `json:"handle,omitempty"`

	Steps  []Step  `json:"steps"`
	Writes []Write `json:"writes,omitempty"`
	Leases []Lease `json:"leases,omitempty"`

	Outcome live.Outcome `json:"outcome"`
	// Salvaged is true if a repair found it with steps still to start. Those may have run, by writes that are not on record.
	Salvaged bool `json:"salvaged,omitempty"`
	// Stopped is true once no further step will start.
	Stopped    bool         `json:"stopped,omitempty"`
	Error      *fault.Error `json:"error,omitempty"`
	Resolution *Resolution  `json:"resolution,omitempty"`
	StartedAt  time.Time    `json:"startedAt"`
	EndedAt    time.Time    `json:"endedAt,omitzero"`
}

// StepState is what became of a step of a plan.
type StepState string

// The states of a step.
const (
	NotStarted  StepState = "not_started"
	StepRunning StepState = "running"
	StepDone    StepState = "done"
	StepFailed  StepState = "failed"
	StepUnknown StepState = "unknown"
)

// Step is one line of a plan.
type Step struct {
	Description string `json:"description"`
	// Plain is the description for a person, if that differs.
	Plain string    `json:"plain,omitempty"`
	State StepState `json:"state"`
}

// Text returns the description in both its wordings.
func (s Step) Text() say.Text {
	return say.Text{Full: s.Description, Plain: cmp.Or(s.Plain, s.Description)}
}

// Write is one write of an operation. It is on disk before it is sent.
type Write struct {
	ID       string       `json:"id"`
	Request  live.Write   `json:"request"`
	Deadline time.Time    `json:"deadline"`
	Outcome  live.Outcome `json:"outcome"`
	// Receipt is set once the outcome is. For a write with none from the script, it holds the daemon's finding.
	Receipt *live.Receipt `json:"receipt,omitempty"`
	// SettledAt is when the receipt was entered. The write had run by then, if it ever did.
	SettledAt time.Time `json:"settledAt,omitzero"`
	// Performs indexes the steps of the plan that this write carries out.
	Performs []int         `json:"performs,omitempty"`
	Effects  []live.Effect `json:"effects,omitempty"`
	// Changes are those that it was to make. [Operation.Changes] gives those that it made.
	Changes []live.StepChange `json:"changes,omitempty"`
	// Creates is true if running it twice would make two of something.
	Creates bool `json:"creates,omitempty"`
	// Opens is true if the handle was committed with this write, and is dropped if it never ran.
	Opens bool `json:"opens,omitempty"`
	// Tidies is true for a write that only ends the operation's leases. It has no bearing on the outcome.
	Tidies bool `json:"tidies,omitempty"`
	// Note is the planner's own reminder of what this write means for the handle.
	Note json.RawMessage `json:"note,omitempty"`
}

// SentAt returns when the write was committed, which is just before it was sent.
func (w *Write) SentAt() time.Time { return w.Deadline.Add(-live.WriteDeadline) }

// Ran reports whether the receipt proves that one of the write's steps ran.
func (w *Write) Ran(step int) bool {
	return w.Outcome == live.Applied || w.Outcome == live.Partial && step < w.Receipt.Done
}

// Lease is a lease that an operation took out, as last heard of.
type Lease struct {
	live.LeaseState
	Description string    `json:"description"`
	TakenAt     time.Time `json:"takenAt"`
}

// Resolution is a decision about an operation whose fate is not known. It is not proof.
type Resolution struct {
	Decision string    `json:"decision"`
	Note     string    `json:"note"`
	Client   string    `json:"client"`
	At       time.Time `json:"at"`
}

// Whole reports whether a stored operation has what every reader relies on.
func (o *Operation) Whole() bool { return o.ID != "" && o.Outcome != "" }

// Clone returns a copy whose steps, writes and leases can be changed.
func (o *Operation) Clone() *Operation {
	c := *o
	c.Steps, c.Writes, c.Leases = slices.Clone(o.Steps), slices.Clone(o.Writes), slices.Clone(o.Leases)
	return &c
}

// Lease returns the operation's lease with this id, or nil.
func (o *Operation) Lease(id live.LeaseID) *Lease {
	if at := slices.IndexFunc(o.Leases, func(l Lease) bool { return l.ID == id }); at >= 0 {
		return &o.Leases[at]
	}
	return nil
}

// InFlight returns the write that has not been settled, or nil.
func (o *Operation) InFlight() *Write {
	if at := slices.IndexFunc(o.Writes, func(w Write) bool { return w.Outcome == live.Running }); at >= 0 {
		return &o.Writes[at]
	}
	return nil
}

// Dropped reports whether the handle that the operation was to make was dropped, as its first write never ran.
func (o *Operation) Dropped() bool {
	return slices.ContainsFunc(o.Writes, func(w Write) bool { return w.Opens && w.Outcome == live.NotExecuted })
}

// Pending reports whether there is more to hear from Live about the operation.
func (o *Operation) Pending() bool {
	return o.Outcome == live.Running || o.InFlight() != nil || slices.ContainsFunc(o.Leases, func(l Lease) bool { return !l.Over() })
}

// Unsettled reports whether the operation is running or unknown, with no decision recorded.
func (o *Operation) Unsettled() bool {
	return o.Resolution == nil && o.Outcome.Unproved()
}

// MayHaveCreated reports whether planning the same again could make a second of something.
func (o *Operation) MayHaveCreated() bool {
	lostWrites := o.Salvaged && o.Set.Epoch != ""
	return o.Unsettled() && (lostWrites || slices.ContainsFunc(o.Writes, func(w Write) bool { return w.Creates && w.Outcome.Unproved() }))
}

// Effects returns what the writes that ran, or may have run, should have left true. Of two on one fact, the later counts.
func (o *Operation) Effects() []live.Effect {
	var effects []live.Effect
	for _, write := range o.Writes {
		if write.Outcome == live.Running || write.Outcome == live.NotExecuted {
			continue
		}
		for _, effect := range write.Effects {
			effect.Of = write.Receipt.IDOf(effect.Of)
			effects = slices.DeleteFunc(effects, func(earlier live.Effect) bool {
				return earlier.Of == effect.Of && (earlier.Name == effect.Name || effect.Absent)
			})
			effects = append(effects, effect)
		}
	}
	return effects
}

// Judge returns the outcome that the steps and writes prove.
func (o *Operation) Judge() live.Outcome {
	ran, done := false, true
	for _, write := range o.Writes {
		switch {
		case write.Tidies:
		case write.Outcome.Unproved():
			return write.Outcome
		case write.Outcome != live.NotExecuted:
			ran = true
		}
	}
	for _, step := range o.Steps {
		ran = ran || step.State == StepDone
		done = done && step.State == StepDone
	}
	switch {
	case done && ran:
		return live.Applied
	case !o.Stopped:
		return live.Running
	case o.Salvaged:
		return live.Unknown
	case ran:
		return live.Partial
	default:
		return live.NotExecuted
	}
}
