package main

import (
	"cmp"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/reprise-live/reprise/bridge/api"
)

func newWatchCommand() *cobra.Command {
	return withJSONFlag(&cobra.Command{
		Use:   "watch [on|off]",
		Short: "Start or stop the timeline, or show it",
		Long: `While a Set is open, Reprise keeps a timeline of it, so that it can say what changed and give lost work back.
That is on unless you turn it off. With no argument, list the latest entries.`,
		Args: cobra.MatchAll(cobra.MaximumNArgs(1), cobra.OnlyValidArgs), ValidArgs: []string{"on", "off"},
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return view(cmd, api.GetTimeline, api.GetTimelineInput{}, showTimeline)
			}
			return view(cmd, api.SetWatch, api.SetWatchInput{State: args[0]}, showWatch)
		},
	})
}

func showWatch(p *page, watch api.Watch) {
	p.text(cmp.Or(watch.Reason, "Watching is "+watch.State+"."))
}

func showTimeline(p *page, reply api.Timeline) {
	showWatch(p, reply.Watch)
	var rows [][]string
	for _, entry := range reply.Entries {
		row := []string{when(&entry.At), entry.Kind, ""}
		if count := len(entry.Changes) + entry.MoreChanges; count > 1 {
			row[2] = fmt.Sprintf("%s, and %d more", entry.Changes[0].Message, count-1)
		} else if count == 1 {
			row[2] = entry.Changes[0].Message
		}
		rows = append(rows, row)
	}
	p.listing([]string{"WHEN", "WHAT", "CHANGES"}, rows, "The timeline is empty.", "")
}
