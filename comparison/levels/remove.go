package levels

import (
	"context"

	"github.com/reprise-live/reprise/comparison"
	"github.com/reprise-live/reprise/handles/guard"
)

// RemoveTrims plans to put each trimmed fader back where the producer had it. One that they have moved since is left alone.
// It works on a finished comparison too, for as long as its tracks can be proved.
func (m Matcher) RemoveTrims(ctx context.Context, id string) (*guard.Plan, error) {
	v, err := m.WithTracks(ctx, id)
	if err != nil {
		return nil, err
	}
	moves, warnings := v.TrimsOff("")
	plan := &guard.Plan{Summary: "Remove the level trims", Kind: comparison.Kind, Handle: id, Steps: moves.Steps()}
	plan.Warn(warnings...)
	switch levels := v.Body.Levels; {
	case len(moves) > 0:
		m.planTrimming(plan, v, trimmed{Faders: moves})
	case levels.Pending == nil && (levels.Match == nil || v.Body.TrimsRemoved()):
		return comparison.Present(v, warnings...), nil
	default:
		plan.Steps = []string{"Forget the level match, moving no fader"}
		plan.Run = func(_ context.Context, r *guard.Run) error {
			return r.Local(comparison.Alter(id, noteTrimsRemoved), 0)
		}
	}
	return plan, nil
}

// noteTrimsRemoved records that no trim is wanted any more. A missing side keeps its own, to be removed should its track come back.
func noteTrimsRemoved(h *comparison.Handle) {
	for i := range h.Body.Sides {
		if side := &h.Body.Sides[i]; !side.Missing {
			side.Trim = side.Trim.Then(comparison.Cut{})
		}
	}
	if h.Body.Levels.Pending = nil; h.Body.Levels.Match != nil {
		h.Body.Levels.Match.Removed = true
	}
}
