package take

import (
	"fmt"
	"strings"

	"github.com/reprise-live/reprise/handles/section"
	"github.com/reprise-live/reprise/live"
)

// launchBars allows for the longest launch quantization, or for a count-in and then a wait for the bar.
const launchBars = 8

// LaunchWait is the longest that Live may wait, in seconds, before it begins a take that is launched with something else.
func LaunchWait(now live.Song) float64 {
	return (launchBars * live.Beats(now.Numerator*4) / live.Beats(max(now.Denominator, 1))).Seconds(now.Tempo)
}

// StopPlaying returns a lease's step that stops a Live which was started for a take, unless the producer has since launched
// or begun to record anything. before is the Set while it was stopped, and launched gives the slots that were fired with the take.
func (r *Recorder) StopPlaying(before *live.Set, launched map[live.TrackID]int) live.Step {
	var known []string
	know := func(track live.TrackID, slot int) { known = append(known, fmt.Sprintf("%s=%d", track, slot)) }
	for _, track := range r.Tracks {
		know(track.ID, 0)
	}
	for _, track := range before.Tracks {
		// A stopped Live keeps its clips launched, and they sound again when it starts.
		if track.PlayingSlot != nil && *track.PlayingSlot >= 0 {
			know(track.ID, *track.PlayingSlot)
		}
		if slot, fired := launched[track.ID]; fired {
			know(track.ID, slot)
		}
	}
	return live.StopPlaying().If(
		live.OfSong(live.FactPlaying).Is(true), live.OfSong(live.FactSceneTriggered).Is(false), live.OfSong(live.FactInUseBesides.With(strings.Join(known, ","))).Is(false),
	).To("stop playback")
}

// Launched returns the slots that starting a section fires, in a reading that has the Set's clips.
func Launched(set *live.Set, played section.Section) map[live.TrackID]int {
	launched := map[live.TrackID]int{}
	for _, track := range played.Tracks(set) {
		if played.Slot != nil {
			launched[track.ID] = *played.Slot
		}
	}
	return launched
}
