package main

import (
	"cmp"
	"encoding/json"
	"strings"

	"github.com/spf13/cobra"

	"github.com/reprise-live/reprise/bridge/api"
)

func newResumeCommand() *cobra.Command {
	return withJSONFlag(&cobra.Command{
		Use:   "resume [CHECKPOINT]",
		Short: "Tell what landed, what changed, what is unknown and what remains",
		Long:  "Tell what landed, what changed, what is unknown and what remains. It changes nothing, and works with Live closed.",
		Args:  cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return view(cmd, api.ResumeSession, api.ResumeInput{CheckpointID: optionalArg(args)}, showResumption)
		},
	})
}

func showResumption(p *page, r api.Resumption) {
	p.text(r.Summary)
	var task api.Task
	if r.Checkpoint != nil {
		task = r.Checkpoint.Task
	}
	p.facts("Verdict", r.Verdict, "Question", r.Question, "Live", string(r.Live), "Set", shown("%s", r.SetPath),
		"Task", task.Objective, "Next action", task.NextAction)
	section := func(rows table, heading ...string) { p.listing(heading, rows, "", "") }
	section(each(r.OpenTasks, func(t api.OpenTask) []string {
		return []string{t.CheckpointID, when(&t.SavedAt), t.Objective}
	}), "OPEN TASK", "SAVED", "OBJECTIVE")
	section(each(r.Fields, func(f api.FieldCheck) []string {
		return []string{f.Field, string(f.State), f.Detail}
	}), "CHECK", "STATE", "DETAIL")
	section(each(r.Criteria, func(c api.CriterionCheck) []string {
		return []string{c.Text, string(c.State), c.Detail}
	}), "CRITERION", "STATE", "DETAIL")
	section(each(r.Operations, func(o api.OperationBrief) []string {
		return []string{o.OperationID, string(o.Outcome), string(o.Readback), o.Summary}
	}), "UNFINISHED", "OUTCOME", "READBACK", "WHAT")
	section(each(r.Comparisons, func(c api.ComparisonBrief) []string {
		return []string{c.ComparisonID, c.Status, cmp.Or(shown("%s", c.Selected), absent), c.Name}
	}), "COMPARISON", "STATUS", "HEARD", "NAME")
	section(each(r.Captures, func(c api.CaptureBrief) []string {
		return []string{c.CaptureID, joined(", ", c.Status, shown("%s", c.Reason)), c.Name}
	}), "CAPTURE", "STATUS", "NAME")
	p.list("Edited outside Reprise", each(r.OutsideEdits, func(c api.Change) string { return c.Message }))
	p.list("Left behind in the Set", each(r.Leftovers, func(l api.Leftover) string { return describeCall(l.NextCall) }))
	p.list("Next", each(r.Next, describeCall))
	p.text(r.SaveNotice)
}

// describeCall spells a call as it would be typed in a POSIX shell.
func describeCall(next api.NextCall) string {
	call := "reprise call " + next.Call
	if args, err := json.Marshal(next.Arguments); err == nil && len(next.Arguments) > 0 {
		call += " '" + strings.ReplaceAll(string(args), "'", `\u0027`) + "'"
	}
	return joined("  ", next.Why, call)
}
