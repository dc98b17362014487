package resume

import (
	"slices"

	"github.com/reprise-live/reprise/bridge/internal/checkpoint"
	"github.com/reprise-live/reprise/capture"
	"github.com/reprise-live/reprise/comparison"
	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/handles/ledger"
	"github.com/reprise-live/reprise/live"
)

// Code names an obstacle or a caveat.
type Code string

// The obstacles, by premise.
const (
	SeveralTasks  Code = "several_tasks"
	NoTaskInWords Code = "no_task_in_those_words"
	Superseded    Code = "superseded"
	GoalReworded  Code = "objective_in_other_words"

	LiveSilent      Code = "live_silent"
	SetNeverSeen    Code = "set_never_seen"
	SetUnproved     Code = "set_unproved"
	AnotherSet      Code = "another_set"
	UnsavedSet      Code = "unsaved_set"
	ComparisonLoose Code = "comparison_not_attached"
	SideMissing     Code = "side_missing"

	PermissionLacking  Code = "permission_lacking"
	PermissionReworded Code = "permission_in_other_words"

	OperationUnfinished Code = "operation_unfinished"
	CaptureUnderWay     Code = "capture_under_way"
	CaptureWentWrong    Code = "capture_went_wrong"
	LeftBehind          Code = "leftovers"
	EditedOutside       Code = "outside_edits"
	NotCompared         Code = "not_compared"
	CrashLoss           Code = "lost_in_crash"
	WorkLost            Code = "work_lost"
	EvidenceFails       Code = "evidence_fails"
)

// Obstacle is a reason not to carry straight on.
type Obstacle struct {
	Code Code
	// State is what it makes of its premise.
	State handles.Check
	// At most one of these is what it is about. With none, that is the checkpoint or the Situation as a whole.
	Operation  *handles.Operation
	Comparison *comparison.View
	Capture    *capture.View
	// SetPath is where work of another Set belongs.
	SetPath string
	// Stored is the checkpoint's wording of what was not restated in it.
	Stored []string
}

// ForUser reports whether only the user can settle the obstacle.
func (o Obstacle) ForUser() bool {
	return slices.Contains([]Code{SeveralTasks, AnotherSet, UnsavedSet, PermissionLacking}, o.Code)
}

func (s *Situation) goalReworded() bool {
	return s.Objective != "" && !checkpoint.SameWords(s.Objective, s.Checkpoint.Body.Task.Objective)
}

func (s *Situation) goalObstacles() (found []Obstacle) {
	switch {
	case len(s.Rivals) > 0 && s.Objective != "" && !checkpoint.SameWords(s.Objective, s.Rivals[0].Body.Task.Objective):
		// The client knows its goal, so it can tell which task that is without the user.
		return []Obstacle{{Code: NoTaskInWords, State: handles.NotObserved}}
	case len(s.Rivals) > 0:
		return []Obstacle{{Code: SeveralTasks, State: handles.NotObserved}}
	case s.Checkpoint == nil:
		return nil
	case s.Checkpoint.Body.SupersededBy != "":
		found = append(found, Obstacle{Code: Superseded, State: handles.Changed})
	}
	if s.goalReworded() && s.Continues == "" {
		found = append(found, Obstacle{Code: GoalReworded, State: handles.Changed, Stored: []string{s.Checkpoint.Body.Task.Objective}})
	}
	return found
}

func (s *Situation) lacking() []string {
	return checkpoint.Lacking(s.Checkpoint.Body.Task.Permissions, s.Permissions)
}

func (s *Situation) permissionObstacles() []Obstacle {
	switch {
	case s.Checkpoint == nil || s.Permissions == nil || len(s.lacking()) == 0:
		return nil
	case len(checkpoint.Lacking(s.Permissions, s.Checkpoint.Body.Task.Permissions)) == 0:
		// Nothing was restated that could be the missing ones in other words.
		return []Obstacle{{Code: PermissionLacking, State: handles.Changed, Stored: s.lacking()}}
	case s.Continues == "":
		return []Obstacle{{Code: PermissionReworded, State: handles.Changed, Stored: s.lacking()}}
	default:
		return nil
	}
}

