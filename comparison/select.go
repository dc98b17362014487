package comparison

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/handles/guard"
	"github.com/reprise-live/reprise/handles/playhead"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/fault"
	"github.com/reprise-live/reprise/live/say"
)

var errPressed = fault.New(fault.GuardFailed, "someone has pressed a side since this was planned, and a press wins; look before planning again").
	WithNext("get_instrument_comparison")

// Select plans to let one side be heard, or with "restore" to set the mutes from before, and optionally to finish.
// A plain switch reads nothing at its confirmation: the result that it keeps is the [View] after the write.
func (s *Binder) Select(ctx context.Context, id, choice string, finishing bool) (*guard.Plan, error) {
	v, err := s.get(ctx, id, false)
	if err != nil {
		return nil, err
	}
	var back playhead.Return
	if finishing && v.Status == Attached {
		if back, err = s.Ending(ctx, v); err != nil {
			return nil, err
		}
	}
	plan, err := planSelect(v, choice, finishing, back)
	if err != nil || len(plan.Writes) == 0 {
		return plan, err
	}
	// Drafting the baseline now leaves the confirmation little to do.
	after := v.Set.Clone()
	change := plan.Writes[0].Note.(Note[Switch]).Body //nolint:forcetypeassert // planSelect has no other write
	if s.BeingMatched(v.ID) {
		// The Set has the match's temporary tracks, which belong in no baseline.
		change.Confirmed = false
		plan.Writes[0].Note = noteSwitched(change)
	}
	for letter, mute := range change.Mutes {
		after.Track(v.Side(letter).Track.ID).Mute = mute
	}
	baseline, err := s.Store.Draft(after)
	plan.Writes[0].Commit = v.Commit(func(tx *handles.Tx, h *Handle) error { return v.commitSwitch(tx, h, change, baseline) })
	plan.Run = func(_ context.Context, r *guard.Run) error {
		if err := r.WriteAll(); err != nil {
			return err
		}
		s.keepSwitched(r, v)
		return nil
	}
	return plan, err
}

// Ending refuses to end a comparison that is being matched, as the match would go on to trim it.
// It returns what puts back the loop that playing the comparison has moved.
func (s *Binder) Ending(ctx context.Context, v *View) (playhead.Return, error) {
	if s.BeingMatched(v.ID) {
		return playhead.Return{}, fault.New(fault.NotEligible, "its levels are being matched; wait until that ends, or stop it").WithNext("get_operation")
	}
	return playhead.Memory{Store: s.Store, Observer: s.Observer}.Back(ctx, v.Set, v.CreatedAt)
}

func planSelect(v *View, choice string, finishing bool, back playhead.Return) (*guard.Plan, error) {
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
	case finishing && v.Status != Finished && (v.Status != Attached || len(v.Bound()) == 0 && chosen == nil):
		if chosen != nil && (chosen.Discarded || chosen.State != Ready) {
			return nil, Choosable(chosen)
		}
		_, staying := v.TrimsOff(winner)
		return finishOnly(v, winner, append(staying, say.F("Its status is %s, so nothing is written to Live and no mute changes.", v.Status))), nil
	case v.Status != Attached:
		return nil, v.Refusal()
	}
	if err := Choosable(chosen); err != nil {
		return nil, err
	}
	change, warnings := selecting(v, chosen, finishing)
	plan := v.Plan("Restore the mutes from before the comparison")
	if chosen != nil {
		plan.Summary = fmt.Sprintf("Hear %s", chosen)
	}
	plan.Steps = change.Steps(v)
	plan.Warn(warnings...)
	if len(plan.Steps) == 0 && !finishing {
		return Present(v, warnings...), nil
	}
	write := change.Write(v)
	write.Guards = append(write.Guards, v.MutesHold()...)
	if finishing {
		back.AddTo(&write)
		plan.Summary += ", and finish"
		plan.Steps = slices.Concat(plan.Steps, back.Words, []string{"Finish the comparison, keeping every track"})
		plan.Warnings = append(plan.Warnings, back.Warnings...)
	}
	plan.Writes, plan.Basis, plan.Guarded, plan.Overtakes = []guard.Write{write}, v.Body.Presses, true, !finishing
	return plan, nil
}

