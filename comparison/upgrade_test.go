package comparison

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/reprise-live/reprise/comparison/internal/fixture"
	"github.com/reprise-live/reprise/live"
)

func TestAnOldSideGainsItsRecipeAndIsEditedOnlyIfItsDigestsSaidSo(t *testing.T) {
	for name, c := range map[string]struct {
		// before is done to the track before the handle's last reading, and after since.
		before, after func(*live.Track)
		edited        bool
	}{
		"untouched":             {},
		"new fields since":      {after: func(t *live.Track) { t.Content.Settings = live.Settings{live.Colour: 3} }},
		"notes before":          {before: func(t *live.Track) { fixture.SetNotes(t, 0, "edited") }, edited: true},
		"a clip's name before":  {before: func(t *live.Track) { t.Clips[0].Name = "Mine" }, edited: true},
		"the instrument before": {before: func(t *live.Track) { fixture.Turn(t, 0, 0.9) }, edited: true},
		"the name before":       {before: func(t *live.Track) { t.Name = "Mine" }, edited: true},
		"an effect since":       {after: func(t *live.Track) { fixture.Turn(t, 1, 0.9) }, edited: true},
	} {
		h, set := lawTrio(t, "/song")
		side, track := &h.Body.Sides[1], &set.Tracks[1]
		side.BrowserPath = []string{"Sounds", "Warm.adv"}
		old := oldSide{MadeFor: side.BrowserPath}
		old.Baseline.Name, old.Baseline.Around = track.Name, surroundingsOf(track, &track.Clips[0])
		old.Baseline.Clips, old.Baseline.Devices = track.Content.ClipsDigest, track.Content.DevicesDigest
		if c.before != nil {
			c.before(track)
		}
		found := old.upgrade(side, old, set)
		require.NotNil(t, found, name)
		baseline, content := *found, *found.Content
		baseline.Content = &content
		if c.after != nil {
			c.after(track)
		}
		assert.Equal(t, c.edited, len(EditsOf(fixture.Contents{}, Bind(h, set).Side("B"), &baseline).OfTrack().Blocking) > 0, name)
		assert.Equal(t, []any{"Sounds/Warm.adv", 1}, []any{side.SoundKey(), side.Done}, name)
	}
}
