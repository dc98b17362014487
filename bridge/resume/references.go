package resume

import (
	"slices"

	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/live"
)

// References says what the store must keep for a checkpoint: its evidence, and all that has been done since.
func (c *Checkpoint) References() handles.References {
	refs := handles.References{Epochs: []live.Epoch{c.Set.Epoch}, JournalAfter: &c.Position}
	for _, claim := range slices.Concat(c.Task.Completed, c.Task.AcceptanceCriteria) {
		refs.Records = append(refs.Records, claim.Evidence...)
	}
	return refs
}
