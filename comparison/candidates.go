package comparison

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/handles/guard"
	"github.com/reprise-live/reprise/live/browser"
	"github.com/reprise-live/reprise/live/fault"
)

// Candidate is a sound to try. Its track is named after it unless Name is given.
type Candidate struct {
	Path browser.Path
	Name string
}

// entry is a candidate of a request, with what is to be done for it.
type entry struct {
	Candidate
	// field is the argument that its path came in.
	field  string
	item   browser.Item
	letter Letter
	// copies is false if a copy is there already, and only the load is left.
	copies bool
}

// checked takes the prefix of the candidate's fields.
func (c Candidate) checked(prefix string) (e *entry, err error) {
	e = &entry{field: prefix + "browserPath"}
	var refusal *fault.Error
	if e.Path, refusal = browser.Normal(c.Path); refusal != nil {
		return nil, refusal.WithField(e.field)
	}
	if c.Name != "" {
		e.Name, err = trackName(prefix+"name", c.Name)
	}
	return e, err
}

func entriesOf(candidates []Candidate) ([]*entry, error) {
	if len(candidates) == 0 {
		return nil, fault.New(fault.InvalidArgument, "must hold at least one sound").WithField("candidates").WithNext("search_browser")
	}
	entries := make([]*entry, len(candidates))
	for i, candidate := range candidates {
		var err error
		if entries[i], err = candidate.checked(fmt.Sprintf("candidates[%d].", i)); err != nil {
			return nil, err
		}
	}
	return entries, nil
}

// plainName returns a sound's title as the name of a track.
func plainName(title string) string {
	return strings.Join(strings.FieldsFunc(title, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }), " ")
}

// PrepareWith plans a comparison of a part with a muted copy for each candidate. If the part is
// being compared already, and with some of these sounds, it plans only what is left of them.
func (s *Binder) PrepareWith(ctx context.Context, part Part, name string, candidates []Candidate) (*guard.Plan, error) {
	name, err := trackName("name", name)
	if err != nil {
		return nil, err
	}
	id := handles.NewID("comparison")
	return s.planRound(ctx, candidates, func(ctx context.Context, entries []*entry) (*round, error) {
		o, err := s.open(ctx, id, part, name, len(entries))
		if err != nil {
			return nil, err
		}
		v, original := o.view, o.view.Sides[0]
		switch {
		case !o.present:
			return s.roundOf(v, entries, false).warn(o.warnings...), nil
		case v.Status != Attached || original.Track == nil || original.Track.ID != part.Track || original.Part.ID != part.Clip:
			return &round{view: v, warnings: o.warnings}, nil
		case !slices.ContainsFunc(entries, func(e *entry) bool { return slices.ContainsFunc(v.Body.Sides, e.asked) }):
			return (&round{view: v}).warn("This part is being compared already, but with none of these sounds. Add them to that comparison instead (`add_comparison_candidates`)."), nil
		}
		if v, err = s.Steady(ctx, v.ID); err != nil {
			return nil, err
		}
		return s.roundOf(v, entries, true), nil
	})
}

// Add plans another round of candidates, less those that the comparison has.
func (s *Binder) Add(ctx context.Context, id string, candidates []Candidate) (*guard.Plan, error) {
	return s.planRound(ctx, candidates, func(ctx context.Context, entries []*entry) (*round, error) {
		v, err := s.Steady(ctx, id)
		if err == nil {
			err = s.Guard.Unresolved(Kind, v.Set)
		}
		if err != nil {
			return nil, err
		}
		return s.roundOf(v, entries, false), nil
	})
}

// Steady returns an attached comparison in which nothing is loading. A load that outlived its daemon is judged within moments.
func (s *Binder) Steady(ctx context.Context, id string) (*View, error) {
	for deadline := time.Now().Add(loadWithin + time.Second); ; time.Sleep(10 * lookEvery) {
		v, err := s.Attached(ctx, id)
		if err != nil {
			return nil, err
		}
		at := slices.IndexFunc(v.Body.Sides, func(side Side) bool { return side.State == Loading })
		if at < 0 {
			return v, nil
		} else if time.Now().After(deadline) {
			return nil, fault.New(fault.UnresolvedOperation, "%s is still loading; wait until that ends", v.Body.Sides[at]).WithNext("get_operation")
		}
	}
}

