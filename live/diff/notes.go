package diff

import (
	"cmp"
	"math"
	"slices"

	"github.com/reprise-live/reprise/live"
)

// NoteChanges is how the notes of a clip differ.
type NoteChanges struct {
	Added, Removed []live.Note
	Changed        []NoteEdit
}

// NoteEdit is one note before and after.
type NoteEdit struct{ Was, Now live.Note }

func (s scope) notes(was, now *live.Clip) {
	if was.NotesDigest == now.NotesDigest {
		return
	}
	change := Change{Field: Notes, Old: counted(was.NoteCount, "note"), New: counted(now.NoteCount, "note")}
	before, err := s.Was.Contents.Notes(was)
	after, failure := s.Now.Contents.Notes(now)
	if err = cmp.Or(err, failure); err != nil {
		s.unseen(Unseen{Field: Notes, Reason: NotFetched, Place: s.now, Err: err})
		if !s.mixed() || was.NoteCount != now.NoteCount {
			s.add(change)
		}
		return
	}
	keys := []func(*live.Note) any{notePlace}
	if was.ID != "" && was.ID == now.ID {
		keys = []func(*live.Note) any{noteID, notePlace}
	} else if s.files() {
		// A file cannot say that this is the same clip, so its note ids come last.
		keys = append(keys, noteID)
	}
	change.Notes = &NoteChanges{}
	places := pairEqualNotes(before, after)
	for _, key := range keys {
		pairBy(places, len(after), func(i int) any { return key(&before[i]) }, func(j int) any { return key(&after[j]) })
	}
	for i, at := range places {
		if at < 0 {
			change.Notes.Removed = append(change.Notes.Removed, before[i])
		} else if !sameNote(before[i], after[at]) {
			change.Notes.Changed = append(change.Notes.Changed, NoteEdit{before[i], after[at]})
		}
	}
	for _, at := range unpaired(places, len(after)) {
		change.Notes.Added = append(change.Notes.Added, after[at])
	}
	if len(change.Notes.Added)+len(change.Notes.Removed)+len(change.Notes.Changed) > 0 {
		s.add(change)
	}
}

// pairEqualNotes gives each earlier note the place of a later one that differs only in its id, or -1.
// It walks both in order, since a map of a long clip's notes would take several times their room.
func pairEqualNotes(was, now []live.Note) []int {
	places := slices.Repeat([]int{-1}, len(was))
	for before, after := noteOrder(was), noteOrder(now); len(before) > 0 && len(after) > 0; {
		order := compareNotes(&was[before[0]], &now[after[0]])
		if order == 0 {
			places[before[0]] = after[0]
		}
		if order <= 0 {
			before = before[1:]
		}
		if order >= 0 {
			after = after[1:]
		}
	}
	return places
}

// noteOrder lists the places of notes by their content.
func noteOrder(notes []live.Note) []int {
	order := make([]int, len(notes))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(i, j int) int { return cmp.Or(compareNotes(&notes[i], &notes[j]), i-j) })
	return order
}

func compareNotes(a, b *live.Note) int {
	x, y := a.Fields(), b.Fields()
	return slices.Compare(x[:], y[:])
}

func noteID(n *live.Note) any { return given(n.ID) }

func notePlace(n *live.Note) any {
	return [2]float64{float64(n.Pitch), math.Round(float64(n.Start) * 1e4)}
}

func sameNote(a, b live.Note) bool {
	return a.Pitch == b.Pitch && a.Mute == b.Mute && sameTime(a.Start, b.Start) && sameTime(a.Duration, b.Duration) &&
		near(a.Velocity, b.Velocity) && near(a.Probability, b.Probability) &&
		near(a.VelocityDeviation, b.VelocityDeviation) && near(a.ReleaseVelocity, b.ReleaseVelocity)
}
