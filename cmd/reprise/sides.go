package main

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/bridge/client"
)

// withTrackFlag lets a command be pointed at another comparison than the active one.
func withTrackFlag(cmd *cobra.Command) *cobra.Command {
	cmd.Flags().String("track", "", "the comparison of this `track` (default: the one last worked on)")
	_ = cmd.RegisterFlagCompletionFunc("track", completing(func(ctx context.Context, daemon *client.Client, _ []string) ([]cobra.Completion, error) {
		open, err := comparisonsOfOpenSet(ctx, daemon, false)
		return each(open, func(c api.Comparison) cobra.Completion { return safeText(c.Original.Name) }), err
	})) // fails only for a flag that is not there
	return cmd
}

var errNoComparison = api.Errorf(api.CodeNotFound, "the open Set has no comparison under way").WithNext("reprise compare TRACK SOUND...")

// findComparison returns the comparison that a command is about: that of --track, or the active one.
// With orFinished, and none under way, it is the last that was finished in this Set.
func findComparison(cmd *cobra.Command, daemon *client.Client, orFinished bool) (*api.Comparison, error) {
	track := cmd.Flag("track").Value.String()
	active, err := client.Call(cmd.Context(), daemon, api.GetActiveComparison, api.None{})
	if err != nil || track == "" && active.Comparison != nil {
		return active.Comparison, err
	}
	open, err := comparisonsOfOpenSet(cmd.Context(), daemon, orFinished)
	switch {
	case err != nil:
		return nil, err
	case track != "":
		found, err := pick(open, "compared track", track, func(c api.Comparison) string { return c.Original.Name },
			func(c api.Comparison) string { return fmt.Sprintf("%s (%s)", c.Original.Name, when(&c.CreatedAt)) })
		return &found, err
	case len(open) == 0:
		return nil, errNoComparison
	}
	return &open[0], nil
}

// comparisonsOfOpenSet looks among the newest comparisons. The daemon refuses a finished one that proves to be of another Set.
func comparisonsOfOpenSet(ctx context.Context, daemon *client.Client, orFinished bool) ([]api.Comparison, error) {
	state, err := client.Call(ctx, daemon, api.GetLiveState, api.None{})
	if err != nil {
		return nil, err
	}
	list, err := client.Call(ctx, daemon, api.GetInstrumentComparison, api.GetComparisonInput{Page: api.Page{Limit: 50}})
	return slices.DeleteFunc(list.Comparisons, func(c api.Comparison) bool {
		finishedHere := c.Status == "finished" && (c.SetPath == "" || state.SetPath != nil && c.SetPath == *state.SetPath)
		return c.Status != "attached" && (!orFinished || !finishedHere)
	}), err
}

// findSide takes a letter, "original", a pad's number or the name of a side's track.
func findSide(comparison *api.Comparison, typed string) (letter string, err error) {
	sides := comparison.Numbered()
	if strings.EqualFold(typed, "original") {
		return comparison.Original.Letter, nil
	}
	for i, side := range sides {
		if strings.EqualFold(typed, side.Letter) || typed == strconv.Itoa(i+1) {
			return side.Letter, nil
		}
	}
	label := func(side api.Side) string { return side.Letter + ": " + side.Name }
	if len(typed) == 1 { // a letter or a number that is no side's is not part of a name
		return "", api.Errorf(api.CodeNotFound, "there is no side %s", safeText(strings.ToUpper(typed))).
			WithNext("Name one of: " + strings.Join(shortList(sides, label), ", "))
	}
	side, err := pick(sides, "side", typed, func(side api.Side) string { return side.Name }, label)
	return side.Letter, err
}

// completeSides offers the letters of the comparison that a command is about, and then some words.
func completeSides(cmd *cobra.Command, words ...string) cobra.CompletionFunc {
	return completing(func(ctx context.Context, daemon *client.Client, args []string) ([]cobra.Completion, error) {
		if len(args) > 0 {
			return nil, nil
		}
		cmd.SetContext(ctx)
		comparison, err := findComparison(cmd, daemon, false)
		if err != nil {
			return words, err
		}
		return append(each(comparison.Numbered(), func(side api.Side) cobra.Completion {
			return cobra.CompletionWithDesc(side.Letter, safeText(side.Name))
		}), words...), nil
	})
}

// showComparisonReply shows what a write did, and the sides as they are now. It has no ids.
func showComparisonReply(p *page, reply api.ComparisonReply) {
	showOutcome(p, reply.WriteReply)
	if reply.Comparison != nil {
		showSides(p, *reply.Comparison)
	}
}