// selecting returns the switch that lets a side be heard, or for nil restores, with what to warn of.
func selecting(v *View, chosen *SideView, finishing bool) (change Switch, warnings []say.Text) {
	change = Switch{Confirmed: true, Finish: finishing}
	if chosen != nil {
		change.Mutes, change.Winner = v.Only(chosen.Letter), chosen.Letter
		if finishing {
			change.Release(chosen)
		}
	} else {
		change.Mutes = v.restored(finishing)
		change.Release(slices.DeleteFunc(v.Bound(), func(side *SideView) bool {
			return side.Made || change.Mutes[side.Letter] && (!side.RestoreMute || side.FoundSilenced)
		})...)
	}
	for _, side := range v.Playable() {
		if !change.Mutes[side.Letter] {
			warnings = append(warnings, v.StillMuffled(side)...)
		} else if side.Track.Solo {
			warnings = append(warnings, say.F("%s is soloed, and may be heard although it is muted", side))
		}
		if chosen != nil && !finishing && !side.Made {
			warnings = append(warnings, say.Each(MuteAutomationWarnings(side.Track))...)
		}
	}
	for _, side := range v.lost() {
		warnings = append(warnings, say.F("%s is missing, and is left out", side))
	}
	if finishing {
		var stuck []say.Text
		change.Faders, stuck = v.TrimsOff(change.Winner)
		silenced := change.Silence(v, nil)
		warnings = slices.Concat(warnings, stuck, change.trimsStaying(v), silenced)
	}
	return change, warnings
}

// restored returns the mutes from before the comparison. One that was adopted with an alternative
// on was found in mid-comparison, so to end it with nothing chosen is to bring the original back.
func (v *View) restored(finishing bool) map[Letter]bool {
	if finishing && v.Body.Basis == Adoption && v.Sides[0].RestoreMute && v.Sides[0].Track != nil &&
		(v.Body.Replaces != "" || !v.SilentBefore()) {
		return v.Only(Original)
	}
	mutes := map[Letter]bool{}
	for _, side := range v.Bound() {
		mutes[side.Letter] = side.RestoreMute
	}
	return mutes
}

// SilentBefore reports whether every side was muted when the comparison began.
func (v *View) SilentBefore() bool {
	return !slices.ContainsFunc(v.Body.Sides, func(side Side) bool { return !side.RestoreMute })
}

// MutesHold returns guards that no side has been muted or unmuted since the view was read, other than by automation.
func (v *View) MutesHold() (guards []live.Check) {
	for _, side := range v.Bound() {
		if muteLaneOf(side.Track) != LanePlayed {
			guards = append(guards, live.FactOf(side.Track.ID, live.FactMute).Is(side.Track.Mute).
				Else(fmt.Sprintf("%s has been muted or unmuted since this was planned", side)))
		}
	}
	return guards
}

// Choosable refuses a side that cannot be heard. nil stands for "restore".
func Choosable(side *SideView) error {
	if side == nil || side.CanBeChosen() {
		return nil
	}
	return fault.New(fault.NotEligible, "%s", side.Obstacle()).WithField("choice").WithNext("get_instrument_comparison")
}

// commitSwitch lets a confirmed switch be sent only if nobody has pressed since, as a press does not wait for the write lock.
func (v *View) commitSwitch(tx *handles.Tx, h *Handle, change Switch, baseline *handles.Draft) error {
	switch {
	case h.Body.Presses != v.Body.Presses:
		return errPressed
	case slices.ContainsFunc(h.Body.Sides, change.outdatedBy):
		return fault.New(fault.GuardFailed, "the comparison's candidates have changed since this was planned; plan again")
	}
	return proposeDraft(tx, h, baseline)
}

// outdatedBy reports whether a side, as it is stored now, would be heard when it should not: unknown to the switch, or no longer ready.
func (c Switch) outdatedBy(side Side) bool {
	if mute, planned := c.Mutes[side.Letter]; planned {
		return !mute && side.Letter == c.Winner && side.State != Ready
	}
	return side.needsTrack() && !side.Missing && !side.Mute
}

// finishOnly plans to end a handle without touching Live.
func finishOnly(v *View, winner Letter, warnings []say.Text) *guard.Plan {
	plan := &guard.Plan{
		Summary: "Finish the comparison " + live.Quote(v.Body.Name), Steps: []string{"Finish the comparison, changing nothing in Live"},
		Kind: Kind, Handle: v.ID, Basis: v.Body.Presses,
		Run: func(_ context.Context, r *guard.Run) error {
			return r.Local(v.Commit(func(_ *handles.Tx, h *Handle) error {
				if h.Body.Presses != v.Body.Presses {
					return errPressed
				}
				finish(h, winner)
				return nil
			}), 0)
		},
	}
	plan.Warn(warnings...)
	return plan
}
