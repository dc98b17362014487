package main

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/reprise-live/reprise/bridge/mcp"
)

func newMCPCommand() *cobra.Command {
	var profile string
	var withScript, fromCopy bool
	cmd := &cobra.Command{
		Use:   "mcp",
		Short: "Serve an agent over the Model Context Protocol",
		Long: `Serve one agent over MCP on standard input and output. The agent's client starts
this command; "reprise install --client NAME" sets that up.`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			program, err := os.Executable()
			if err != nil {
				return fmt.Errorf("find this program: %w", err)
			}
			if fromCopy {
				if copied, err := copyIntoHome(cmd.Context(), program); err != nil {
					cmd.PrintErrln("The daemon will run from this program, which was not copied:", safeText(err.Error()))
				} else {
					program = copied
				}
			}
			if withScript {
				// The agent is served all the same, and can tell the user why Live does not answer.
				if err := installScript(cmd.Context(), cmd.ErrOrStderr(), cmd.ErrOrStderr(), "", program); err != nil {
					cmd.PrintErrln("The Remote Script was not installed:", safeText(err.Error()))
				}
			}
			daemon, err := newClientStarting(program, "mcp")
			if err != nil {
				return err
			}
			config := mcp.Config{Daemon: daemon, Profile: mcp.Profile(profile), Version: version()}
			return mcp.Serve(cmd.Context(), cmd.InOrStdin(), cmd.OutOrStdout(), config)
		},
	}
	cmd.Flags().StringVar(&profile, "profile", string(mcp.All), "the tools to offer: all, or read for those that change nothing")
	cmd.Flags().BoolVar(&withScript, "install-script", false, `first do what "reprise install" does, as the Claude Desktop bundle asks`)
	cmd.Flags().BoolVar(&fromCopy, "daemon-from-copy", false, "start the daemon from a copy in the home, so that this program can be replaced while it runs")
	return cmd
}
