package bridge

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/bridge/internal/checkpoint"
	"github.com/reprise-live/reprise/bridge/internal/resume"
	"github.com/reprise-live/reprise/capture"
	"github.com/reprise-live/reprise/comparison"
	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/handles/ledger"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/diff"
	"github.com/reprise-live/reprise/live/say"
)

func quietSituation() *resume.Situation {
	return &resume.Situation{Look: handles.Look{Set: &live.Set{}}, Relate: func(handles.SetRef) handles.Relation { return handles.SameEpoch }}
}

func TestAResumptionStaysSmallWhateverHasHappenedAndKeepsTheTaskExact(t *testing.T) {
	long := strings.Repeat("é", 200)
	task := api.Task{
		Objective: "Choose", NextAction: long, Decisions: []string{long, long}, AcceptanceCriteria: []api.Claim{{Text: long}},
		CurrentState: strings.Repeat(long, 10), Risks: slices.Repeat([]string{long}, 20), Completed: slices.Repeat([]api.Claim{{Text: long}}, 20),
	}
	s := quietSituation()
	s.Checkpoint = &checkpoint.Handle{Body: checkpoint.Checkpoint{Task: storedTask(task), Set: handles.SetRef{Epoch: "now"}}}
	s.Criteria, s.Since, s.Ran = []checkpoint.Criterion{{Text: long}}, "checkpoint", map[live.Outcome]int{live.Applied: 3000}
	for i := range 300 {
		id := fmt.Sprint("id_", i)
		place := diff.Place{Track: &live.Track{ID: live.TrackID(id), Name: long}}
		operation := checkpoint.Operation{Operation: &handles.Operation{
			ID: id, Summary: long, Outcome: live.Partial, Steps: slices.Repeat([]handles.Step{{Description: long, State: handles.NotStarted}}, 16),
		}}
		s.Recent, s.Unfinished = append(s.Recent, resume.Line{Operation: operation, Count: 10}), append(s.Unfinished, operation)
		s.Account.Entries = append(s.Account.Entries, ledger.Entry{Change: diff.Change{Field: diff.Mute, Now: place}})
		s.Account.Unseen = append(s.Account.Unseen, diff.Unseen{Field: diff.Automation, Reason: diff.LanesUnread, Place: place})
		side := comparison.SideView{Side: &comparison.Side{Name: long, State: comparison.Failed}}
		s.Comparisons = append(s.Comparisons, &comparison.View{
			Handle: &comparison.Handle{ID: id}, Status: comparison.Detached, Reason: say.F("%s", long), Sides: slices.Repeat([]comparison.SideView{side}, 16),
		})
		s.Captures = append(s.Captures, &capture.View{Handle: &capture.Handle{ID: id}, Verdict: capture.Verdict{Status: capture.Failed}})
		s.Leftovers = append(s.Leftovers, ledger.Leftover{Kind: ledger.TemporaryTrack, Hold: live.Hold{TrackName: long}, Loan: &ledger.Loan{Operation: id}})
	}
	full, out := resumptionOf(s, api.MCP), resumptionOf(s, api.MCP)
	fit(&out)
	text, err := api.Encode(out)
	require.NoError(t, err)
	assert.Less(t, len(text), 8000)
	assert.Equal(t, []any{task.NextAction, task.Decisions, task.AcceptanceCriteria},
		[]any{out.Checkpoint.NextAction, out.Checkpoint.Decisions, out.Checkpoint.AcceptanceCriteria})
	assert.Equal(t, 300, len(out.OutsideEdits)+out.Omitted["outsideEdits"])
	assert.Equal(t, 3000, 10*len(out.SinceCheckpoint)+out.Omitted["sinceCheckpoint"])
	assert.Equal(t, task, full.Checkpoint.Task)
	assert.Equal(t, full.Fields, out.Fields)
}

