package scenario

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/reprise-live/reprise/bridge/api"
)

// slowTake makes a take long enough to be interrupted on any machine.
const slowTake = 256

// busyMix has a solo and an arm for a match to lift and put back.
func (l *levelled) busyMix() string {
	l.live.ByHand("track('Drums').solo = True\ntrack('Chords').arm = True")
	l.match.DisarmOthers = true
	return l.mix()
}

func TestACrashAtAnyWriteOfAMatchLeavesTheMixAsItWas(t *testing.T) {
	t.Parallel()
	// The writes: 1 makes the track, 2 routes it, 3 records, 4 and 5 solo a side, 6 restores the mix, 7 trims.
	for _, each := range []struct {
		point, write string
		stepsLeft    int
	}{
		{"after-send", "1", 8}, {"after-settling", "3", 8}, {"after-commit", "6", 8}, {"after-send", "6", 2}, {"after-commit", "7", 2}, {"after-send", "7", 0},
	} {
		t.Run(each.point+"-"+each.write, func(t *testing.T) {
			l := startLevels(t, nil, 6).loop()
			before := l.busyMix()
			l.crashAt(each.point, api.MatchComparisonLevels.Name, each.write)
			l.connected()
			p := plan(l.rig, api.MatchComparisonLevels, l.match)
			p.walkAway()
			l.crashed()
			if each.write == "1" {
				l.awaitCall("Song.create_audio_track")
			}
			if each.stepsLeft > 0 {
				l.mixReturnsTo(before)
			}
			l.startDaemon()
			l.connected()
			l.settled(p.id)
			if each.stepsLeft == 0 {
				assert.True(t, call(l.rig, api.MatchComparisonLevels, l.match).AlreadyPresent)
				l.assertFaders(0, -6)
				do(l.rig, api.MatchComparisonLevels, api.MatchLevelsInput{ComparisonID: l.id, Remove: true})
				assert.Equal(t, before, l.mix(), "the next daemon knows the trims")
				return
			}
			again := plan(l.rig, api.MatchComparisonLevels, l.match)
			if require.Len(t, again.Steps, each.stepsLeft); each.stepsLeft == 2 {
				again.applied()
				l.assertFaders(0, -6)
			}
		})
	}
}

func TestWhateverEndsAMatchLeavesOnlyTheProducersChange(t *testing.T) {
	l := startLevels(t, nil, 6).loop()
	before := l.busyMix()
	l.match.Beats = slowTake
	running := func() string {
		return call(l.rig, api.GetOperation, api.GetOperationInput{}).Operations[0].OperationID
	}
	for _, each := range []struct {
		do          func()
		hand, shows string
		undo, says  string
	}{
		{hand: "track('Chords').solo = True", shows: "track('Chords').solo", undo: "track('Chords').solo = False", says: "a solo was changed"},
		{hand: "track('Bass').mute = True", shows: "track('Bass').mute", undo: "track('Bass').mute = False", says: `A ("Bass") was muted`},
		{
			hand: "track('Reprise level check').name = 'Keep this'", shows: "not track('Keep this').arm",
			undo: "song.delete_track(index('Keep this'))", says: "temporary track was edited",
		},
		{
			hand: "ui.freeze('Reprise level check')", shows: "track('Reprise level check').is_frozen and not track('Bass').solo",
			undo: "song.delete_track(index('Reprise level check'))", says: "temporary track was edited",
		},
		{
			hand: "song.duplicate_track(index('Reprise level check')); song.tracks[-1].name = 'Twin'", shows: "'Reprise level check' not in [t.name for t in song.tracks]",
			undo: "song.delete_track(index('Twin'))", says: "its copy may still be armed",
		},
		{do: func() {
			assert.Equal(t, "measuring", l.now().Levels.State)
			refused(l.rig, api.CodeNotEligible, api.Press, api.PressInput{ComparisonID: l.id, Choice: "B"})
			assert.Contains(t, refused(l.rig, api.CodeNotEligible, api.MatchComparisonLevels, l.match).Message, "being measured")
			call(l.rig, api.CancelOperation, api.CancelOperationInput{OperationID: running()})
		}, says: "cancelled"},
		{do: func() { call(l.rig, api.Stop, api.StopInput{}) }, says: "stop"},
	} {
		why := l.failed(func() {
			l.live.Until("track('Bass').solo")
			if each.do != nil {
				each.do()
			} else {
				l.live.ByHand(each.hand)
			}
		})
		assert.Contains(t, why.Message, each.says)
		if each.do == nil {
			l.live.Until("track('Chords').arm and " + each.shows)
			l.live.ByHand(each.undo)
		}
		l.mixReturnsTo(before)
	}
	assert.Nil(t, l.now().Levels)
}

func TestAnEditToASoundDuringAMatchAppliesNoTrim(t *testing.T) {
	l := startLevels(t, nil, 6).loop()
	before := l.mix()
	l.match.Beats = 24
	why := l.failed(func() {
		l.live.Until("track('Bass').solo")
		l.live.ByHand("track('Take B').devices[1].parameters[0].value = 0.0")
	})
	assert.Contains(t, why.Message, `a device of B ("Take B") was changed`)
	l.mixReturnsTo(before)
}

