package diff

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/reprise-live/reprise/live"
)

// notesSpelled is how many of a clip's differing notes are spelled out. The rest are only counted.
const notesSpelled = 8

// pitchName spells a pitch as Live does, where 60 is C3.
func pitchName(pitch int) string { return fmt.Sprint(live.NoteName(pitch), pitch/12-2) }

func countNotes(changes *NoteChanges) string {
	if changes == nil {
		return "notes differ"
	}
	var parts []string
	for i, n := range []int{len(changes.Added), len(changes.Removed), len(changes.Changed)} {
		if n > 0 {
			parts = append(parts, live.Count(n, "note")+" "+[]string{"added", "removed", "changed"}[i])
		}
	}
	return strings.Join(parts, ", ")
}

func spellNotes(changes *NoteChanges) (lines []string) {
	type entry struct {
		note, afterwards *live.Note
		verb             string
	}
	all := make([]entry, 0, len(changes.Removed)+len(changes.Changed)+len(changes.Added))
	for i := range changes.Removed {
		all = append(all, entry{note: &changes.Removed[i], verb: "removed"})
	}
	for i := range changes.Changed {
		all = append(all, entry{note: &changes.Changed[i].Was, afterwards: &changes.Changed[i].Now})
	}
	for i := range changes.Added {
		all = append(all, entry{note: &changes.Added[i], verb: "added"})
	}
	slices.SortStableFunc(all, func(a, b entry) int { return cmp.Compare(a.note.Start, b.note.Start) })
	for _, each := range all[:min(len(all), notesSpelled)] {
		if each.afterwards != nil {
			each.verb = noteEdits(each.note, each.afterwards)
		}
		lines = append(lines, fmt.Sprintf("%s at beat %s: %s", pitchName(each.note.Pitch), number(each.note.Start), each.verb))
	}
	return lines
}

func noteEdits(was, now *live.Note) string {
	var parts []string
	tell := func(what string, was, now Value) {
		if !was.equals(now) {
			parts = append(parts, fmt.Sprintf("%s was %s, now %s", what, was.Text, now.Text))
		}
	}
	tell("pitch", text(pitchName(was.Pitch)), text(pitchName(now.Pitch)))
	tell("start", beats(was.Start), beats(now.Start))
	tell("length", beats(was.Duration), beats(now.Duration))
	tell("velocity", amount(was.Velocity, ""), amount(now.Velocity, ""))
	tell("mute", flag(was.Mute), flag(now.Mute))
	tell("probability", amount(was.Probability, ""), amount(now.Probability, ""))
	tell("velocity deviation", amount(was.VelocityDeviation, ""), amount(now.VelocityDeviation, ""))
	tell("release velocity", amount(was.ReleaseVelocity, ""), amount(now.ReleaseVelocity, ""))
	return strings.Join(parts, "; ")
}
