package scenario

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/reprise-live/reprise/bridge/api"
)

// together has a match go by the default method.
func (l levelled) together() levelled {
	l.match.Method = ""
	return l
}

func TestOnePassMeasuresWhatSoloingDoes(t *testing.T) {
	l := startLevels(t, []string{"takes-start-apart", "translated-channels", "channel-list-crashes-longer"}, 4, -3).loop()
	l.live.ByHand("m = track('Take B').mixer_device\nm.volume.value = 0.8\nm.panning.value = 0.7\ntrack('Drums').solo = True")
	before, soloed := l.mix(), l.matched()
	do(l.rig, api.MatchComparisonLevels, api.MatchLevelsInput{ComparisonID: l.id, Remove: true})
	l.live.ByHand("solos = []\nfor t in song.tracks: t.add_solo_listener(lambda: solos.append(1))")

	c := l.together().matched()
	assert.Equal(t, [2]string{"matched", "together"}, [2]string{c.Levels.State, c.Levels.Method})
	for i, take := range c.Takes {
		assert.InDelta(t, *soloed.Takes[i].IntegratedLUFS, *take.IntegratedLUFS, 0.1, take.Letter)
	}
	l.live.Until("solos == []")
	do(l.rig, api.MatchComparisonLevels, api.MatchLevelsInput{ComparisonID: l.id, Remove: true})
	assert.Equal(t, before, l.mix())
}

func TestSwitchingGoesOnDuringOnePass(t *testing.T) {
	l := startLevels(t, nil, 6).loop().together()
	l.match.Beats = 24
	p := plan(l.rig, api.MatchComparisonLevels, l.match)
	p.walkAway()
	l.live.Until("song.tracks[-1].playing_slot_index == 0 and len(song.tracks) == 6")
	call(l.rig, api.Press, api.PressInput{ComparisonID: l.id, Choice: "B"})
	require.Equal(t, api.Applied, l.settled(p.id).Outcome)
	c := l.now()
	assert.Equal(t, [2]string{"together", "B"}, [2]string{c.Levels.Method, *c.Selected})
	l.assertTakesNull(c)
	l.assertFaders(0, -6)
}

func TestWherePostFXIsSilentOrHasNoRoomTheSidesAreSoloed(t *testing.T) {
	t.Parallel()
	for quirk, why := range map[string]string{"muted-post-fx-silent": "not all heard", "lite": "no room"} {
		t.Run(quirk, func(t *testing.T) {
			l := startLevels(t, []string{quirk}, 6, 3).loop().together()
			l.live.ByHand("song.create_audio_track(-1)")
			c := l.matched()
			assert.Equal(t, "solo", c.Levels.Method)
			assert.Contains(t, strings.Join(c.Levels.Warnings, " "), why)
			l.assertFaders(0, -6, -3)
			l.live.Until("len(song.tracks) == 6")
		})
	}
}

func TestADaemonThatDiesInOnePassLeavesNoTrack(t *testing.T) {
	l := startLevels(t, nil, 6, 3, 1).loop().together()
	before := l.busyMix()
	l.crashAt("after-settling", api.MatchComparisonLevels.Name, "4")
	l.connected()
	plan(l.rig, api.MatchComparisonLevels, l.match).walkAway()
	l.crashed()
	l.mixReturnsTo(before)
}

func TestATrimIsKnownInAFileThatWasSavedWithIt(t *testing.T) {
	l := startLevels(t, nil, -6).loop().together()
	l.matched()
	remove := api.MatchLevelsInput{ComparisonID: l.id, Remove: true}
	l.live.Command("save " + l.path("song.set"))
	do(l.rig, api.MatchComparisonLevels, remove)
	for range 2 {
		l.live.Command("open " + l.path("song.set"))
		l.connected()
		c := l.now()
		assert.Equal(t, "matched", c.Levels.State)
		assert.InDelta(t, -6, float64(*c.Original.TrimDb), 0.01)
		do(l.rig, api.MatchComparisonLevels, remove)
		l.assertFaders(0, 0)
	}
}

