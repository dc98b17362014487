package bridge

import (
	"context"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/comparison"
	"github.com/reprise-live/reprise/comparison/parts"
	"github.com/reprise-live/reprise/comparison/recipe"
	"github.com/reprise-live/reprise/comparison/winner"
	"github.com/reprise-live/reprise/handles/guard"
)

var (
	_ = handle(api.AddComparisonCandidates, (*Bridge).addCandidates)
	_ = handle(api.LoadBrowserItem, (*Bridge).loadBrowserItem)
	_ = handle(api.SyncComparisonNotes, (*Bridge).syncNotes)
	_ = handle(api.DiscardCandidates, (*Bridge).discardCandidates)
	_ = handle(api.KeepCandidate, (*Bridge).keepCandidate)
	_ = handle(api.AnnotateComparison, (*Bridge).annotateComparison)
)

func (b *Bridge) recipes() recipe.Maker {
	return recipe.Maker{Binder: b.comparisons, Resolve: b.setter().Resolve}
}

func candidatesOf(given ...api.Candidate) []recipe.Candidate {
	candidates := make([]recipe.Candidate, len(given))
	for i, each := range given {
		candidates[i] = recipe.Candidate{Name: each.Name, Recipe: comparison.Recipe{From: comparison.Letter(each.From), Path: each.BrowserPath, Bypass: each.Bypass}}
		for _, setting := range each.Parameters {
			candidates[i].Parameters = append(candidates[i].Parameters, comparison.Setting(setting))
		}
	}
	return candidates
}

func (b *Bridge) addCandidates(ctx context.Context, c call, in api.AddCandidatesInput) (api.ComparisonReply, error) {
	return b.writeComparison(ctx, c, b.guard.Submit, b.recipes().Add(in.ComparisonID, candidatesOf(in.Candidates...)))
}

func (b *Bridge) loadBrowserItem(ctx context.Context, c call, in api.LoadBrowserItemInput) (api.ComparisonReply, error) {
	return b.writeComparison(ctx, c, b.guard.Submit, b.recipes().Change(in.ComparisonID, in.Letter, candidatesOf(in.Candidate)[0], in.Overwrite))
}

func (b *Bridge) syncNotes(ctx context.Context, c call, in api.SyncNotesInput) (api.ComparisonReply, error) {
	return b.writeComparison(ctx, c, b.guard.Submit, func(ctx context.Context) (*guard.Plan, error) {
		return parts.Sync(ctx, b.comparisons, in.ComparisonID, in.Letters, in.Overwrite)
	})
}

func (b *Bridge) discardCandidates(ctx context.Context, c call, in api.DiscardCandidatesInput) (api.ComparisonReply, error) {
	return b.writeComparison(ctx, c, b.guard.Submit, func(ctx context.Context) (*guard.Plan, error) {
		return winner.Discard(ctx, b.comparisons, in.ComparisonID, in.Letters, in.Overwrite)
	})
}

func (b *Bridge) keepCandidate(ctx context.Context, c call, in api.KeepCandidateInput) (api.ComparisonReply, error) {
	return b.writeComparison(ctx, c, b.guard.Submit, func(ctx context.Context) (*guard.Plan, error) {
		return winner.Keep(ctx, b.comparisons, winner.Request{
			ComparisonID: in.ComparisonID, Choice: in.Choice, Level: winner.Level(in.Level), Discard: winner.Losers(in.Discard), Overwrite: in.Overwrite,
		})
	})
}

func (b *Bridge) annotateComparison(ctx context.Context, c call, in api.AnnotateComparisonInput) (out api.ComparisonReply, _ error) {
	opinion := comparison.Opinion{
		Letter: in.Letter, Remark: in.Remark, Client: c.Client, Favourite: in.Favourite, Rejected: in.Rejected, RemarkID: in.RemarkID, Delete: in.DeleteRemark,
	}
	if err := b.comparisons.Annotate(in.ComparisonID, opinion); err != nil {
		return out, err
	}
	view, err := b.comparisons.Get(ctx, in.ComparisonID)
	if err != nil {
		// The opinion is on disk, and an error would say that it is not.
		out.Warnings = []string{"This was kept, but the comparison could not be read: " + err.Error()}
	} else {
		out.Comparison = new(b.comparisonOf(view))
	}
	return out, nil
}
