package scenario

import (
	"fmt"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/reprise-live/reprise/bridge/api"
)

func TestACrashAnywhereInACaptureLeavesNothingArmedOrDisarmed(t *testing.T) {
	t.Parallel()
	for nth := 1; nth <= 3; nth++ {
		for at, point := range crashPoints {
			t.Run(fmt.Sprintf("write %d %s", nth, point), func(t *testing.T) {
				t.Parallel()
				r := newRig(t)
				r.startLive("")
				r.startDaemon("REPRISE_CRASH=" + point + ":capture_live_audio:" + strconv.Itoa(nth))
				r.playBassByHand()
				r.live.ByHand("track('Drums').arm = True")
				selected := r.live.See("song.view.selected_track.name")
				in := api.CaptureInput{Name: "Take", Beats: 4, DisarmOthers: true}
				confirmed := plan(r, api.CaptureLiveAudio, in)
				confirmed.walkAway()
				r.crashed()

				ran := nth - 1
				if sent := at >= 2; sent {
					ran = nth
				}
				// All of this comes true with no daemon.
				r.live.Until(fmt.Sprintf("len(song.tracks) == %d", 3+min(ran, 1)))
				if ran == 3 {
					r.live.Until("track('Take').clip_slots[0].has_clip")
				}
				r.live.Until(fmt.Sprintf("%s == ['Drums'] and song.view.selected_track.name == %q", armedTracks, selected))

				r.startDaemon()
				if nth == 1 && at == 0 {
					confirmed.refused(api.CodePlanExpired)
				} else {
					assert.Equal(t, []api.Outcome{api.NotExecuted, api.Partial, api.Partial, api.Applied}[ran], r.settled(confirmed.id).Outcome)
					confirmed.refused(api.CodePlanUsed)
				}
				if ran == 0 {
					assert.Empty(t, r.captures())
					assert.Len(t, r.trackNames(), 3)
					return
				}
				capture := r.captured(r.captures()[0].CaptureID)
				assert.Equal(t, ran == 3, call(r, api.CaptureLiveAudio, in).AlreadyPresent, "a failed capture frees its name")
				assert.Equal(t, map[bool]string{true: "complete", false: "failed not_launched"}[ran == 3], verdictOf(capture), capture.Message)
				assert.Equal(t, r.track("Take").TrackID, *capture.TrackID)
				assert.Equal(t, []any{4.0, true, ran == 3, []any{"Drums"}},
					r.live.See("[len(song.tracks), track('Take').mute, track('Take').clip_slots[0].has_clip, "+armedTracks+"]"))
				assert.True(t, do(r, api.FinishLiveAudioCapture, api.FinishCaptureInput{CaptureID: capture.CaptureID}).Capture.Released)
			})
		}
	}
}

func TestEachInterruptionHasItsReasonAndKeepsTheAudio(t *testing.T) {
	t.Parallel()
	for _, each := range []struct {
		reason, hand string
		quirks       []string
	}{
		{"playback_stopped", "song.stop_playing()", nil},
		{"tempo_changed", "song.tempo = 500", []string{"pre-roll"}},
		{"track_edited", "track('Take').mixer_device.panning.value = 0.5", nil},
		{"scene_launched", "song.scenes[1].fire()", nil},
		{"scene_launched", "song.clip_trigger_quantization = 0; song.scenes[1].fire()", nil},
		{"track_edited", "track('Take').mute = False", nil},
		{"track_edited", "track('Take').arm = False", []string{"late-header"}},
		{"track_edited", "track('Take').clip_slots[0].delete_clip()", nil},
		{"track_moved", "song.create_audio_track(0)", nil},
		{"track_moved", "ui.move_track('Take', 0)", []string{"moved-track-is-new"}},
		{"track_deleted", "song.delete_track(index('Take'))", nil},
		{"other_recording", "song.record_mode = True", []string{"path-empty-while-recording"}},
	} {
		t.Run(each.hand, func(t *testing.T) {
			r := startPlayingBass(t, each.quirks...)
			id := r.midTake()
			r.live.ByHand(each.hand)

			capture := r.captured(id)
			assert.Equal(t, "interrupted "+each.reason, verdictOf(capture))
			assert.Empty(t, capture.CleanupErrors)
			assert.Equal(t, []any{"Drums"}, r.live.See(armedTracks))
			assert.Equal(t, each.reason != "playback_stopped", r.live.See("song.is_playing"))
			assert.Equal(t, each.reason == "track_deleted", capture.TrackID == nil)
			require.NotNil(t, capture.Retained, capture.Message)
			measured := call(r, api.AnalyzeAudioFile, api.AnalyzeInput{CaptureID: id})
			assert.InDelta(t, *capture.MeasuredSeconds, measured.DurationSeconds, 1e-5)
			assert.False(t, measured.Silent)
		})
	}
}

