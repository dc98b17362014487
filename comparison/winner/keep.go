package winner

import (
	"context"
	"fmt"
	"slices"

	"github.com/reprise-live/reprise/comparison"
	"github.com/reprise-live/reprise/comparison/parts"
	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/handles/guard"
	"github.com/reprise-live/reprise/handles/playhead"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/fault"
	"github.com/reprise-live/reprise/live/say"
)

// before follows the name of an original whose place a winner has taken.
const before = " (before)"

// Losers says which of the other candidates go.
type Losers string

// The choices. The zero value is Others.
const (
	Others   Losers = "others"
	Rejected Losers = "rejected"
	None     Losers = "none"
)

// Request says which side to keep, and how.
type Request struct {
	ComparisonID, Choice string
	Level                Level
	Discard              Losers
	// Overwrite lists the losers whose edits may be lost, and the winner if its clips may be replaced by the original's.
	Overwrite []string
}

// Keep plans to put a side in the original's place, finish the comparison, and discard the losers.
//
// The clips are synced first, one write then changes every mute, name and fader, and only then is anything
// deleted. So wherever it is cut short one side is heard, and planning it again finds what is left.
func Keep(ctx context.Context, binder *comparison.Binder, asked Request) (*guard.Plan, error) {
	s, err := look(ctx, binder, asked.ComparisonID)
	if err != nil {
		return nil, err
	}
	back, err := binder.Ending(ctx, s.view)
	if err != nil {
		return nil, err
	}
	// Any track may be listening to one of the sides.
	set := s.view.Set.Clone()
	if err := binder.Observer.Fill(ctx, set, set.Where(func(t *live.Track) bool { return t.Content == nil })...); err != nil {
		return nil, err
	}
	d, err := s.keeping(asked, back, set)
	if err != nil {
		return nil, err
	}
	return d.plan(binder), nil
}

// keeping is the whole plan. whole is the view's Set with every track in full.
func (s situation) keeping(asked Request, back playhead.Return, whole *live.Set) (*draft, error) {
	v := s.view
	chosen, err := v.Named("choice", asked.Choice)
	if err != nil {
		return nil, err
	}
	if err := s.keepable(chosen); err != nil {
		return nil, err
	}
	agreed, err := v.Consent(asked.Overwrite)
	if err != nil {
		return nil, err
	}
	d, original := newDraft(v, agreed, fmt.Sprintf("Keep %s", chosen)), &v.Sides[0]
	going := s.losers(d, chosen, asked.Discard, whole)
	if !s.inPlace(chosen) {
		if chosen != original {
			d.Summary += " in the place of " + live.Quote(original.Name)
			if err := s.syncFirst(d, chosen); err != nil {
				return nil, err
			}
			d.Warnings = slices.Concat(d.Warnings, s.leftBehind(chosen), listeners(s.contents, whole, original, chosen))
		}
		s.swap(d, chosen, asked.Level, going, back)
	}
	for _, side := range going {
		if side.Track == nil {
			d.discard(side)
		} else {
			d.discard(side, live.FactOf(side.Track.ID, live.FactMute).Is(true).Else(fmt.Sprintf("%s has been unmuted", side)))
		}
	}
	d.Warnings = append(d.Warnings, agreed.Warnings()...)
	return d, nil
}

func (s situation) keepable(chosen *comparison.SideView) error {
	v := s.view
	if err := comparison.Choosable(chosen); err != nil {
		return err
	}
	switch kept := v.Body.Kept; {
	case v.Sides[0].Track == nil:
		return fault.New(fault.NotEligible, "%s, so there is no place to take; finish on the side that you want instead", v.Sides[0].Obstacle()).
			WithNext("select_instrument_comparison")
	case kept != nil && kept.Letter != chosen.Letter && s.renamed():
		return fault.New(fault.NotEligible, "%s has been kept already; to choose again, start a comparison of its track", v.Side(kept.Letter)).
			WithField("choice").WithNext("prepare_instrument_comparison")
	case v.Set.Song.Recording:
		return fault.New(fault.NotEligible, "Live is recording, and this could disturb the take; wait until it ends").WithNext("get_live_state")
	}
	for _, side := range v.Bound() {
		if name := s.inUse[side.Letter]; name != "" && !s.inPlace(chosen) {
			return fault.New(fault.NotEligible, "%s is now a side of the comparison %s; keep a side of that one instead", side, live.Quote(name))
		}
	}
	return nil
}

