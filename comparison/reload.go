package comparison

import (
	"context"
	"fmt"
	"slices"

	"github.com/reprise-live/reprise/handles/guard"
	"github.com/reprise-live/reprise/live/fault"
)

// Load plans to give one side another sound.
func (s *Binder) Load(ctx context.Context, id, letter string, candidate Candidate, overwrite []string) (*guard.Plan, error) {
	wanted, err := candidate.checked("")
	if err != nil {
		return nil, err
	}
	return s.planLoad(ctx, id, letter, wanted, overwrite)
}

// planLoad looks the sound up only the first time, as reading a very large folder holds Live up.
func (s *Binder) planLoad(ctx context.Context, id, letter string, wanted *entry, overwrite []string) (*guard.Plan, error) {
	v, err := s.Steady(ctx, id)
	if err != nil {
		return nil, err
	}
	side, err := v.Named("letter", letter)
	if err != nil {
		return nil, err
	}
	agreed, err := consentOf(v, overwrite)
	if err != nil {
		return nil, err
	}
	if err := loadable(v, side); err != nil {
		return nil, err
	}
	if side.State == Ready && slices.Equal(side.BrowserPath, wanted.Path) && side.Track.Content.DevicesDigest == side.Baseline.Devices {
		if wanted.Name != "" && wanted.Name != side.Name {
			return Present(v, fmt.Sprintf("%s holds that sound already, and keeps its name; set_track renames it.", side)), nil
		}
		return Present(v), nil
	}
	var warnings []string
	if wanted.item.Path == nil {
		if warnings, err = s.find(ctx, v, wanted); err != nil {
			return nil, err
		}
	}
	agreed.weigh(side, soundDoubts(s.Store, side))
	if err := agreed.Refusal("load_browser_item"); err != nil {
		return nil, err
	}
	l := load{view: v, side: side, item: wanted.item, rename: wanted.Name}
	if l.rename == "" && side.Made && side.Name == side.Baseline.Name && side.Name == plainName(side.Preset) {
		l.rename = plainName(l.item.Title())
	}
	if !side.Track.Mute {
		warnings = append(warnings, fmt.Sprintf("%s is being heard, and Live may fall silent while it loads.", side))
	}
	return &guard.Plan{
		Summary: fmt.Sprintf("Load %q onto %s", l.item.Title(), side), Steps: []string{l.describe(), proveStep},
		Warnings: append(warnings, agreed.warnings...), Set: v.Body.Set, Kind: Kind, Handle: id,
		Recheck: replanned(func(ctx context.Context) (*guard.Plan, error) { return s.planLoad(ctx, id, letter, wanted, overwrite) }),
		Run:     func(ctx context.Context, r *guard.Run) error { return s.runReload(ctx, r, l) },
	}, nil
}

func loadable(v *View, side *SideView) error {
	var why string
	switch {
	case side.Letter == Original:
		why = fmt.Sprintf("%s is the original, whose instrument is never replaced", side)
	case side.Track == nil:
		why = side.Obstacle()
	case side.Track.Frozen:
		why = fmt.Sprintf("%s is frozen; unfreeze it in Live", side)
	case v.Set.Song.Recording:
		return fault.New(fault.NotEligible, "Live is recording, and a load could disturb the take; wait until it ends").WithNext("get_live_state")
	default:
		return nil
	}
	return fault.New(fault.NotEligible, "%s", why).WithField("letter").WithNext("add_comparison_candidates")
}

func (l load) describe() string {
	text := fmt.Sprintf("Load %s onto %s in place of its instrument", l.item.Path, l.side)
	if l.rename != "" && l.rename != l.side.Name {
		text += fmt.Sprintf(", and call it %q", l.rename)
	}
	return text
}

func (s *Binder) runReload(ctx context.Context, r *guard.Run, l load) error {
	failure, err := s.runLoad(ctx, r, l)
	if err != nil {
		return err
	}
	awaitLeases(ctx, r)
	if failure == nil {
		s.ObserveAfter(ctx, r, l.view.ID)
		return r.Local(nil, 1)
	}
	if fault.Is(failure, fault.WriteFailed) {
		if err := r.Fail(nil, 0); err != nil {
			return err
		}
	}
	return failure
}
