package api

import "time"

// ResumeSession says what landed, what changed, what is unknown and what remains.
var ResumeSession = declare[ResumeInput, Resumption](Operation{
	Name: "resume_session", Title: "Resume",
	Description: "Call first, and after any interruption: the saved task, what landed, what is unknown, unfinished or lost work and outside edits. " +
		"verdict is continue, reconcile (inspect the differences first) or ask (put its question to the user). Changes nothing; works with Live closed.",
})

// ClearLeftovers puts back what a lease could not.
var ClearLeftovers = declare[ClearLeftoversInput, WriteReply](Operation{
	Name: "clear_leftovers", Title: "Clear leftovers", Destructive: true, Idempotent: true, Surfaces: forPeople,
	Description: "Put back the solos, mutes and other temporary values that an operation left behind when Live died or the Set was saved under it. " +
		"It deletes the temporary track of a level match. Whatever someone has changed since is left alone. resume_session lists them.",
})

// ClearLeftoversInput names the operation that left values behind.
type ClearLeftoversInput struct {
	OperationID string `json:"operationId" rule:"required"`
	Confirm
}

// ResumeInput holds what the caller can restate. All of it is optional.
type ResumeInput struct {
	CheckpointID    string   `json:"checkpointId,omitempty"`
	Continues       string   `json:"continues,omitempty" doc:"A checkpointId whose stored wording means your objective and permissions"`
	Objective       string   `json:"objective,omitempty" doc:"The goal now"`
	Permissions     []string `json:"permissions,omitempty" doc:"What the user allows now"`
	PreviousContext string   `json:"previousContext,omitempty" rule:"max=100000" doc:"Only a hint of what to inspect"`
	Full            bool     `json:"full,omitempty" doc:"Omit nothing for size"`
}

// Resumption is the truth about interrupted work, computed afresh for each call.
// Its lists are brief; the get_ operations give each record in full.
type Resumption struct {
	Verdict string `json:"verdict" enum:"continue,reconcile,ask"`
	Summary string `json:"summary"`
	// Question is what to put to the user when the verdict is ask.
	Question string `json:"question,omitempty"`
	Observed
	SetPath           *string      `json:"setPath"`
	SaveNotice        string       `json:"saveNotice,omitempty"`
	SaveCode          string       `json:"saveCode,omitempty"`
	Fields            []FieldCheck `json:"fields"`
	FirstUnreconciled *string      `json:"firstUnreconciled"`
	Checkpoint        *Checkpoint  `json:"checkpoint"`
	// OpenTasks lists the choices when no one checkpoint is clearly meant.
	OpenTasks []OpenTask       `json:"openTasks"`
	Criteria  []CriterionCheck `json:"criteria"`
	// LastStop is how the previous daemon ended.
	LastStop string `json:"lastStop" enum:"clean,killed,none"`
	// LiveStop is how this Set last closed. LostWork is what it had then and lacks now, which is in no outside edit.
	LiveStop string          `json:"liveStop" enum:"crashed,closed,none,unknown"`
	LostWork []LostItemBrief `json:"lostWork"`
	// SinceCheckpoint lists what ran after the checkpoint, newest first; with no checkpoint, the last few operations.
	SinceCheckpoint []OperationBrief `json:"sinceCheckpoint"`
	// Operations lists those that are running, partial or unknown.
	Operations   []OperationBrief  `json:"operations"`
	Comparisons  []ComparisonBrief `json:"comparisons"`
	Captures     []CaptureBrief    `json:"captures"`
	OutsideEdits []Change          `json:"outsideEdits"`
	NotObserved  []Unobserved      `json:"notObserved"`
	// Leftovers are what a lease could not put back, with the call that clears each.
	Leftovers []Leftover `json:"leftovers"`
	// Omitted counts, by list, the items left out to keep the reply short.
	Omitted map[string]int `json:"omitted,omitempty"`
	Next    []NextCall     `json:"next"`
}

// FieldCheck says whether one premise of the task still holds.
type FieldCheck struct {
	Field  string `json:"field" enum:"goal,target,permission,sideEffects"`
	State  Check  `json:"state"`
	Detail string `json:"detail,omitempty"`
	// Codes name what Detail says, for a program.
	Codes []string `json:"codes,omitempty"`
	// Stored is the checkpoint's wording of the objective or permissions that were not restated in it.
	Stored []string `json:"stored,omitempty"`
}

// CriterionCheck is an acceptance criterion checked against Live now.
type CriterionCheck struct {
	Text     string     `json:"text"`
	State    Check      `json:"state"`
	Detail   string     `json:"detail,omitempty"`
	Evidence []Evidence `json:"evidence,omitempty"`
}

// Evidence is a record that a criterion cites. State says whether it holds; whether it bears on the criterion is for the reader to judge from What.
type Evidence struct {
	ID    string `json:"id"`
	What  string `json:"what"`
	State Check  `json:"state"`
	// Code names why it does not hold.
	Code string `json:"code,omitempty"`
}

// OpenTask is the newest checkpoint of a task that is not closed.
type OpenTask struct {
	CheckpointID string    `json:"checkpointId"`
	Objective    string    `json:"objective"`
	SetPath      string    `json:"setPath"`
	SavedAt      time.Time `json:"savedAt"`
}

// OperationBrief is an [OperationRecord] in short.
type OperationBrief struct {
	OperationID string   `json:"operationId"`
	Name        string   `json:"name"`
	Summary     string   `json:"summary"`
	Outcome     Outcome  `json:"outcome"`
	Readback    Check    `json:"readback"`
	StepsLeft   []string `json:"stepsLeft,omitempty"`
	HandleID    string   `json:"handleId,omitempty"`
	// Count is set for a run of presses, of which this is the last.
	Count int `json:"count,omitempty"`
}

// ComparisonBrief is a [Comparison] in short.
type ComparisonBrief struct {
	ComparisonID string      `json:"comparisonId"`
	Name         string      `json:"name"`
	Status       string      `json:"status"`
	Reason       string      `json:"reason,omitempty"`
	Selected     *string     `json:"selected"`
	Sides        []SideBrief `json:"sides,omitempty"`
}

// SideBrief is a [Side] in short.
type SideBrief struct {
	Letter  string `json:"letter"`
	Name    string `json:"name"`
	State   string `json:"state"`
	Missing bool   `json:"missing,omitempty"`
}

// CaptureBrief is a [Capture] in short.
type CaptureBrief struct {
	CaptureID        string   `json:"captureId"`
	Name             string   `json:"name"`
	Status           string   `json:"status"`
	Reason           *string  `json:"reason"`
	RemainingSeconds *float64 `json:"remainingSeconds"`
}

// Leftover is something that was set for the time being and never put back.
type Leftover struct {
	NextCall
	// State is changed if Live has it so now, and not_observed if that could not be checked.
	State Check `json:"state"`
	// OperationID is the operation that left it.
	OperationID string         `json:"operationId,omitempty"`
	Items       []LeftoverItem `json:"items,omitempty"`
}

// LeftoverItem is one value or track that was left behind.
type LeftoverItem struct {
	// TrackName is empty for a value of the Set itself.
	TrackName string `json:"trackName,omitempty"`
	// Kind is track, or the name of a value, such as solo, arm, mute or loop.
	Kind string `json:"kind"`
}

// NextCall is a call worth making, and why.
type NextCall struct {
	Call      string         `json:"call"`
	Arguments map[string]any `json:"arguments"`
	Why       string         `json:"why"`
}