func TestTheSummaryCountsEveryOperationThoughItListsFew(t *testing.T) {
	s := quietSituation()
	s.Ran = map[live.Outcome]int{live.Applied: 51, live.NotExecuted: 1}
	s.Recent = []resume.Line{{Operation: checkpoint.Operation{Operation: &handles.Operation{Summary: "Hear B", Outcome: live.Applied}}, Count: 40}}
	out := resumptionOf(s, api.MCP)
	assert.Contains(t, out.Summary, "51 operations applied")
	assert.Equal(t, []int{40, 12}, []int{out.SinceCheckpoint[0].Count, out.Omitted["sinceCheckpoint"]})
}

func TestWhatIsNotObservedIsOneLineForEachReason(t *testing.T) {
	var account ledger.Account
	for i := range 20 {
		track := &live.Track{ID: live.TrackID(fmt.Sprint(i)), Name: fmt.Sprint("T", i)}
		account.Unseen = append(account.Unseen, diff.Unseen{Field: diff.Automation, Reason: diff.LanesUnread, Place: diff.Place{Track: track}})
	}
	account.Unseen = append(account.Unseen, diff.Unseen{Field: diff.Clip, Reason: ledger.ResultUnread, Place: account.Unseen[0].Place})
	lines := unobservedRecords(account, nil)
	require.Len(t, lines, 2)
	assert.Equal(t, []any{20, "automation", "T0, T1, T2, T3, T4, T5, T6, T7, and 12 more"}, []any{lines[0].Count, lines[0].What, lines[0].TrackName})
	assert.Len(t, lines[0].TrackIDs, 20)
	assert.Equal(t, api.TrackID("0"), lines[1].TrackID)
	assert.Equal(t, wholeSet, unobservedRecords(ledger.Account{Uncompared: ledger.AnotherSet}, nil)[0].Code)
}

func TestAnUndoingIsToldAgainstWhatTheOperationLeft(t *testing.T) {
	change := diff.Change{Kind: diff.Edited, Field: diff.Mute, Now: diff.Place{Track: &live.Track{Name: "Bass"}}, New: diff.Value{Text: "off"}}
	record := entryRecords([]ledger.Entry{{Change: change, Undoes: "op_1"}})[0]
	assert.Equal(t, []string{"Bass: mute is off, not as op_1 left it", "op_1", ""}, []string{record.Message, record.Undoes, record.OperationID})
}

func TestAnAgentIsGivenOnlyCallsThatItHasForProvedLeftovers(t *testing.T) {
	s := quietSituation()
	off := live.Value{RawMessage: []byte("false")}
	for _, fact := range []live.Property{live.FactSolo, live.FactMute} {
		hold := live.Hold{Fact: live.FactOf("reverb", fact), Back: off}
		s.Leftovers = append(s.Leftovers, ledger.Leftover{Kind: ledger.HeldValue, Hold: hold, Seen: true, Loan: &ledger.Loan{Operation: "op_1"}})
	}
	forAgent, forPerson := leftoverRecords(s, api.MCP), leftoverRecords(s, api.HTTP)
	require.Len(t, forAgent, 1)
	assert.Equal(t, map[string]any{"trackId": "reverb", "solo": false, "mute": false}, forAgent[0].Arguments)
	require.Len(t, forPerson, 1)
	assert.Equal(t, api.ClearLeftovers.Name, forPerson[0].Call)
}

func TestEvidenceSaysWhatItIsBesideItsCriterion(t *testing.T) {
	muted := &checkpoint.Operation{Operation: &handles.Operation{Name: "set_track", Summary: `Mute "Drums"`, Outcome: live.Applied}}
	record := criterionRecord(checkpoint.Criterion{
		Text: "The bass is recorded", Evidence: []checkpoint.Evidence{{ID: "op_1", State: handles.Matched, Operation: muted}},
	})
	assert.Equal(t, []api.Evidence{{ID: "op_1", What: `the applied operation set_track: Mute "Drums"`, State: api.Matched}}, record.Evidence)
}
