package resume

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/live"
)

// obstacle is a reason not to carry straight on.
type obstacle struct {
	// field is the check that it spoils, and state is how.
	field string
	state handles.Check
	// detail is a phrase, and question is set if only the user can settle it.
	detail, question string
	next             *api.NextCall
}

func (s *Situation) goalObstacles() []obstacle {
	if len(s.Rivals) > 0 {
		var tasks []string
		for _, rival := range s.Rivals[:min(len(s.Rivals), 3)] {
			task := quoted(rival.Body.Task.Objective)
			if !s.Relate(rival.Body.Set).Proved() {
				task += " in " + setLabel(rival.Body.Set.Path)
			}
			tasks = append(tasks, task)
		}
		if len(s.Rivals) > len(tasks) {
			tasks = append(tasks, "another of the open tasks")
		}
		return []obstacle{{goal, handles.NotObserved, count(len(s.Rivals), "task") + " are open", "Which task should carry on: " + strings.Join(tasks, ", or ") + "?",
			callTo("resume_session", "checkpointId", s.Rivals[0].ID, "With the checkpointId of the task that is meant; this is the newest")}}
	}
	if s.Checkpoint == nil {
		return nil
	}
	var obstacles []obstacle
	if c := &s.Checkpoint.Body; c.SupersededBy != "" {
		obstacles = append(obstacles, obstacle{field: goal, state: handles.Changed, detail: "the task has a newer checkpoint",
			next: callTo("resume_session", "checkpointId", c.SupersededBy, "The task's next checkpoint")})
	}
	if objective := s.Input.Objective; objective != "" && !sameWords(objective, s.Checkpoint.Body.Task.Objective) {
		obstacles = append(obstacles, obstacle{field: goal, state: handles.Changed,
			detail: "the objective is not in the checkpoint's words: judge whether it is the same task before following nextAction"})
	}
	return obstacles
}

func (s *Situation) permissionObstacles() []obstacle {
	if s.Checkpoint == nil || s.Input.Permissions == nil {
		return nil
	}
	var lacking []string
	for _, needed := range s.Checkpoint.Body.Task.Permissions {
		if !among(s.Input.Permissions, needed) {
			lacking = append(lacking, quoted(needed))
		}
	}
	if lacking == nil {
		return nil
	}
	list := strings.Join(lacking[:min(len(lacking), 3)], ", ")
	return []obstacle{{field: permission, state: handles.Changed,
		detail:   "the task needs what was not restated in its words: " + list + " (if the user has allowed that, restate it so)",
		question: "The task needs permission for " + list + ". Is that still allowed?"}}
}

func (s *Situation) targetObstacles() []obstacle {
	if !s.connected() {
		if !s.anythingToCheck() {
			return nil
		}
		return []obstacle{
			{field: target, state: handles.NotObserved, detail: s.Silence, next: callTo("get_live_state", "", "", "Resume again once Live answers")},
		}
	}
	var obstacles []obstacle
	open := setLabel(s.Set.Song.Path)
	if s.Checkpoint != nil {
		switch ref := s.Checkpoint.Body.Set; {
		case ref.Epoch == "":
			obstacles = append(obstacles, obstacle{field: target, state: handles.NotObserved, detail: "the checkpoint was saved before any Set had been seen"})
		case s.Relate(ref) == handles.OtherSet:
			obstacles = append(obstacles, s.elsewhere("The task "+quoted(s.Checkpoint.Body.Task.Objective), ref.Path))
		case !s.Relate(ref).Proved():
			obstacles = append(obstacles, obstacle{field: target, state: handles.NotObserved,
				detail: open + " may be the checkpoint's Set, but that is not proved",
				next:   callTo("save_checkpoint", "continues", s.Checkpoint.ID, "If it is that Set, carry the task over: add its objective and nextAction")})
		}
	}
	here := s.Checkpoint != nil || len(s.Rivals) > 0 || slices.ContainsFunc(s.Captures, func(c Capture) bool { return c.Here })
	for i := range s.Comparisons {
		c := &s.Comparisons[i]
		here = here || c.Status != "other_set"
		look := callTo("get_instrument_comparison", "comparisonId", c.ComparisonID, "Its likely tracks; adopt them with replaces, or finish it")
		switch {
		case c.Status == "other_set":
		case c.Status != "attached":
			obstacles = append(obstacles, obstacle{field: target, state: handles.NotObserved, detail: "a comparison is " + c.Status, next: look})
		case slices.ContainsFunc(sides(c), func(side api.Side) bool { return side.Missing }):
			look.Why = trouble(c) + "; discard that side, or finish the comparison"
			obstacles = append(obstacles, obstacle{field: target, state: handles.Changed, detail: "a comparison has lost a track", next: look})
		}
	}
	switch {
	case here || slices.ContainsFunc(s.Unfinished, func(o Operation) bool { return s.concerns(o.Set) }):
	case len(s.Comparisons) > 0:
		obstacles = append(obstacles, s.elsewhere("The comparison "+quoted(s.Comparisons[0].Name), s.Comparisons[0].SetPath))
	case len(s.Unfinished) > 0:
		obstacles = append(obstacles, s.elsewhere("The operation "+quoted(s.Unfinished[0].Summary), s.Unfinished[0].Set.Path))
	}
	return obstacles
}

