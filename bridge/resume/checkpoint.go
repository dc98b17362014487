package resume

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/handles"
)

// largestTask keeps a checkpoint something that its reader can take in.
const largestTask = 64 << 10

// Checkpoint is the stored body of a checkpoint. Its JSON is part of the stored format.
type Checkpoint struct {
	Task   api.Task `json:"task"`
	Client string   `json:"client"`
	// Set is the Set that was open, or with Live closed the one last seen. It is empty if there has been none.
	Set handles.SetRef `json:"set,omitzero"`
	// Position is that of the journal just before Live was read.
	Position     int64    `json:"position"`
	Closed       bool     `json:"closed,omitempty"`
	Dropped      []string `json:"dropped,omitempty"`
	SupersededBy string   `json:"supersededBy,omitempty"`
}

// Saved is a checkpoint on its shelf. It is open while it is the newest of a task that has not been closed.
type Saved = handles.Handle[Checkpoint]

// Shelf holds the checkpoints.
var Shelf = handles.Shelf[Checkpoint]{Kind: "checkpoint", Field: "checkpointId", Lister: "resume_session"}.Declared()

// sameWords compares two texts without regard to case, spacing or a final full stop.
func sameWords(a, b string) bool {
	tidy := func(text string) string { return strings.TrimRight(strings.Join(strings.Fields(text), " "), ".") }
	return strings.EqualFold(tidy(a), tidy(b))
}

func among(texts []string, text string) bool {
	return slices.ContainsFunc(texts, func(each string) bool { return sameWords(each, text) })
}

func criterionTexts(criteria []api.Claim) []string {
	texts := make([]string, len(criteria))
	for i, criterion := range criteria {
		texts[i] = criterion.Text
	}
	return texts
}

// Compose returns the checkpoint that a call asks for. earlier is the task's previous one, or nil.
// A list that the call leaves out carries over, and closing never sheds a criterion that is not dropped by name.
func Compose(in api.SaveCheckpointInput, earlier *Saved) (c Checkpoint, warnings []string, err error) {
	c = Checkpoint{Task: in.Task, Closed: in.Close}
	task := &c.Task
	var before api.Task
	if earlier != nil {
		before, c.Dropped = earlier.Body.Task, slices.Clone(earlier.Body.Dropped)
	}
	carry(&task.Completed, before.Completed)
	carry(&task.Decisions, before.Decisions)
	carry(&task.Constraints, before.Constraints)
	carry(&task.Risks, before.Risks)
	carry(&task.FailedAttempts, before.FailedAttempts)
	carry(&task.Permissions, before.Permissions)
	carry(&task.AcceptanceCriteria, before.AcceptanceCriteria)

	criteria := slices.Clone(task.AcceptanceCriteria)
	for _, old := range before.AcceptanceCriteria {
		switch {
		case among(criterionTexts(criteria), old.Text):
		case in.Close || among(in.DropCriteria, old.Text):
			criteria = append(criteria, old)
		default:
			c.Dropped = append(c.Dropped, old.Text)
			warnings = append(warnings, fmt.Sprintf("The earlier criterion %q is not in the new list, and is recorded as dropped.", old.Text))
		}
	}
	for i, text := range in.DropCriteria {
		if !among(criterionTexts(criteria), text) && !among(c.Dropped, text) {
			return c, nil, api.Invalid(fmt.Sprintf("dropCriteria[%d]", i), "is not the text of a criterion; the task has %q", criterionTexts(criteria))
		}
	}
	task.AcceptanceCriteria = nil
	for _, criterion := range criteria {
		if among(in.DropCriteria, criterion.Text) {
			c.Dropped = append(c.Dropped, criterion.Text)
		} else {
			task.AcceptanceCriteria = append(task.AcceptanceCriteria, criterion)
		}
	}
	c.Dropped = slices.DeleteFunc(c.Dropped, func(text string) bool { return among(criterionTexts(task.AcceptanceCriteria), text) })
	if text, _ := json.Marshal(task); len(text) > largestTask { // strings always encode
		return c, nil, api.Errorf(api.CodeLimitExceeded, "this checkpoint has %d bytes of text, and the limit is %d", len(text), largestTask)
	}
	return c, warnings, nil
}

func carry[T any](list *[]T, earlier []T) {
	if *list == nil {
		*list = earlier
	}
}

// MayClose refuses to end a task while one of its criteria is not known to hold.
func MayClose(criteria []api.CriterionCheck) error {
	var open []string
	for _, criterion := range criteria {
		if criterion.State != api.Matched {
			open = append(open, fmt.Sprintf("%q is %s (%s)", criterion.Text, criterion.State, criterion.Detail))
		}
	}
	if open == nil {
		return nil
	}
	return api.Errorf(api.CodeNotEligible, "the task cannot be closed, and nothing was saved: %s. Give evidence that holds now, or name it in dropCriteria",
		strings.Join(open, "; ")).WithField("close").WithNext("save_checkpoint")
}
