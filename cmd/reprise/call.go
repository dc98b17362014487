package main

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/reprise-live/reprise/bridge/api"
)

func newCallCommand() *cobra.Command {
	var yes bool
	cmd := &cobra.Command{
		Use:   "call OP [NAME=VALUE... | JSON]",
		Short: "Call an operation and print its reply as JSON",
		Long: `Call an operation. Its reply, or its error, is one JSON object on standard output.
Give the arguments as NAME=VALUE, which needs no quotes in any shell, or as one JSON
object; - reads that from standard input. Repeat a name to make a list, and reach
inside an argument with original.trackId=ID or candidates.0.name=Warm.

A write first returns a plan: call again with its confirmationToken to run it.
--yes does both, waits for the end, and fails unless the outcome is applied.`,
		Example: `  reprise call list_tracks
  reprise call capture_live_audio name="Take 1" beats=16 --yes
  reprise call search_browser '{"query": "bass"}'
  reprise call get_clip --help`,
		ValidArgsFunction: completeOperation,
		RunE: func(cmd *cobra.Command, args []string) error {
			reply, err := callOperation(cmd, args, yes)
			return printReply(cmd.OutOrStdout(), reply, err)
		},
	}
	cmd.Flags().BoolVarP(&yes, "yes", "y", false, "plan, confirm, and wait for the outcome")
	cmd.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return printReply(cmd.OutOrStdout(), nil, api.Errorf(api.CodeInvalidArgument, "%w", err).WithNext(callHelp))
	})
	cmd.SetHelpFunc(helpWithOperations(cmd.HelpFunc()))
	return cmd
}

const callHelp = "reprise call --help"

func callOperation(cmd *cobra.Command, words []string, yes bool) ([]byte, error) {
	if len(words) == 0 {
		return nil, api.Invalid("operation", "is required").WithNext(callHelp)
	}
	args, err := callArguments(words[1:], cmd.InOrStdin())
	if err != nil {
		return nil, err
	}
	daemon, err := newClient(cliName)
	if err != nil {
		return nil, err
	}
	if !yes {
		// Over HTTP, because a plan must outlive this process.
		return daemon.CallRaw(cmd.Context(), words[0], args)
	}
	progress := io.Discard
	if isTerminal(cmd.ErrOrStderr()) {
		progress = cmd.ErrOrStderr()
	}
	return callToTheEnd(cmd.Context(), daemon, words[0], args, progress, func(plan api.Plan) error {
		fmt.Fprintln(progress, safeText(plan.Summary))
		printWarnings(cmd.ErrOrStderr(), plan.Warnings)
		return nil
	})
}
