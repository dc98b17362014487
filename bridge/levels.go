package bridge

import (
	"context"
	"math"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/comparison"
	"github.com/reprise-live/reprise/comparison/levels"
	"github.com/reprise-live/reprise/handles/guard"
	"github.com/reprise-live/reprise/live"
)

var (
	_ = handle(api.MatchComparisonLevels, (*Bridge).matchLevels)
	_ = detailComparison((*Bridge).detailLevels)
)

func (b *Bridge) matchLevels(ctx context.Context, c call, in api.MatchLevelsInput) (api.ComparisonReply, error) {
	if in.Remove && (in.Beats != 0 || in.Again) {
		return api.ComparisonReply{}, api.Invalid("remove", "records nothing, so it takes neither beats nor again")
	}
	out, err := b.writeComparison(ctx, c, b.guard.Submit, func(ctx context.Context) (*guard.Plan, error) {
		if in.Remove {
			return b.levels.RemoveTrims(ctx, in.ComparisonID)
		}
		return b.levels.MatchLevels(ctx, levels.MatchRequest{
			ID: in.ComparisonID, Beats: live.Beats(in.Beats), DisarmOthers: in.DisarmOthers, Again: in.Again, Home: b.config.Home,
		})
	})
	if !in.Remove && out.Operation != nil && out.Operation.Outcome == api.Applied && out.Comparison != nil && out.Comparison.Levels != nil {
		out.Warnings = out.Comparison.Levels.Warnings
	}
	return out, err
}

func (b *Bridge) detailLevels(view *comparison.View, out *api.Comparison) {
	for i := range view.Sides {
		side := &out.Original
		if i > 0 {
			side = &out.Alternatives[i-1]
		}
		side.TrimDb = (*api.Decibels)(shifted(view.Sides[i].Trimmed(), 0))
	}
	if state, reason := b.levels.LevelState(view); state != levels.Unmatched {
		out.Levels = &api.Levels{State: string(state), Reason: reason}
	}
	match := view.Body.Levels.Match
	if match == nil {
		return
	}
	out.Levels.TargetLUFS, out.Levels.MeasuredAt, out.Levels.Warnings = shifted(&match.Target, 0), &match.MeasuredAt, match.Warnings
	for _, take := range match.Takes {
		kept := take.Kept
		out.Takes = append(out.Takes, api.Take{
			Letter: string(take.Letter), AudioID: takeID(view.ID, take),
			Retained:        &api.Retained{Path: kept.Path(b.config.Home), SHA256: kept.Sum.SHA256, Bytes: kept.Sum.Bytes},
			RetainedTrimDb:  api.Decibels(*shifted(&take.Included, 0)),
			DurationSeconds: float64(kept.Frames) / float64(kept.SampleRate),
			IntegratedLUFS:  shifted(&kept.Loudness, -take.Included), SubDbfs: shifted(kept.Sub, -take.Included),
			TruePeakDbtp: shifted(kept.TruePeak, -take.Included), TrimDb: (*api.Decibels)(shifted(&take.Trim, 0)),
		})
	}
}

// shifted returns a level after a gain, to a hundredth of a decibel.
func shifted[T ~float64](level *T, gain live.Decibels) *float64 {
	if level == nil {
		return nil
	}
	return new(float64(int64(math.Round((float64(*level)+float64(gain))*100))) / 100) // an integer has no negative zero
}
