package resume

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/reprise-live/reprise/bridge/internal/checkpoint"
	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/handles/ledger"
	"github.com/reprise-live/reprise/live"
)

func task(objective string, permissions ...string) *checkpoint.Handle {
	return &checkpoint.Handle{ID: "task", Body: checkpoint.Checkpoint{
		Set: handles.SetRef{Epoch: "now"}, Task: checkpoint.Task{Objective: objective, Permissions: permissions},
	}}
}

func situation(in Request) *Situation {
	open := &live.Set{Epoch: "now"}
	return &Situation{
		Request: in, Look: handles.Look{Set: open}, Relate: func(ref handles.SetRef) handles.Relation { return ref.Relate(open) },
		Checkpoint: task("Choose a bass", "mute tracks", "play"), Since: "task",
	}
}

func judged(s *Situation) string {
	v := s.Judge()
	text := string(v.Decision)
	for _, each := range v.Obstacles() {
		text += fmt.Sprint(" ", each.Code, each.Stored)
	}
	return text
}

func TestOtherWordsAreForTheClientToJudgeAndOnlyALackIsForTheUser(t *testing.T) {
	reworded := []string{"Play", "muting is fine"}
	for _, each := range []struct {
		in   Request
		want string
	}{
		{Request{Objective: "choose a  bass.", Permissions: []string{"play", "Mute tracks", "record"}}, "continue"},
		{Request{Objective: "Pick the bass"}, "reconcile objective_in_other_words[Choose a bass]"},
		{Request{Permissions: reworded}, "reconcile permission_in_other_words[mute tracks]"},
		{Request{Objective: "Pick the bass", Permissions: reworded, Continues: "task"}, "continue"},
		{Request{Permissions: []string{"play"}}, "ask permission_lacking[mute tracks]"},
		{Request{Permissions: []string{"play"}, Continues: "task"}, "ask permission_lacking[mute tracks]"},
	} {
		assert.Equal(t, each.want, judged(situation(each.in)))
	}
}

func TestSeveralTasksAreForTheUserOnlyIfTheClientGivesNoGoal(t *testing.T) {
	s := situation(Request{})
	s.Checkpoint, s.Rivals = nil, []*checkpoint.Handle{task("Choose a bass"), task("Mix the drums")}
	assert.Equal(t, "ask several_tasks[]", judged(s))
	s.Objective = "Pick the bass"
	assert.Equal(t, "reconcile no_task_in_those_words[]", judged(s))
}

func TestNothingContinuesPastALeftover(t *testing.T) {
	s := situation(Request{})
	s.Checkpoint, s.Since, s.Leftovers = nil, "", []ledger.Leftover{{Seen: true}}
	assert.Equal(t, "reconcile leftovers[]", judged(s))
}

func TestAPartialOperationIsCompletedOnlyByOneThatDoesItsWork(t *testing.T) {
	operation := func(name string, outcome live.Outcome, creates bool) []*handles.Operation {
		return []*handles.Operation{{Name: name, Outcome: outcome, Writes: []handles.Write{{Creates: creates}}}}
	}
	prepare, level := operation("prepare", live.Partial, true)[0], operation("level", live.Partial, false)[0]
	assert.False(t, completed(prepare, operation("select", live.Applied, false), false))
	assert.False(t, completed(prepare, operation("prepare", live.NotExecuted, true), false))
	assert.True(t, completed(prepare, operation("prepare", live.Applied, true), true))
	assert.True(t, completed(prepare, operation("discard", live.Applied, false), true))
	assert.False(t, completed(level, operation("select", live.Applied, false), true))
	assert.True(t, completed(level, operation("level", live.Applied, false), true))
}

func TestARunOfPressesIsOneLineCountedFromTheCheckpoint(t *testing.T) {
	store, err := handles.Open(t.TempDir(), func(string, string) {})
	require.NoError(t, err)
	defer store.Close()
	require.NoError(t, store.Update(func(tx *handles.Tx) error {
		for i, name := range []string{press, press, press, "set_track", "set_track", press, press} {
			write := handles.Write{Outcome: live.Applied, Request: live.Write{Steps: []live.Step{live.Put(live.FactOf("a", live.FactMute), true)}}}
			require.NoError(t, tx.PutOperation(&handles.Operation{ID: fmt.Sprint(i), Name: name, Outcome: live.Applied, Writes: []handles.Write{write}}))
		}
		return nil
	}))
	oldest, err := handles.GetOperation(store, "0")
	require.NoError(t, err)
	_, counts, err := lines(store, oldest.Seq, -1)
	require.NoError(t, err)
	assert.Equal(t, []int{2, 1, 1, 2}, counts)
}

func TestClearingDeletesOneTrackAWriteAndWritesNothingUnproved(t *testing.T) {
	open := &live.Set{Epoch: "now", Tracks: []live.Track{{ID: "a", Content: &live.Content{}}, {ID: "b", Content: &live.Content{}}}}
	loan := &ledger.Loan{Operation: "op"}
	unproved := ledger.Leftover{Kind: ledger.HeldValue, Hold: live.Hold{Fact: live.FactOf("c", live.FactSolo)}, Loan: loan}
	plan := planClearing(open, []ledger.Leftover{
		{Kind: ledger.TemporaryTrack, Seen: true, Track: &open.Tracks[0], Loan: loan},
		{Kind: ledger.TemporaryTrack, Seen: true, Track: &open.Tracks[1], Loan: loan}, unproved,
	})
	require.Len(t, plan.Writes, 2)
	assert.Equal(t, []live.Step{live.DeleteTrack("b")}, plan.Writes[1].Steps)
	assert.Len(t, plan.Warnings, 1)
	assert.Empty(t, planClearing(open, []ledger.Leftover{unproved}).Writes)
}
