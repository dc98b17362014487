// Package levels makes a comparison's sides equally loud: it records them, measures the takes, and trims the faders.
//
// The sides are recorded together, each from its own Post FX output, and their faders and pans are allowed for
// by arithmetic. Where that cannot be exact, Live's output is recorded while each side is soloed in turn.
// Either way one lease owes back every solo, mute and arm and the temporary tracks, from the write that
// makes them, so whatever ends a match, the script restores the mix.
//
// A trim is always reckoned from where the producer had the fader, so matching again never ratchets down
// and no fader ends up above that place. It takes a fader to be a plain gain: a compressor on a group or
// the main track, or a send that is set before the fader, makes it approximate.
package levels

import (
	"github.com/reprise-live/reprise/capture/take"
	"github.com/reprise-live/reprise/comparison"
)

// Matcher plans the level matches of a home's comparisons.
type Matcher struct {
	*comparison.Binder
	Home string
	// Storage has [Files.Kept] among its owners.
	Storage *take.Storage
}

// Prune removes the takes that nothing needs any more, and keeps the rest within the storage limit.
func (m Matcher) Prune() {
	if _, err := m.Storage.Prune(); err != nil {
		m.Log.Warn("cannot prune kept audio; it is tried again later", "error", err)
	}
}

// contenders returns the sides of an attached comparison that are matched.
func contenders(v *comparison.View) (sides []*comparison.SideView) {
	for _, side := range v.Playable() {
		if side.Contends() {
			sides = append(sides, side)
		}
	}
	return sides
}
