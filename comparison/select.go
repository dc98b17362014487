package comparison

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/handles/guard"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/fault"
)

var errPressed = fault.New(fault.GuardFailed, "someone has pressed a side since this was planned, and a press wins; look before planning again").
	WithNext("get_instrument_comparison")

// Select plans to let one side be heard, or with "restore" to set the mutes from before, and optionally to finish.
// Its confirmation reads nothing: the result that it keeps is the [View] after the write.
func (s *Binder) Select(ctx context.Context, id, choice string, finishing bool) (*guard.Plan, error) {
	v, err := s.get(ctx, id, false)
	if err != nil {
		return nil, err
	}
	plan, err := s.planSelect(v, choice, finishing)
	if err != nil || plan.Present {
		return plan, err
	}
	plan.Recheck = func(ctx context.Context) (*guard.Plan, error) {
		// Only another operation can have done this already. The guards see to the producer's hand.
		h, err := Shelf.Get(s.Store, id)
		if err != nil || h.Open && h.Observation == v.Observation && h.Body.Presses == v.Body.Presses {
			return nil, err
		}
		return s.Select(ctx, id, choice, finishing)
	}
	return plan, nil
}

func (s *Binder) planSelect(v *View, choice string, finishing bool) (*guard.Plan, error) {
	var chosen *SideView
	var winner Letter
	if !strings.EqualFold(strings.TrimSpace(choice), "restore") {
		var err error
		if chosen, err = v.Named("choice", choice); err != nil {
			return nil, err
		}
		winner = chosen.Letter
	}
	switch {
	case finishing && v.Status == Finished && v.Body.ReplacedBy == "" && v.Body.Winner == winner:
		return Present(v), nil
	case finishing && v.Status != Finished && v.Status != Attached:
		if chosen != nil && (chosen.Discarded || chosen.State != Ready) {
			return nil, choosable(chosen)
		}
		return finishOnly(v, winner, fmt.Sprintf("Its status is %s, so nothing is written to Live and no mute changes.", v.Status)), nil
	case v.Status != Attached:
		return nil, v.Refusal()
	}
	if err := choosable(chosen); err != nil {
		return nil, err
	}
	change := switched{Mutes: mutesFor(v, chosen), Confirmed: true, Finish: finishing, Winner: winner}
	warnings := selectWarnings(v, chosen)
	if finishing {
		warnings = append(warnings, v.TrimsStaying(winner)...)
	}
	if len(change.Mutes) == 0 && finishing {
		return finishOnly(v, winner, warnings...), nil
	}
	moves := describeMutes(v, change.Mutes)
	if len(moves) == 0 && !finishing {
		return Present(v, warnings...), nil
	}
	plan := &guard.Plan{Summary: "Restore the mutes from before the comparison", Warnings: warnings, Set: v.Body.Set, Kind: Kind, Handle: v.ID}
	if chosen != nil {
		plan.Summary = fmt.Sprintf("Hear %s", chosen)
	}
	plan.Steps = moves
	if finishing {
		plan.Summary += ", and finish"
		plan.Steps = append(plan.Steps, "Finish the comparison, keeping every track")
	}
	write, err := s.selectWrite(v, change)
	if err != nil {
		return nil, err
	}
	for step := range plan.Steps {
		write.Performs = append(write.Performs, step)
	}
	plan.Run = func(_ context.Context, r *guard.Run) error { return s.runSwitch(r, v, write) }
	return plan, nil
}

// choosable refuses a side that cannot be heard. nil stands for "restore".
func choosable(side *SideView) error {
	if side == nil || side.Obstacle() == "" {
		return nil
	}
	return fault.New(fault.NotEligible, "%s", side.Obstacle()).WithField("choice").WithNext("get_instrument_comparison")
}

// selectWrite is a switch that holds only if no mute has moved, and nobody has pressed, since the view was read.
func (s *Binder) selectWrite(v *View, change switched) (guard.Write, error) {
	write, after := switchWrite(v, change), v.Set.Clone()
	for _, side := range v.Bound() {
		write.Guards = append(write.Guards, live.FactOf(side.Track.ID, live.FactMute).Is(side.Track.Mute).
			Else(fmt.Sprintf("%s has been muted or unmuted since this was planned", side)))
		after.Track(side.Track.ID).Mute = change.Mutes[side.Letter]
	}
	baseline, err := s.Store.Draft(after)
	write.Commit = func(tx *handles.Tx) error {
		h, err := v.ForWriting(tx)
		switch {
		case err != nil:
			return err
		case h.Body.Presses != v.Body.Presses:
			return errPressed
		case slices.ContainsFunc(h.Body.Sides, change.outdatedBy):
			return fault.New(fault.GuardFailed, "the comparison's candidates have changed since this was planned; plan again")
		}
		if err := proposeDraft(tx, h, baseline); err != nil {
			return err
		}
		return Shelf.Put(tx, h)
	}
	return write, err
}

// outdatedBy reports whether a side, as it is stored now, would be heard when it should not: unknown to the switch, or no longer ready.
func (c switched) outdatedBy(side Side) bool {
	if mute, planned := c.Mutes[side.Letter]; planned {
		return !mute && side.Letter == c.Winner && side.State != Ready
	}
	return side.expected() && !side.Missing && !side.Mute
}

// finishOnly plans to end a handle without touching Live.
func finishOnly(v *View, winner Letter, warnings ...string) *guard.Plan {
	return &guard.Plan{
		Summary: fmt.Sprintf("Finish the comparison %q", v.Body.Name), Steps: []string{"Finish the comparison, changing nothing in Live"},
		Warnings: warnings, Kind: Kind, Handle: v.ID,
		Run: func(_ context.Context, r *guard.Run) error {
			return r.Local(func(tx *handles.Tx) error {
				h, err := v.ForWriting(tx)
				if err != nil {
					return err
				}
				if h.Body.Presses != v.Body.Presses {
					return errPressed
				}
				finish(h, winner)
				return Shelf.Put(tx, h)
			}, 0)
		},
	}
}

func describeMutes(v *View, mutes map[Letter]bool) []string {
	var moves []string
	for _, side := range v.Bound() {
		if mute := mutes[side.Letter]; mute && !side.Track.Mute {
			moves = append(moves, fmt.Sprintf("Mute %s", side))
		} else if !mute && side.Track.Mute {
			moves = append(moves, fmt.Sprintf("Unmute %s", side))
		}
	}
	return moves
}

func selectWarnings(v *View, chosen *SideView) []string {
	var warnings []string
	for _, side := range v.Playable() {
		if side == chosen || chosen == nil && !side.RestoreMute {
			warnings = append(warnings, v.Muffled(side)...)
		} else if side.Track.Solo {
			warnings = append(warnings, fmt.Sprintf("%s is soloed, and may be heard although it is muted", side))
		}
	}
	for _, side := range v.lost() {
		warnings = append(warnings, fmt.Sprintf("%s is missing, and is left out", side))
	}
	return warnings
}
