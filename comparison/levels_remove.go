package comparison

import (
	"context"
	"fmt"
	"slices"

	"github.com/reprise-live/reprise/comparison/trim"
	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/handles/guard"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/fault"
)

// RemoveTrims plans to put each trimmed fader back where the producer had it. One that they have moved since is left alone.
// It works on a finished comparison too, for as long as its tracks can be proved.
func (s *Service) RemoveTrims(ctx context.Context, id string) (*guard.Plan, error) {
	v, err := s.withTracks(ctx, id)
	if err != nil {
		return nil, err
	}
	plan := &guard.Plan{Summary: "Remove the level trims", Kind: Kind, Handle: id}
	var change trimmed
	for i := range v.Sides {
		side := &v.Sides[i]
		if side.Trim.To == side.Trim.From && side.Trim.Or == 0 || side.Discarded {
			continue
		} else if side.Track == nil {
			plan.Warnings = append(plan.Warnings, fmt.Sprintf("%s is missing, and is left out.", side))
			continue
		}
		fader := side.Track.Content.Mixer.Volume
		if own := side.Trim.Own(fader.Value); own != fader.Value && !fader.Moves() {
			change.Faders = append(change.Faders, moveFader(side, trim.Trim{From: own, To: own}))
			plan.Steps = append(plan.Steps, fmt.Sprintf("Put the fader of %s back from %.1f dB to %.1f dB", side, live.VolumeDB(fader.Value), live.VolumeDB(own)))
		} else {
			plan.Warnings = append(plan.Warnings, fmt.Sprintf("The fader of %s has been moved or automated since it was trimmed, and is left alone.", side))
		}
	}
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
		return present(v, plan.Warnings...), nil
	default:
		plan.Steps = []string{"Forget the level match, moving no fader"}
		plan.Run = func(_ context.Context, r *guard.Run) error {
			return r.Local(func(tx *handles.Tx) error {
				return Shelf.Change(tx, id, func(h *Handle) error {
					if !slices.EqualFunc(h.Body.Sides, v.Body.Sides, func(a, b Side) bool { return a.Trim == b.Trim }) {
						return fault.New(fault.GuardFailed, "the trims have changed since this was planned; plan again")
					}
					dropTrims(h)
					return nil
				})
			}, 0)
		}
	}
	return plan, nil
}

// withTracks returns a comparison that is attached, or that would be had it not been finished.
func (s *Service) withTracks(ctx context.Context, id string) (*View, error) {
	h, err := Shelf.Get(s.store, id)
	if err != nil {
		return nil, err
	} else if h.Open || h.Body.ReplacedBy != "" {
		return s.Attached(ctx, id)
	}
	set, err := s.observer.Read(ctx, func(set *live.Set) ([]*live.Track, error) { return bind(s.followed(h), set).needs(), nil })
	if err != nil {
		return nil, err
	}
	v := bind(s.followed(h), set)
	if v.Status != Attached {
		return nil, fault.New(fault.NotEligible, "the tracks of this finished comparison cannot be proved to be in the open Set; set their faders by hand").
			WithNext("set_track")
	}
	return v, nil
}

// dropTrims records that no trim is wanted any more. A missing side keeps its own, to be removed should its track come back.
func dropTrims(h *Handle) {
	for i := range h.Body.Sides {
		if side := &h.Body.Sides[i]; !side.Missing {
			side.Trim = trim.Trim{}
		}
	}
	if h.Body.Levels.Pending = nil; h.Body.Levels.Match != nil {
		h.Body.Levels.Match.Removed = true
	}
}

// trimsStay warns, as a comparison is finished, of faders that are still turned down.
func trimsStay(v *View) []string {
	var warnings []string
	for _, side := range v.Bound() {
		if cut := side.Trimmed(); cut != nil && *cut != 0 {
			warnings = append(warnings, fmt.Sprintf("%s stays turned down by %.1f dB. Removing the trims (`%s with remove`) puts its fader back, also after finishing.",
				side, -*cut, levelsOperation))
		}
	}
	return warnings
}
