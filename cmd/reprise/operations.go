package main

import (
	"github.com/spf13/cobra"

	"github.com/reprise-live/reprise/bridge/api"
)

func newOperationsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "operations [ID]",
		Short: "List the writes that were made and what became of them, or show one",
		Long:  "List the journal, newest first. OUTCOME says whether a write ran, and READBACK whether it holds in Live now.",
		Args:  cobra.MaximumNArgs(1),
	}
	paging := pageFlags(cmd)
	unsettled := cmd.Flags().Bool("unsettled", false, "list only what is running or unresolved")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		in := api.GetOperationInput{OperationID: optionalArg(args), Unsettled: *unsettled, Page: *paging}
		return view(cmd, api.GetOperation, in, func(p *page, reply api.GetOperationOutput) { showOperations(p, reply, *unsettled) })
	}
	return withJSONFlag(cmd)
}

func showOperations(p *page, reply api.GetOperationOutput, unsettled bool) {
	if reply.Operation != nil {
		showOperation(p, *reply.Operation)
		return
	}
	rows := each(reply.Operations, func(o api.OperationRecord) []string {
		return []string{o.OperationID, when(&o.StartedAt), o.Client, string(o.Outcome), string(o.Readback), o.Summary}
	})
	p.listing([]string{"ID", "STARTED", "CLIENT", "OUTCOME", "READBACK", "WHAT"}, rows,
		either(&unsettled, "Nothing is running or unresolved.", "No operations yet: Reprise has written nothing to Live."), reply.NextCursor)
}

func showOperation(p *page, o api.OperationRecord) {
	var fault, next, resolved string
	if o.Error != nil {
		fault, next = o.Error.Message, o.Error.Next
	}
	if o.Resolution != nil {
		resolved = joined(": ", o.Resolution.Decision, o.Resolution.Note)
	}
	p.facts(
		"Operation", joined("  ", o.OperationID, o.Name),
		"What", o.Summary,
		"Client", o.Client,
		"Started", when(&o.StartedAt),
		"Outcome", joined(": ", string(o.Outcome), fault),
		"Readback", string(o.Readback),
		"About", o.HandleID,
		"Resolved", resolved,
		"Next", next,
	)
	p.list("Steps", each(o.Steps, func(s api.Step) string { return s.Description + " (" + s.State + ")" }))
	p.list("Differences", o.Differences)
	p.list("Clean-up failed", o.CleanupErrors)
}
