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
	"github.com/reprise-live/reprise/live/link"
)

// Press plans a person's choice of a side, for [guard.Guard.Press]. With no id it is of the active comparison. It goes by
// the latest reading, and reads Live only if the ids prove stale. The result that it keeps is the [View] after the write.
func (s *Binder) Press(ctx context.Context, id, choice string) (*guard.Plan, error) {
	if err := s.refuseWhileSoloing(); err != nil {
		return nil, err
	}
	v, err := s.pressedOn(ctx, id)
	if err != nil {
		return nil, err
	}
	chosen, err := v.pressed(choice)
	if err != nil {
		return nil, err
	}
	if chosen.Missing {
		if v, err = s.Attached(ctx, v.ID); err != nil {
			return nil, err
		}
		chosen = v.Side(chosen.Letter)
	}
	if err := Choosable(chosen); err != nil {
		return nil, err
	}
	plan := v.Plan(fmt.Sprintf("Hear %s", chosen))
	plan.Steps = []string{plan.Summary}
	plan.Run = func(ctx context.Context, r *guard.Run) error {
		if err := s.press(r, v, chosen.Letter); !fault.Is(err, fault.GuardFailed) || r.Operation().Outcome != live.Running {
			return err
		}
		// That write is proved not to have run, so this is not a second sending.
		fresh, err := s.Attached(link.Impatient(ctx), v.ID)
		if err != nil {
			return err
		}
		return s.press(r, fresh, chosen.Letter)
	}
	return plan, nil
}

// pressedOn returns the comparison that a press is meant for.
func (s *Binder) pressedOn(ctx context.Context, id string) (*View, error) {
	if id == "" {
		return s.Active(ctx)
	}
	return s.Recent(ctx, id)
}

// pressed returns the side that a choice means.
func (v *View) pressed(choice string) (*SideView, error) {
	direction, relative := map[string]int{"next": 1, "previous": -1}[strings.ToLower(strings.TrimSpace(choice))]
	if !relative {
		return v.Named("choice", choice)
	}
	if side := v.Side(v.Neighbour(v.Selected(), direction)); side != nil {
		return side, nil
	}
	return nil, fault.New(fault.NotEligible, "every side is rejected or not ready; choose one by its letter").WithField("choice")
}

// Neighbour returns the side after (1) or before (-1) one, going round those that are ready and not rejected.
// From no side it is the first or the last. It is "" if no side is in the running.
func (v *View) Neighbour(from Letter, direction int) Letter {
	at := slices.IndexFunc(v.Sides, func(s SideView) bool { return s.Letter == from })
	if at < 0 && direction < 0 {
		at = 0
	}
	for range v.Sides {
		if at = (at + direction + len(v.Sides)) % len(v.Sides); v.Sides[at].CanBeChosen() && !v.Sides[at].Rejected {
			return v.Sides[at].Letter
		}
	}
	return ""
}

func (s *Binder) press(r *guard.Run, v *View, letter Letter) error {
	if err := Choosable(v.Side(letter)); err != nil {
		return err
	}
	write := Switch{Mutes: v.Only(letter)}.Write(v)
	write.Performs = []int{0}
	write.Commit = v.Commit(func(_ *handles.Tx, h *Handle) error {
		h.Body.Presses++
		return s.refuseWhileSoloing()
	})
	if _, err := r.Write(write); err != nil {
		return err
	}
	s.keepSwitched(r, v)
	return nil
}

// HoldSwitching has presses refused until release is called, while sides are recorded one at a time.
func (s *Binder) HoldSwitching() (release func()) {
	s.soloing.Add(1)
	return func() { s.soloing.Add(-1) }
}

func (s *Binder) refuseWhileSoloing() error {
	if s.soloing.Load() > 0 {
		return fault.New(fault.NotEligible, "levels are being measured, and switching would spoil the takes; wait, or stop").WithNext("get_operation")
	}
	return nil
}
