package resume

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/live"
)

func TestPartialOperationBlocksOnlyWhileSomethingIsLeft(t *testing.T) {
	operation := func(name string, outcome live.Outcome, creates bool) []*handles.Operation {
		return []*handles.Operation{{Name: name, Outcome: outcome, Writes: []handles.Write{{Creates: creates}}}}
	}
	prepare, level := operation("prepare", live.Partial, true)[0], operation("level", live.Partial, false)[0]
	assert.True(t, Outstanding(prepare, nil, false, true), "a checkpoint does not load a candidate")
	assert.True(t, Outstanding(prepare, operation("select", live.Applied, false), false, false))
	assert.True(t, Outstanding(prepare, operation("prepare", live.NotExecuted, true), false, false))
	assert.False(t, Outstanding(prepare, operation("prepare", live.Applied, true), true, false))
	assert.False(t, Outstanding(prepare, operation("discard", live.Applied, false), true, false))
	assert.True(t, Outstanding(level, operation("select", live.Applied, false), true, false))
	assert.False(t, Outstanding(level, operation("level", live.Applied, false), true, false))
	assert.False(t, Outstanding(level, nil, true, true))
}

func TestListsCarryOverUnlessTheyAreGiven(t *testing.T) {
	earlier := &Saved{Body: Checkpoint{Task: api.Task{
		Decisions: []string{"No plug-ins"}, Risks: []string{"Unsaved"}, AcceptanceCriteria: []api.Claim{{Text: "One"}, {Text: "Two"}},
	}}}
	in := api.SaveCheckpointInput{Task: api.Task{Risks: []string{}, AcceptanceCriteria: []api.Claim{{Text: "one."}}}}
	c, warnings, err := Compose(in, earlier)
	require.NoError(t, err)
	assert.Equal(t, api.Task{Decisions: []string{"No plug-ins"}, Risks: []string{}, AcceptanceCriteria: in.AcceptanceCriteria}, c.Task)
	assert.Equal(t, []string{"Two"}, c.Dropped)
	assert.Len(t, warnings, 1)

	in.Close = true
	c, _, err = Compose(in, earlier)
	require.NoError(t, err)
	assert.Equal(t, []string{"one.", "Two"}, criterionTexts(c.Task.AcceptanceCriteria), "closing sheds no criterion")

	in.CurrentState = strings.Repeat("x", largestTask)
	_, _, err = Compose(in, nil)
	assert.Equal(t, api.CodeLimitExceeded, api.AsError(err).Code)
}

func TestReplyStaysSmallWhateverHasHappenedAndKeepsTheTaskExact(t *testing.T) {
	long := strings.Repeat("é", 200)
	task := api.Task{
		Objective: "Choose", NextAction: long, Decisions: []string{long, long}, AcceptanceCriteria: []api.Claim{{Text: long}},
		CurrentState: strings.Repeat(long, 10), Risks: slices.Repeat([]string{long}, 20), Completed: slices.Repeat([]api.Claim{{Text: long}}, 20),
	}
	s := &Situation{
		Observed: api.Observed{Live: api.Connected}, Set: &live.Set{}, Relate: func(handles.SetRef) handles.Relation { return handles.SameEpoch },
		Choice: Choice{Checkpoint: &Saved{Body: Checkpoint{Task: task, Set: handles.SetRef{Epoch: firstEpoch}}}}, Record: &api.Checkpoint{Task: task},
		Criteria: CheckCriteria(task.AcceptanceCriteria, nil), Since: "checkpoint",
	}
	for i := range 300 {
		id, side := fmt.Sprint("id_", i), api.Side{Name: long, State: "failed"}
		operation := Operation{Operation: &handles.Operation{
			ID: id, Summary: long, Outcome: live.Partial, Steps: slices.Repeat([]handles.Step{{Description: long, State: handles.NotStarted}}, 16),
		}}
		s.Recent, s.Unfinished = append(s.Recent, operation), append(s.Unfinished, operation)
		s.Difference.Changes = append(s.Difference.Changes, api.Change{TrackName: long, Message: long})
		s.Difference.NotObserved = append(s.Difference.NotObserved, api.Unobserved{What: long})
		s.Comparisons = append(s.Comparisons, api.Comparison{ComparisonID: id, Name: long, Status: "detached", Alternatives: slices.Repeat([]api.Side{side}, 16)})
		s.Captures = append(s.Captures, Capture{Capture: api.Capture{CaptureID: id, Name: long, Status: "failed"}, Here: true})
	}
	out := Resume(s)
	text, err := api.Encode(out)
	require.NoError(t, err)
	assert.Less(t, len(text), 8000)
	assert.Equal(t, []any{task.NextAction, task.Decisions, task.AcceptanceCriteria},
		[]any{out.Checkpoint.NextAction, out.Checkpoint.Decisions, out.Checkpoint.AcceptanceCriteria})
	assert.Equal(t, 300, len(out.OutsideEdits)+out.Omitted["outsideEdits"])
	assert.Equal(t, 300, len(out.Operations)+out.Omitted["operations"])

	s.Input.Full = true
	full := Resume(s)
	assert.Equal(t, task, full.Checkpoint.Task)
	assert.Equal(t, out.Fields, full.Fields)
	assert.Len(t, full.OutsideEdits, 300)
}
