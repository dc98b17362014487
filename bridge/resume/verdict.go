package resume

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/handles"
)

func callTo(name, argument, id, why string) *api.NextCall {
	call := &api.NextCall{Call: name, Why: why}
	if argument != "" {
		call.Arguments = map[string]any{argument: id}
	}
	return call
}

// The premises of a task, in the order in which they are reconciled.
const (
	goal        = "goal"
	target      = "target"
	permission  = "permission"
	sideEffects = "sideEffects"
)

// Resume gives the verdict, and everything that it rests on.
func Resume(s *Situation) api.Resumption {
	out := s.lists()
	obstacles := slices.Concat(s.goalObstacles(), s.targetObstacles(), s.permissionObstacles(), s.effectObstacles())
	out.Verdict = "continue"
	for _, name := range []string{goal, target, permission, sideEffects} {
		field := s.unobstructed(name)
		own := slices.DeleteFunc(slices.Clone(obstacles), func(o obstacle) bool { return o.field != name })
		if len(own) > 0 {
			state, details := handles.Matched, []string(nil)
			for _, each := range own {
				state = state.And(each.state)
				if !slices.Contains(details, each.detail) {
					details = append(details, each.detail)
				}
			}
			field.State, field.Detail = api.Check(state), strings.Join(details, "; ")
			out.Verdict, out.FirstUnreconciled = "reconcile", cmp.Or(out.FirstUnreconciled, &name)
		}
		out.Fields = append(out.Fields, field)
	}
	for _, each := range obstacles {
		if each.question != "" && out.Question == "" {
			out.Verdict, out.Question = "ask", each.question
		}
		if each.next != nil {
			out.Next = append(out.Next, *each.next)
		}
	}
	out.Next = distinct(slices.Concat(out.Next, s.onward(len(obstacles) == 0), s.Mentioned))
	out.Summary = s.summary(&out)
	if !s.Input.Full {
		fit(&out)
	}
	return out
}

func distinct(calls []api.NextCall) []api.NextCall {
	seen := map[string]bool{}
	return slices.DeleteFunc(calls, func(c api.NextCall) bool {
		key := fmt.Sprint(c.Call, c.Arguments)
		repeated := seen[key]
		seen[key] = true
		return repeated
	})
}

// unobstructed returns the check of a premise that nothing speaks against.
func (s *Situation) unobstructed(name string) api.FieldCheck {
	check := func(state api.Check, detail string) api.FieldCheck {
		return api.FieldCheck{Field: name, State: state, Detail: detail}
	}
	switch {
	case name == goal && (s.Checkpoint == nil || s.Input.Objective == ""):
		return check(api.NotObserved, "Reprise cannot see the goal: check it against what the user asks for now")
	case name == permission && (s.Checkpoint == nil || s.Input.Permissions == nil):
		return check(api.NotObserved, "Reprise cannot see what the user allows: check it yourself; resuming allows nothing new")
	case name == goal || name == permission:
		return check(api.Matched, "")
	case s.Since == "":
		return check(api.NotObserved, "there is no checkpoint or attached comparison to compare with")
	case name == sideEffects && s.Difference.Alike:
		return check(api.NotObserved, "nothing that was read differs, but untagged tracks are not proved to be the earlier ones; see notObserved")
	case name == sideEffects && len(s.Difference.NotObserved) > 0:
		return check(api.Matched, "in all that could be read; see notObserved")
	default:
		return check(api.Matched, "")
	}
}

// onward returns the calls that carry the work on.
func (s *Situation) onward(unhindered bool) []api.NextCall {
	var calls []api.NextCall
	for _, leftover := range s.Leftovers {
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
		if c.Status == "attached" {
			calls = append(calls, *callTo("get_instrument_comparison", "comparisonId", c.ComparisonID, "Its current ids, fairness and remarks"))
		}
	}
	for _, c := range s.Captures {
		if c.Here && c.Status == "complete" {
			calls = append(calls, *callTo("finish_live_audio_capture", "captureId", c.CaptureID, "Release it once it has served"))
		}
	}
	if unhindered && len(calls) == 0 {
		calls = append(calls, *callTo("get_session_orientation", "", "", "Where the producer is now"))
	}
	return calls
}
