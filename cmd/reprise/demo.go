package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/reprise-live/reprise/cmd/reprise/internal/demo"
)

func newDemoCommand() *cobra.Command {
	var set string
	var panel bool
	cmd := &cobra.Command{
		Use:   "demo",
		Short: "Compare, capture, crash and carry on, in a simulated Live",
		Long: `Prepare a comparison and start a capture in a simulated Live, kill the client and the daemon
with a reply still unsent, start again, and finish the job. Then lose unsaved notes in a crash of
Live, and get them back. It needs Python 3, uses a temporary home, and never writes to the Set that it opens.`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			ctx, out := cmd.Context(), cmd.OutOrStdout()
			var stage demo.Stage
			defer func() { err = errors.Join(err, stage.Close()) }()
			if err := stage.Open(ctx, set, func(line string) { fmt.Fprintln(out, safeLines(line)) }); err != nil {
				return err
			}
			if !panel {
				return stage.Interrupt(ctx)
			}
			if err := stage.PrepareShootOut(ctx); err != nil {
				return err
			}
			if err := openPanel(ctx, stage.Home(), false, out, cmd.ErrOrStderr()); err != nil {
				return err
			}
			fmt.Fprintln(out, "The simulator has no speakers: match the levels, then listen to the takes. Press Ctrl-C to end.")
			<-ctx.Done()
			return nil
		},
	}
	cmd.Flags().StringVar(&set, "set", "", "open `FILE`, a Live Set, instead of the demo Set")
	cmd.Flags().BoolVar(&panel, "panel", false, "open the panel on a comparison that is ready to play, until interrupted")
	return cmd
}