func TestRejectingTheQuietestBringsTheOthersBackUpWithoutRecording(t *testing.T) {
	l := startLevels(t, nil, 2, -20).loop().together()
	l.matched()
	call(l.rig, api.AnnotateComparison, api.AnnotateComparisonInput{ComparisonID: l.id, Letter: "C", Rejected: new(true)})
	again := plan(l.rig, api.MatchComparisonLevels, l.match)
	require.Len(t, again.Steps, 1)
	again.applied()
	l.assertFaders(0, -2)

	// The takes of a comparison are kept while it is open, and count against the limit once it is finished.
	none := api.CaptureStorageInput{LimitMegabytes: new(0.0)}
	assert.Positive(t, call(l.rig, api.LimitCaptureStorage, none).UnreleasedMegabytes)
	path := l.now().Takes[0].Retained.Path
	do(l.rig, api.SelectInstrumentComparison, api.SelectComparisonInput{ComparisonID: l.id, Choice: "B", Finish: true})
	call(l.rig, api.LimitCaptureStorage, none)
	assert.NoFileExists(t, path)
	assert.NotNil(t, l.now().Takes[0].IntegratedLUFS)
}

func TestAnEditThatAnyReadingSawKeepsLevelsStaleInAnotherSetAndAfterAFinish(t *testing.T) {
	l := startLevels(t, nil, 3).loop().together()
	l.matched()
	l.live.ByHand("track('Bass').devices[1].parameters[0].value = 0.0")
	call(l.rig, api.GetTrack, api.GetTrackInput{TrackID: l.track("Bass").TrackID})
	l.live.Command("new")
	l.connected()
	c := l.now()
	assert.Equal(t, [3]string{"other_set", "stale", "sound"}, [3]string{c.Status, c.Levels.State, c.Takes[0].Outdated})
	assert.Contains(t, refused(l.rig, api.CodeNotEligible, api.StartBlindTest, api.StartBlindTestInput{ComparisonID: l.id}).Message, "the sound of A")
	do(l.rig, api.SelectInstrumentComparison, api.SelectComparisonInput{ComparisonID: l.id, Choice: "B", Finish: true})
	assert.Equal(t, "stale", l.now().Levels.State)
}

func TestEffectsOnAnAudioClipThatDoesNotLoopAreMatched(t *testing.T) {
	r := startPlayingBass(t)
	voice := r.captured(r.launchTake(api.CaptureInput{Name: "Voice", Beats: 8}))
	r.live.ByHand("t = track('Voice')\nt.mute = False\nt.clip_slots[0].clip.looping = False\nt.current_monitoring_state = 1")
	var effects api.SearchBrowserOutput
	r.until("the effect", func() bool {
		effects = call(r, api.SearchBrowser, api.SearchBrowserInput{Query: "crunch", Kind: "effect"})
		return len(effects.Items) > 0
	})
	prepare := api.PrepareComparisonInput{Part: api.Part{TrackID: *voice.TrackID}, Name: "Drive", Candidates: []api.Candidate{{BrowserPath: effects.Items[0].BrowserPath}}}
	id := do(r, api.PrepareInstrumentComparison, prepare).Comparison.ComparisonID
	c := levelled{r, id, api.MatchLevelsInput{ComparisonID: id}}.matched()
	assert.Equal(t, [3]string{"matched", "together", "Crunch"}, [3]string{c.Levels.State, c.Levels.Method, c.Takes[1].Sound})
	assert.Negative(t, float64(*c.Takes[0].TrimDb+*c.Takes[1].TrimDb), "the effect changes the level")
	assert.InDelta(t, *voice.MeasuredSeconds, c.Takes[0].DurationSeconds, 0.002)
}

func TestALiveThatDiedListingChannelsIsNotAskedAgain(t *testing.T) {
	l := startLevels(t, []string{"channel-list-always-crashes"}, 6).loop().together()
	l.live.Command("save " + l.path("song.set"))
	p := plan(l.rig, api.MatchComparisonLevels, l.match)
	p.walkAway()
	l.until("Live to die", func() bool { return call(l.rig, api.GetLiveState, api.None{}).Live == api.Offline })
	l.settled(p.id)
	l.crashLiveInto(l.path("song.set"))
	assert.Contains(t, strings.Join(plan(l.rig, api.MatchComparisonLevels, l.match).Warnings, " "), "Live quit the last time")
}