// renamed reports whether the original has given up its name to a winner. After a crash the reopened Set may show that it has not.
func (s situation) renamed() bool {
	kept, name := s.view.Body.Kept, s.view.Sides[0].Track.Name
	return kept != nil && kept.Letter != comparison.Original && (name == kept.Name+before || kept.Done && name != kept.Name)
}

// inPlace reports whether the side has been kept already. What the producer has done to the tracks since then stands.
func (s situation) inPlace(chosen *comparison.SideView) bool {
	kept := s.view.Body.Kept
	if kept == nil || !kept.Done || kept.Letter != chosen.Letter {
		return false
	}
	return s.renamed() || chosen.Letter == comparison.Original && s.view.Selected() == comparison.Original
}

// losers returns the sides that go, and warns of each that was meant to and stays.
func (s situation) losers(d *draft, chosen *comparison.SideView, which Losers, whole *live.Set) (going []*comparison.SideView) {
	for i := 1; i < len(s.view.Sides); i++ {
		side := &s.view.Sides[i]
		if side == chosen || side.Discarded || which == None || which == Rejected && !side.Rejected {
			continue
		}
		why := s.undeletable(side, append(slices.Clone(going), side))
		var doubts comparison.Doubts
		var remedy say.Text
		if side.Track != nil {
			doubts = s.edits[side.Letter].OfTrack()
		}
		switch {
		case side.Favourite:
			why = "is a favourite"
		case why != "" || side.Track == nil:
		case s.inPlace(chosen) && !side.Track.Mute:
			why = "has been unmuted since"
		case !d.agreed.Allows(side, doubts):
			why, remedy = "is not proved unedited: "+doubts.Why(), comparison.Overwriting(side)
		case len(listening(whole, side.Track.ID)) > 0:
			why = "is listened to by " + listening(whole, side.Track.ID)[0]
		}
		if why != "" {
			d.Warn(say.F("%s stays, as it %s%s.", side, why, remedy))
			continue
		}
		d.agreed.Weigh(side, doubts)
		going = append(going, side)
	}
	return going
}

// syncFirst gives the winner the edits that were made to the original's clips. If only the winner's were edited, those are what was chosen.
func (s situation) syncFirst(d *draft, chosen *comparison.SideView) error {
	original, edits := &s.view.Sides[0], s.edits[chosen.Letter]
	if len(comparison.PartDifferences(s.contents, original.Track, chosen.Track)) == 0 {
		return nil
	}
	if own := edits.OfPart(); len(own.Blocking) > 0 {
		if original.Track.Content.ClipsDigest == chosen.Baseline.Source {
			d.Warn(say.F("%s keeps its own clips, which differ from the original's.", chosen))
			return nil
		}
		if !d.agreed.Given(chosen) {
			return fault.New(fault.NotEligible, "the original's clips have been edited since %s got them, and it is not proved unedited either: %s. "+
				"Make the two agree in Live, or give it the original's%s", chosen, own.Why(), comparison.Overwriting(chosen)).
				WithField("overwrite").WithNext("keep_candidate")
		}
		d.agreed.Weigh(chosen, own)
	}
	mending, err := parts.Mend(s.contents, original, chosen)
	if err == nil {
		mending.AddTo(d.Plan, s.view, edits)
	}
	return err
}

// kept is the note of the write that puts a winner in place.
type kept struct {
	comparison.Switch
	// Names are those that it gives.
	Names map[comparison.Letter]string `json:"names,omitempty"`
}

