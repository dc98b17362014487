package diff

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/reprise-live/reprise/live"
)

func (s shelf) SavedTrack(bound live.Bound) (*live.Track, error) {
	return fetch[*live.Track](s, bound.Key)
}

func TestReadingsOfLiveDifferInWhatOnlyTheirFilesShow(t *testing.T) {
	s := shelf{}
	track := func(identity string, version live.Digest, savedVolume float64) *live.Track {
		shown, saved := &setOf("Bass").Tracks[0], &setOf("Bass").Tracks[0]
		shown.Content.Devices = []live.Device{{ID: "in Live", Name: "Serum", ClassName: "PluginDevice"}}
		saved.File, saved.Content.Mixer.Volume.Value = &live.SavedTrack{Writer: "Live"}, savedVolume
		saved.Content.Devices = []live.Device{{ID: "in the file", Name: "Serum", ClassName: "PluginDevice", State: version}}
		saved.Content.Automation = []live.Envelope{{Parameter: "volume", Digest: version}}
		shown.Saved, s[version] = live.Bound{Line: "line", Identity: identity, Key: version}, saved
		return shown
	}
	was, now := track("own", "first", 0.1), track("own", "second", 0.2)
	changes := Tracks(s, was, now).Changes
	assert.Equal(t, []string{"Bass: Serum: stored state differs, which many plug-ins do at every save", "Bass: automation of volume was edited"}, told(Result{Changes: changes}))
	assert.Equal(t, Uncertain, changes[0].Kind)
	assert.Same(t, &now.Content.Devices[0], changes[0].Now.Device)

	assert.Equal(t, []string{"Bass: automation of volume was edited"}, told(Tracks(s, was, track("copy", "third", 0.1))))
	delete(s, "first")
	assert.Empty(t, Tracks(s, was, now).Changes)
}
