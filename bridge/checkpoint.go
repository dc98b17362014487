package bridge

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/bridge/internal/checkpoint"
	"github.com/reprise-live/reprise/comparison"
	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/live"
)

var _ = handle(api.SaveCheckpoint, (*Bridge).saveCheckpoint)

func (b *Bridge) saveCheckpoint(ctx context.Context, c call, in api.SaveCheckpointInput) (api.SavedCheckpoint, error) {
	saved, err := b.checkpoints.Save(ctx, checkpoint.Request{
		Task: storedTask(in.Task), Client: c.Client, Continues: in.Continues, Close: in.Close, DropCriteria: in.DropCriteria,
	})
	if unmet, refused := errors.AsType[checkpoint.UnmetError](err); refused {
		return api.SavedCheckpoint{}, cannotClose(unmet)
	} else if err != nil {
		return api.SavedCheckpoint{}, err
	}
	out := savedRecord(saved)
	if open := saved.Look.Open(); open != nil {
		if notice, _, err := b.saveNotice(ctx, open); err != nil {
			out.Warnings = append(out.Warnings, "Whether the Set needs saving is not known: "+err.Error())
		} else if notice != "" {
			out.Warnings = append(out.Warnings, notice)
		}
	}
	return out, nil
}

// tasksNamed is how many open tasks a sentence names.
const tasksNamed = 3

func savedRecord(saved *checkpoint.Saved) api.SavedCheckpoint {
	out := api.SavedCheckpoint{CheckpointID: saved.ID, Closed: saved.Body.Closed}
	for _, criterion := range saved.Criteria {
		if len(criterion.Evidence) > 0 {
			out.Criteria = append(out.Criteria, criterionRecord(criterion))
		}
	}
	for i, earlier := range saved.Supersedes {
		if i == 0 {
			out.Supersedes = earlier.ID
		} else {
			out.Warnings = append(out.Warnings, fmt.Sprintf("%s had the same objective, and is now part of this task.", earlier.ID))
		}
	}
	for _, text := range saved.Shed {
		out.Warnings = append(out.Warnings, fmt.Sprintf("The earlier criterion %s is not in the new list, and is recorded as dropped.", live.Quote(text)))
	}
	if out.OpenTasks = each(saved.Others, openTaskRecord); len(out.OpenTasks) > 0 {
		tasks := each(out.OpenTasks, func(t api.OpenTask) string { return t.CheckpointID + " (" + quoted(t.Objective) + ")" })
		out.Warnings = append(out.Warnings, "This begins a new task beside "+live.JoinFew(tasks, tasksNamed, ", ")+
			". If it is the same task, save it again with that id as continues, which joins the two and keeps their decisions and criteria.")
	}
	if silence := saved.Look.Silence; silence != nil {
		out.Warnings = append(out.Warnings, fmt.Sprintf("Live was not observed (%v), so this checkpoint has no baseline to tell changes against.", silence))
	}
	return out
}

func cannotClose(unmet []checkpoint.Criterion) error {
	open := each(unmet, func(c checkpoint.Criterion) string {
		return fmt.Sprintf("%s is %s (%s)", live.Quote(c.Text), c.State(), criterionRecord(c).Detail)
	})
	return api.Errorf(api.CodeNotEligible, "the task cannot be closed, and nothing was saved: %s. Give evidence that holds now, or name it in dropCriteria",
		strings.Join(open, "; ")).WithField("close").WithNext("save_checkpoint")
}

func storedTask(t api.Task) checkpoint.Task {
	claim := func(c api.Claim) checkpoint.Claim { return checkpoint.Claim(c) }
	return checkpoint.Task{
		Objective: t.Objective, NextAction: t.NextAction, CurrentState: t.CurrentState, Completed: each(t.Completed, claim),
		Decisions: t.Decisions, Constraints: t.Constraints, Risks: t.Risks, FailedAttempts: t.FailedAttempts,
		AcceptanceCriteria: each(t.AcceptanceCriteria, claim), Permissions: t.Permissions,
	}
}

