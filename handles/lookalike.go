package handles

import (
	"cmp"
	"slices"

	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/diff"
)

// Lost is what is remembered of a track that nothing binds.
type Lost struct {
	TrackRef
	Name    string
	Devices live.Digest
	// HasNotes reports whether a fully read track has the notes that this one had.
	HasNotes func(*live.Track) bool
}

// Lookalike is a track that resembles a lost one. It is offered to a person, and is never written to unasked.
type Lookalike struct {
	Track    *live.Track
	Evidence []string

	weight int
}

func (l *Lookalike) add(holds bool, weight int, evidence string) {
	if holds {
		l.weight, l.Evidence = l.weight+weight, append(l.Evidence, evidence)
	}
}

// Lookalikes returns those of some tracks of a Set that resemble a lost one, best first. Unlike [Pair], which
// picks one or none, it lists them all, and in any Set.
func (o *Observer) Lookalikes(lost Lost, open *live.Set, among []*live.Track) []Lookalike {
	was := live.Track{ID: lost.ID, Saved: o.FirstSaved(lost.ID)}
	var inFile live.TrackID
	if match := Pair(&live.Set{Tracks: []live.Track{was}}, open, Clues{Weakest: diff.ByFile}).Pairs[lost.ID]; match.Basis == diff.ByFile {
		inFile = match.Now
	}
	return lost.rank(among, inFile)
}

// Resembles reports whether any of some tracks is like the lost one.
func (l Lost) Resembles(tracks ...*live.Track) bool { return len(l.rank(tracks, "")) > 0 }

// Suggests reports whether a track is like the lost one in what an outline shows, and so is worth reading in full.
func (l Lost) Suggests(track *live.Track) bool { return track.Name == l.Name || l.Tag.Kin(track.Tag) }

func (l Lost) rank(among []*live.Track, inFile live.TrackID) (found []Lookalike) {
	for _, track := range among {
		like, full := Lookalike{Track: track}, track.Content != nil
		like.add(track.ID == inFile, 16, "same track in the saved file") // this outweighs all the rest together
		like.add(l.Tag.Kin(track.Tag), 8, "same tag")
		like.add(track.Name == l.Name, 3, "same name")
		like.add(full && l.HasNotes(track), 2, "same notes")
		if like.weight == 0 {
			continue // many tracks hold one default instrument, so devices only add to other evidence
		}
		like.add(full && len(track.Content.Devices) > 0 && track.Content.DevicesDigest == l.Devices, 2, "same devices")
		found = append(found, like)
	}
	slices.SortStableFunc(found, func(a, b Lookalike) int { return cmp.Compare(b.weight, a.weight) })
	return found
}
