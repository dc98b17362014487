package comparison

import (
	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/live"
)

// References says what the store must keep for a comparison.
func (r *Record) References() handles.References {
	references := handles.References{
		Records: []string{r.Replaces}, Epochs: []live.Epoch{r.Set.Epoch}, Readings: []handles.ReadingID{r.Proposed},
	}
	for _, recording := range r.Levels.Recordings() {
		references.Readings = append(references.Readings, recording.Baseline)
	}
	for _, side := range r.Sides {
		references.Readings = append(references.Readings, side.Baseline.Reading, side.Baseline.Proposed)
	}
	return references
}
