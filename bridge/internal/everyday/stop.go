package everyday

import (
	"fmt"

	"github.com/reprise-live/reprise/live"
)

// StopTransport plans what Live's Stop button does. It depends on nothing, so it needs no reading.
func StopTransport() *Change {
	c := &Change{Summary: "Stop playback"}
	// With no condition, as a start shows only on a later tick. The script knows when one is on its way.
	c.step("Stop the transport", live.StopPlaying())
	return c
}

// Stop plans to stop Session clips at once. A clip that is not playing when the write runs costs its track nothing.
func Stop(set *live.Set, what string, parts []Part) (*Change, error) {
	c := &Change{Summary: "Stop " + what, Reading: set}
	for _, part := range parts {
		if !part.inSession() {
			c.warn("%s is in the Arrangement, and stops only with the transport.", part)
			continue
		}
		launched := live.FactOf(part.Clip.ID, live.FactLaunched)
		// The condition also passes over a deleted clip, which must not keep the others playing.
		c.step(fmt.Sprintf("Stop %s", part), live.StopClip(part.Clip.ID).If(launched.Is(true)))
		if other := otherLaunched(part); other != nil && (part.Clip.Playing || part.waiting()) {
			c.warn("Live stops a whole track at a time, so %s stops too.", Part{Track: part.Track, Clip: other})
		}
	}
	if len(c.Steps) == 0 {
		return nil, ineligible("an Arrangement part stops only with the transport; call stop with no arguments").WithNext("stop")
	}
	return c, nil
}
