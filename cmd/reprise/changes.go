package main

import (
	"cmp"

	"github.com/spf13/cobra"

	"github.com/reprise-live/reprise/bridge/api"
)

func newChangesCommand() *cobra.Command {
	return withJSONFlag(&cobra.Command{
		Use:   "changes [SINCE]",
		Short: "Say what has changed in the open Set",
		Long: `Say what has changed in the open Set since its last save, or since SINCE: an age such as 20m, 2h or 1d,
a time such as 2026-03-01T18:00:00+01:00, or the id of a checkpoint, a comparison or a capture.`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return view(cmd, api.GetChanges, api.GetChangesInput{Since: cmp.Or(optionalArg(args), "last_save")}, showChanges)
		},
	})
}

func showChanges(p *page, reply api.Changes) {
	lines := each(reply.Changes, func(c api.Change) string {
		if c.OperationID != "" {
			return c.Message + " (by Reprise, " + c.OperationID + ")"
		}
		return c.Message
	})
	if reply.BaselineAt != nil && reply.Live == api.Connected && len(lines) == 0 {
		p.text("No change was seen since " + when(reply.BaselineAt) + ".")
	}
	p.list("Since "+when(reply.BaselineAt), lines)
	p.list("Not compared", each(reply.NotObserved, func(u api.Unobserved) string { return joined(": ", u.TrackName, u.What, u.Reason) }))
}
