package bridge

import (
	"context"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/comparison"
	"github.com/reprise-live/reprise/comparison/levels"
	"github.com/reprise-live/reprise/handles/guard"
	"github.com/reprise-live/reprise/live"
)

var _ = handle(api.MatchComparisonLevels, (*Bridge).matchLevels)

func (b *Bridge) matchLevels(ctx context.Context, c call, in api.MatchLevelsInput) (api.ComparisonReply, error) {
	if in.Remove && (in.Beats != 0 || in.Again || in.Method != "" || sectionRequest(in.SectionInput).Given()) {
		return api.ComparisonReply{}, api.Invalid("remove", "records nothing, so it takes no beats, section, method or again")
	}
	out, err := b.writeComparison(ctx, c, b.guard.Submit, func(ctx context.Context) (*guard.Plan, error) {
		if in.Remove {
			return b.levels.RemoveTrims(ctx, in.ComparisonID)
		}
		return b.levels.Match(ctx, levels.Request{
			ID: in.ComparisonID, Beats: live.Beats(in.Beats), Method: levels.Method(in.Method), DisarmOthers: in.DisarmOthers, Again: in.Again,
			Section: sectionRequest(in.SectionInput),
		})
	})
	if !in.Remove && out.Operation != nil && out.Operation.Outcome == api.Applied && out.Comparison != nil && out.Comparison.Levels != nil {
		for _, warning := range out.Comparison.Levels.Warnings {
			out.Warnings = appendNew(out.Warnings, warning)
		}
	}
	return out, err
}

func (b *Bridge) addLevels(view *comparison.View, out *api.Comparison) {
	for i := range view.Sides {
		side := &out.Original
		if i > 0 {
			side = &out.Alternatives[i-1]
		}
		side.TrimDb = (*api.Decibels)(hundredths(view.Sides[i].Trimmed()))
	}
	if state, reason := b.levels.State(view); state != levels.Unmatched {
		out.Levels = &api.Levels{State: string(state), Reason: reason}
	}
	match := view.Body.Levels.Match
	if match == nil {
		return
	}
	out.Levels.TargetLUFS, out.Levels.MeasuredAt, out.Levels.Warnings = hundredths(&match.Target), &match.MeasuredAt, match.Warnings
	out.Levels.Section = match.Section
	if out.Levels.Method = string(levels.Solo); match.Together {
		out.Levels.Method = string(levels.Together)
	}
	for _, take := range match.Takes {
		kept := take.Kept
		each := api.Take{
			Letter: string(take.Letter), Sound: take.Sound, Outdated: string(match.Outdated(view.Body.Side(take.Letter))),
			RetainedTrimDb: api.Decibels(*hundredths(&kept.Included)), DurationSeconds: float64(kept.Frames) / float64(kept.SampleRate),
			IntegratedLUFS: hundredths(&kept.Loudness), SubDbfs: hundredths(kept.Sub), TruePeakDbtp: hundredths(kept.TruePeak),
			TrimDb: (*api.Decibels)(hundredths(new(take.Fader.Decibels()))),
		}
		if kept.In(b.config.Home) {
			each.AudioID, each.Retained = takeID(view.ID, take), &api.Retained{Path: kept.Path(b.config.Home), SHA256: kept.Sum.SHA256, Bytes: kept.Sum.Bytes}
		}
		out.Takes = append(out.Takes, each)
	}
}
