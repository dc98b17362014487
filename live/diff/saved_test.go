package diff

import (
	"slices"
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

func TestAFilesFaderIsComparedWithLivesInAnyLanguage(t *testing.T) {
	for shown, want := range map[string][2]int{"-6.0 dB": {0, 0}, "-6,0 dB": {0, 0}, "-3,5 dB": {1, 0}, "-inf dB": {1, 0}, "?": {0, 1}} {
		file, now := setOf("Bass"), setOf("Bass")
		file.Tracks[0].File = &live.SavedTrack{Writer: "Ableton Live 12.3"}
		file.Tracks[0].Content.Mixer.Volume = live.Level{Value: 0.7, Display: "-6.0 dB", Enabled: true}
		now.Tracks[0].Content.Mixer.Volume = live.Level{Value: 0.71, Display: shown, Enabled: true}
		same := Pairing{Pairs: map[live.TrackID]Match{"Bass": {Now: "Bass", Basis: ByFile}}}
		found := Readings{Was: Reading{Set: file}, Now: Reading{Set: now}, Pairing: same}.Sets()
		unseen := slices.DeleteFunc(found.Unseen, func(u Unseen) bool { return u.Field != Volume })
		assert.Equal(t, want, [2]int{len(found.Changes), len(unseen)}, shown)
	}
}
