package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/bridge/client"
)

func newPlayCommand() *cobra.Command {
	var in api.PlayInput
	cmd := withTrackFlag(withPlanFlags(&cobra.Command{
		Use:   "play [SECTION]",
		Short: "Play the comparison's sounds together, or else the song",
		Long:  "Play the comparison's sounds together, or with no comparison the song. SECTION names a scene or a locator to play.",
		Args:  cobra.MaximumNArgs(1), ValidArgsFunction: completeSections,
	}))
	cmd.Flags().BoolVar(&in.Loop, "loop", false, "loop a part of the Arrangement")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		return perform(cmd, api.Play, func(daemon *client.Client) (api.PlayInput, error) {
			comparison, err := findComparison(cmd, daemon, false)
			if err == nil {
				in.ComparisonID = comparison.ComparisonID
			} else if !errors.Is(err, errNoComparison) {
				return in, err
			}
			in.SectionID, err = findSection(cmd.Context(), daemon, args)
			return in, err
		}, showOutcome)
	}
	return cmd
}

func newStopCommand() *cobra.Command {
	return withPlanFlags(&cobra.Command{
		Use:   "stop",
		Short: "Stop Live, at once",
		Long:  "Stop Live's transport, and whatever work had not yet started. It has no plan, and undoes nothing.",
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return stopLive(cmd) },
	})
}

func stopLive(cmd *cobra.Command) error {
	return perform(cmd, api.Stop, func(*client.Client) (api.StopInput, error) { return api.StopInput{}, nil }, showOutcome)
}