func checkpointRecord(h *checkpoint.Handle) *api.Checkpoint {
	c, t := &h.Body, &h.Body.Task
	claim := func(c checkpoint.Claim) api.Claim { return api.Claim(c) }
	return &api.Checkpoint{
		CheckpointID: h.ID, Client: c.Client, SavedAt: h.CreatedAt, SetPath: c.Set.Path, Closed: c.Closed, DroppedCriteria: c.Dropped,
		SupersededBy: c.SupersededBy, Task: api.Task{
			Objective: t.Objective, NextAction: t.NextAction, CurrentState: t.CurrentState, Completed: each(t.Completed, claim),
			Decisions: t.Decisions, Constraints: t.Constraints, Risks: t.Risks, FailedAttempts: t.FailedAttempts,
			AcceptanceCriteria: each(t.AcceptanceCriteria, claim), Permissions: t.Permissions,
		},
	}
}

func openTaskRecord(h *checkpoint.Handle) api.OpenTask {
	return api.OpenTask{CheckpointID: h.ID, Objective: h.Body.Task.Objective, SetPath: h.Body.Set.Path, SavedAt: h.CreatedAt}
}

func criterionRecord(c checkpoint.Criterion) api.CriterionCheck {
	out := api.CriterionCheck{Text: c.Text, State: api.Check(c.State())}
	var details []string
	for _, e := range c.Evidence {
		out.Evidence = append(out.Evidence, api.Evidence{ID: e.ID, What: evidenceWords(e), State: api.Check(e.State), Code: string(e.Flaw)})
		if e.State != handles.Matched {
			details = append(details, e.ID+": "+flawWords(e))
		}
	}
	if out.Detail = strings.Join(details, "; "); len(c.Evidence) == 0 {
		out.Detail = "no evidence"
	}
	return out
}

// evidenceWords says what a piece of evidence is, so that its reader can judge whether it bears on the claim.
func evidenceWords(e checkpoint.Evidence) string {
	switch {
	case e.Comparison != nil && (e.Operation == nil || e.Operation.ID != e.ID):
		record := &e.Comparison.Body
		sides := each(checkpoint.Sides(e.Comparison), func(side comparison.SideView) string { return string(side.Letter) + " " + live.Quote(side.Name) })
		what := fmt.Sprintf("the %s comparison %s of %s", e.Comparison.Status, live.Quote(record.Name), live.JoinFew(sides, namesListed, ", "))
		if record.Winner != "" {
			what += ", won by " + string(record.Winner)
		}
		return what
	case e.Operation != nil:
		return fmt.Sprintf("the %s operation %s: %s", e.Operation.Outcome, e.Operation.Name, e.Operation.Summary)
	case e.Capture != nil:
		return fmt.Sprintf("the %s capture %s of %g beats", e.Capture.Status, live.Quote(e.Capture.Body.Name), e.Capture.Body.Beats)
	default:
		return "nothing that is on record"
	}
}

func flawWords(e checkpoint.Evidence) string {
	switch e.Flaw {
	case checkpoint.NotApplied:
		return "its outcome is " + string(e.Operation.Outcome)
	case checkpoint.NothingToCheck:
		return "it left nothing in Live that can be checked"
	case checkpoint.NotReadBack:
		return strings.Join(e.Operation.Readback.Differences, "; ")
	case checkpoint.NotAttached:
		return "it is " + string(e.Comparison.Status)
	case checkpoint.SideUnready:
		return sideTroubles(e.Comparison)
	case checkpoint.NoCandidate:
		return "it has no candidate left; finish it, or cite the operation that discarded them"
	case checkpoint.LevelsStale:
		return "the levels that it matched have gone stale"
	case checkpoint.NotComplete:
		return "the capture is " + string(e.Capture.Status)
	case checkpoint.Silent:
		return "the recording is digital silence"
	case checkpoint.AudioGone:
		return "neither the kept copy nor Live's file is as it was recorded"
	default:
		return "there is no such record"
	}
}

func sideTroubles(v *comparison.View) string {
	var troubles []string
	for _, side := range checkpoint.Sides(v) {
		if side.Missing {
			troubles = append(troubles, string(side.Letter)+" is missing")
		} else if side.State != comparison.Ready {
			troubles = append(troubles, fmt.Sprintf("%s is %s", side.Letter, side.State))
		}
	}
	return strings.Join(troubles, ", ")
}
