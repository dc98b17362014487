package resume

import (
	"slices"

	"github.com/reprise-live/reprise/handles"
)

// Premise is something that must hold for a task to carry straight on.
type Premise string

// The premises.
const (
	Goal        Premise = "goal"
	Target      Premise = "target"
	Permission  Premise = "permission"
	SideEffects Premise = "sideEffects"
)

// Decision is what a client should do first.
type Decision string

// The decisions.
const (
	Continue  Decision = "continue"
	Reconcile Decision = "reconcile"
	Ask       Decision = "ask"
)

// Verdict is the judgement of a Situation.
type Verdict struct {
	Decision Decision
	// Checks has one entry for each premise, in the order in which they are reconciled.
	Checks []Check
}

// Check is how one premise stands. It has either obstacles, or at most a Caveat, which does not block.
type Check struct {
	Premise   Premise
	State     handles.Check
	Obstacles []Obstacle
	Caveat    Code
}

// The caveats.
const (
	NotRestated    Code = "not_restated"
	Vouched        Code = "vouched"
	NothingToGoBy  Code = "no_baseline"
	OnlyLikely     Code = "only_likely"
	SomeUnobserved Code = "some_unobserved"
)

// Judge gives the verdict.
func (s *Situation) Judge() Verdict {
	v := Verdict{Decision: Continue, Checks: []Check{
		{Premise: Goal, Obstacles: s.goalObstacles()},
		{Premise: Target, Obstacles: s.targetObstacles()},
		{Premise: Permission, Obstacles: s.permissionObstacles()},
		{Premise: SideEffects, Obstacles: s.effectObstacles()},
	}}
	for i := range v.Checks {
		check := &v.Checks[i]
		if len(check.Obstacles) == 0 {
			check.State, check.Caveat = s.unobstructed(check.Premise)
			continue
		}
		check.State, v.Decision = handles.Matched, Reconcile
		for _, each := range check.Obstacles {
			check.State = check.State.And(each.State)
		}
	}
	if slices.ContainsFunc(v.Obstacles(), Obstacle.ForUser) {
		v.Decision = Ask
	}
	return v
}

// Obstacles returns those of all the premises.
func (v Verdict) Obstacles() (all []Obstacle) {
	for _, check := range v.Checks {
		all = append(all, check.Obstacles...)
	}
	return all
}

// unobstructed tells how a premise stands that nothing speaks against.
func (s *Situation) unobstructed(premise Premise) (handles.Check, Code) {
	switch {
	case premise == Goal && (s.Checkpoint == nil || s.Objective == ""),
		premise == Permission && (s.Checkpoint == nil || s.Permissions == nil):
		return handles.NotObserved, NotRestated
	case premise == Goal && s.goalReworded(), premise == Permission && len(s.lacking()) > 0:
		return handles.Matched, Vouched
	case premise == Goal || premise == Permission:
		return handles.Matched, ""
	case s.Since == "":
		return handles.NotObserved, NothingToGoBy
	case premise == SideEffects && s.Account.Likely:
		return handles.NotObserved, OnlyLikely
	case premise == SideEffects && len(s.Account.Unseen) > 0:
		return handles.Matched, SomeUnobserved
	default:
		return handles.Matched, ""
	}
}
