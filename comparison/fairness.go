package comparison

import (
	"fmt"
	"slices"
)

// Flaw is a way in which a comparison can cease to be a fair test.
type Flaw string

// The flaws.
const (
	NotesDiffer Flaw = "notes_differ"
	LoopDiffers Flaw = "loop_differs"
	LevelsStale Flaw = "levels_stale"
	NotPlaying  Flaw = "not_playing"
	Inaudible   Flaw = "inaudible"
)

// Unfairness is one reason why a comparison is not a fair test.
type Unfairness struct {
	Flaw    Flaw
	Letter  Letter
	Message string
	// Next names the call that puts it right, if there is one.
	Next string
}

// Fairness lists why an attached comparison is not a fair test. Each check is pure, and expects tracks whose Content is nil.
func (v *View) Fairness() []Unfairness {
	if v.Status != Attached {
		return nil
	}
	return slices.Concat(v.Drifted(), notPlaying(v), inaudible(v), v.StaleLevels())
}

// Drifted lists the sides whose part is not that of the original.
func (v *View) Drifted() []Unfairness {
	var found []Unfairness
	original := v.Sides[0].Clip
	for _, side := range v.Playable() {
		add := func(flaw Flaw, next, format string) {
			found = append(found, Unfairness{flaw, side.Letter, fmt.Sprintf(format, side), next})
		}
		switch clip := side.Clip; {
		case side.Track.Content == nil:
		case clip == nil:
			add(NotesDiffer, "adopt_instrument_comparison", "no clip on %s holds the notes that were being compared")
		case original != nil:
			if clip.NotesDigest != original.NotesDigest {
				add(NotesDiffer, "sync_comparison_notes", "the notes of %s differ from the original's")
			}
			if !sameLoop(clip.Timing, original.Timing) {
				add(LoopDiffers, "sync_comparison_notes", "the loop or markers of %s differ from the original's")
			} else if (clip.Slot == nil) != (original.Slot == nil) || clip.StartBeats != original.StartBeats || clip.EndBeats != original.EndBeats {
				add(LoopDiffers, "", "the clip of %s is not at the same place in the Arrangement as the original's")
			}
		}
	}
	return found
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
			found = append(found, Unfairness{NotPlaying, side.Letter, fmt.Sprintf("%s is not playing its clip, and another side is", side), "play"})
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
