package checkpoint

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/reprise-live/reprise/capture"
	"github.com/reprise-live/reprise/capture/take"
	"github.com/reprise-live/reprise/comparison"
	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/fault"
)

func TestListsCarryOverUnlessTheyAreGiven(t *testing.T) {
	earlier := []*Handle{{Body: Checkpoint{Task: Task{
		Decisions: []string{"No plug-ins"}, Risks: []string{"Unsaved"}, AcceptanceCriteria: []Claim{{Text: "One"}, {Text: "Two"}},
	}}}}
	in := Request{Task: Task{Risks: []string{}, AcceptanceCriteria: []Claim{{Text: "one."}}}}
	c, shed, err := compose(in, earlier)
	require.NoError(t, err)
	assert.Equal(t, Task{Decisions: []string{"No plug-ins"}, Risks: []string{}, AcceptanceCriteria: in.Task.AcceptanceCriteria}, c.Task)
	assert.Equal(t, []string{"Two"}, c.Dropped)
	assert.Equal(t, []string{"Two"}, shed)

	in.Close = true
	c, _, err = compose(in, earlier)
	require.NoError(t, err)
	assert.Equal(t, []string{"one.", "Two"}, textsOf(c.Task.AcceptanceCriteria), "closing sheds no criterion")

	in.Task.CurrentState = strings.Repeat("x", largestTask)
	_, _, err = compose(in, nil)
	assert.True(t, fault.Is(err, fault.LimitExceeded))
}

func TestContinuesJoinsTheSecondTaskThatOtherWordsBegan(t *testing.T) {
	open := &live.Set{Epoch: "now", Song: live.Song{Path: "/here.als"}}
	task := func(objective string, set handles.SetRef, decisions ...string) *Handle {
		return &Handle{ID: objective, Body: Checkpoint{Set: set, Task: Task{Objective: objective, Decisions: decisions}}}
	}
	choose, pick := task("Choose a bass", handles.RefOf(open), "No plug-ins"), task("Pick the bass", handles.RefOf(open), "no plug-ins.", "Mono")
	elsewhere := task("Mix", handles.SetRef{Epoch: "then", Path: "/there.als"})

	supersedes, others := continued([]*Handle{choose, elsewhere}, nil, "Pick the bass", open)
	assert.Empty(t, supersedes)
	assert.Equal(t, []*Handle{choose}, others, "the client is shown the task that it may have meant")

	supersedes, others = continued([]*Handle{pick, choose, elsewhere}, choose, "Pick the bass", open)
	assert.Equal(t, []*Handle{choose, pick}, supersedes)
	assert.Empty(t, others)
	c, _, err := compose(Request{}, supersedes)
	require.NoError(t, err)
	assert.Equal(t, []string{"No plug-ins", "Mono"}, c.Task.Decisions)
}

func TestEvidenceThatProvesNothingDoesNotHold(t *testing.T) {
	recorded := func(silent bool) *capture.View {
		v := &capture.View{Handle: &capture.Handle{}, Verdict: capture.Verdict{Status: capture.Complete}, Copy: "kept.wav"}
		v.Body.Evidence = &take.Evidence{Silent: silent}
		return v
	}
	sides := func(states ...comparison.State) *comparison.View {
		v := &comparison.View{Status: comparison.Attached}
		for _, state := range states {
			v.Sides = append(v.Sides, comparison.SideView{Side: &comparison.Side{State: state}})
		}
		return v
	}
	storeOnly := &Operation{Operation: &handles.Operation{Outcome: live.Applied}}
	for _, each := range []struct {
		Evidence
		want Flaw
	}{
		{Evidence{Capture: recorded(false)}, ""},
		{Evidence{Capture: recorded(true)}, Silent},
		{Evidence{Capture: recorded(true), Operation: storeOnly}, Silent},
		{Evidence{Operation: storeOnly}, NothingToCheck},
		{Evidence{Comparison: sides(comparison.Ready, comparison.Ready)}, ""},
		{Evidence{Comparison: sides(comparison.Ready, comparison.Failed)}, SideUnready},
		{Evidence{Comparison: sides(comparison.Ready)}, NoCandidate},
		{Evidence{}, NoRecord},
	} {
		each.judge()
		assert.Equal(t, each.want, each.Flaw)
		assert.Equal(t, each.want == "", Criterion{Evidence: []Evidence{each.Evidence}}.holds())
	}
	assert.False(t, Criterion{}.holds())
}
