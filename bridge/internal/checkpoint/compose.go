package checkpoint

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/fault"
)

// largestTask keeps a checkpoint something that its reader can take in.
const largestTask = 64 << 10

// compose returns the checkpoint that a request asks for, after the earlier ones that it supersedes. A list that the
// request leaves out carries over. shed are the earlier criteria that it drops without naming them, which closing never does.
func compose(in Request, earlier []*Handle) (c Checkpoint, shed []string, err error) {
	c = Checkpoint{Task: in.Task, Client: in.Client, Closed: in.Close}
	task := &c.Task
	carry(task, earlier, func(t *Task) *[]Claim { return &t.Completed }, claimText)
	carry(task, earlier, func(t *Task) *[]Claim { return &t.AcceptanceCriteria }, claimText)
	carry(task, earlier, func(t *Task) *[]string { return &t.Decisions }, plainText)
	carry(task, earlier, func(t *Task) *[]string { return &t.Constraints }, plainText)
	carry(task, earlier, func(t *Task) *[]string { return &t.Risks }, plainText)
	carry(task, earlier, func(t *Task) *[]string { return &t.FailedAttempts }, plainText)
	carry(task, earlier, func(t *Task) *[]string { return &t.Permissions }, plainText)

	criteria := slices.Clone(task.AcceptanceCriteria)
	for _, h := range earlier {
		c.Dropped = append(c.Dropped, h.Body.Dropped...)
		for _, old := range h.Body.Task.AcceptanceCriteria {
			switch {
			case among(textsOf(criteria), old.Text):
			case in.Close || among(in.DropCriteria, old.Text):
				criteria = append(criteria, old)
			default:
				c.Dropped, shed = append(c.Dropped, old.Text), append(shed, old.Text)
			}
		}
	}
	for i, text := range in.DropCriteria {
		if !among(textsOf(criteria), text) && !among(c.Dropped, text) {
			return c, nil, fault.New(fault.InvalidArgument, "is not the text of a criterion; the task has [%s]", live.QuoteAll(textsOf(criteria))).
				WithField(fmt.Sprintf("dropCriteria[%d]", i))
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
	c.Dropped = Lacking(c.Dropped, textsOf(task.AcceptanceCriteria))
	if text, _ := json.Marshal(task); len(text) > largestTask { // strings always encode
		return c, nil, fault.New(fault.LimitExceeded, "this checkpoint has %d bytes of text, and the limit is %d", len(text), largestTask)
	}
	return c, shed, nil
}

func claimText(claim Claim) string { return claim.Text }
func plainText(text string) string { return text }

// carry fills a list that a task leaves out with those of the earlier checkpoints.
func carry[T any](task *Task, earlier []*Handle, list func(*Task) *[]T, text func(T) string) {
	into := list(task)
	if *into != nil {
		return
	}
	for _, h := range earlier {
		known := slices.Clone(*into)
		for _, item := range *list(&h.Body.Task) {
			if !slices.ContainsFunc(known, func(other T) bool { return SameWords(text(other), text(item)) }) {
				*into = append(*into, item)
			}
		}
	}
}
