package bridge

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/bridge/internal/checkpoint"
	"github.com/reprise-live/reprise/bridge/internal/resume"
	"github.com/reprise-live/reprise/capture"
	"github.com/reprise-live/reprise/comparison"
	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/live"
)

// wordVerdict adds the verdict, its checks and the next calls to a reply that has its lists.
func wordVerdict(out *api.Resumption, s *resume.Situation) {
	verdict := s.Judge()
	out.Verdict = string(verdict.Decision)
	for _, check := range verdict.Checks {
		field := api.FieldCheck{Field: string(check.Premise), State: api.Check(check.State)}
		var details []string
		if check.Caveat != "" {
			field.Codes, details = []string{string(check.Caveat)}, []string{caveatWords(check)}
		}
		for _, obstacle := range check.Obstacles {
			detail, next := obstacleWords(s, obstacle)
			field.Codes, details = appendNew(field.Codes, string(obstacle.Code)), appendNew(details, detail)
			field.Stored, out.Next = append(field.Stored, obstacle.Stored...), append(out.Next, next...)
			out.FirstUnreconciled = cmp.Or(out.FirstUnreconciled, new(field.Field))
			if obstacle.ForUser() && out.Question == "" {
				out.Question = question(s, obstacle)
			}
		}
		field.Detail = strings.Join(details, "; ")
		out.Fields = append(out.Fields, field)
	}
	listed := map[string]bool{}
	out.Next = slices.DeleteFunc(append(out.Next, onwardCalls(s, out)...), func(c api.NextCall) bool {
		key := fmt.Sprint(c.Call, c.Arguments)
		repeated := listed[key]
		listed[key] = true
		return repeated
	})
}

func callTo(name, argument, id, why string) []api.NextCall {
	call := api.NextCall{Call: name, Why: why}
	if argument != "" {
		call.Arguments = map[string]any{argument: id}
	}
	return []api.NextCall{call}
}

func caveatWords(check resume.Check) string {
	if check.Caveat == resume.NotRestated && check.Premise == resume.Permission {
		return "Reprise cannot see what the user allows: check it yourself; resuming allows nothing new"
	}
	return map[resume.Code]string{
		resume.NotRestated:    "Reprise cannot see the goal: check it against what the user asks for now",
		resume.Vouched:        "in other words, as you judged by passing continues",
		resume.NothingToGoBy:  "there is no checkpoint or attached comparison to compare with",
		resume.OnlyLikely:     "nothing that was read differs, but some tracks are only likely to be the earlier ones",
		resume.SomeUnobserved: "in all that could be read; see notObserved",
	}[check.Caveat]
}

var unfinishedAdvice = map[live.Outcome]string{
	live.Running: "Wait for its outcome, with waitSeconds; do not repeat it",
	live.Unknown: "Inspect the Set, then record what you saw with resolve_operation",
	live.Partial: "It is never continued: plan what is left afresh, or finish its handle",
}

// obstacleWords gives an obstacle's phrase, and the call that deals with it, if there is one.
func obstacleWords(s *resume.Situation, o resume.Obstacle) (detail string, next []api.NextCall) {
	resuming := api.ResumeSession.Name
	switch o.Code {
	case resume.SeveralTasks:
		return live.Count(len(s.Rivals), "task") + " are open",
			callTo(resuming, "checkpointId", s.Rivals[0].ID, "With the checkpointId of the task that is meant; this is the newest")
	case resume.NoTaskInWords:
		return "no open task has the objective in those words: judge which of openTasks it is, if any",
			callTo(resuming, "continues", s.Rivals[0].ID, "With the checkpointId of the task that is meant; this is the newest")
	case resume.Superseded:
		return "the task has a newer checkpoint", callTo(resuming, "checkpointId", s.Checkpoint.Body.SupersededBy, "The task's next checkpoint")
	case resume.GoalReworded:
		return "the checkpoint's objective is " + storedWords(o) + ": judge whether that is the same task before following nextAction",
			callTo(resuming, "continues", s.Checkpoint.ID, "If its stored wording means what you restated. Pass continues to save_checkpoint too")
	case resume.PermissionReworded:
		return "the task needs " + storedWords(o) + ": judge whether what you restated allows that, and ask the user if it does not",
			callTo(resuming, "continues", s.Checkpoint.ID, "If its stored wording means what you restated. Pass continues to save_checkpoint too")
	case resume.PermissionLacking:
		return "the task needs what was not restated: " + storedWords(o), nil
	case resume.LiveSilent:
		return s.Silence.Error(), callTo(api.GetLiveState.Name, "", "", "Resume again once Live answers")
	case resume.SetNeverSeen:
		return "the checkpoint was saved before any Set had been seen", nil
	case resume.SetUnproved:
		return live.SetLabel(s.Set.Song.Path) + " may be the checkpoint's Set, but that is not proved",
			callTo(api.SaveCheckpoint.Name, "continues", s.Checkpoint.ID, "If it is that Set, carry the task over: add its objective and nextAction")
	case resume.AnotherSet:
		return "the work belongs to " + live.SetLabel(o.SetPath) + ", but " + live.SetLabel(s.Set.Song.Path) + " is open", nil
	case resume.UnsavedSet:
		return "an unsaved Set cannot be recognised once it has been closed", nil
	case resume.ComparisonLoose:
		return "a comparison is " + string(o.Comparison.Status),
			lookAt(comparison.Kind, o.Comparison.ID, "Its likely tracks; adopt them with replaces, or finish it")
	case resume.SideMissing:
		return "a comparison has lost a track",
			lookAt(comparison.Kind, o.Comparison.ID, sideTroubles(o.Comparison)+"; discard that side, or finish the comparison")
	case resume.OperationUnfinished:
		return "an operation is " + string(o.Operation.Outcome), lookAt(handles.OperationKind, o.Operation.ID, unfinishedAdvice[o.Operation.Outcome])
	case resume.CaptureUnderWay:
		return "a capture is " + string(o.Capture.Status),
			lookAt(capture.Kind, o.Capture.ID, fmt.Sprintf("Look again in %.0f s; it ends by itself", *cmp.Or(o.Capture.RemainingSeconds(), new(0.0))+1))
	case resume.CaptureWentWrong:
		return "a capture is " + string(o.Capture.Status),
			lookAt(capture.Kind, o.Capture.ID, "It is "+string(o.Capture.Status)+"; release it with finish_live_audio_capture")
	case resume.LeftBehind:
		return "temporary values were left behind", nil
	case resume.EditedOutside:
		return live.Count(len(entryRecords(s.OutsideEdits())), "outside edit"),
			lookAt(checkpoint.Kind, s.Since, "Keep the producer's edits, then accept them with save_checkpoint")
	case resume.NotCompared:
		if s.Open() != nil {
			next = lookAt(checkpoint.Kind, s.Since, "What could not be compared; look at it, then take a new baseline with save_checkpoint")
		}
		return "not all of the Set could be compared", next
	case resume.CrashLoss:
		return "a crash took " + live.Count(s.LostInCrash, "unsaved item"), nil
	case resume.WorkLost:
		return "applied work is not in the Set", nil
	case resume.EvidenceFails:
		return "a criterion's evidence does not hold", nil
	default:
		return string(o.Code), nil
	}
}

