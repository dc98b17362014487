package scenario

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/reprise-live/reprise/bridge/api"
)

func TestATrackThatIsEditedStraightAfterItsFirstSaveIsStillKnownAfterACrash(t *testing.T) {
	r := start(t)
	r.watchedWhole()
	r.live.Command("save " + r.path("song.als"))
	r.crashWith("track('Chords').mixer_device.volume.value = 0.7; track('Chords').name = 'Keys'")
	assert.ElementsMatch(t, []string{"name value", "volume value"}, r.lostWays())
}

func TestATrackThatIsEditedBeforeItIsFirstReadIsStillKnown(t *testing.T) {
	r := start(t)
	// With nothing watching, only an outline comes before each edit.
	unwatched := func(work func()) {
		call(r, api.SetWatch, api.SetWatchInput{State: "off"})
		work()
		call(r, api.SetWatch, api.SetWatchInput{State: "on"})
	}
	unwatched(func() {
		r.live.Command("new")
		r.connected()
		r.live.ByHand("song.create_midi_track(0).name = 'Bass'; song.create_midi_track(0).name = 'Chords'")
		r.live.Command("save " + r.path("song.als"))
		r.live.Command("reload")
		r.connected()
		r.live.Command("save " + r.path("song.als"))
		r.live.ByHand(hookAndFader)
	})
	r.lostWork()
	unwatched(func() {
		r.live.Kill()
		r.startLive(r.path("song.als"))
		r.connected()
		r.live.ByHand("track('Chords').name = 'Keys'; track('Bass').clip_slots[0].create_clip(4.0)")
	})
	assert.ElementsMatch(t, []string{"Hook in_place", "volume value"}, r.lostWays())
}

func TestNothingIsLostByAFirstSaveOnTheWayOut(t *testing.T) {
	r := start(t)
	r.watchedWhole()
	song := r.path("song.als")
	r.live.ByHand("track('Chords').mixer_device.volume.value = 0.7; track('Chords').name = 'Keys'")
	r.live.Command("save " + song)
	r.live.Command("quit")
	<-r.live.Done()
	r.newestMoment("close")
	r.startLive(song)
	r.connected()
	assert.Empty(t, r.lostWays())
}
