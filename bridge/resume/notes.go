package resume

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/reprise-live/reprise/bridge/api"
	"github.com/reprise-live/reprise/live"
)

// notesSpelled is how many of a clip's differing notes are spelled out. The rest are only counted.
const notesSpelled = 8

// pitchName spells a pitch as Live does, where 60 is C3.
func pitchName(pitch int) string { return fmt.Sprint(live.NoteName(pitch), pitch/12-2) }

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

func (d *differ) notes(track *live.Track, was, now *live.Clip) []api.Change {
	if was.NotesDigest == now.NotesDigest {
		return nil
	}
	change := api.Change{Kind: edited, What: "notes", Old: count(was.NoteCount, "note"), New: count(now.NoteCount, "note"), Message: "notes differ"}
	before, err := d.contents.Notes(was)
	after, failure := d.contents.Notes(now)
	if err = cmp.Or(err, failure); err != nil {
		d.unseen(track, "which notes differ in "+clipLabel(now), err.Error())
		return []api.Change{change}
	}
	change.Notes = diffNotes(before, after, was.ID == now.ID)
	var parts []string
	for _, each := range []struct {
		n    int
		verb string
	}{{change.Notes.Added, added}, {change.Notes.Removed, removed}, {change.Notes.Changed, "changed"}} {
		if each.n > 0 {
			parts = append(parts, count(each.n, "note")+" "+each.verb)
		}
	}
	if parts == nil {
		return nil // the same notes in another order
	}
	change.Message = strings.Join(parts, ", ")
	return []api.Change{change}
}

// diffNotes pairs equal notes first. Ids say which of the others were changed, but only within one clip.
func diffNotes(was, now []live.Note, sameClip bool) *api.NoteChanges {
	content := func(n *live.Note) any {
		bare := *n
		bare.ID = 0
		return bare
	}
	keys := []func(*live.Note) any{content, func(n *live.Note) any { return [2]any{n.Pitch, n.Start} }}
	if sameClip {
		keys = slices.Insert(keys, 1, func(n *live.Note) any { return n.ID })
	}
	type detail struct {
		note       *live.Note
		afterwards *live.Note
		verb       string
	}
	var details []detail
	changes := &api.NoteChanges{}
	places, fresh := pairUp(was, now, keys...)
	for i, at := range places {
		if at < 0 {
			changes.Removed++
			details = append(details, detail{note: &was[i], verb: removed})
		} else if content(&was[i]) != content(&now[at]) {
			changes.Changed++
			details = append(details, detail{note: &was[i], afterwards: &now[at]})
		}
	}
	changes.Added = len(fresh)
	for _, at := range fresh {
		details = append(details, detail{note: &now[at], verb: added})
	}
	slices.SortStableFunc(details, func(a, b detail) int { return cmp.Compare(a.note.Start, b.note.Start) })
	for _, each := range details[:min(len(details), notesSpelled)] {
		if each.afterwards != nil {
			each.verb = noteEdits(each.note, each.afterwards)
		}
		changes.First = append(changes.First, fmt.Sprintf("%s at beat %s: %s", pitchName(each.note.Pitch), number(each.note.Start), each.verb))
	}
	return changes
}

func noteEdits(was, now *live.Note) string {
	value := func(v float64) shown { return shown{v, number(v)} }
	var parts []string
	for _, change := range slices.Concat(
		differs("pitch", plain(pitchName(was.Pitch)), plain(pitchName(now.Pitch))),
		differs("start", beats(was.Start), beats(now.Start)),
		differs("length", beats(was.Duration), beats(now.Duration)),
		differs("velocity", value(was.Velocity), value(now.Velocity)),
		differs("mute", flag(was.Mute), flag(now.Mute)),
		differs("probability", value(was.Probability), value(now.Probability)),
		differs("velocity deviation", value(was.VelocityDeviation), value(now.VelocityDeviation)),
		differs("release velocity", value(was.ReleaseVelocity), value(now.ReleaseVelocity)),
	) {
		parts = append(parts, change.Message)
	}
	return strings.Join(parts, "; ")
}
