package comparison

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/reprise-live/reprise/capture/audio"
	"github.com/reprise-live/reprise/comparison/internal/fixture"
	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/live"
)

func TestAnOldTakeIsCurrentOnlyIfTheBaselineShowsItsSoundAndItsFiguresLoseTheEarlierTrim(t *testing.T) {
	set := fixture.Set(fixture.First, "/song", "set", "Bass=a", "Edited=b", "Growl=c")
	var record Record
	old := &oldRecording{MeasuredAt: time.Unix(1, 0)}
	for i, track := range set.Tracks {
		record.Sides = append(record.Sides, Side{Letter: letterAt(i), Name: track.Name, Ref: handles.TrackRef{ID: track.ID}})
		take := oldTake{Letter: letterAt(i), Included: -6, Trim: -4, Kept: &KeptTake{Loudness: -20, TruePeak: new(audio.Decibels(-9))}}
		take.Voicing.Fader, take.Voicing.Devices, take.Voicing.Clip = live.FaderAt(-4), track.Content.DevicesDigest, track.Clips[0].Digest
		old.Takes = append(old.Takes, take)
	}
	fixture.Turn(&set.Tracks[1], 0, 0.9)
	old.Takes[2].BrowserPath = []string{"Sounds", "Warm Bass.adv"}

	now := record.upgradeRecording(old, "reading", set)
	assert.Equal(t, []Outdated{"", SoundChanged, SoundChanged},
		[]Outdated{now.Outdated(&record.Sides[0]), now.Outdated(&record.Sides[1]), now.Outdated(&record.Sides[2])})
	assert.Equal(t, "Warm Bass", now.Takes[2].Sound)
	assert.Equal(t, &KeptTake{Loudness: -14, TruePeak: new(audio.Decibels(-3)), Included: -6}, now.Takes[0].Kept)
	assert.InDelta(t, fixture.Unity, now.Takes[0].Fader.From, 1e-6)
}
