package comparison

import (
	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/live"
)

// Work returns what a file must hold for the comparison to be found in it again: each side's track, with its tag.
func (r *Record) Work() handles.Work {
	work := handles.Work{Set: r.Set, At: r.WrittenAt, Partly: true}
	for _, side := range r.Sides {
		if side.needsTrack() && !side.Missing && side.Ref.ID != "" {
			work.Effects = append(work.Effects, live.Effect{Check: live.FactOf(side.Ref.ID, live.FactTag).Is(side.Ref.Tag), Tag: side.Ref.Tag})
		}
	}
	return work
}
