package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/reprise-live/reprise/bridge/client"
)

func newShutdownCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "shutdown",
		Short: "Stop the daemon",
		Long:  "Ask the daemon to exit, and wait until it has. Nothing that it remembers is lost, and Live carries on.",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			home, err := homePath()
			if err != nil {
				return err
			}
			wasRunning, err := client.New(home, client.Options{}).Shutdown(cmd.Context())
			if err != nil {
				return err
			}
			said := "The daemon is not running."
			if wasRunning {
				said = "The daemon has stopped."
			}
			_, err = fmt.Fprintln(cmd.OutOrStdout(), said)
			return err
		},
	}
}
