package levels

import (
	"context"

	"github.com/reprise-live/reprise/comparison"
	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/handles/guard"
)

// RemoveTrims plans to put each trimmed fader back where the producer had it. One that they have moved since is left alone.
// It works on a finished comparison too, for as long as its tracks can be proved.
func (s Matcher) RemoveTrims(ctx context.Context, id string) (*guard.Plan, error) {
	v, err := s.WithTracks(ctx, id)
	if err != nil {
		return nil, err
	}
	plan := &guard.Plan{Summary: "Remove the level trims", Kind: comparison.Kind, Handle: id}
	var change trimmed
	change.Faders, plan.Warnings = v.TrimsOff("")
	plan.Steps = change.Faders.Steps()
	plan.Recheck = func(ctx context.Context) (*guard.Plan, error) { return s.RemoveTrims(ctx, id) }
	switch levels := v.Body.Levels; {
	case len(change.Faders) > 0:
		write := trimWrite(v, change)
		for step := range plan.Steps {
			write.Performs = append(write.Performs, step)
		}
		plan.Set, plan.Run = v.Body.Set, func(_ context.Context, r *guard.Run) error {
			_, err := r.Write(write)
			return err
		}
	case levels.Pending == nil && (levels.Match == nil || levels.Match.Removed):
		return comparison.Present(v, plan.Warnings...), nil
	default:
		plan.Steps = []string{"Forget the level match, moving no fader"}
		plan.Run = func(_ context.Context, r *guard.Run) error {
			return r.Local(func(tx *handles.Tx) error {
				return comparison.Shelf.Change(tx, id, func(h *comparison.Handle) error {
					h.Body.Levels.Remove()
					return nil
				})
			}, 0)
		}
	}
	return plan, nil
}
