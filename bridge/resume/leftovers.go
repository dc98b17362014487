package resume

import (
	"slices"
	"time"

	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/live"
)

// Debt is what an operation's leases may have left behind.
type Debt struct {
	Holds []live.Hold
	// InFile is true if the Set's file was written while a value was held.
	InFile bool
}

// Owed returns the values of the leases that were lost with Live or failed. Once the Set has been opened again,
// it adds those that were held when its file was written. savedAt is zero if there is no file. A Set that is proved to be
// the operation's, opened again, says by its marks exactly which values those are.
func Owed(operation *handles.Operation, open *live.Set, relation handles.Relation, savedAt time.Time) (debt Debt) {
	reopened := relation != handles.SameEpoch
	for _, lease := range operation.Leases {
		if !lease.Over() {
			continue
		}
		holds, given := lease.Holds, slices.Clone(lease.PutBack)
		// A lease lets go of a value that its own clean-up sets.
		for _, hold := range lease.LetGo {
			if slices.ContainsFunc(cleanupOf(operation, lease.ID), func(step ran) bool { return live.FactOf(step.id(step.Of), step.Fact) == hold.Fact }) {
				given = append(given, hold)
			}
		}
		inFile := !savedAt.Before(lease.TakenAt) && (lease.Phase == live.Lost || !savedAt.After(lease.EndedAt.Time())) && len(given) > 0
		debt.InFile = debt.InFile || inFile
		if reopened && relation.Proved() {
			holds = slices.DeleteFunc(slices.Concat(holds, given), func(h live.Hold) bool { return !open.Song.Marked(lease.ID, h.Tag, h.Name) })
		} else if reopened && inFile {
			holds = slices.Concat(holds, given)
		}
		for _, hold := range holds {
			// Where playback stands is not kept by a Set, and moves by itself.
			if hold.Name.Saved() && !slices.ContainsFunc(debt.Holds, func(h live.Hold) bool { return h.Fact == hold.Fact }) {
				debt.Holds = append(debt.Holds, hold)
			}
		}
	}
	return debt
}

// Leftover is a held value that has not been put back.
type Leftover struct {
	live.Hold
	// Seen is true if Live has the held value now. Of is then the current id.
	Seen bool
	// Track is set if what is left is a whole temporary track.
	Track *live.Track
}

// Leftovers checks owed values against the open Set, which is nil if Live gave none. Those that no longer hold are left out.
func Leftovers(holds []live.Hold, open *live.Set, relation handles.Relation) []Leftover {
	var left []Leftover
	for _, hold := range holds {
		holdsIn := func(track *live.Track) bool {
			value, read := open.Song.Value(hold.Name)
			if track != nil {
				value, read = track.Value(hold.Name)
			}
			return read && hold.Held.Equals(value)
		}
		switch {
		case open == nil:
			left = append(left, Leftover{Hold: hold})
		case hold.Of == live.TheSong:
			if holdsIn(nil) {
				left = append(left, Leftover{Hold: hold, Seen: relation.Proved()})
			}
		default:
			track, _ := (&handles.TrackRef{ID: live.TrackID(hold.Of), Tag: hold.Tag}).Find(open)
			if track != nil && relation.Proved() {
				if hold.Of = string(track.ID); holdsIn(track) {
					left = append(left, Leftover{Hold: hold, Seen: true})
				}
			} else if relation != handles.SameEpoch && len(open.Where(func(t *live.Track) bool {
				return (t.Name == hold.TrackName || t.Tag != "" && t.Tag == hold.Tag) && holdsIn(t)
			})) > 0 {
				left = append(left, Leftover{Hold: hold}) // a likeness is worth a look, but is never written to
			}
		}
	}
	return left
}
