package main

import (
	"strconv"

	"github.com/spf13/cobra"

	"github.com/reprise-live/reprise/bridge/api"
)

func newUseCommand() *cobra.Command {
	return withJSONFlag(&cobra.Command{
		Use:   "use [PID]",
		Short: "Pick which running Live to work with",
		Long:  "Pick which running Live to work with. Without a PID, show the ones there are.",
		Args:  cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return view(cmd, api.GetLiveState, api.None{}, showLiveState)
			}
			pid, err := strconv.Atoi(args[0])
			if err == nil {
				return view(cmd, api.UseLive, api.UseLiveInput{PID: pid}, showLiveState)
			}
			refusal := api.Invalid("pid", "must be a process id, not %q", args[0]).WithNext("reprise use")
			if wantsJSON(cmd) {
				return printReply(cmd.OutOrStdout(), nil, refusal)
			}
			return refusal
		},
	})
}
