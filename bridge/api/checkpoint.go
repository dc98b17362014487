package api

import "time"

// SaveCheckpoint records a task so that a stranger can carry it on.
var SaveCheckpoint = declare[SaveCheckpointInput, SavedCheckpoint](Operation{
	Name: "save_checkpoint", Title: "Save a checkpoint", Writes: true,
	Description: "Record the task and observe the Set, so that resume_session can hand it to someone with no memory. Save after each milestone. " +
		"Evidence is operation, comparison or capture ids.",
})

// Task is a client's own account of its work.
type Task struct {
	Objective          string   `json:"objective" rule:"required" doc:"The same words continue a task"`
	NextAction         string   `json:"nextAction" rule:"required"`
	CurrentState       string   `json:"currentState,omitempty"`
	Completed          []Claim  `json:"completed,omitempty"`
	Decisions          []string `json:"decisions,omitempty"`
	Constraints        []string `json:"constraints,omitempty"`
	Risks              []string `json:"risks,omitempty"`
	FailedAttempts     []string `json:"failedAttempts,omitempty"`
	AcceptanceCriteria []Claim  `json:"acceptanceCriteria,omitempty"`
	Permissions        []string `json:"permissions,omitempty"`
}

// Claim is a statement and the ids of the operations and handles that back it.
type Claim struct {
	Text     string   `json:"text" rule:"required"`
	Evidence []string `json:"evidence,omitempty"`
}

// SaveCheckpointInput is a task's state, and whether it ends here.
type SaveCheckpointInput struct {
	Task
	Continues    string   `json:"continues,omitempty" doc:"A checkpointId of the same task. Lists left out carry over"`
	Close        bool     `json:"close,omitempty" doc:"End the task; each criterion must hold or be dropped"`
	DropCriteria []string `json:"dropCriteria,omitempty"`
}

// SavedCheckpoint names the new checkpoint.
type SavedCheckpoint struct {
	CheckpointID string `json:"checkpointId"`
	// Supersedes is the task's previous checkpoint.
	Supersedes string   `json:"supersedes,omitempty"`
	Closed     bool     `json:"closed"`
	Warnings   []string `json:"warnings"`
	// Criteria are those that cite evidence, each with what that evidence is.
	Criteria []CriterionCheck `json:"criteria,omitempty"`
	// OpenTasks is set when this begins a new task beside others that may be of the same Set.
	OpenTasks []OpenTask `json:"openTasks,omitempty"`
}

// Checkpoint is a task as it was saved, with what the daemon added.
type Checkpoint struct {
	CheckpointID string `json:"checkpointId"`
	Task
	Client          string    `json:"client"`
	SavedAt         time.Time `json:"savedAt"`
	SetPath         string    `json:"setPath"`
	Closed          bool      `json:"closed"`
	DroppedCriteria []string  `json:"droppedCriteria,omitempty"`
	// SupersededBy is the task's next checkpoint.
	SupersededBy string `json:"supersededBy,omitempty"`
	// ObservedAt is null when the checkpoint has no observation of the Set.
	ObservedAt *time.Time `json:"observedAt"`
}
