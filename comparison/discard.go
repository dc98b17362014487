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

const leavesSilence = "This leaves every side muted; choose another with select_instrument_comparison"

// noteDiscarded takes the letter of the side whose track the write deletes. If it is not
// known whether the write ran, the side stays, and is missing or not as the Set has it.
var noteDiscarded = NoteKind("discarded", func(_ *handles.Tx, h *Handle, write *handles.Write, letter Letter) error {
	if write.Outcome == live.Applied {
		h.Body.Side(letter).Discarded = true
	}
	return nil
})

// Discard plans to delete the tracks of sides that Reprise made, one to a write. The sides stay in the record.
func (s *Binder) Discard(ctx context.Context, id string, letters, overwrite []string) (*guard.Plan, error) {
	v, err := s.Attached(ctx, id)
	if err != nil {
		return nil, err
	}
	settings, err := s.settingsOf(ctx, v)
	if err != nil {
		return nil, err
	}
	sides, warnings, err := discardable(s.Store, v, settings, letters, overwrite)
	if err != nil {
		return nil, err
	} else if len(sides) == 0 {
		return Present(v), nil
	}
	plan := &guard.Plan{
		Summary: fmt.Sprintf("Discard %s of %q", lettersOf(sides), v.Body.Name), Warnings: warnings, Set: v.Body.Set, Kind: Kind, Handle: id,
		Recheck: replanned(func(ctx context.Context) (*guard.Plan, error) { return s.Discard(ctx, id, letters, overwrite) }),
	}
	heard := slices.DeleteFunc(v.Bound(), func(side *SideView) bool { return side.Track.Mute })
	var writes []*guard.Write
	for step, side := range sides {
		if side.Track == nil {
			plan.Steps, writes = append(plan.Steps, fmt.Sprintf("Strike off %s, which has no track", side)), append(writes, nil)
			continue
		}
		text, write := fmt.Sprintf("Delete the track of %s", side), discardWrite(v, side, settings[side.Letter], step)
		if heard = slices.DeleteFunc(heard, func(each *SideView) bool { return each == side }); !side.Track.Mute && len(heard) == 0 {
			text += ". " + leavesSilence
			plan.Warnings = append(plan.Warnings, fmt.Sprintf("%s is the side being heard. %s.", side, leavesSilence))
		} else if !side.Track.Mute {
			write.Guards = append(write.Guards, heard[0].asRead(live.FactMute)...)
		}
		plan.Steps, writes = append(plan.Steps, text), append(writes, &write)
	}
	plan.Run = func(ctx context.Context, r *guard.Run) (err error) {
		for step, write := range writes {
			if write == nil {
				err = r.Local(func(tx *handles.Tx) error { return strikeOff(tx, v, sides[step]) }, step)
			} else {
				_, err = r.Write(*write)
			}
			if err != nil {
				return err
			}
		}
		s.ObserveAfter(ctx, r, id)
		return nil
	}
	return plan, nil
}

// settingsOf reads the "settings" fact of each side that has a track. No reading of a Set holds it.
func (s *Binder) settingsOf(ctx context.Context, v *View) (map[Letter]live.Value, error) {
	var facts []live.Fact
	for _, side := range v.Bound() {
		facts = append(facts, live.FactOf(side.Track.ID, live.FactSettings))
	}
	values, err := s.Observer.Facts(ctx, v.Set.Epoch, facts...)
	if err != nil {
		return nil, err
	}
	settings := map[Letter]live.Value{}
	for i, side := range v.Bound() {
		settings[side.Letter] = values[i]
	}
	return settings, nil
}

// discardable returns those of the named sides that are left to discard, provided that all of them may be.
func discardable(from parameterSource, v *View, settings map[Letter]live.Value, letters, overwrite []string,
) (sides []*SideView, warnings []string, _ error) {
	named, err := v.NamedAll("letters", letters)
	if err != nil {
		return nil, nil, err
	}
	agreed, err := consentOf(v, overwrite)
	if err != nil {
		return nil, nil, err
	}
	sides = slices.DeleteFunc(named, func(side *SideView) bool { return side.Discarded })
	for _, side := range sides {
		why := ""
		switch {
		case side.Letter == Original:
			why = "is the original, which is never deleted"
		case side.State == Loading:
			why = "is still loading"
		case side.Track == nil:
		case !side.Made:
			why = "was not made by Reprise, so only the producer can delete it, in Live"
		case emptiesGroup(v.Set, side.Track, sides):
			why = "is all that would be left of its group, which Live would delete with it; delete it in Live"
		default:
			agreed.weigh(side, trackDoubts(from, side, settings[side.Letter]))
		}
		if why != "" {
			return nil, nil, fault.New(fault.NotEligible, "%s %s", side, why).WithField("letters").WithNext("get_instrument_comparison")
		}
		if side.Favourite {
			warnings = append(warnings, fmt.Sprintf("%s is a favourite.", side))
		}
	}
	return sides, append(warnings, agreed.warnings...), agreed.Refusal("discard_candidates")
}

func emptiesGroup(set *live.Set, track *live.Track, going []*SideView) bool {
	return track.GroupID != "" && len(set.Where(func(t *live.Track) bool {
		return t.GroupID == track.GroupID && !slices.ContainsFunc(going, func(side *SideView) bool { return side.Track == t })
	})) == 0
}

func discardWrite(v *View, side *SideView, settings live.Value, step int) guard.Write {
	gone := side.Effect(live.FactOf(side.Track.ID, live.FactExists).Is(false).Else(fmt.Sprintf("the track of %s is back", side)))
	gone.Absent = true
	return guard.Write{
		Write: live.Write{
			Guards: append(side.asRead(live.FactName, live.FactMute, live.FactFrozen, live.FactClips, live.FactDevices, live.FactMixer),
				live.FactOf(side.Track.ID, live.FactSettings).Is(settings).Else(fmt.Sprintf("%s has changed since this was planned (settings)", side)),
				live.FactOf(side.Track.ID, live.FactRecording).Is(false).Ineligible(fmt.Sprintf("%s is being recorded on", side))),
			Steps: []live.Step{live.DeleteTrack(side.Track.ID)},
		},
		Performs: []int{step}, Effects: []handles.Effect{gone}, Note: noteDiscarded(side.Letter), Commit: v.StillOpen,
	}
}

func strikeOff(tx *handles.Tx, v *View, planned *SideView) error {
	h, err := v.ForWriting(tx)
	if err != nil {
		return err
	}
	side := h.Body.Side(planned.Letter)
	if side.State != planned.State || side.Missing != planned.Missing {
		return fault.New(fault.GuardFailed, "%s has got a track since this was planned; plan again", side)
	}
	side.Discarded = true
	return Shelf.Put(tx, h)
}

func lettersOf(sides []*SideView) string {
	letters := make([]string, len(sides))
	for i, side := range sides {
		letters[i] = string(side.Letter)
	}
	return strings.Join(letters, ", ")
}