func TestAnotherRecordingIsLeftToRun(t *testing.T) {
	r := startPlayingBass(t)
	id := r.midTake()
	r.live.ByHand("track('Chords').arm = True; track('Chords').clip_slots[3].fire()")
	assert.Equal(t, "interrupted other_recording", verdictOf(r.captured(id)))
	assert.Equal(t, []any{true, []any{"Drums", "Chords"}}, r.live.See("[track('Chords').clip_slots[3].is_recording, "+armedTracks+"]"))
}

func TestATakeThatNeverEndsIsStoppedAtItsDeadline(t *testing.T) {
	r := startPlayingBass(t)
	id := r.launchTake(api.CaptureInput{Name: "Take", Beats: 40})
	r.live.Until("track('Take').clip_slots[0].is_recording")
	r.live.ByHand("ui.set_quirk('no-audio-device')")
	assert.Equal(t, "interrupted deadline_passed", verdictOf(r.captured(id)))
	assert.Empty(t, r.live.See(armedTracks))
}

func TestAudioOutlivesTheScriptAndLive(t *testing.T) {
	t.Parallel()
	for _, each := range []struct {
		end, reason string
		quirks      []string
	}{
		{"reload", "script_unloaded", nil},
		{"reload", "script_unloaded", []string{"path-empty-while-recording", "unload-stops-recording"}},
		{"new", "script_unloaded", nil},
		{"kill", "live_exited", nil},
		{"kill with no daemon", "live_exited", nil},
		{"kill a saved Set", "live_exited", []string{"path-empty-while-recording"}},
	} {
		t.Run(fmt.Sprint(each.end, each.quirks), func(t *testing.T) {
			r := startPlayingBass(t, each.quirks...)
			if each.end == "kill a saved Set" {
				r.live.Command("save " + r.path("song.json"))
			}
			id := r.midTake()
			switch each.end {
			case "reload", "new":
				r.live.Command(each.end)
				assert.NotContains(t, r.live.See(armedTracks), "Take")
			case "kill with no daemon":
				r.killDaemon()
				r.live.Kill()
				r.startDaemon()
			default:
				r.live.Kill()
			}
			r.until("the audio", func() bool { return r.capture(id).Retained != nil })
			assert.Equal(t, "interrupted "+each.reason, verdictOf(r.capture(id)))
			assert.False(t, call(r, api.AnalyzeAudioFile, api.AnalyzeInput{CaptureID: id}).Silent)
			assert.True(t, do(r, api.FinishLiveAudioCapture, api.FinishCaptureInput{CaptureID: id, Cancel: true}).Capture.Released)
		})
	}
}

func TestLiveCrashingAsTheTrackIsMadeIsUnknownAndNotRecording(t *testing.T) {
	r := startPlayingBass(t)
	r.live.ByHand("ui.crash_at(1, 'Song.create_audio_track')")
	assert.Equal(t, api.Unknown, plan(r, api.CaptureLiveAudio, shortTake).refused(api.CodeWriteFailed).Outcome)
	assert.Equal(t, "failed not_launched", verdictOf(&r.captures()[0]))

	r.startLive("")
	r.playBassByHand()
	r.connected()
	refused(r, api.CodeUnresolvedOperation, api.CaptureLiveAudio, shortTake)
}

func TestAnArmedCopyOfTheRecordingTrackIsReportedAndLeftAlone(t *testing.T) {
	r := startPlayingBass(t)
	id := r.midTake()
	r.live.ByHand("song.duplicate_track(index('Take')); song.tracks[-1].name = 'Twin'; song.tracks[-1].arm = True")
	finish := api.FinishCaptureInput{CaptureID: id, Cancel: true}
	r.live.ByHand("song.stop_playing()")

	capture := r.captured(id)
	assert.Equal(t, []any{"Drums", "Twin"}, r.live.See(armedTracks))
	assert.Contains(t, capture.Message, `"Twin" (track 5) is armed`)
	assert.Empty(t, capture.Leftovers, "cancel clears those, and must not touch the producer's track")
	leftovers := call(r, api.ResumeSession, api.ResumeInput{}).Leftovers
	require.Len(t, leftovers, 1)
	assert.Equal(t, api.SetTrack.Name, leftovers[0].Call)
	assert.Equal(t, map[string]any{"trackId": string(r.track("Twin").TrackID), "arm": false}, leftovers[0].Arguments)

	do(r, api.FinishLiveAudioCapture, finish)
	assert.Equal(t, []any{"Drums", "Twin"}, r.live.See(armedTracks))
	assert.Empty(t, call(r, api.ResumeSession, api.ResumeInput{}).Leftovers, "releasing the capture accepts it")
}
