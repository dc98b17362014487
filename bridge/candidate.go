package bridge

import (
	"context"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/comparison"
	"github.com/reprise-live/reprise/handles/guard"
)

var (
	_ = handle(api.AddComparisonCandidates, (*Bridge).addCandidates)
	_ = handle(api.LoadBrowserItem, (*Bridge).loadBrowserItem)
	_ = handle(api.SyncComparisonNotes, (*Bridge).syncNotes)
	_ = handle(api.DiscardCandidates, (*Bridge).discardCandidates)
	_ = handle(api.AnnotateComparison, (*Bridge).annotateComparison)
)

func candidatesOf(given ...api.Candidate) []comparison.Candidate {
	candidates := make([]comparison.Candidate, len(given))
	for i, each := range given {
		candidates[i] = comparison.Candidate{Path: each.BrowserPath, Name: each.Name}
	}
	return candidates
}

func (b *Bridge) addCandidates(ctx context.Context, c call, in api.AddCandidatesInput) (api.ComparisonReply, error) {
	return b.writeComparison(ctx, c, b.guard.Submit, func(ctx context.Context) (*guard.Plan, error) {
		return b.comparisons.Add(ctx, in.ComparisonID, candidatesOf(in.Candidates...))
	})
}

func (b *Bridge) loadBrowserItem(ctx context.Context, c call, in api.LoadBrowserItemInput) (api.ComparisonReply, error) {
	return b.writeComparison(ctx, c, b.guard.Submit, func(ctx context.Context) (*guard.Plan, error) {
		return b.comparisons.Load(ctx, in.ComparisonID, in.Letter, candidatesOf(in.Candidate)[0], in.Overwrite)
	})
}

func (b *Bridge) syncNotes(ctx context.Context, c call, in api.SyncNotesInput) (api.ComparisonReply, error) {
	return b.writeComparison(ctx, c, b.guard.Submit, func(ctx context.Context) (*guard.Plan, error) {
		return b.comparisons.Sync(ctx, in.ComparisonID, in.Letters, in.Overwrite)
	})
}

func (b *Bridge) discardCandidates(ctx context.Context, c call, in api.DiscardCandidatesInput) (api.ComparisonReply, error) {
	return b.writeComparison(ctx, c, b.guard.Submit, func(ctx context.Context) (*guard.Plan, error) {
		return b.comparisons.Discard(ctx, in.ComparisonID, in.Letters, in.Overwrite)
	})
}

func (b *Bridge) annotateComparison(ctx context.Context, c call, in api.AnnotateComparisonInput) (out api.ComparisonReply, _ error) {
	opinion := comparison.Opinion{Letter: in.Letter, Remark: in.Remark, Client: c.Client, Favourite: in.Favourite, Rejected: in.Rejected}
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
