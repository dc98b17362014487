package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/bridge/client"
	"github.com/reprise-live/reprise/live/browser"
	"github.com/reprise-live/reprise/live/names"
)

// searchAgainAfter is the rest between searches while Live's browser is being read.
const searchAgainAfter = 500 * time.Millisecond

func newCompareCommand() *cobra.Command {
	var name, kind string
	cmd := withPlanFlags(&cobra.Command{
		Use:   "compare TRACK SOUND...",
		Short: "Try other sounds for a track, each on a muted copy",
		Long: `Make a muted copy of a track for each sound, and load that sound on it. The track itself is not touched.

A sound is an instrument, an effect or a preset from Live's browser. Letter case does not matter, and part of a
name will do if it fits only one thing. Run it again on the same track to add more sounds.`,
		Example: `  reprise compare bass "warm bass" "acid bass"`,
		Args:    cobra.MinimumNArgs(2),
		ValidArgsFunction: completing(func(ctx context.Context, daemon *client.Client, args []string) ([]cobra.Completion, error) {
			if len(args) > 0 {
				return nil, nil
			}
			tracks, err := partTracks(ctx, daemon)
			return each(tracks, func(t api.TrackSummary) cobra.Completion { return safeText(t.Name) }), err
		}),
	})
	cmd.Flags().StringVar(&name, "name", "", "what to call the comparison (default: after the track)")
	cmd.Flags().StringVar(&kind, "kind", "", "look only for an instrument, or only for an effect")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		return performChosen(cmd, func(daemon *client.Client) (*api.Operation, any, error) {
			track, err := findTrack(cmd.Context(), daemon, args[0])
			if err != nil {
				return nil, nil, err
			}
			var candidates []api.Candidate
			for _, typed := range args[1:] {
				path, err := findSound(cmd.Context(), daemon, typed, kind, cmd.ErrOrStderr())
				if err != nil {
					return nil, nil, err
				}
				candidates = append(candidates, api.Candidate{BrowserPath: path})
			}
			open, err := comparisonsOfOpenSet(cmd.Context(), daemon, false)
			if at := slices.IndexFunc(open, func(c api.Comparison) bool { return c.Original.TrackID != nil && *c.Original.TrackID == track.TrackID }); at >= 0 {
				return api.AddComparisonCandidates.Operation, api.AddCandidatesInput{ComparisonID: open[at].ComparisonID, Candidates: candidates}, err
			}
			in := api.PrepareComparisonInput{Name: cmp.Or(name, fmt.Sprintf("Sounds for %.150s", track.Name)), Candidates: candidates}
			in.TrackID = track.TrackID
			return api.PrepareInstrumentComparison.Operation, in, err
		}, func(p *page, reply api.ComparisonReply) {
			showComparisonReply(p, reply)
			p.text("`reprise play` starts them together, and `reprise press next` switches.")
		})
	}
	return cmd
}

// partTracks returns the tracks that can hold a part.
func partTracks(ctx context.Context, daemon *client.Client) ([]api.TrackSummary, error) {
	list, err := client.Call(ctx, daemon, api.FindTracks, api.FindTracksInput{Clips: "none"})
	if err == nil {
		err = unanswered(list.Observed, list.Reason)
	}
	return slices.DeleteFunc(list.Tracks, func(t api.TrackSummary) bool { return t.Kind == "return" || t.Kind == "main" }), err
}

func findTrack(ctx context.Context, daemon *client.Client, typed string) (api.TrackSummary, error) {
	tracks, err := partTracks(ctx, daemon)
	if err != nil {
		return api.TrackSummary{}, err
	}
	return pick(tracks, "track", typed, func(t api.TrackSummary) string { return t.Name },
		func(t api.TrackSummary) string { return fmt.Sprintf("%s (track %d)", t.Name, t.Index+1) })
}

// findSound takes a name, or a path as a refusal lists it. Effects are looked at unless an instrument has that whole name.
func findSound(ctx context.Context, daemon *client.Client, typed, kind string, notices io.Writer) ([]string, error) {
	if path, refusal := browser.Normal(strings.Split(typed, " > ")); refusal == nil {
		return path, nil
	}
	title := func(item api.BrowserItem) string { return browser.Item{Name: item.Name}.Title() }
	words := browser.Item{Name: typed}.Title()
	found, err := searchWhole(ctx, daemon, api.SearchBrowserInput{Query: words, Kind: kind}, notices)
	if err == nil && kind == "" && !slices.ContainsFunc(found, func(item api.BrowserItem) bool { return names.Fold(title(item)) == names.Fold(words) }) {
		var effects []api.BrowserItem
		effects, err = searchWhole(ctx, daemon, api.SearchBrowserInput{Query: words, Kind: string(browser.Effect)}, notices)
		for _, effect := range effects {
			if !slices.ContainsFunc(found, func(item api.BrowserItem) bool { return slices.Equal(item.BrowserPath, effect.BrowserPath) }) {
				found = append(found, effect)
			}
		}
	}
	if err != nil {
		return nil, err
	}
	// The search also finds words in the names of folders.
	if best := names.Best(found, title, words); len(best) > 0 {
		found = best
	}
	item, err := onlyOne(found, "sound in Live's browser", typed, "Try fewer words.", func(item api.BrowserItem) string { return browser.Path(item.BrowserPath).String() })
	return item.BrowserPath, err
}

// searchWhole waits until the browser has been read, since a name that fits one sound so far may yet fit another better.
func searchWhole(ctx context.Context, daemon *client.Client, in api.SearchBrowserInput, notices io.Writer) ([]api.BrowserItem, error) {
	in.Limit = 200
	for told := false; ; told = true {
		found, err := client.Call(ctx, daemon, api.SearchBrowser, in)
		if err != nil || found.NoticeCode != string(browser.Indexing) {
			if found.Incomplete {
				printWarnings(notices, []string{found.Notice})
			}
			return found.Items, err
		}
		if !told {
			fmt.Fprintln(notices, "Reading Live's browser...")
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(searchAgainAfter):
		}
	}
}
