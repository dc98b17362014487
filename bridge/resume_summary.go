package bridge

import (
	"fmt"
	"slices"
	"strings"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/bridge/internal/checkpoint"
	"github.com/reprise-live/reprise/bridge/internal/resume"
	"github.com/reprise-live/reprise/live"
)

// summaryOfPast is the first line of a summary: what was applied, and what is under way.
func summaryOfPast(s *resume.Situation) string {
	text := "Nothing has been applied"
	switch {
	case s.Ran[live.Applied] > 0:
		text = live.Count(s.Ran[live.Applied], "operation") + " applied"
	case s.Ran[live.Partial] > 0:
		text = "Only part of " + live.Count(s.Ran[live.Partial], "operation") + " was applied"
	case s.Ran[live.Running]+s.Ran[live.Unknown] > 0:
		text = "Nothing is known to have been applied"
	}
	if s.Checkpoint != nil {
		text += " since the checkpoint"
	} else if s.Ran[live.Applied]+s.Ran[live.Partial] > 0 {
		text += " in the whole journal"
	}
	if at := slices.IndexFunc(s.Recent, func(l resume.Line) bool { return l.Outcome == live.Applied }); at >= 0 {
		last := s.Recent[at].Operation
		if text += ", last " + quoted(last.Summary); last.Undone() {
			text += ", which no longer holds"
		}
	}
	var going []string
	add := func(n int, noun string) {
		if n > 0 {
			going = append(going, live.Count(n, noun))
		}
	}
	for _, outcome := range []live.Outcome{live.Running, live.Partial, live.Unknown} {
		with := slices.DeleteFunc(slices.Clone(s.Unfinished), func(o checkpoint.Operation) bool { return o.Outcome != outcome })
		add(len(with), string(outcome)+" operation")
	}
	add(len(s.Comparisons), "open comparison")
	add(len(s.Captures), "unreleased capture")
	if going == nil {
		going = []string{"nothing"}
	}
	return fmt.Sprintf("%s. Under way: %s.", text, strings.Join(going, ", "))
}

// summaryOfNext is the second line of a summary.
func summaryOfNext(out *api.Resumption) string {
	var first string
	if out.Verdict == string(resume.Ask) {
		return "Ask first: " + shorten(out.Question, 400)
	} else if out.FirstUnreconciled != nil {
		field := out.Fields[slices.IndexFunc(out.Fields, func(f api.FieldCheck) bool { return f.Field == *out.FirstUnreconciled })]
		first = "Reconcile first: " + shorten(field.Detail, 200) + ". "
	}
	switch {
	case len(out.OpenTasks) > 0:
		return strings.TrimSpace(first)
	case out.Checkpoint == nil && out.Live != api.Connected && first == "":
		return "Live cannot be read, and no task is open."
	case out.Checkpoint == nil:
		return first + "No task is open, so what remains is for the user to say."
	case out.Checkpoint.Closed:
		return first + "The task is closed."
	default:
		return first + "Next: " + shorten(out.Checkpoint.NextAction, 160)
	}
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
