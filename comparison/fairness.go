package comparison

import (
	"fmt"
	"slices"
	"strings"

	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/diff"
)

// Flaw is a way in which a comparison can cease to be a fair test.
type Flaw string

// The flaws.
const (
	NotesDiffer       Flaw = "notes_differ"
	LoopDiffers       Flaw = "loop_differs"
	AutomationDiffers Flaw = "automation_differs"
	LevelsStale       Flaw = "levels_stale"
	NotPlaying        Flaw = "not_playing"
	Inaudible         Flaw = "inaudible"
)

// Unfairness is one reason why a comparison is not a fair test. Its JSON is part of the stored format.
type Unfairness struct {
	Flaw    Flaw   `json:"flaw"`
	Letter  Letter `json:"letter"`
	Message string `json:"message"`
	// Next names the call that puts it right, if there is one.
	Next string `json:"next,omitempty"`
	// Cause is the code of what makes a side inaudible.
	Cause Silencer `json:"cause,omitempty"`
}

// Fairness lists why a comparison is not a fair test. One that cannot be looked at keeps the flaws that were last seen.
func (v *View) Fairness() []Unfairness {
	if v.Status != Attached {
		return slices.Concat(v.Drifted(), v.lastSeenFlaws(true), v.StaleLevels())
	}
	return slices.Concat(v.Drifted(), notPlaying(v), inaudible(v), v.StaleLevels())
}

// Drifted lists the sides whose part or automation was not the original's when both were last read.
func (v *View) Drifted() []Unfairness { return v.lastSeenFlaws(false) }

// lastSeenFlaws returns those of the stored flaws that make a side inaudible, or else all the others.
func (v *View) lastSeenFlaws(inaudible bool) (found []Unfairness) {
	for _, side := range v.Sides {
		for _, flaw := range side.Flaws {
			if side.State == Ready && !side.Discarded && !side.Missing && (flaw.Flaw == Inaudible) == inaudible {
				found = append(found, flaw)
			}
		}
	}
	return found
}

// judgeFairness compares each side that was read in full with the original, and keeps the result on the side.
// That spares a press the work, and lets a flaw outlast the sight of it.
func (v *View) judgeFairness(contents diff.Contents) {
	original := &v.Sides[0]
	if original.Track == nil || original.Track.Content == nil {
		return
	}
	for _, side := range v.Playable() {
		if side.Track.Content == nil {
			continue
		}
		var flaws []Unfairness
		if side != original {
			flaws = append(partFlaws(side, PartDifferences(contents, original.Track, side.Track)), automationFlaws(contents, original, side)...)
		}
		lasting := slices.DeleteFunc(v.silencers(side), func(u Unfairness) bool { return u.Cause == Solo })
		side.Flaws = slices.Concat(flaws, lasting)
	}
}

// PartDifferences lists how the clips of a side's track play otherwise than the original's, which is each change's Was.
func PartDifferences(contents diff.Contents, original, side *live.Track) []diff.Change {
	return diff.Tracks(contents, original, side).Where(func(c diff.Change) bool { return changesPart(c) || c.Field == diff.ClipSlot })
}

// changesPart reports whether a change is to what clips play. Envelopes are left out, as they go with the devices that they move.
func changesPart(c diff.Change) bool {
	return c.Aspect() == diff.OfClips && c.Audible() && c.Field != diff.Envelopes
}

func partFlaws(side *SideView, changes []diff.Change) (flaws []Unfairness) {
	clips := map[Flaw][]*live.Clip{}
	for _, c := range changes {
		flaw := NotesDiffer
		if c.OfTiming() || c.Field == diff.ClipSlot || c.Field == diff.ArrangementStart || c.Field == diff.ArrangementEnd {
			flaw = LoopDiffers
		}
		deactivated := c.Field == diff.ClipMute && c.Now.Clip == side.Clip && side.Clip.Timing.Muted // that is told as inaudible
		if !deactivated && !slices.Contains(clips[flaw], c.Clip()) {
			clips[flaw] = append(clips[flaw], c.Clip())
		}
	}
	for _, each := range []struct {
		flaw Flaw
		what string
	}{{NotesDiffer, "the notes or clips"}, {LoopDiffers, "the loop, markers or place"}} {
		if differing := clips[each.flaw]; len(differing) > 0 {
			where := diff.ClipLabel(differing[0])
			if len(differing) > 1 {
				where += fmt.Sprintf(" and %d more", len(differing)-1)
			}
			flaws = append(flaws, Unfairness{
				Flaw: each.flaw, Letter: side.Letter, Next: "sync_comparison_notes",
				Message: fmt.Sprintf("%s of %s differ from the original's: %s", each.what, side, where),
			})
		}
	}
	return flaws
}

// automationFlaws reports automation that only one of the two has. While Live hides the lanes, what was last seen stands.
func automationFlaws(contents diff.Contents, original, side *SideView) []Unfairness {
	var lacks, gains []string
	for _, c := range diff.Tracks(contents, original.Track, side.Track).Changes {
		switch {
		case c.Field == diff.Envelopes:
			lacks = append(lacks, "the envelopes of "+diff.ClipLabel(c.Clip()))
		case c.Field == diff.Automation && c.Kind == diff.Added:
			gains = append(gains, live.Quote(c.Name))
		case c.Field == diff.Automation:
			lacks = append(lacks, live.Quote(c.Name))
		case c.Field == diff.Device && c.Kind == diff.Removed:
			lacks = append(lacks, AutomatedIn(contents, c.Was.Device)...)
		}
	}
	const mostNamed = 4
	message := "%s does not follow the original's automation of %s"
	switch {
	case len(lacks) > 0:
	case len(gains) > 0:
		message, lacks = "%s has automation that the original lacks, of %s", gains
	case original.Track.LanesHidden() || side.Track.LanesHidden():
		return slices.DeleteFunc(slices.Clone(side.Flaws), func(u Unfairness) bool { return u.Flaw != AutomationDiffers })
	default:
		return nil
	}
	return []Unfairness{{Flaw: AutomationDiffers, Letter: side.Letter, Message: fmt.Sprintf(message, side, strings.Join(lacks[:min(len(lacks), mostNamed)], ", "))}}
}

// notPlaying reports sides that are left out while others play. With all of them stopped, none has an advantage.
func notPlaying(v *View) []Unfairness {
	sides := slices.DeleteFunc(v.Playable(), func(s *SideView) bool { return s.Clip == nil })
	if !v.Set.Song.Playing || !slices.ContainsFunc(sides, (*SideView).launched) {
		return nil
	}
	var found []Unfairness
	for _, side := range sides {
		if !side.launched() {
			found = append(found, Unfairness{
				Flaw: NotPlaying, Letter: side.Letter, Message: fmt.Sprintf("%s is not playing its clip, and another side is", side), Next: "play",
			})
		}
	}
	return found
}

// launched reports whether the side plays its clip, or is about to. An Arrangement clip plays unless a Session clip has taken its track.
func (s *SideView) launched() bool {
	is := func(slot *int, wanted int) bool { return slot != nil && *slot == wanted }
	if s.Clip.Slot == nil {
		return s.Track.PlayingSlot == nil || *s.Track.PlayingSlot < 0
	}
	return is(s.Track.PlayingSlot, *s.Clip.Slot) || is(s.Track.FiredSlot, *s.Clip.Slot)
}
