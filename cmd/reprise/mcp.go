package main

import (
	"github.com/spf13/cobra"

	"github.com/reprise-live/reprise/bridge/mcp"
)

func newMCPCommand() *cobra.Command {
	var profile string
	var withScript bool
	cmd := &cobra.Command{
		Use:   "mcp",
		Short: "Serve an agent over the Model Context Protocol",
		Long: `Serve one agent over MCP on standard input and output. The agent's client starts
this command; "reprise install --client NAME" sets that up.`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if withScript {
				// The agent is served all the same, and can tell the user why Live does not answer.
				if err := installScript(cmd.Context(), cmd.ErrOrStderr(), cmd.ErrOrStderr(), ""); err != nil {
					cmd.PrintErrln("The Remote Script was not installed:", safeText(err.Error()))
				}
			}
			daemon, err := newClient("mcp")
			if err != nil {
				return err
			}
			config := mcp.Config{Daemon: daemon, Profile: mcp.Profile(profile), Version: version()}
			return mcp.Serve(cmd.Context(), cmd.InOrStdin(), cmd.OutOrStdout(), config)
		},
	}
	cmd.Flags().StringVar(&profile, "profile", string(mcp.All), "the tools to offer: all, or read for those that change nothing")
	cmd.Flags().BoolVar(&withScript, "install-script", false, `first do what "reprise install" does, as the Claude Desktop bundle asks`)
	return cmd
}
