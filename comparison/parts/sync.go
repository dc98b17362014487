// Package parts gives the candidates of a comparison the clips of its original, in the Session and the Arrangement.
//
// Notes and loops are copied into the clip that is there, which keeps its envelopes and its notes' expression.
// Any other difference is mended by deleting the candidate's clip and copying the original's into the gap.
package parts

import (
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

// Sync plans to give the sides with these letters, or every ready one, the original's clips.
func Sync(ctx context.Context, binder *comparison.Binder, id string, letters, overwrite []string) (*guard.Plan, error) {
	v, err := binder.Attached(ctx, id)
	if err != nil {
		return nil, err
	}
	plan, err := planSync(v, binder.Store, func(side *comparison.SideView) (comparison.Edits, error) { return binder.Edits(v, side) }, letters, overwrite)
	if err == nil && !plan.Present {
		plan.Run = binder.WriteAndObserve(id)
	}
	return plan, err
}

func planSync(v *comparison.View, contents diff.Contents, editsOf func(*comparison.SideView) (comparison.Edits, error), letters, overwrite []string,
) (*guard.Plan, error) {
	original := &v.Sides[0]
	named, err := v.NamedAll("letters", letters)
	if err != nil {
		return nil, err
	}
	agreed, err := v.Consent(overwrite)
	switch {
	case err != nil:
		return nil, err
	case slices.Contains(named, original):
		return nil, fault.New(fault.InvalidArgument, "A is the original, which the clips are copied from").WithField("letters")
	case original.Track == nil:
		return nil, fault.New(fault.NotEligible, "%s", original.Obstacle()).WithNext("adopt_instrument_comparison")
	case len(letters) == 0:
		named = slices.DeleteFunc(v.Playable(), func(side *comparison.SideView) bool { return side == original })
	}
	plan := v.Plan("")
	var synced []*comparison.SideView
	for _, side := range named {
		mending, err := Mend(contents, original, side)
		switch {
		case err != nil && len(letters) == 0 && !fault.Is(err, fault.LimitExceeded):
			plan.Warnings = append(plan.Warnings, "Left out: "+fault.From(err).Message+".")
			continue
		case err != nil:
			return nil, err
		case mending.Done():
			continue
		}
		edits, err := editsOf(side)
		if err != nil {
			return nil, err
		}
		agreed.Weigh(side, edits.OfPart())
		mending.AddTo(plan, v, edits)
		synced = append(synced, side)
	}
	if len(synced) == 0 {
		return comparison.Present(v, plan.Texts(plan.Warnings)...), nil
	}
	plan.Summary = fmt.Sprintf("Copy the clips of %s to %s", original, comparison.LettersOf(synced))
	plan.Warnings = append(plan.Warnings, agreed.Warnings()...)
	return plan, agreed.Refusal("sync_comparison_notes")
}

// Mending is what makes one side play the original's clips.
type Mending struct {
	original, side *comparison.SideView
	// repairs has every deletion before the first copy, so that a copy's place is free.
	repairs []repair
}

// repair copies notes if it has both clips, deletes if it has no source, and copies a whole clip if it has no target.
type repair struct{ source, target *live.Clip }

// Mend works out what a side lacks. It refuses one that cannot be mended just now.
func Mend(contents diff.Contents, original, side *comparison.SideView) (Mending, error) {
	m := Mending{original: original, side: side}
	if side.Track == nil {
		return m, fault.New(fault.NotEligible, "%s", side.Obstacle()).WithField("letters").WithNext("get_instrument_comparison")
	}
	var pairs []repair
	whole := map[repair]bool{}
	for _, change := range comparison.PartDifferences(contents, original.Track, side.Track) {
		pair := repair{change.Was.Clip, change.Now.Clip}
		if _, listed := whole[pair]; !listed {
			pairs = append(pairs, pair)
		}
		whole[pair] = whole[pair] || change.Field != diff.Notes && !change.OfTiming() || !change.Clip().MIDI
	}
	var rest []repair
	for _, pair := range pairs {
		if !whole[pair] {
			rest = append(rest, pair)
			continue
		}
		if pair.target != nil {
			m.repairs = append(m.repairs, repair{target: pair.target})
		}
		if pair.source != nil {
			rest = append(rest, repair{source: pair.source})
		}
	}
	m.repairs = append(m.repairs, rest...)
	return m, m.refusal()
}

// Done reports whether the side plays the original's clips already.
func (m Mending) Done() bool { return len(m.repairs) == 0 }

func (m Mending) refusal() error {
	recording := func(c live.Clip) bool { return c.Recording }
	for _, side := range []*comparison.SideView{m.original, m.side} {
		switch {
		case m.Done():
		case side.Track.Kind != m.original.Track.Kind:
			return fault.New(fault.NotEligible, "%s is another kind of track than the original, so it cannot take its clips", side)
		case side.Track.Frozen:
			return fault.New(fault.NotEligible, "%s is frozen", side)
		case slices.ContainsFunc(side.Track.Clips, recording):
			return fault.New(fault.NotEligible, "%s is being recorded", side)
		}
	}
	for _, each := range m.repairs {
		if each.source != nil && each.target != nil && each.source.NotesUnread {
			return fault.New(fault.LimitExceeded, "%s of %s has too many notes to be read, so they cannot be copied", diff.ClipLabel(each.source), m.original)
		}
	}
	return nil
}

func (m Mending) describe() string {
	var rewritten, deleted, copied int
	for _, each := range m.repairs {
		switch {
		case each.source == nil:
			deleted++
		case each.target == nil:
			copied++
		default:
			rewritten++
		}
	}
	if first := m.repairs[0]; len(m.repairs) == 1 && rewritten == 1 {
		return fmt.Sprintf("Replace the %d notes of %s on %s with the original's %d, and copy the loop and markers",
			first.target.NoteCount, diff.ClipLabel(first.target), m.side, first.source.NoteCount)
	}
	return fmt.Sprintf("Give %s the original's clips: %d with new notes or loops, %d deleted, %d copied whole", m.side, rewritten, deleted, copied)
}

func (m Mending) warnings(set *live.Set) (warnings []say.Text) {
	some := func(holds func(repair) bool) bool { return slices.ContainsFunc(m.repairs, holds) }
	if some(func(r repair) bool { return r.source != nil && r.target != nil && r.source.HasEnvelopes }) {
		warnings = append(warnings, say.F("Envelopes are not copied with notes, so %s keeps those that it has.", m.side))
	}
	if some(func(r repair) bool { return r.source == nil && r.target.Playing }) {
		warnings = append(warnings, say.F("The clip that %s is playing is deleted, so it stops; play the comparison again.", m.side))
	}
	if set.Song.Playing && some(func(r repair) bool { return r.target == nil && r.source.Slot == nil }) {
		warnings = append(warnings, say.F("Live may move the playhead when a clip is copied in the Arrangement."))
	}
	return warnings
}