// elsewhere is the obstacle of work that belongs to another Set.
func (s *Situation) elsewhere(work, path string) obstacle {
	was, now := setLabel(path), setLabel(s.Set.Song.Path)
	if path == "" && s.Set.Song.Path == "" {
		return obstacle{field: target, state: handles.NotObserved, detail: "an unsaved Set cannot be recognised once it has been closed",
			question: work + " belongs to an unsaved Set, and nothing proves that it is the one open now. Is this the Set that is meant?"}
	}
	return obstacle{field: target, state: handles.Changed, detail: "the work belongs to " + was + ", but " + now + " is open",
		question: fmt.Sprintf("%s belongs to %s, but %s is open. Which Set is meant?", work, was, now)}
}

func (s *Situation) effectObstacles() []obstacle {
	var obstacles []obstacle
	add := func(state handles.Check, detail string, next *api.NextCall) {
		obstacles = append(obstacles, obstacle{field: sideEffects, state: state, detail: detail, next: next})
	}
	for _, operation := range s.Unfinished {
		if !s.concerns(operation.Set) {
			continue
		}
		why := map[live.Outcome]string{
			live.Running: "Wait for its outcome; do not repeat it",
			live.Unknown: "Inspect the Set, then record what you saw with resolve_operation",
			live.Partial: "It is never continued: plan what is left afresh, or finish its handle",
		}[operation.Outcome]
		state := handles.NotObserved
		if operation.Outcome == live.Partial {
			state = handles.Changed
		}
		add(state, "an operation is "+string(operation.Outcome), callTo("get_operation", "operationId", operation.ID, why))
	}
	for _, c := range s.Captures {
		look := callTo("get_live_audio_capture", "captureId", c.CaptureID, "It is "+c.Status+"; release it with finish_live_audio_capture")
		switch {
		case underWay(&c.Capture):
			look.Why = fmt.Sprintf("Look again in %.0f s; it ends by itself", *cmp.Or(c.RemainingSeconds, new(0.0))+1)
			add(handles.NotObserved, "a capture is "+c.Status, look)
		case c.Here && c.Status != "complete" && c.Status != "cancelled":
			add(handles.Changed, "a capture is "+c.Status, look)
		}
	}
	for _, leftover := range s.Leftovers {
		add(handles.Check(leftover.State), "temporary values were left behind", nil)
	}
	changes := callTo("get_changes", "since", s.Since, "Keep the producer's edits, then accept them with save_checkpoint")
	if outside := s.outsideEdits(); len(outside) > 0 {
		add(handles.Changed, count(len(outside), "outside edit"), changes)
	}
	if s.Difference.Blind && !s.Difference.Alike && s.Since != "" {
		changes.Why = "What could not be compared; look at it, then take a new baseline with save_checkpoint"
		if !s.connected() {
			changes = nil
		}
		add(handles.NotObserved, "not all of the Set could be compared", changes)
		// With no pairing to go by, the readbacks still show work that was lost with an unsaved Set.
		for _, operation := range s.Recent {
			if LeavesSomething(operation.Operation) && operation.Readback.State == handles.Changed && s.Relate(operation.Set) == handles.SamePath {
				add(handles.Changed, "applied work is not in the Set", nil)
			}
		}
	}
	if slices.ContainsFunc(s.Criteria, func(c api.CriterionCheck) bool { return c.State == api.Changed }) {
		add(handles.Changed, "a criterion's evidence does not hold", nil)
	}
	return obstacles
}
