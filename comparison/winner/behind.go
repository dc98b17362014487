package winner

import (
	"fmt"
	"slices"

	"github.com/reprise-live/reprise/comparison"
	"github.com/reprise-live/reprise/live/diff"
)

// leftBehind warns of the original's devices and mixer where they have changed since the winner was copied, as no sync carries those over.
func (s situation) leftBehind(chosen *comparison.SideView) (warnings []string) {
	original := s.view.Sides[0].Track
	fromOriginal := chosen.Recipe != nil && chosen.Recipe.From == "" && chosen.Loaded.Copied != ""
	if fromOriginal && chosen.Loaded.Copied != original.Content.DevicesDigest {
		warnings = append(warnings, fmt.Sprintf("The original's devices are no longer as they were when %s was copied, and it does not get that change.", chosen))
	}
	if slices.ContainsFunc(diff.Tracks(s.contents, original, chosen.Track).Changes, func(c diff.Change) bool {
		return c.Field == diff.Pan || c.Field == diff.Send
	}) {
		warnings = append(warnings, fmt.Sprintf("%s keeps its own pan and sends, which differ from the original's.", chosen))
	}
	return warnings
}