func storedWords(o resume.Obstacle) string {
	return live.JoinFew(each(o.Stored, quoted), tasksNamed, ", ")
}

// question words an obstacle that only the user can settle.
func question(s *resume.Situation, o resume.Obstacle) string {
	switch o.Code {
	case resume.PermissionLacking:
		return "The task needs permission for " + storedWords(o) + ". Is that still allowed?"
	case resume.SeveralTasks:
		tasks := each(s.Rivals, func(task *checkpoint.Handle) string {
			if s.Relate(task.Body.Set).Proved() {
				return quoted(task.Body.Task.Objective)
			}
			return quoted(task.Body.Task.Objective) + " in " + live.SetLabel(task.Body.Set.Path)
		})
		return "Which task should carry on: " + live.JoinFew(tasks, tasksNamed, ", ") + "?"
	}
	var work string
	switch {
	case o.Comparison != nil:
		work = "The comparison " + quoted(o.Comparison.Body.Name)
	case o.Operation != nil:
		work = "The operation " + quoted(o.Operation.Summary)
	default:
		work = "The task " + quoted(s.Checkpoint.Body.Task.Objective)
	}
	if o.Code == resume.UnsavedSet {
		return work + " belongs to an unsaved Set, and nothing proves that it is the one open now. Is this the Set that is meant?"
	}
	return fmt.Sprintf("%s belongs to %s, but %s is open. Which Set is meant?", work, live.SetLabel(o.SetPath), live.SetLabel(s.Set.Song.Path))
}

// lookAt returns the call that shows a record of some kind.
func lookAt(kind, id, why string) []api.NextCall {
	reader := map[string][2]string{
		handles.OperationKind: {api.GetOperation.Name, "operationId"}, comparison.Kind: {api.GetInstrumentComparison.Name, "comparisonId"},
		capture.Kind: {api.GetLiveAudioCapture.Name, "captureId"}, checkpoint.Kind: {api.GetChanges.Name, "since"},
	}[kind]
	return callTo(reader[0], reader[1], id, why)
}

// onwardCalls returns the calls that carry the work on.
func onwardCalls(s *resume.Situation, out *api.Resumption) (calls []api.NextCall) {
	for _, leftover := range out.Leftovers {
		call := api.NextCall{Call: leftover.Call, Arguments: leftover.Arguments, Why: "Plan, then confirm, to clear leftovers"}
		switch call.Call {
		case api.ClearLeftovers.Name:
			call.Why = "Clears leftovers. It is not an MCP tool: the user runs it with reprise call --yes, or puts them back in Live"
		case api.SetTrack.Name:
			call.Why += ": " + leftover.Why
		}
		calls = append(calls, call)
	}
	for _, c := range s.Comparisons {
		if c.Status == comparison.Attached {
			calls = append(calls, lookAt(comparison.Kind, c.ID, "Its current ids, fairness and remarks")...)
		}
	}
	for _, c := range s.Captures {
		if c.Status == capture.Complete && s.Here(c.Body.Set) {
			calls = append(calls, callTo(api.FinishLiveAudioCapture.Name, "captureId", c.ID, "Release it once it has served")...)
		}
	}
	if out.FirstUnreconciled == nil && len(calls) == 0 {
		calls = callTo(api.GetSessionOrientation.Name, "", "", "Where the producer is now")
	}
	for _, record := range s.Mentioned {
		calls = append(calls, lookAt(record.Kind, record.ID, "previousContext names it, which proves nothing")...)
	}
	return calls
}
