package bridge

import (
	"context"
	"fmt"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/comparison"
	"github.com/reprise-live/reprise/handles/guard"
	"github.com/reprise-live/reprise/live"
)

var (
	_ = handle(api.GetInstrumentComparison, (*Bridge).getComparison)
	_ = handle(api.PrepareInstrumentComparison, (*Bridge).prepareComparison)
	_ = handle(api.AdoptInstrumentComparison, (*Bridge).adoptComparison)
	_ = handle(api.SelectInstrumentComparison, (*Bridge).selectComparison)
	_ = handle(api.Press, (*Bridge).press)
)

func (b *Bridge) getComparison(ctx context.Context, _ call, in api.GetComparisonInput) (out api.GetComparisonOutput, err error) {
	if in.ComparisonID != "" {
		view, err := b.comparisons.Get(ctx, in.ComparisonID)
		if err != nil {
			return out, err
		}
		return api.GetComparisonOutput{Comparison: new(b.comparisonOf(view))}, nil
	}
	stored, next, err := shelfPage(in.Page, comparison.Shelf, b.store)
	if err != nil {
		return out, err
	}
	views, err := b.comparisons.Resolve(ctx, stored...)
	for _, view := range views {
		out.Comparisons = append(out.Comparisons, b.comparisonOf(view))
	}
	out.NextCursor = next
	return out, err
}

func (b *Bridge) prepareComparison(ctx context.Context, c call, in api.PrepareComparisonInput) (api.ComparisonReply, error) {
	return b.writeComparison(ctx, c, b.guard.Submit, b.recipes().Prepare(comparedPart("", in.Part), in.Name, candidatesOf(in.Candidates...)))
}

func (b *Bridge) adoptComparison(ctx context.Context, c call, in api.AdoptComparisonInput) (api.ComparisonReply, error) {
	parts := []comparison.Part{comparedPart("original", in.Original)}
	switch {
	case in.Alternative != nil && len(in.Alternatives) > 0:
		return api.ComparisonReply{}, api.Invalid("alternatives", "cannot be given beside alternative")
	case in.Alternative != nil:
		parts = append(parts, comparedPart("alternative", *in.Alternative))
	case len(in.Alternatives) == 0:
		return api.ComparisonReply{}, api.Invalid("alternative", "is required, unless alternatives is given")
	}
	for i, part := range in.Alternatives {
		parts = append(parts, comparedPart(fmt.Sprintf("alternatives[%d]", i), part))
	}
	return b.writeComparison(ctx, c, b.guard.Submit, func(ctx context.Context) (*guard.Plan, error) {
		return b.comparisons.Adopt(ctx, parts, in.Replaces, in.Letters)
	})
}

func (b *Bridge) selectComparison(ctx context.Context, c call, in api.SelectComparisonInput) (api.ComparisonReply, error) {
	return b.writeComparison(ctx, c, b.guard.Submit, func(ctx context.Context) (*guard.Plan, error) {
		return b.comparisons.Select(ctx, in.ComparisonID, in.Choice, in.Finish)
	})
}

func (b *Bridge) press(ctx context.Context, c call, in api.PressInput) (api.ComparisonReply, error) {
	out, err := b.writeComparison(ctx, c, b.guard.Press, func(ctx context.Context) (*guard.Plan, error) {
		return b.comparisons.Press(ctx, in.ComparisonID, in.Choice)
	})
	if pressed := out.Comparison; pressed != nil {
		pressed.Remarks, pressed.Original.Remarks = nil, nil
		for i := range pressed.Alternatives {
			pressed.Alternatives[i].Remarks = nil
		}
	}
	return out, err
}

func comparedPart(field string, part api.Part) comparison.Part {
	return comparison.Part{Field: field, Track: live.TrackID(part.TrackID), Clip: live.ClipID(part.ClipID)}
}

// writeComparison takes a call through the guard, and adds the comparison to any reply but a plan:
// the view that the run kept, or else a fresh one.
func (b *Bridge) writeComparison(ctx context.Context, c call, through way, planner guard.Planner) (api.ComparisonReply, error) {
	written, reply, err := b.write(ctx, c, through, planner)
	out := api.ComparisonReply{WriteReply: written}
	if err != nil || reply.Token != "" {
		return out, err
	}
	view, kept := reply.Result.(*comparison.View)
	switch {
	case kept:
	case reply.Operation == nil:
		if view, err = b.comparisons.Get(ctx, reply.Plan.Handle); err != nil {
			return out, err
		}
	default:
		// A failure to read must not hide what became of the write, and a queued one has no handle yet.
		if view, err = b.comparisons.Get(ctx, reply.Operation.Handle); err != nil {
			b.config.Log.Info("the reply goes without its comparison", "operation", reply.Operation.ID, "error", err)
			return out, nil
		}
	}
	out.Comparison = new(b.comparisonOf(view))
	return out, nil
}
