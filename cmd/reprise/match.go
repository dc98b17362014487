package main

import (
	"github.com/spf13/cobra"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/bridge/client"
)

func newMatchCommand() *cobra.Command {
	var in api.MatchLevelsInput
	cmd := withTrackFlag(withPlanFlags(&cobra.Command{
		Use:   "match [SECTION]",
		Short: "Make the comparison's sounds equally loud",
		Long: "Record the comparison's sounds, and turn the louder ones down to the quietest. It runs in real time.\n" +
			"SECTION names a scene or a locator to measure them in.",
		Args: cobra.MaximumNArgs(1), ValidArgsFunction: completeSections,
	}))
	choiceFlag(cmd, &in.Method, "method", "how the sounds are recorded", "together", "solo")
	flags := cmd.Flags()
	flags.Float64Var((*float64)(&in.Beats), "beats", 0, "how much to record (default: one loop)")
	flags.BoolVar(&in.DisarmOthers, "disarm-others", false, "disarm other tracks while it records")
	flags.BoolVar(&in.Again, "again", false, "record even if nothing seems to have changed")
	flags.BoolVar(&in.Remove, "remove", false, "take the trims off instead")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		return perform(cmd, api.MatchComparisonLevels, func(daemon *client.Client) (api.MatchLevelsInput, error) {
			comparison, err := findComparison(cmd, daemon, in.Remove)
			if err == nil {
				in.ComparisonID = comparison.ComparisonID
				in.SectionID, err = findSection(cmd.Context(), daemon, args)
			}
			return in, err
		}, func(p *page, reply api.ComparisonReply) {
			showComparisonReply(p, reply)
			if c := reply.Comparison; c != nil && c.Levels != nil {
				p.text("Levels: " + joined(": ", c.Levels.State, c.Levels.Reason))
				p.list("Warnings", c.Levels.Warnings)
			}
		})
	}
	return cmd
}
