package resume

import (
	"fmt"
	"slices"

	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/live"
)

// Choice is the task that a call to resume is about.
type Choice struct {
	// Checkpoint is nil if there is no task, or no one task.
	Checkpoint *Saved
	// Rivals are the tasks to choose among.
	Rivals []*Saved
}

// Choose picks among the open tasks: those of the open Set first, and then by the objective, if one is given.
// here tells how far a task's Set is known to be the open one.
func Choose(open []*Saved, objective string, here func(*Saved) handles.Relation) Choice {
	narrow := func(keep func(*Saved) bool) {
		if kept := slices.DeleteFunc(slices.Clone(open), func(s *Saved) bool { return !keep(s) }); len(kept) > 0 {
			open = kept
		}
	}
	// An objective that names a task of another Set outweighs the tasks of this one: the wrong Set may be open.
	narrow(func(s *Saved) bool { return sameWords(s.Body.Task.Objective, objective) })
	narrow(func(s *Saved) bool { return here(s) != handles.OtherSet || s.Body.Set.Epoch == "" })
	narrow(func(s *Saved) bool { return here(s) != handles.SameTag })
	if len(open) == 1 {
		return Choice{Checkpoint: open[0]}
	}
	return Choice{Rivals: open}
}

// Continued returns the open task that a new checkpoint with this objective carries on, or nil. set is the Set last seen, if any.
// A Set with the task's tag at another path may be a copy, so it continues the task only if that never had a path.
func Continued(open []*Saved, objective string, set *live.Set) *Saved {
	for _, task := range open {
		ref := task.Body.Set
		if sameWords(task.Body.Task.Objective, objective) &&
			(set == nil || ref.Epoch == "" || ref.MayBe(set) && (ref.Path == "" || ref.Relate(set) != handles.SameTag)) {
			return task
		}
	}
	return nil
}

// NamesakeWarnings tells a new task of each open one with its objective whose Set may have been moved or copied here.
func NamesakeWarnings(open []*Saved, objective string, set *live.Set) (warnings []string) {
	for _, task := range open {
		if sameWords(task.Body.Task.Objective, objective) && task.Body.Set.MayBe(set) {
			warnings = append(warnings, fmt.Sprintf("This begins a new task, without the decisions and criteria of %s, which has the same objective "+
				"in what may be this Set at another path. Pass that as continues to carry it on.", task.ID))
		}
	}
	return warnings
}
