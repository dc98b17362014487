package scenario

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestATrackThatIsEditedStraightAfterItsFirstSaveIsStillKnownAfterACrash(t *testing.T) {
	r := start(t)
	r.watchedWhole()
	r.live.Command("save " + r.path("song.als"))
	r.crashWith("track('Chords').mixer_device.volume.value = 0.7; track('Chords').name = 'Keys'")
	assert.ElementsMatch(t, []string{"name value", "volume value"}, r.lostWays())
}