func TestASetSavedDuringAMatchCanBeClearedAfterLiveCrashes(t *testing.T) {
	l := startLevels(t, nil, 6).loop()
	before := l.busyMix()
	l.match.Beats = slowTake
	why := l.failed(func() {
		l.live.Until("track('Bass').solo")
		l.live.Command("save " + l.path("song.set"))
		l.crashLiveInto(l.path("song.set"))
	})
	assert.Contains(t, why.Message, "Live quit")
	require.NotEmpty(t, call(l.rig, api.ResumeSession, api.ResumeInput{}).Leftovers)
	killed := call(l.rig, api.GetOperation, api.GetOperationInput{}).Operations[0].OperationID
	clearing := plan(l.rig, api.ClearLeftovers, api.ClearLeftoversInput{OperationID: killed})
	l.live.ByHand("ui.freeze('Reprise level check')")
	assert.Contains(t, clearing.refused(api.CodeGuardFailed).Message, "temporary track has changed")
	l.live.ByHand("ui.freeze('Reprise level check', False)")
	do(l.rig, api.ClearLeftovers, api.ClearLeftoversInput{OperationID: killed})
	assert.Equal(t, "[['Drums'], ['Chords']]", l.live.See("repr([[t.name for t in song.tracks if getattr(t, on)] for on in ('solo', 'arm')])"))
	assert.Equal(t, before, l.mix(), "the temporary track is gone too")
	assert.Empty(t, call(l.rig, api.ResumeSession, api.ResumeInput{}).Leftovers)

	l.live.Command("open " + l.path("song.set"))
	l.connected()
	l.live.ByHand("track('Reprise level check').mixer_device.volume.value = 0.5")
	do(l.rig, api.ClearLeftovers, api.ClearLeftoversInput{OperationID: killed})
	assert.Contains(t, strings.Join(plan(l.rig, api.MatchComparisonLevels, l.match).Warnings, " "), "from an earlier match", "once edited, it is kept")
}

func TestClearingAMatchDeletesItsOwnTakeAndNeverTheProducers(t *testing.T) {
	t.Parallel()
	for _, quirks := range [][]string{nil, {"path-empty-while-recording"}} {
		t.Run(strings.Join(quirks, " "), func(t *testing.T) {
			l := startLevels(t, quirks, 6).loop()
			l.match.Beats = slowTake
			l.failed(func() {
				l.live.Until("track('Bass').solo")
				l.live.Command("save " + l.path("song.set"))
				l.crashLiveInto(l.path("song.set"))
			})
			crashed := time.Now()
			clearing := api.ClearLeftoversInput{OperationID: call(l.rig, api.GetOperation, api.GetOperationInput{}).Operations[0].OperationID}
			do(l.rig, api.ClearLeftovers, clearing)
			assert.NotContains(t, l.trackNames(), "Reprise level check")

			l.live.Command("open " + l.path("song.set"))
			l.connected()
			l.until("a real Live could have started", func() bool { return time.Since(crashed) > 3*time.Second })
			l.recordByHand("track('Reprise level check')")
			do(l.rig, api.ClearLeftovers, clearing)
			assert.Contains(t, l.trackNames(), "Reprise level check")
		})
	}
}

func TestARestartedDaemonDoesNotProlongADeadMatch(t *testing.T) {
	l := startLevels(t, nil, 6).loop()
	l.live.ByHand("song.tempo = 130")
	before := l.busyMix()
	l.match.Beats = slowTake
	plan(l.rig, api.MatchComparisonLevels, l.match).walkAway()
	l.live.Until("track('Bass').solo")
	l.restartDaemon()
	l.mixReturnsTo(before) // the take would last two minutes
}

func TestAMatchOutlivesItsClientAndMeasuresLevelAgain(t *testing.T) {
	r := start(t)
	r.live.ByHand("song.tempo = 600\ntrack('Bass').clip_slots[0].fire()")
	id := r.bassRound(r.bassSounds("Growl Bass", "Wire Bass")...)
	l := levelled{r, id, api.MatchLevelsInput{ComparisonID: id}}
	client := r.command("call", api.MatchComparisonLevels.Name, `{"comparisonId":"`+id+`"}`, "--yes")
	require.NoError(t, client.Start())
	r.awaitCall("Song.create_audio_track")
	require.NoError(t, client.Process.Kill())
	_ = client.Wait()
	r.until("the match", func() bool { return l.now().Levels.State == "matched" })
	c := l.now()
	require.Greater(t, *c.Takes[1].IntegratedLUFS-*c.Takes[2].IntegratedLUFS, 5.0, "the sounds differ to begin with")

	// A later round inherits the original's trim, which must not be taken for the producer's wish.
	do(r, api.AddComparisonCandidates, api.AddCandidatesInput{ComparisonID: id, Candidates: r.bassSounds("Acid Bass")})
	assert.Contains(t, l.now().Levels.Reason, "has not been measured")
	assert.InDelta(t, *c.Levels.TargetLUFS, *l.matched().Levels.TargetLUFS, 0.1)

	r.live.Until("all(t.playing_slot_index == 0 and t.fired_slot_index < 0 for t in song.tracks if 'Bass' in t.name)")
	for _, letter := range strings.Split("ABCD", "") {
		r.pressSide(id, letter)
		take := r.launchTake(api.CaptureInput{Name: letter, Beats: 8})
		r.captured(take)
		heard := call(r, api.AnalyzeAudioFile, api.AnalyzeInput{CaptureID: take})
		assert.InDelta(t, *c.Levels.TargetLUFS, *heard.IntegratedLUFS, 0.5, letter)
	}
	do(r, api.DiscardCandidates, api.DiscardCandidatesInput{ComparisonID: id, Letters: []string{"B"}})
	assert.Equal(t, "matched", l.now().Levels.State, "a trim is no edit, and a discarded side outdates nothing")

	do(r, api.LoadBrowserItem, api.LoadBrowserItemInput{ComparisonID: id, Letter: "C", Candidate: warmBass})
	blind := api.StartBlindTestInput{ComparisonID: id}
	assert.Contains(t, refused(r, api.CodeNotEligible, api.StartBlindTest, blind).Message, "has changed since it was measured", "a vote on C's old take would pass for one on C")
	blind.Letters = []string{"A", "D"}
	call(r, api.StartBlindTest, blind)
}