var noteKept = comparison.NoteKind("kept", func(_ *handles.Tx, h *comparison.Handle, write *handles.Write, news kept) error {
	if news.Settle(h, write); write.Outcome == live.NotExecuted {
		return nil
	}
	// If it may be in the original's place, it is the producer's, and never Reprise's to delete.
	h.Body.Side(news.Winner).Made = false
	if write.Outcome == live.Applied {
		h.Body.Winner, h.Body.Kept.Done = news.Winner, true
		for letter, name := range news.Names {
			h.Body.Side(letter).Name = name
		}
	}
	return nil
})

// swap adds the one write that changes what is heard, and finishes the comparison.
func (s situation) swap(d *draft, chosen *comparison.SideView, level Level, going []*comparison.SideView, back playhead.Return) {
	v, original := s.view, &s.view.Sides[0]
	takes := comparison.Kept{Letter: chosen.Letter, Name: original.Track.Name}
	if s.renamed() {
		takes.Name = v.Body.Kept.Name
	}
	news := kept{Switch: comparison.Switch{Mutes: v.Only(chosen.Letter), Finish: true, Winner: chosen.Letter}}
	if v.SilentBefore() && chosen.MuteLane == comparison.NoLane {
		news.Mutes[chosen.Letter] = true
		d.Warn(say.F("The original was muted before the comparison, so %s is too.", chosen))
	}
	news.Release(chosen)
	news.Faders, takes.Fader = s.faders(d, chosen, level, going)
	silenced := news.Silence(v, going)
	words, renames := news.Steps(v), []live.Step(nil)
	if chosen != original {
		news.Names = map[comparison.Letter]string{original.Letter: takes.Name + before, chosen.Letter: takes.Name}
		renames, words = s.handOver(d, chosen, news.Names), append(words, fmt.Sprintf("Call %s %s, and the original %s; give it the original's solo and monitoring",
			chosen, live.Quote(takes.Name), live.Quote(takes.Name+before)))
	}
	write := news.Write(v)
	write.Guards = slices.Concat(write.Guards, v.MutesHold(), original.AsRead(live.FactName, live.FactClips))
	write.Do(v.Set, renames...)
	back.AddTo(&write)
	for _, word := range slices.Concat(words, back.Words, []string{"Finish the comparison"}) {
		write.Performs, d.Steps = append(write.Performs, len(d.Steps)), append(d.Steps, word)
	}
	write.Note = noteKept(news)
	write.Commit = comparison.Alter(v.ID, func(h *comparison.Handle) { h.Body.Kept = &takes })
	d.Writes = append(d.Writes, write)
	d.Warn(slices.Concat(v.StillMuffled(chosen), silenced, say.Each(back.Warnings))...)
	for _, flaw := range v.Drifted() {
		if flaw.Letter == chosen.Letter && flaw.Flaw == comparison.AutomationDiffers {
			d.Warnings = append(d.Warnings, flaw.Message+".")
		}
	}
}

// handOver returns the steps that give the winner the original's name, solo and monitoring.
func (s situation) handOver(d *draft, chosen *comparison.SideView, names map[comparison.Letter]string) []live.Step {
	from, to := s.view.Sides[0].Track, chosen.Track
	steps := []live.Step{from.Rename(names[comparison.Original]), to.Rename(names[chosen.Letter])}
	if from.Solo {
		steps = append(steps, live.Put(live.FactOf(to.ID, live.FactSolo), true), live.Put(live.FactOf(from.ID, live.FactSolo), false))
	}
	if from.Monitoring != nil && to.Monitoring != nil && *from.Monitoring != *to.Monitoring {
		steps = append(steps, live.Put(live.FactOf(to.ID, live.FactMonitoring), *from.Monitoring))
	}
	if from.Armed() {
		d.Warnings = append(d.Warnings, "The original stays armed. Arm the kept track instead before you record.")
	}
	return steps
}