func (s *Situation) targetObstacles() (found []Obstacle) {
	if s.Open() == nil {
		if s.Checkpoint == nil && len(s.Rivals)+len(s.Unfinished)+len(s.Comparisons)+len(s.Captures)+len(s.Leftovers) == 0 {
			return nil
		}
		return []Obstacle{{Code: LiveSilent, State: handles.NotObserved}}
	}
	if s.Checkpoint != nil {
		switch ref := s.Checkpoint.Body.Set; {
		case ref.Epoch == "":
			found = append(found, Obstacle{Code: SetNeverSeen, State: handles.NotObserved})
		case s.Relate(ref) == handles.OtherSet:
			found = append(found, s.elsewhere(Obstacle{SetPath: ref.Path}))
		case !s.Relate(ref).Proved():
			found = append(found, Obstacle{Code: SetUnproved, State: handles.NotObserved})
		}
	}
	workHere := s.Checkpoint != nil || len(s.Rivals) > 0 ||
		slices.ContainsFunc(s.Captures, func(c *capture.View) bool { return s.Here(c.Body.Set) }) ||
		slices.ContainsFunc(s.Unfinished, func(o checkpoint.Operation) bool { return s.Here(o.Set) })
	for _, c := range s.Comparisons {
		switch workHere = workHere || c.Status != comparison.OtherSet; {
		case c.Status == comparison.OtherSet:
		case c.Status != comparison.Attached:
			found = append(found, Obstacle{Code: ComparisonLoose, State: handles.NotObserved, Comparison: c})
		case slices.ContainsFunc(checkpoint.Sides(c), func(side comparison.SideView) bool { return side.Missing }):
			found = append(found, Obstacle{Code: SideMissing, State: handles.Changed, Comparison: c})
		}
	}
	switch {
	case workHere:
	case len(s.Comparisons) > 0:
		found = append(found, s.elsewhere(Obstacle{Comparison: s.Comparisons[0], SetPath: s.Comparisons[0].Body.Set.Path}))
	case len(s.Unfinished) > 0:
		found = append(found, s.elsewhere(Obstacle{Operation: s.Unfinished[0].Operation, SetPath: s.Unfinished[0].Set.Path}))
	}
	return found
}

// elsewhere completes the obstacle of work that is not known to belong to the open Set.
func (s *Situation) elsewhere(o Obstacle) Obstacle {
	if o.Code, o.State = AnotherSet, handles.Changed; o.SetPath == "" && s.Set.Song.Path == "" {
		o.Code, o.State = UnsavedSet, handles.NotObserved
	}
	return o
}

func (s *Situation) effectObstacles() (found []Obstacle) {
	add := func(when bool, o Obstacle) {
		if when {
			found = append(found, o)
		}
	}
	changedIf := map[bool]handles.Check{true: handles.Changed, false: handles.NotObserved}
	add(s.LostInCrash > 0, Obstacle{Code: CrashLoss, State: handles.Changed})
	for _, o := range s.Unfinished {
		add(s.Here(o.Set), Obstacle{Code: OperationUnfinished, State: changedIf[o.Outcome == live.Partial], Operation: o.Operation})
	}
	for _, c := range s.Captures {
		wentWrong := !checkpoint.UnderWay(c) && c.Status != capture.Complete && c.Status != capture.Cancelled
		add(checkpoint.UnderWay(c), Obstacle{Code: CaptureUnderWay, State: handles.NotObserved, Capture: c})
		add(wentWrong && s.Here(c.Body.Set), Obstacle{Code: CaptureWentWrong, State: handles.Changed, Capture: c})
	}
	seen := slices.ContainsFunc(s.Leftovers, func(l ledger.Leftover) bool { return l.Seen })
	add(len(s.Leftovers) > 0, Obstacle{Code: LeftBehind, State: changedIf[seen]})
	add(len(s.OutsideEdits()) > 0, Obstacle{Code: EditedOutside, State: handles.Changed})
	blind := s.Account.Blind() && s.Since != ""
	add(blind, Obstacle{Code: NotCompared, State: handles.NotObserved})
	// With no pairing to go by, the readbacks still show work that was lost with an unsaved Set.
	add(blind && slices.ContainsFunc(s.Recent, func(l Line) bool {
		return l.Undone() && s.Relate(l.Set) == handles.SamePath
	}), Obstacle{Code: WorkLost, State: handles.Changed})
	add(slices.ContainsFunc(s.Criteria, func(c checkpoint.Criterion) bool { return c.State() == handles.Changed }),
		Obstacle{Code: EvidenceFails, State: handles.Changed})
	return found
}
