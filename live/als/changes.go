package als

import "github.com/reprise-live/reprise/live/diff"

// Reading returns the file as one side of a comparison.
func (f *File) Reading() diff.Reading { return diff.Reading{Set: f.Set, Contents: f} }

// Changes returns what someone did between two saves. A track that only made room for others is left out.
func Changes(was, now *File) []diff.Change {
	readings := diff.Readings{Was: was.Reading(), Now: now.Reading()}
	readings.Pairing = diff.PairRest(readings)
	return readings.Sets().Where(func(c diff.Change) bool { return !c.Shifted })
}
