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
	orders := []noteOrder{byContent, byPlace}
	if was.ID != "" && was.ID == now.ID {
		orders = []noteOrder{byContent, byNoteID, byPlace}
	} else if s.files() {
		// A file cannot say that this is the same clip, so its note ids come last.
		orders = append(orders, byNoteID)
	}
	places := slices.Repeat([]int{-1}, len(before))
	for _, order := range orders {
		order.pair(places, before, after)
	}
	if change.Notes = noteChanges(places, before, after); len(change.Notes.Added)+len(change.Notes.Removed)+len(change.Notes.Changed) > 0 {
		s.add(change)
	}
}

func noteChanges(places []int, was, now []live.Note) *NoteChanges {
	var removed, changed []int
	for i, at := range places {
		if at < 0 {
			removed = append(removed, i)
		} else if !sameNote(was[i], now[at]) {
			changed = append(changed, i)
		}
	}
	return &NoteChanges{
		Added:   gather(unpaired(places, len(now)), func(j int) live.Note { return now[j] }),
		Removed: gather(removed, func(i int) live.Note { return was[i] }),
		Changed: gather(changed, func(i int) NoteEdit { return NoteEdit{was[i], now[places[i]]} }),
	}
}

// gather makes a list with no room to spare, or nil.
func gather[T any](places []int, item func(int) T) []T {
	list := slices.Grow([]T(nil), len(places))
	for _, at := range places {
		list = append(list, item(at))
	}
	return list
}

// noteOrder sorts notes so that those which can be paired are equal.
type noteOrder struct {
	compare func(a, b *live.Note) int
	// needsID leaves out the notes that have none.
	needsID bool
}

var (
	byContent = noteOrder{compare: func(a, b *live.Note) int {
		x, y := a.Fields(), b.Fields()
		return slices.Compare(x[:], y[:])
	}}
	byPlace = noteOrder{compare: func(a, b *live.Note) int {
		return cmp.Or(cmp.Compare(a.Pitch, b.Pitch), cmp.Compare(math.Round(float64(a.Start)*1e4), math.Round(float64(b.Start)*1e4)))
	}}
	byNoteID = noteOrder{compare: func(a, b *live.Note) int { return cmp.Compare(a.ID, b.ID) }, needsID: true}
)

// pair is [pairBy] for notes. It walks both clips in order, since a map of a long one would take several times its room.
func (o noteOrder) pair(places []int, was, now []live.Note) {
	var left []int
	for i, at := range places {
		if at < 0 {
			left = append(left, i)
		}
	}
	for before, after := o.sort(left, was), o.sort(unpaired(places, len(now)), now); len(before) > 0 && len(after) > 0; {
		order := o.compare(&was[before[0]], &now[after[0]])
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
}

func (o noteOrder) sort(places []int, notes []live.Note) []int {
	places = slices.DeleteFunc(places, func(i int) bool { return o.needsID && notes[i].ID == 0 })
	slices.SortFunc(places, func(i, j int) int { return cmp.Or(o.compare(&notes[i], &notes[j]), i-j) })
	return places
}

func sameNote(a, b live.Note) bool {
	return a.Pitch == b.Pitch && a.Mute == b.Mute && sameTime(a.Start, b.Start) && sameTime(a.Duration, b.Duration) &&
		near(a.Velocity, b.Velocity) && near(a.Probability, b.Probability) &&
		near(a.VelocityDeviation, b.VelocityDeviation) && near(a.ReleaseVelocity, b.ReleaseVelocity)
}