func (r *rig) bassSounds(titles ...string) (candidates []api.Candidate) {
	r.t.Helper()
	for _, title := range titles {
		candidates = append(candidates, api.Candidate{BrowserPath: r.search(title).Items[0].BrowserPath})
	}
	return candidates
}

func TestAClipThatTheProducerQueuesOutlivesAMatch(t *testing.T) {
	l := startLevels(t, nil, 6)
	l.match.Beats = slowTake
	// Its boundary is further off than a lease waits for its clean-up to show.
	l.live.ByHand("track('Take B').clip_slots[1].clip.launch_quantization = 2")
	why := l.failed(func() {
		l.live.Until("track('Bass').solo and track('Take B').playing_slot_index == 0")
		l.live.ByHand("track('Take B').clip_slots[1].fire()")
		l.live.Until("1 in (track('Take B').fired_slot_index, track('Take B').playing_slot_index)")
		l.live.ByHand("song.tempo = 400")
	})
	assert.NotContains(t, why.Message, "did not stop")
	l.live.Until("song.is_playing and track('Take B').playing_slot_index == 1 and track('Bass').playing_slot_index < 0")
}

func TestAMatchLeavesLivePlayingForWhatTheProducerHasStarted(t *testing.T) {
	t.Parallel()
	for name, each := range map[string]struct{ act, shows string }{
		"a clip on another track":  {"track('Drums').clip_slots[0].fire()", "track('Drums').playing_slot_index == 0"},
		"a clip on the last side":  {"track('Take B').clip_slots[1].fire()", "track('Take B').playing_slot_index == 1"},
		"an Arrangement recording": {"song.record_mode = True", "song.record_mode"},
	} {
		t.Run(name, func(t *testing.T) {
			l := startLevels(t, nil, 6)
			l.match.Beats = slowTake
			l.failed(func() {
				l.live.Until("track('Bass').solo")
				l.live.ByHand(each.act)
				l.live.Until(each.shows)
				l.live.ByHand("song.tempo = 400")
			})
			l.live.Until("len(song.tracks) == 4 and track('Bass').playing_slot_index < 0")
			// Long enough for a stop to have shown.
			l.live.Until(fmt.Sprintf("not song.is_playing or song.current_song_time > %v + 2", l.live.See("song.current_song_time")))
			assert.Equal(t, true, l.live.See("song.is_playing and "+each.shows))
		})
	}
}

func TestAMatchStopsLiveAlthoughAClipWasLaunchedBeforeIt(t *testing.T) {
	l := startLevels(t, nil, 6)
	l.live.ByHand("track('Drums').clip_slots[0].fire()")
	l.live.Until("track('Drums').playing_slot_index == 0")
	l.live.ByHand("song.stop_playing()")
	l.live.Until("not song.is_playing")
	l.matched()
	l.live.Until("not song.is_playing and track('Drums').playing_slot_index == 0")
}

func TestAMatchNeverTakesOverPlaybackThatBeganWhileItsTrackWasSetUp(t *testing.T) {
	l := startLevels(t, []string{"slow-routing"}, 6)
	why := l.failed(func() {
		l.live.Until("len(song.tracks) == 5")
		l.live.ByHand("song.start_playing()")
	})
	assert.Contains(t, why.Message, "playback was started")
	l.live.Until("len(song.tracks) == 4 and song.is_playing")
}

func TestAMatchRecordsNothingBesideATrackThatLiveWillNotDisarm(t *testing.T) {
	l := startLevels(t, []string{"disarm-refused", "armed-tracks-record"}, 6)
	l.live.ByHand(addVocal)
	before := l.busyMix()
	assert.Contains(t, l.failed(func() {}).Message, `would not disarm "Vocal"`)
	l.mixReturnsTo(before)
	assert.Equal(t, false, l.live.See("song.is_playing or track('Vocal').clip_slots[0].has_clip"))
}
