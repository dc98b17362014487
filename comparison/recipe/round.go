package recipe

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/reprise-live/reprise/comparison"
	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/handles/guard"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/diff"
	"github.com/reprise-live/reprise/live/fault"
	"github.com/reprise-live/reprise/live/say"
)

// proveStep is last in a plan with stages, so that the operation is applied only on proof and not once Live has been asked.
const proveStep = "See that each candidate is as asked, and put the selection back"

// basis is what a round rests on for one candidate. A confirmation is refused if it has changed.
type basis struct {
	Letter                comparison.Letter
	Track                 live.TrackID
	Clips, Devices, Mixer live.Digest
	Stages                int
}

// planRound checks a round's recipes against Live's browser and the tracks, and plans it.
func (m Maker) planRound(ctx context.Context, r *round, items catalogue) (*guard.Plan, error) {
	if len(r.works) == 0 {
		return comparison.Present(r.view, r.warnings...), nil
	}
	script, err := m.script(r.view)
	if err != nil {
		return nil, err
	}
	if err := roomFor(r.view.Set, script.Edition, r.copies()); err != nil {
		return nil, err
	}
	if err := items.lookUp(ctx, script, r.stages()); err != nil {
		return nil, err
	}
	plan, err := r.describe(ctx, m.tuner(), items)
	if err != nil {
		return nil, err
	}
	plan.Run = func(ctx context.Context, run *guard.Run) error {
		failure := m.runRound(ctx, run, r, items)
		if failure != nil && r.view.CreatedAt.IsZero() {
			m.finishIfEmpty(r.view.ID)
		}
		return failure
	}
	return plan, nil
}

// describe names the new sides, and returns the plan but for its Run.
func (r *round) describe(ctx context.Context, t tuner, items catalogue) (*guard.Plan, error) {
	v := r.view
	plan := v.Plan("")
	plan.Warn(r.warnings...)
	warnings := items.warnings(r.stages())
	var names []string
	var rests []basis
	for _, w := range r.works {
		start := cmp.Or(w.source, v.Side(w.side.Letter)).Track
		if w.source != nil {
			w.name(items)
			plan.Steps = append(plan.Steps, fmt.Sprintf("Copy %s as %s: muted, unarmed, not soloed and not monitoring", live.Quote(start.Name), w.side))
			warnings = append(warnings, copyWarnings(v.Set, start)...)
		}
		steps, more, err := rehearse(ctx, t, v, start, w, items)
		if err != nil {
			return nil, err
		}
		if len(steps) > 0 && looping(v) {
			steps[0] += ", and start its clip in step with the original"
		}
		if len(w.mayProveWrong(items)) > 0 {
			steps[len(steps)-1] += takeBackWords
		}
		plan.Steps, names = append(plan.Steps, steps...), append(names, live.Quote(w.side.Name))
		warnings = slices.Concat(warnings, more, automationWarnings(t, start, w.left(), items))
		rests = append(rests, basis{w.side.Letter, start.ID, start.Content.ClipsDigest, start.Content.DevicesDigest, start.Content.Mixer.Digest, len(steps)})
	}
	if v.Untagged() {
		plan.Steps[0] += ". Give the tracks and the Set a hidden tag to find them by"
		// An earlier winner may join a new comparison, and the plan has to have said so.
		for _, side := range v.Bound() {
			rests = append(rests, basis{Letter: side.Letter, Track: side.Track.ID})
		}
	}
	if len(r.stages()) > 0 {
		plan.Steps = append(plan.Steps, proveStep)
	}
	plan.Warn(say.Each(warnings)...)
	plan.Summary, plan.Basis = fmt.Sprintf("Compare %s with %s", live.Quote(v.Sides[0].Name), strings.Join(names, ", ")), rests
	return plan, nil
}

// name gives a side that is to be copied the name of its track and of its sound.
func (w *work) name(items catalogue) {
	side, source := &w.side, w.source
	item := items.at(side.Recipe.Path).Item
	side.Name = cmp.Or(side.Name, defaultName(*side.Recipe, item, source.Name), string(side.Letter))
	side.Preset, side.BrowserPath = source.Sound()
	for _, stage := range w.left() {
		if item := items.at(stage.Path).Item; len(stage.Path) > 0 {
			side.Preset, side.BrowserPath = item.Title(), item.Path
		}
	}
}

// enrol stores the round's new sides as not started, so that what is left of it is on record from its first write.
func (r *round) enrol(h *comparison.Handle) {
	for _, w := range r.works {
		if known := h.Body.Side(w.side.Letter); known == nil {
			h.Body.Sides = append(h.Body.Sides, w.side)
		} else if known.Reserved() {
			*known = w.side
		}
	}
}

