package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/reprise-live/reprise/bridge/api"
)

func newResumeCommand() *cobra.Command {
	var in api.ResumeInput
	cmd := withJSONFlag(&cobra.Command{
		Use:   "resume [CHECKPOINT]",
		Short: "Tell what landed, what changed, what is unknown and what remains",
		Long:  "Tell what landed, what changed, what is unknown and what remains. It changes nothing, and works with Live closed.",
		Args:  cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			in.CheckpointID = optionalArg(args)
			return view(cmd, api.ResumeSession, in, showResumption)
		},
	})
	cmd.Flags().BoolVar(&in.Full, "full", false, "leave nothing out to keep the report short")
	return cmd
}

func showResumption(p *page, r api.Resumption) {
	p.text(r.Summary)
	var task api.Checkpoint
	if r.Checkpoint != nil {
		task = *r.Checkpoint
	}
	lastStop := map[string]string{"clean": "clean", "killed": "the previous daemon was killed"}[r.LastStop]
	p.facts("Verdict", r.Verdict, "Question", r.Question, "Live", string(r.Live), "Set", shown("%s", r.SetPath), "Last stop", lastStop,
		"Checkpoint", task.CheckpointID, "Task", task.Objective, "State", task.CurrentState, "Next action", task.NextAction)
	p.list("Completed", each(task.Completed, func(c api.Claim) string { return c.Text }))
	p.list("Decisions", task.Decisions)
	p.list("Constraints", task.Constraints)
	p.list("Risks", task.Risks)
	p.list("Failed attempts", task.FailedAttempts)
	p.list("Permissions needed", task.Permissions)
	showEvidence(p, r)
	p.list("Lost (reprise recover gets it back)", each(r.LostWork, func(item api.LostItemBrief) string { return joined(": ", item.TrackName, item.Name) }))
	p.list("Edited outside Reprise", each(r.OutsideEdits, func(c api.Change) string { return c.Message }))
	p.list("Not observed", each(r.NotObserved, func(u api.Unobserved) string { return joined(": ", u.TrackName, u.What, u.Reason) }))
	p.list("Left behind in the Set", each(r.Leftovers, func(l api.Leftover) string { return l.Why }))
	p.list("Left out (add --full)", each(slices.Sorted(maps.Keys(r.Omitted)), func(list string) string { return fmt.Sprint(r.Omitted[list], " of ", list) }))
	var next []string
	for _, call := range r.Next {
		next = append(next, call.Why+":", "  "+typed(call))
	}
	p.list("Next", next)
	p.text(r.SaveNotice)
}

func showEvidence(p *page, r api.Resumption) {
	section := func(rows table, heading ...string) { p.listing(heading, rows, "", "") }
	operation := func(o api.OperationBrief) []string {
		if o.Count > 1 {
			o.Summary = fmt.Sprintf("%d presses, last: %s", o.Count, o.Summary)
		}
		return []string{o.OperationID, string(o.Outcome), string(o.Readback), o.Summary}
	}
	section(each(r.OpenTasks, func(t api.OpenTask) []string {
		return []string{t.CheckpointID, when(&t.SavedAt), t.Objective}
	}), "OPEN TASK", "SAVED", "OBJECTIVE")
	section(each(r.Fields, func(f api.FieldCheck) []string {
		return []string{f.Field, string(f.State), f.Detail}
	}), "CHECK", "STATE", "DETAIL")
	section(each(r.Criteria, func(c api.CriterionCheck) []string {
		evidence := each(c.Evidence, func(e api.Evidence) string { return e.What })
		return []string{c.Text, string(c.State), joined("; ", append(evidence, c.Detail)...)}
	}), "CRITERION", "STATE", "EVIDENCE")
	settled := slices.DeleteFunc(r.SinceCheckpoint, func(ran api.OperationBrief) bool {
		return slices.ContainsFunc(r.Operations, func(o api.OperationBrief) bool { return o.OperationID == ran.OperationID })
	})
	section(each(settled, operation), "RAN", "OUTCOME", "READBACK", "WHAT")
	section(each(r.Operations, operation), "UNFINISHED", "OUTCOME", "READBACK", "WHAT")
	for _, o := range r.Operations {
		p.list("Steps left of "+o.OperationID, o.StepsLeft)
	}
	section(each(r.Comparisons, func(c api.ComparisonBrief) []string {
		return []string{c.ComparisonID, c.Status, cmp.Or(shown("%s", c.Selected), absent), c.Name}
	}), "COMPARISON", "STATUS", "HEARD", "NAME")
	section(each(r.Captures, func(c api.CaptureBrief) []string {
		return []string{c.CaptureID, joined(", ", c.Status, shown("%s", c.Reason), shown("%.0f s to go", c.RemainingSeconds)), c.Name}
	}), "CAPTURE", "STATUS", "NAME")
}

// typed spells a call as it would be typed in a POSIX shell.
func typed(next api.NextCall) string {
	call := "reprise call " + next.Call
	if args, err := json.Marshal(next.Arguments); err == nil && len(next.Arguments) > 0 {
		call += " '" + strings.ReplaceAll(string(args), "'", `\u0027`) + "'"
	}
	return call
}
