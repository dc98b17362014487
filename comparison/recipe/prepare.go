package recipe

import (
	"context"
	"slices"

	"github.com/reprise-live/reprise/comparison"
	"github.com/reprise-live/reprise/handles/guard"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/say"
)

// Prepare plans a comparison of a track with a muted copy for each candidate, or with none one plain copy
// called name. If the track is being compared already, and with some of these, it plans only what is left.
func (m Maker) Prepare(part comparison.Part, name string, candidates []Candidate) guard.Planner {
	items := catalogue{}
	return func(ctx context.Context) (*guard.Plan, error) {
		name, err := trackName("name", name)
		if err != nil {
			return nil, err
		}
		requests := []request{{Candidate: Candidate{Name: name}}}
		if len(candidates) > 0 {
			if requests, err = requestsOf(candidates); err != nil {
				return nil, err
			}
		}
		opening, err := m.Begin(ctx, part, name, len(requests))
		if err != nil {
			return nil, err
		}
		v := opening.View
		if !opening.Present {
			return m.planRequests(ctx, &matcher{round: &round{view: v, warnings: opening.Warnings}}, requests, items)
		}
		if side := v.Holding(part.Track); v.Status != comparison.Attached || side.Letter != comparison.Original || !askedBefore(v, requests) {
			return comparison.Present(v, inAnother(v, side)), nil
		}
		if v, err = m.Steady(ctx, v.ID); err != nil {
			return nil, err
		}
		again := &matcher{round: &round{view: v}, repeated: true}
		plan, err := m.planRequests(ctx, again, requests, items)
		if err == nil && !plan.Present {
			plan.Warn(say.F("This track is being compared already, so this adds to the comparison %s and starts no new one.", v.Label()))
		}
		return plan, err
	}
}

// askedBefore reports whether the comparison has a side that was made for one of the requests.
func askedBefore(v *comparison.View, requests []request) bool {
	return slices.ContainsFunc(v.Body.Sides, func(side comparison.Side) bool {
		return slices.ContainsFunc(requests, func(asked request) bool {
			if len(asked.Stages()) == 0 {
				return side.Asked != nil && len(side.Asked.Stages()) == 0 && v.Body.Name == asked.Name
			}
			return side.Asked != nil && slices.EqualFunc(side.Asked.Stages(), asked.Stages(), comparison.Recipe.Same) ||
				slices.EqualFunc(side.Stages, asked.Stages(), comparison.Recipe.Same)
		})
	})
}

func inAnother(v *comparison.View, side *comparison.SideView) say.Text {
	return say.F("Nothing was made: %s is side %s of the comparison %s, and a track is in one comparison at a time. Add to that one%s, or finish it first%s.",
		live.Quote(side.Name), side.Letter, v.Label(), say.Aside("add_comparison_candidates"), say.Aside("select_instrument_comparison"))
}

// Add plans another round of candidates, less those that the comparison has.
func (m Maker) Add(id string, candidates []Candidate) guard.Planner {
	items := catalogue{}
	return func(ctx context.Context) (*guard.Plan, error) {
		requests, err := requestsOf(candidates)
		if err != nil {
			return nil, err
		}
		v, err := m.toCopyIn(ctx, id)
		if err != nil {
			return nil, err
		}
		return m.planRequests(ctx, &matcher{round: &round{view: v}}, requests, items)
	}
}

// toCopyIn returns a comparison in which no earlier copying or loading is still in doubt.
func (m Maker) toCopyIn(ctx context.Context, id string) (*comparison.View, error) {
	v, err := m.Steady(ctx, id)
	if err != nil {
		return nil, err
	}
	return v, m.Guard.Unresolved(comparison.Kind, v.Set)
}

func (m Maker) planRequests(ctx context.Context, match *matcher, requests []request, items catalogue) (*guard.Plan, error) {
	match.resumable = func(side *comparison.SideView) bool { return m.resumable(match.view, side) }
	for _, asked := range requests {
		if err := match.add(asked); err != nil {
			return nil, err
		}
	}
	return m.planRound(ctx, match.round, items)
}

// resumable reports whether a copy that was set up whole has stages left that may be done unasked.
func (m Maker) resumable(v *comparison.View, side *comparison.SideView) bool {
	if !side.Made || side.Done == len(side.Stages) || side.Cause == comparison.NotCopied || !side.Track.Mute || side.Track.Frozen {
		return false
	}
	edits, err := m.Edits(v, side)
	return err == nil && !edits.DevicesEdited()
}