// runRound makes one candidate after another. One that fails stops no other.
func (m Maker) runRound(ctx context.Context, run *guard.Run, r *round, items catalogue) (err error) {
	var failures []string
	var failed []*work
	v, step := r.view, 0
	for _, w := range r.works {
		if w.source != nil {
			if _, err := run.Write(copyWrite(v, w, r.enrol, step)); err != nil {
				return err
			}
			step++
		}
		var failure error
		if v, failure, err = m.runStages(ctx, run, v, w, items, step); err != nil {
			return err
		} else if failure != nil {
			failed, failures = append(failed, w), append(failures, fmt.Sprintf("%s failed: %v", w.side, failure))
		}
		step += len(w.left())
	}
	awaitLeases(ctx, run)
	for i, w := range failed {
		if m.takeBack(ctx, run, v, w, items) {
			failures[i] += ". Its copy has been deleted again"
		}
	}
	m.ObserveAfter(ctx, run, v.ID)
	if len(r.stages()) == 0 && len(failures) == 0 {
		return nil
	} else if len(failures) == 0 {
		return run.Local(nil, step)
	}
	if err := run.Fail(nil, min(step, len(run.Operation().Steps)-1)); err != nil {
		return err
	}
	return fault.New(fault.WriteFailed, "%d of %d candidates were made. %s", len(r.works)-len(failures), len(r.works), strings.Join(failures, ". ")).
		WithNext("get_instrument_comparison")
}

// runStages takes a copy through the stages that are left, whose steps begin at first. It reads only that track, so
// a round costs no more for each candidate than one does. failure is about this side alone; after err nothing should start.
func (m Maker) runStages(ctx context.Context, run *guard.Run, v *comparison.View, w *work, items catalogue, first int,
) (_ *comparison.View, failure, err error) {
	letter := w.side.Letter
	if w.source != nil {
		if v, err = m.Reread(ctx, v, letter); err == nil {
			err = m.refuseIfOutdated(ctx, run, v, w, first-1)
		}
		if err != nil {
			return nil, nil, err
		}
	}
	for at, recipe := range w.left() {
		// The first stage of a copy that was there already has just been planned, under the write lock.
		planned := at == 0 && w.source == nil
		if at > 0 || planned && first > 0 {
			if v, err = m.Reread(ctx, v, letter); err != nil {
				return nil, nil, err
			}
		}
		side := v.Side(letter)
		next := stage{view: v, side: side, making: side.Making(), step: first + at}
		if planned {
			next.making, next.rename, next.replaces = w.side.Making(), w.rename, w.replaces
		}
		switch {
		case side.Track == nil:
			failure = fault.New(fault.WriteFailed, "its track has been deleted")
		case side.State != comparison.Loading && !planned:
			failure = fault.New(fault.WriteFailed, "%s", side.Reason)
		case (!planned || first > 0) && m.editedMeanwhile(v, side):
			failure = fault.New(fault.WriteFailed, "its devices were edited before its sound was complete")
		case len(recipe.Path) == 0:
			failure, err = m.runTuning(ctx, run, next, recipe)
		default:
			failure, err = m.runLoad(ctx, run, next, items.at(recipe.Path).Path)
		}
		if err != nil || failure != nil && planned && first == 0 && !fault.Is(failure, fault.WriteFailed) {
			return nil, nil, cmp.Or(err, failure) // nothing has run, so the refusal is the whole operation's
		} else if failure != nil {
			return v, failure, run.Fail(failSide(v.ID, letter, failure), first+at)
		}
	}
	return v, nil, nil
}

// editedMeanwhile reports whether the producer is seen to have touched a copy's devices.
func (m Maker) editedMeanwhile(v *comparison.View, side *comparison.SideView) bool {
	edits, err := m.Edits(v, side)
	return err != nil || edits.DevicesEdited() && diff.DevicesTouched(side.Baseline.Devices, side.Track, edits.Changes) == diff.Touched
}

// failSide records why a stage was never sent. The Keeper has seen to one that was.
func failSide(id string, letter comparison.Letter, why error) func(*handles.Tx) error {
	return comparison.Alter(id, func(h *comparison.Handle) {
		if side := h.Body.Side(letter); side.State == comparison.Loading {
			side.Fail(comparison.Refused, why.Error())
		}
	})
}

// awaitLeases waits until Live has stopped moving the selection, so that what is selected after the reply stays selected.
func awaitLeases(ctx context.Context, run *guard.Run) {
	for _, lease := range run.Operation().Leases {
		_, _ = run.AwaitLease(ctx, lease.ID) // being cancelled meanwhile takes nothing from the work
	}
}
