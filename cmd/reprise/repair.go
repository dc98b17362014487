package main

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/reprise-live/reprise/bridge/client"
	"github.com/reprise-live/reprise/bridge/daemon"
	"github.com/reprise-live/reprise/handles"
)

const repairTerms = `This stops the daemon and checks Reprise's whole database. A sound one is left alone.
A damaged one is kept in the home folder, and a new one is started with every record that can still be read.

Comparisons, captures, checkpoints and operations that cannot be read are forgotten. Reprise then no longer
knows that it did that work, and would do it again if asked. No Set and no audio file is touched.`

func newRepairCommand() *cobra.Command {
	var yes bool
	cmd := &cobra.Command{
		Use:   "repair",
		Short: "Start again after damage to the database, saving what can be read",
		Long:  repairTerms,
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			home, err := writableHome()
			if err != nil {
				return err
			}
			if !yes && !agreesToRepair(cmd) {
				return errors.New("nothing was changed; `reprise repair --yes` goes ahead without asking")
			}
			saved, err := repair(cmd.Context(), home)
			if err != nil {
				return err
			}
			var p page
			showSalvage(&p, saved)
			return p.write(cmd.OutOrStdout())
		},
	}
	cmd.Flags().BoolVarP(&yes, "yes", "y", false, "go ahead without asking")
	return cmd
}

func agreesToRepair(cmd *cobra.Command) bool {
	fmt.Fprintf(cmd.ErrOrStderr(), "%s\n\n", repairTerms)
	return isTerminal(cmd.InOrStdin()) && goAhead(cmd)
}

func repair(ctx context.Context, home string) (handles.Salvage, error) {
	// An agent that is connected may start another daemon before the home can be claimed.
	const tries = 3
	for try := 1; ; try++ {
		if _, err := client.New(home, client.Options{}).Shutdown(ctx); err != nil {
			return handles.Salvage{}, err
		}
		owner, err := daemon.Claim(ctx, home)
		if err == nil {
			saved, err := handles.Repair(home)
			return saved, errors.Join(err, owner.Release())
		}
		if try == tries {
			return handles.Salvage{}, err
		}
	}
}

func showSalvage(p *page, saved handles.Salvage) {
	if saved.Damage == "" {
		p.text("The database is sound, and was left alone.")
		return
	}
	p.facts(
		"Damage", saved.Damage,
		"Kept as", strings.Join(saved.KeptAs, ", "),
		"Handles saved", fmt.Sprint(saved.Handles),
		"Operations saved", fmt.Sprint(saved.Operations),
	)
	p.text("Writes work again. Look at the Set and run `reprise resume` before repeating any work.\n" +
		"adopt_instrument_comparison takes up the tracks of a comparison that was forgotten.")
}
