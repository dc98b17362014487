package recipe

import (
	"context"
	"slices"

	"github.com/reprise-live/reprise/comparison"
	"github.com/reprise-live/reprise/handles/guard"
	"github.com/reprise-live/reprise/live/fault"
)

// Rebuild plans to make a comparison's lost candidates again from their recipes, under the same letters and
// on the same handle, so that remarks, takes and votes stay theirs. With no letters it takes every lost one.
//
// original names the track to start from if the comparison's own cannot be proved, as after a crash that lost
// its tags. It may be empty for one that is attached. What the producer did to a candidate by hand is not rebuilt.
func (m Maker) Rebuild(id string, original comparison.Part, letters []string) guard.Planner {
	items := catalogue{}
	return func(ctx context.Context) (*guard.Plan, error) {
		v, err := m.Reattach(ctx, id, original)
		if err == nil {
			err = m.Guard.Unresolved(comparison.Kind, v.Set)
		}
		if err != nil {
			return nil, err
		}
		r, err := rebuilding(v, letters, func(side *comparison.SideView) bool { return !v.Untagged() && m.resumable(v, side) })
		if err != nil {
			return nil, err
		}
		return m.planRound(ctx, r, items)
	}
}

// Rebuildable reports whether a side has a recipe that makes it again.
func Rebuildable(side *comparison.Side) bool { return side.Recipe != nil && !side.Discarded }

func rebuilding(v *comparison.View, letters []string, resumable func(*comparison.SideView) bool) (*round, error) {
	named, err := v.NamedAll("letters", letters)
	if err != nil {
		return nil, err
	}
	r := &round{view: v}
	for i := 1; i < len(v.Sides); i++ {
		switch side := &v.Sides[i]; {
		case len(named) > 0 && !slices.Contains(named, side) || side.Discarded:
		case side.Track != nil:
			if side.State == comparison.Failed && resumable(side) {
				r.works = append(r.works, &work{side: *side.Side})
			}
		case !Rebuildable(side.Side) && len(named) > 0:
			return nil, fault.New(fault.NotEligible, "%s was not made by Reprise, so there is no recipe for it", side).WithField("letters")
		case !Rebuildable(side.Side):
			r.warn("%s was not made by Reprise, so there is no recipe for it. It stays missing.", side)
		default:
			if err := copyable(&v.Sides[0], request{}); err != nil {
				return nil, err
			}
			if side.Loaded.Now != "" {
				r.warn("The instrument of %s had been changed by hand. It comes back as Reprise made it.", side)
			}
			again := *side.Side
			again.Done = 0
			r.works = append(r.works, &work{side: again, source: &v.Sides[0], provedBefore: true})
		}
	}
	return r, nil
}
