package main

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/bridge/client"
)

func newPressCommand() *cobra.Command {
	cmd := withTrackFlag(withPlanFlags(&cobra.Command{
		Use:   "press CHOICE",
		Short: "Switch to a sound of the comparison, at once",
		Long: `Switch to a sound, as a pad does: at once and with no plan.

CHOICE is a letter, a number (1 is the original), a sound's name, original, next or previous.
favourite marks the sound that you hear, and stop stops Live.`,
		Args: cobra.ExactArgs(1),
	}))
	cmd.ValidArgsFunction = completeSides(cmd, "original", "next", "previous", "favourite", "stop")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		choice := strings.ToLower(args[0])
		switch choice {
		case "stop":
			return stopLive(cmd)
		case "favourite":
			return perform(cmd, api.AnnotateComparison, func(daemon *client.Client) (api.AnnotateComparisonInput, error) {
				return favouriteOfHeard(cmd, daemon)
			}, showHeard)
		}
		return perform(cmd, api.Press, func(daemon *client.Client) (in api.PressInput, err error) {
			comparison, err := findComparison(cmd, daemon, false)
			if err != nil {
				return in, err
			}
			in = api.PressInput{ComparisonID: comparison.ComparisonID, Choice: choice}
			if choice != "next" && choice != "previous" {
				in.Choice, err = findSide(comparison, args[0])
			}
			return in, err
		}, showHeard)
	}
	return cmd
}

func favouriteOfHeard(cmd *cobra.Command, daemon *client.Client) (in api.AnnotateComparisonInput, err error) {
	comparison, err := findComparison(cmd, daemon, false)
	if err != nil {
		return in, err
	}
	if comparison.Selected == nil {
		return in, api.Errorf(api.CodeNotEligible, "no one sound is being heard").WithNext("reprise press next")
	}
	return api.AnnotateComparisonInput{ComparisonID: comparison.ComparisonID, Letter: *comparison.Selected, Favourite: new(true)}, nil
}

func showHeard(p *page, reply api.ComparisonReply) {
	c := reply.Comparison
	if c == nil || c.Selected == nil {
		showComparisonReply(p, reply)
		return
	}
	for _, side := range c.Numbered() {
		if side.Letter == *c.Selected {
			p.text(joined(", ", side.Letter+": "+side.Name, either(&side.Favourite, "a favourite", "")))
		}
	}
	p.list("Not a fair test", each(c.Fairness, func(u api.Unfairness) string { return u.Message }))
}
