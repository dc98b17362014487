package capture

import (
	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/live"
)

// References says what the store must keep for a capture.
func (c *Capture) References() handles.References {
	return handles.References{Records: []string{c.OperationID}, Epochs: []live.Epoch{c.Set.Epoch}}
}
