package main

import (
	"github.com/spf13/cobra"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/bridge/client"
)

func newKeepCommand() *cobra.Command {
	var in api.KeepCandidateInput
	cmd := withTrackFlag(withPlanFlags(&cobra.Command{
		Use:   "keep CHOICE",
		Short: "Keep one sound of the comparison, and clear the others away",
		Long: `Give the winner the original's name and place in the mix. The original stays, muted, as "NAME (before)".
The other candidates are deleted, unless they are favourites or you have edited them.

CHOICE is a letter, a number, a sound's name or original.`,
		Args: cobra.ExactArgs(1),
	}))
	cmd.ValidArgsFunction = completeSides(cmd, "original")
	choiceFlag(cmd, &in.Level, "level", "how loud it is kept", "original", "matched", "own")
	choiceFlag(cmd, &in.Discard, "discard", "which candidates are deleted", "others", "rejected", "none")
	cmd.Flags().StringSliceVar(&in.Overwrite, "overwrite", nil, "`letters` whose edits you agree to lose")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		return perform(cmd, api.KeepCandidate, func(daemon *client.Client) (api.KeepCandidateInput, error) {
			comparison, err := findComparison(cmd, daemon, true)
			if err == nil {
				in.ComparisonID = comparison.ComparisonID
				in.Choice, err = findSide(comparison, args[0])
			}
			return in, err
		}, showComparisonReply)
	}
	return cmd
}
