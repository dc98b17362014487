package main

import (
	"bytes"
	"io"

	"github.com/spf13/cobra"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/reprise-live/reprise/bridge/api"
)

func newCallCommand() *cobra.Command {
	var yes bool
	cmd := &cobra.Command{
		Use:   "call OP [JSON]",
		Short: "Call an operation and print its reply as JSON",
		Long: `Call an operation. Its reply, or its error, is one JSON object on standard output.
JSON holds the arguments; - reads them from standard input.

A write first returns a plan: call again with its confirmationToken to run it.
--yes does both, waits for the end, and fails unless the outcome is applied.`,
		Example: `  reprise call list_tracks
  reprise call capture_live_audio '{"name": "Take 1", "beats": 16}' --yes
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
	if len(words) > 2 {
		return nil, api.Invalid("arguments", "must be one JSON object: quote it, or give - and send it on standard input").WithNext(callHelp)
	}
	args, err := readArguments(optionalArg(words[1:]), cmd.InOrStdin())
	if err != nil {
		return nil, api.Invalid("arguments", "cannot be read: %w", err)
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
	return callToTheEnd(cmd.Context(), daemon, words[0], args, progress)
}

// readArguments accepts the byte order marks that Windows tools write, UTF-16's too.
func readArguments(word string, stdin io.Reader) ([]byte, error) {
	if word != "-" {
		stdin = bytes.NewReader([]byte(word))
	}
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(stdin, unicode.BOMOverride(transform.Nop)), api.MaxRequestBytes+1))
	if len(text) > api.MaxRequestBytes {
		return text, err // whole, so that it is refused for its size
	}
	return bytes.TrimSpace(text), err
}
