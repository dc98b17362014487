// Package winner clears up after a comparison: it discards candidates, and puts the one that is kept in the original's place.
//
// It deletes only tracks that Reprise made, one to a write, and only those proved unedited unless the caller
// agrees to lose the edits. Both work on a finished comparison, for as long as its tracks can be proved.
package winner

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/reprise-live/reprise/comparison"
	"github.com/reprise-live/reprise/handles/guard"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/diff"
	"github.com/reprise-live/reprise/live/fault"
	"github.com/reprise-live/reprise/live/say"
)

var leavesSilence = say.F("This leaves every side muted; choose another%s", say.Aside("select_instrument_comparison"))

// situation is all that the planners go by.
type situation struct {
	view     *comparison.View
	contents diff.Contents
	// edits has each candidate that has a track.
	edits map[comparison.Letter]comparison.Edits
	// inUse names the open comparison that has taken over the track of a side of this finished one.
	inUse map[comparison.Letter]string
}

func look(ctx context.Context, binder *comparison.Binder, id string) (s situation, err error) {
	s.contents, s.edits = binder.Store, map[comparison.Letter]comparison.Edits{}
	if s.view, err = binder.WithTracks(ctx, id); err != nil {
		return s, err
	}
	for _, side := range s.view.Bound() {
		if side.Letter != comparison.Original && err == nil {
			s.edits[side.Letter], err = binder.Edits(s.view, side)
		}
	}
	if err == nil {
		s.inUse, err = binder.InUse(s.view)
	}
	return s, err
}

// Discard plans to delete the tracks of sides that Reprise made. The sides stay in the record.
func Discard(ctx context.Context, binder *comparison.Binder, id string, letters, overwrite []string) (*guard.Plan, error) {
	s, err := look(ctx, binder, id)
	if err != nil {
		return nil, err
	}
	d, err := s.discarding(letters, overwrite)
	if err != nil {
		return nil, err
	}
	return d.plan(binder), nil
}

// draft is a plan with the sides to strike off once its writes are done. Those have no track to delete.
type draft struct {
	*guard.Plan
	view   *comparison.View
	struck map[int]comparison.Letter
	agreed *comparison.Consent
	// unseen holds, by the index of its write, each side whose automation has to be looked for first.
	unseen map[int]*comparison.SideView
}

func newDraft(v *comparison.View, agreed *comparison.Consent, summary string) *draft {
	return &draft{v.Plan(summary), v, map[int]comparison.Letter{}, agreed, map[int]*comparison.SideView{}}
}

// plan completes the draft with what carries it out.
func (d *draft) plan(binder *comparison.Binder) *guard.Plan {
	if len(d.Steps) == 0 {
		return comparison.Present(d.view, d.Texts(d.Warnings)...)
	}
	d.Basis = d.struck
	d.Run = func(ctx context.Context, r *guard.Run) error {
		var spared error
		for at, write := range d.Writes {
			var err error
			if side := d.unseen[at]; side != nil {
				err = lookForLanes(ctx, binder, r, d.view, side)
			}
			if fault.Is(err, fault.NotEligible) {
				spared, err = cmp.Or(spared, err), r.Fail(nil, write.Performs...)
			} else if err == nil {
				_, err = r.Write(write)
			}
			if err != nil {
				return err
			}
		}
		for step, letter := range d.struck {
			if err := r.Local(comparison.Alter(d.view.ID, func(h *comparison.Handle) { h.Body.Side(letter).Discard() }), step); err != nil {
				return err
			}
		}
		binder.ObserveAfter(ctx, r, d.view.ID)
		return spared
	}
	return d.Plan
}

func (s situation) discarding(letters, overwrite []string) (*draft, error) {
	v := s.view
	named, err := v.NamedAll("letters", letters)
	if err != nil {
		return nil, err
	}
	agreed, err := v.Consent(overwrite)
	if err != nil {
		return nil, err
	}
	going := slices.DeleteFunc(named, func(side *comparison.SideView) bool { return side.Discarded })
	d := newDraft(v, agreed, fmt.Sprintf("Discard %s of %s", comparison.LettersOf(going), live.Quote(v.Body.Name)))
	for _, side := range going {
		if why := s.undeletable(side, going); why != "" {
			return nil, fault.New(fault.NotEligible, "%s %s", side, why).WithField("letters").WithNext("get_instrument_comparison")
		} else if side.Track != nil {
			agreed.Weigh(side, s.edits[side.Letter].OfTrack())
		}
		if side.Letter == v.Body.Winner {
			d.Warn(say.F("%s is the winner.", side))
		} else if side.Favourite {
			d.Warn(say.F("%s is a favourite.", side))
		}
	}
	d.Warnings = append(d.Warnings, agreed.Warnings()...)
	heard := slices.DeleteFunc(v.Bound(), func(side *comparison.SideView) bool { return side.Track.Mute })
	for _, side := range going {
		heard = slices.DeleteFunc(heard, func(each *comparison.SideView) bool { return each == side })
		switch {
		case side.Track == nil:
			d.discard(side)
		case side.Track.Mute:
			d.discard(side, side.AsRead(live.FactMute)...)
		case len(heard) > 0:
			d.discard(side, heard[0].AsRead(live.FactMute)...)
		default:
			d.discard(side)
			if v.Open {
				last := &d.Steps[len(d.Steps)-1]
				*last = d.Say(say.F("%s. %s", *last, leavesSilence))
				d.Warn(say.F("%s is the side being heard. %s.", side, leavesSilence))
			} else {
				d.Warn(say.F("%s is the side being heard. This leaves every side muted; unmute another%s.", side, say.Aside("set_track")))
			}
		}
	}
	return d, agreed.Refusal("discard_candidates")
}

// undeletable says why no consent lets a side go along with some others, or is empty.
func (s situation) undeletable(side *comparison.SideView, going []*comparison.SideView) string {
	switch {
	case side.Letter == comparison.Original:
		return "is the original, which is never deleted"
	case side.State == comparison.Loading:
		return "is still loading"
	case side.Track == nil:
		return ""
	case !side.Made:
		return "was not made by Reprise, or has been kept, so it can only be deleted by hand, in Live"
	case s.inUse[side.Letter] != "":
		return "is now a side of the comparison " + live.Quote(s.inUse[side.Letter])
	case emptiesGroup(s.view.Set, side.Track, going):
		return "is all that would be left of its group, which Live would delete with it; delete it in Live"
	}
	return ""
}

func emptiesGroup(set *live.Set, track *live.Track, going []*comparison.SideView) bool {
	return track.GroupID != "" && len(set.Where(func(t *live.Track) bool {
		return t.GroupID == track.GroupID && !slices.ContainsFunc(going, func(side *comparison.SideView) bool { return side.Track == t })
	})) == 0
}

// discard adds the step that deletes a side's track while it is as it was read, or that strikes off one with none.
func (d *draft) discard(side *comparison.SideView, guards ...live.Check) {
	step := len(d.Steps)
	if side.Track == nil {
		d.Steps, d.struck[step] = append(d.Steps, fmt.Sprintf("Strike off %s, which has no track", side)), side.Letter
		return
	}
	write := d.view.Deletion(side, guards...)
	write.Performs = []int{step}
	words := fmt.Sprintf("Delete the track of %s", side)
	if side.Track.LanesHidden() && !d.agreed.Given(side) {
		d.unseen[len(d.Writes)] = side
		words += ", unless returning it to the Arrangement shows that it has automation"
	}
	d.Steps, d.Writes = append(d.Steps, words), append(d.Writes, write)
}
