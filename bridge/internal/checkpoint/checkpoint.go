// Package checkpoint keeps a client's account of its task beside a reading of the Set, so that someone with
// no memory can carry the task on. It also weighs the evidence that an account cites.
//
// Saving a checkpoint writes nothing to Live. Reprise cannot judge what words mean, so it compares them only as
// text, and shows a client the stored wording wherever the two differ.
package checkpoint

import (
	"slices"
	"strings"

	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/live"
)

// Kind is what the store calls a checkpoint.
const Kind = "checkpoint"

// Shelf holds the checkpoints.
var Shelf = handles.Shelf[Checkpoint]{Kind: Kind, Field: "checkpointId", Lister: "resume_session"}.Declared()

// Handle is a checkpoint on its shelf. It is open while it is the newest of a task that has not been closed.
type Handle = handles.Handle[Checkpoint]

// Checkpoint is the stored body of a checkpoint. Its JSON is part of the stored format.
type Checkpoint struct {
	Task   Task   `json:"task"`
	Client string `json:"client"`
	// Set is the Set that was open, or with Live closed the one last seen. It is empty if there has been none.
	Set handles.SetRef `json:"set,omitzero"`
	// Position is that of the journal just before Live was read.
	Position     int64    `json:"position"`
	Closed       bool     `json:"closed,omitempty"`
	Dropped      []string `json:"dropped,omitempty"`
	SupersededBy string   `json:"supersededBy,omitempty"`
}

// Task is a client's own account of its work.
type Task struct {
	Objective          string   `json:"objective"`
	NextAction         string   `json:"nextAction"`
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
	Text     string   `json:"text"`
	Evidence []string `json:"evidence,omitempty"`
}

// References says what the store must keep for a checkpoint: its evidence, and all that has been done since.
func (c *Checkpoint) References() handles.References {
	refs := handles.References{Epochs: []live.Epoch{c.Set.Epoch}, JournalAfter: &c.Position}
	for _, claim := range slices.Concat(c.Task.Completed, c.Task.AcceptanceCriteria) {
		refs.Records = append(refs.Records, claim.Evidence...)
	}
	return refs
}

// SameWords compares two texts without regard to case, spacing or a final full stop.
func SameWords(a, b string) bool {
	tidy := func(text string) string { return strings.TrimRight(strings.Join(strings.Fields(text), " "), ".") }
	return strings.EqualFold(tidy(a), tidy(b))
}

func among(texts []string, text string) bool {
	return slices.ContainsFunc(texts, func(each string) bool { return SameWords(each, text) })
}

// Lacking returns the wanted texts that are not among the given ones in the same words.
func Lacking(wanted, given []string) []string {
	return slices.DeleteFunc(slices.Clone(wanted), func(text string) bool { return among(given, text) })
}

func textsOf(claims []Claim) []string {
	texts := make([]string, len(claims))
	for i, claim := range claims {
		texts[i] = claim.Text
	}
	return texts
}