// asked reports whether a side holds the entry's sound, or was made for it.
func (e *entry) asked(side Side) bool {
	return slices.Equal(side.BrowserPath, e.Path) || slices.Equal(side.MadeFor, e.Path)
}

// round is what is left to do for some candidates.
type round struct {
	view     *View
	left     []*entry
	warnings []string
}

func (r *round) warn(warnings ...string) *round {
	r.warnings = append(r.warnings, warnings...)
	return r
}

func (r *round) copies() (count int) {
	for _, e := range r.left {
		if e.copies {
			count++
		}
	}
	return count
}

// roundOf gives each entry the side that is, or is to be, its own. When a request is only being repeated, a
// candidate that has since been discarded, deleted or given another sound was a decision, and is not made again.
func (s *Binder) roundOf(v *View, entries []*entry, repeated bool) *round {
	r, claimed, fresh := &round{view: v}, map[Letter]bool{}, 0
	for _, e := range entries {
		claim := func(fits func(*SideView) bool) *SideView {
			for i := range v.Sides {
				if side := &v.Sides[i]; !claimed[side.Letter] && e.asked(*side.Side) && fits(side) {
					claimed[side.Letter] = true
					return side
				}
			}
			return nil
		}
		holds := func(side *SideView) bool {
			_, path := side.Sound()
			return !side.Discarded && slices.Equal(path, e.Path)
		}
		unloaded := func(side *SideView) bool { return holds(side) && side.State == Failed && side.Track != nil }
		if claim(func(side *SideView) bool { return holds(side) && side.State == Ready && side.Track != nil }) != nil {
			continue
		}
		if side := claim(func(side *SideView) bool { return unloaded(side) && s.reusable(side) }); side != nil {
			e.letter, e.Name = side.Letter, side.Name
		} else if side := claim(func(side *SideView) bool { return holds(side) && side.State == NotStarted }); side != nil {
			e.letter, e.copies = side.Letter, true
		} else if side := claim(func(side *SideView) bool { return repeated && (!holds(side) || side.State == Ready) }); side != nil {
			r.warn(fmt.Sprintf("%s was made for %s, and has since been discarded, deleted or changed. Add the sound to make it again (`add_comparison_candidates`).", side, e.Path))
			continue
		} else {
			if side := claim(unloaded); side != nil {
				r.warn(fmt.Sprintf("%s never got its sound, but is not proved unedited. It is left alone, and a new copy is made.", side))
			}
			e.letter, e.copies, fresh = v.Body.nextLetter(fresh), true, fresh+1
		}
		r.left = append(r.left, e)
	}
	return r
}

// reusable reports whether a copy that never got its sound was set up whole, and may be loaded unasked.
func (s *Binder) reusable(side *SideView) bool {
	return side.Made && side.Clip != nil && side.Track.Mute && !side.Track.Frozen && len(soundDoubts(s.Store, side)) == 0
}

// find looks the entries' sounds up in Live, and refuses one that cannot be a candidate.
func (s *Binder) find(ctx context.Context, v *View, entries ...*entry) (warnings []string, _ error) {
	conn, err := s.script(v)
	if err != nil {
		return nil, err
	}
	paths := make([]browser.Path, len(entries))
	for i, e := range entries {
		paths[i] = e.Path
	}
	findings, err := browser.Find(ctx, conn, paths...)
	if err != nil {
		return nil, err
	}
	for i, found := range findings {
		if found.Refusal != nil {
			return nil, found.Refusal.WithField(entries[i].field)
		}
		if entries[i].item = found.Item; found.Hidden {
			warnings = []string{"Live is hot-swapping, which would send a load to that device, so Hot-Swap is ended first. " +
				"It also hides part of the browser, so a sound that is missing shows only then."}
		}
	}
	return warnings, nil
}
