package resume

import (
	"fmt"
	"slices"
	"strings"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/live"
)

// lists returns the reply without its judgements.
func (s *Situation) lists() api.Resumption {
	out := api.Resumption{
		Observed: s.Observed, SaveNotice: s.SaveNotice, Checkpoint: s.Record, Criteria: slices.Clone(s.Criteria), LastStop: string(s.LastStop),
		OutsideEdits: s.outsideEdits(), NotObserved: slices.Clone(s.Difference.NotObserved), Leftovers: slices.Clone(s.Leftovers),
		Omitted: map[string]int{},
	}
	if s.Set != nil {
		out.SetPath = &s.Set.Song.Path
	}
	for _, rival := range s.Rivals {
		out.OpenTasks = append(out.OpenTasks, api.OpenTask{
			CheckpointID: rival.ID, Objective: rival.Body.Task.Objective, SetPath: rival.Body.Set.Path, SavedAt: rival.CreatedAt,
		})
	}
	for _, operation := range s.Recent {
		out.SinceCheckpoint = append(out.SinceCheckpoint, operation.brief())
	}
	if older := s.ranInAll() - len(s.Recent); older > 0 {
		out.Omitted["sinceCheckpoint"] = older
	}
	for _, operation := range s.Unfinished {
		brief := operation.brief()
		for _, step := range operation.Steps {
			if step.State != handles.StepDone {
				brief.StepsLeft = append(brief.StepsLeft, stepText(step))
			}
		}
		out.Operations = append(out.Operations, brief)
	}
	for i := range s.Comparisons {
		c := &s.Comparisons[i]
		brief := api.ComparisonBrief{ComparisonID: c.ComparisonID, Name: c.Name, Status: c.Status, Reason: c.Reason, Selected: c.Selected}
		for _, side := range sides(c) {
			brief.Sides = append(brief.Sides, api.SideBrief{Letter: side.Letter, Name: side.Name, State: side.State, Missing: side.Missing})
		}
		out.Comparisons = append(out.Comparisons, brief)
	}
	// What is cut for size is cut from the end, so the work of other Sets goes there.
	rank := map[string]int{"other_set": 1}
	slices.SortStableFunc(out.Comparisons, func(a, b api.ComparisonBrief) int { return rank[a.Status] - rank[b.Status] })
	for _, c := range s.Captures {
		out.Captures = append(out.Captures, api.CaptureBrief{
			CaptureID: c.CaptureID, Name: c.Name, Status: c.Status, Reason: c.Reason, RemainingSeconds: c.RemainingSeconds,
		})
	}
	return out
}

func stepText(step handles.Step) string {
	if step.State == handles.NotStarted {
		return step.Description
	}
	return step.Description + " (" + string(step.State) + ")"
}

func (o Operation) brief() api.OperationBrief {
	brief := api.OperationBrief{
		OperationID: o.ID, Name: o.Name, Summary: o.Summary, Outcome: api.Outcome(o.Outcome), Readback: api.Check(o.Readback.State),
	}
	if !o.Dropped() && o.Kind != "" {
		brief.HandleID = o.Handle
	}
	return brief
}

func (s *Situation) ranInAll() (n int) {
	for _, each := range s.Ran {
		n += each
	}
	return n
}

// shorten puts users' text on one line of bounded length.
func shorten(text string, most int) string {
	text = strings.Join(strings.Fields(text), " ")
	if len(text) <= most {
		return text
	}
	return strings.ToValidUTF8(text[:most], "") + "…"
}

func quoted(text string) string { return "“" + shorten(text, 100) + "”" }

func setLabel(path string) string {
	if path == "" {
		return "an unsaved Set"
	}
	return path
}

// summary says on its first line what landed and what was under way, and on its second what remains.
func (s *Situation) summary(out *api.Resumption) string {
	landed := "Nothing has been applied"
	if n := s.Ran[live.Applied]; n > 0 {
		landed = count(n, "operation") + " applied"
	} else if s.Ran[live.Partial] > 0 {
		landed = "Only part of " + count(s.Ran[live.Partial], "operation") + " was applied"
	} else if s.Ran[live.Running]+s.Ran[live.Unknown] > 0 {
		landed = "Nothing is known to have been applied"
	}
	if s.Checkpoint != nil {
		landed += " since the checkpoint"
	} else if s.Ran[live.Applied]+s.Ran[live.Partial] > 0 {
		landed += " lately"
	}
	if at := slices.IndexFunc(s.Recent, func(o Operation) bool { return o.Outcome == live.Applied }); at >= 0 {
		landed += ", last " + quoted(s.Recent[at].Summary)
		if s.Recent[at].Readback.State == handles.Changed && LeavesSomething(s.Recent[at].Operation) {
			landed += ", which no longer holds"
		}
	}
	var going []string
	for _, outcome := range []live.Outcome{live.Running, live.Partial, live.Unknown} {
		if n := len(slices.DeleteFunc(slices.Clone(s.Unfinished), func(o Operation) bool { return o.Outcome != outcome })); n > 0 {
			going = append(going, count(n, string(outcome)+" operation"))
		}
	}
	if n := len(s.Comparisons); n > 0 {
		going = append(going, count(n, "open comparison"))
	}
	if n := len(s.Captures); n > 0 {
		going = append(going, count(n, "unreleased capture"))
	}
	if going == nil {
		going = []string{"nothing"}
	}
	return fmt.Sprintf("%s. Under way: %s.\n%s", landed, strings.Join(going, ", "), s.remains(out))
}

func (s *Situation) remains(out *api.Resumption) string {
	var first string
	if out.Verdict == "ask" {
		return "Ask first: " + shorten(out.Question, 400)
	} else if out.FirstUnreconciled != nil {
		field := out.Fields[slices.IndexFunc(out.Fields, func(f api.FieldCheck) bool { return f.Field == *out.FirstUnreconciled })]
		first = "Reconcile first: " + strings.TrimRight(shorten(field.Detail, 200), ".") + ". "
	}
	switch {
	case s.Checkpoint == nil && !s.connected() && first == "":
		return "Live cannot be read, and no task is open."
	case s.Checkpoint == nil:
		return first + "No task is open, so what remains is for the user to say."
	case s.Checkpoint.Body.Closed:
		return first + "The task is closed."
	default:
		return first + "Next: " + shorten(s.Checkpoint.Body.Task.NextAction, 160)
	}
}

// SaveNotice says what is known about whether Reprise's last change is in a saved Set. Live does not tell whether a Set is modified.
func SaveNotice(path string, changed, saved bool) string {
	switch {
	case path == "":
		return "This Set has never been saved. Save it in Live, or its work and its handles' tags end with it."
	case changed && !saved:
		return "The Set's file is older than Reprise's last change. Save the Set in Live to keep that work."
	default:
		return ""
	}
}
