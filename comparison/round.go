package comparison

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/handles/guard"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/fault"
)

// proveStep is last in a plan that loads, so that the operation is applied only on proof and not once Live has been asked.
const proveStep = "See that each sound has loaded, and put the selection back"

// planRound plans the round that survey finds, which it asks again under the write lock.
func (s *Binder) planRound(ctx context.Context, candidates []Candidate, survey func(context.Context, []*entry) (*round, error)) (*guard.Plan, error) {
	look := func(ctx context.Context) (*round, error) {
		entries, err := entriesOf(candidates)
		if err != nil {
			return nil, err
		}
		found, err := survey(ctx, entries)
		if err == nil && len(found.left) > 0 {
			err = s.canCopy(found.view, found.copies())
		}
		return found, err
	}
	planned, err := look(ctx)
	if err != nil {
		return nil, err
	} else if len(planned.left) == 0 {
		return Present(planned.view, planned.warnings...), nil
	}
	warnings, err := s.find(ctx, planned.view, planned.left...)
	if err != nil {
		return nil, err
	}
	if !planned.view.CreatedAt.IsZero() && planned.copies() > 0 {
		warnings = append(warnings, copyWarnings(planned.view)...)
	}
	for _, e := range planned.left {
		e.Name = cmp.Or(e.Name, plainName(e.item.Title()), string(e.letter))
	}
	plan, now := planned.warn(warnings...).describe(), planned
	plan.Recheck = func(ctx context.Context) (_ *guard.Plan, err error) {
		switch now, err = look(ctx); {
		case err != nil:
			return nil, asGuard(err)
		case len(now.left) == 0:
			return Present(now.view, now.warnings...), nil
		case now.view.ID != planned.view.ID || !slices.EqualFunc(now.left, planned.left, (*entry).sameWork):
			return nil, fault.New(fault.GuardFailed, "the comparison's candidates have changed since this was planned; plan again")
		}
		return nil, sameOriginal(planned.view, now.view)
	}
	plan.Run = func(ctx context.Context, r *guard.Run) error { return s.runRound(ctx, r, planned, now.view) }
	return plan, nil
}

func (e *entry) sameWork(other *entry) bool {
	return e.field == other.field && e.letter == other.letter && e.copies == other.copies
}

func (r *round) describe() *guard.Plan {
	v, source := r.view, r.view.Sides[0].Name
	plan := &guard.Plan{Warnings: r.warnings, Set: v.Body.Set, Kind: Kind, Handle: v.ID}
	var titles []string
	for _, e := range r.left {
		titles = append(titles, fmt.Sprintf("%q", e.item.Title()))
		if e.copies {
			plan.Steps = append(plan.Steps, fmt.Sprintf("Copy %q as %s (%q): muted, unarmed, not soloed and not monitoring", source, e.letter, e.Name))
		}
		text := fmt.Sprintf("Load %s onto %s (%q)", e.Path, e.letter, e.Name)
		if v.looping() {
			text += ", and start its clip in step with the original"
		}
		plan.Steps = append(plan.Steps, text)
	}
	plan.Steps = append(plan.Steps, proveStep)
	plan.Summary = fmt.Sprintf("Compare %q with %s", source, strings.Join(titles, ", "))
	return plan
}

// enrol stores the round's new sides as not started, so that what is left of it is on record from its first write.
func (r *round) enrol(tx *handles.Tx) error {
	return Shelf.Change(tx, r.view.ID, func(h *Handle) error {
		for _, e := range r.left {
			if h.Body.Side(e.letter) == nil {
				h.Body.Sides = append(h.Body.Sides, e.side(nil))
			}
		}
		return nil
	})
}

// side returns the side that awaits the entry's copy, keeping what has been said of it if it is known.
func (e *entry) side(known *SideView) Side {
	side := Side{Letter: e.letter, State: NotStarted, Mute: true, RestoreMute: true}
	if known != nil {
		side = *known.Side
	}
	side.Name, side.Preset, side.BrowserPath, side.MadeFor = e.Name, e.item.Title(), e.Path, e.Path
	return side
}

// runRound copies and loads one candidate after another, starting from the view that the recheck read. A failed load stops no other.
func (s *Binder) runRound(ctx context.Context, r *guard.Run, planned *round, v *View) (err error) {
	var failures []string
	step := 0
	for i, e := range planned.left {
		if i > 0 {
			if v, err = s.Attached(ctx, v.ID); err != nil {
				return err
			}
		}
		if e.copies {
			if v, err = s.copyFor(ctx, r, planned, v, e, step); err != nil {
				return err
			}
			step++
		}
		failure, err := s.loadFor(ctx, r, v, e, step)
		if err != nil {
			return err
		}
		if failure != nil {
			failures = append(failures, fmt.Sprintf("%s (%q) failed: %v", e.letter, e.Name, failure))
			if err := r.Fail(failSide(v.ID, e.letter, failure), step); err != nil {
				return err
			}
		}
		step++
	}
	awaitLeases(ctx, r)
	s.ObserveAfter(ctx, r, v.ID)
	if len(failures) == 0 {
		return r.Local(nil, step)
	}
	if err := r.Fail(nil, step); err != nil {
		return err
	}
	return fault.New(fault.WriteFailed, "%d of %d sounds loaded. %s", len(planned.left)-len(failures), len(planned.left), strings.Join(failures, ". ")).
		WithNext("get_instrument_comparison")
}

// copyFor makes an entry's copy, and returns a view that has it.
func (s *Binder) copyFor(ctx context.Context, r *guard.Run, planned *round, v *View, e *entry, step int) (*View, error) {
	if err := cmp.Or(sameOriginal(planned.view, v), s.canCopy(v, 1)); err != nil {
		return nil, err
	}
	write := copyWrite(v, e.side(v.Side(e.letter)), Loading, step)
	store := write.Commit
	write.Commit = func(tx *handles.Tx) error {
		if err := store(tx); err != nil {
			return err
		}
		return planned.enrol(tx)
	}
	if _, err := r.Write(write); err != nil {
		return nil, err
	}
	return s.Attached(ctx, v.ID)
}

// loadFor is runLoad for an entry's copy, provided that the producer has left it alone.
func (s *Binder) loadFor(ctx context.Context, r *guard.Run, v *View, e *entry, step int) (failure, err error) {
	side := v.Side(e.letter)
	switch {
	case side.Track == nil || e.copies && side.State != Loading:
		return fault.New(fault.WriteFailed, "%s", cmp.Or(side.Reason, "its track has been deleted")), nil
	case e.copies && editedAtOnce(side) || !e.copies && !s.reusable(side):
		return fault.New(fault.GuardFailed, "its devices were edited before its sound was loaded"), nil
	}
	return s.runLoad(ctx, r, load{view: v, side: side, item: e.item, step: step})
}

// editedAtOnce reports whether a copy made a moment ago differs from its source. A plug-in or Max device may still be showing its parameters.
func editedAtOnce(side *SideView) bool {
	content := side.Track.Content
	return content.DevicesDigest != side.Baseline.Devices && !slices.ContainsFunc(slices.Collect(content.AllDevices()), (*live.Device).Opaque)
}

// failSide records why a side's load was never sent. The Keeper has seen to one that was.
func failSide(id string, letter Letter, why error) func(*handles.Tx) error {
	return func(tx *handles.Tx) error {
		return Shelf.Change(tx, id, func(h *Handle) error {
			if side := h.Body.Side(letter); side.State == Loading {
				side.fail(why.Error())
			}
			return nil
		})
	}
}
