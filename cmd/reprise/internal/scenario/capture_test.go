package scenario

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/reprise-live/reprise/bridge/api"
)

// At 600 BPM a short take lasts 0.4 s, and a long one outlasts any test.
var (
	shortTake = api.CaptureInput{Name: "Take", Beats: 4}
	longTake  = api.CaptureInput{Name: "Take", Beats: 256, DisarmOthers: true}
)

const armedTracks = "[t.name for t in song.tracks if t.can_be_armed and (t.arm or t.implicit_arm)]"

// startPlayingBass gives a rig whose Live plays the bass at 600 BPM.
func startPlayingBass(t *testing.T, quirks ...string) *rig {
	t.Helper()
	r := start(t, quirks...)
	r.playBassByHand()
	return r
}

func (r *rig) playBassByHand() {
	r.t.Helper()
	r.live.ByHand("song.tempo = 600; track('Bass').clip_slots[0].fire()")
	r.live.Until("song.is_playing and track('Bass').clip_slots[0].is_playing")
}

func (r *rig) capture(id string) *api.Capture {
	r.t.Helper()
	return call(r, api.GetLiveAudioCapture, api.GetCaptureInput{CaptureID: id}).Capture
}

func (r *rig) captures() []api.Capture {
	r.t.Helper()
	return call(r, api.GetLiveAudioCapture, api.GetCaptureInput{}).Captures
}

// launchTake returns the id of a capture that has been launched.
func (r *rig) launchTake(in api.CaptureInput) string {
	r.t.Helper()
	return do(r, api.CaptureLiveAudio, in).Operation.HandleID
}

// midTake arms the drums, launches a long take that disarms them, and returns once it has some audio.
func (r *rig) midTake() string {
	r.t.Helper()
	r.live.ByHand("track('Drums').arm = True")
	id := r.launchTake(longTake)
	r.live.Until("track('Take').clip_slots[0].is_recording")
	r.live.Until(fmt.Sprintf("song.current_song_time > %v + 2", r.live.See("song.current_song_time")))
	return id
}

// captured waits until a capture is no longer under way.
func (r *rig) captured(id string) (capture *api.Capture) {
	r.t.Helper()
	r.until("the capture's end", func() bool {
		capture = r.capture(id)
		return !slices.Contains([]string{"recording", "stopping", "finalizing"}, capture.Status)
	})
	return capture
}

// verdictOf gives a capture's status and reason in one string.
func verdictOf(c *api.Capture) string {
	if c.Reason == nil {
		return c.Status
	}
	return c.Status + " " + *c.Reason
}

func TestACaptureIsCompleteUnderEveryQuirk(t *testing.T) {
	t.Parallel()
	for _, quirks := range [][]string{
		nil,
		{"slow-routing", "translated", "take-aiff"},
		{"track-template", "slow-ticks", "take-16-bit", "armed-tracks-record"},
		{"track-template", "timer-dead", "selection-same-tick", "take-48k"},
		{"arm-follows-selection", "selection-late", "take-float"},
		{"implicit-arm", "selection-set-fails", "take-extensible", "count-in"},
		{"path-empty-while-recording", "length-grows-while-recording", "clip-while-triggered", "listeners-silent"},
		{"pre-roll", "late-header", "live-11", "stop-ends-clips"},
	} {
		t.Run(fmt.Sprint(quirks), func(t *testing.T) {
			r := startPlayingBass(t, quirks...)
			r.live.ByHand("track('Drums').arm = True")
			const producers = "[song.view.selected_track.name, song.is_playing, track('Bass').playing_slot_index, " +
				"[len([s for s in t.clip_slots if s.has_clip]) for t in song.tracks[:3]], " + armedTracks + "]"
			before := r.live.See(producers)

			capture := r.captured(r.launchTake(api.CaptureInput{Name: "Take", Beats: 4, DisarmOthers: true}))

			require.Equal(t, "complete", verdictOf(capture), capture.Message)
			assert.Empty(t, capture.CleanupErrors)
			assert.Equal(t, before, r.live.See(producers))
			assert.Equal(t, []string{"Drums", "Bass", "Chords", "Take"}, r.trackNames())
			assert.Equal(t, []any{true, false}, r.live.See("[track('Take').mute, track('Take').clip_slots[0].is_playing]"))
			assert.Equal(t, r.part("Take"), api.Part{TrackID: *capture.TrackID, ClipID: *capture.ClipID})
			assert.Equal(t, r.live.See("track('Take').clip_slots[0].clip.file_path"), capture.File.Path)
			assert.True(t, *capture.FileUnchanged)
			assert.False(t, capture.HeaderRecovered)
			measured := call(r, api.AnalyzeAudioFile, api.AnalyzeInput{CaptureID: capture.CaptureID})
			assert.InDelta(t, 0.4, measured.DurationSeconds, 0.002)
			assert.False(t, measured.Silent)
			assert.Equal(t, api.Matched, r.settled(capture.OperationID).Readback)
		})
	}
}

func TestATakeShorterThanATickIsComplete(t *testing.T) {
	r := startPlayingBass(t, "timer-dead")
	assert.Equal(t, "complete", r.captured(r.launchTake(api.CaptureInput{Name: "Take", Beats: 0.125})).Status)
}

func TestACaptureThatCannotWorkIsRefusedUntouched(t *testing.T) {
	r := start(t, "lite")
	refusal := func(code api.Code, in api.CaptureInput) string {
		return refused(r, code, api.CaptureLiveAudio, in).Message
	}
	assert.Contains(t, refusal(api.CodeNotEligible, shortTake), "not playing")
	r.playBassByHand()
	assert.Contains(t, refusal(api.CodeInvalidArgument, api.CaptureInput{Name: "  ", Beats: 4}), "name")
	assert.Contains(t, refusal(api.CodeInvalidArgument, api.CaptureInput{Name: "a\x00b", Beats: 4}), "name")
	assert.Contains(t, refusal(api.CodeInvalidArgument, api.CaptureInput{Name: "Take", Beats: 257}), "beats")

	early := plan(r, api.CaptureLiveAudio, shortTake)
	r.live.ByHand("track('Bass').implicit_arm = True")
	assert.Contains(t, refusal(api.CodeNotEligible, shortTake), `"Bass"`)
	assert.Equal(t, api.NotExecuted, early.refused(api.CodeNotEligible).Outcome)

	early = plan(r, api.CaptureLiveAudio, longTake)
	r.live.ByHand("track('Drums').arm = True")
	assert.Equal(t, api.NotExecuted, early.refused(api.CodeGuardFailed).Outcome)

	early = plan(r, api.CaptureLiveAudio, longTake)
	r.live.ByHand("song.tempo = 500")
	assert.Contains(t, early.refused(api.CodeGuardFailed).Message, "tempo")

	r.live.ByHand("song.tempo = 40")
	assert.Contains(t, refusal(api.CodeLimitExceeded, longTake), "200 beats")
	r.live.ByHand("song.tempo = 600\nfor _ in range(5): song.create_audio_track(-1)")
	assert.Contains(t, refusal(api.CodeNotEligible, longTake), "Lite")
	r.live.ByHand("song.record_mode = True")
	r.live.Until("song.record_mode")
	assert.Contains(t, refusal(api.CodeNotEligible, longTake), "recording")

	assert.Empty(t, r.touches())
	assert.Empty(t, r.captures())
}

func TestTwoPlansMakeOneCapture(t *testing.T) {
	r := startPlayingBass(t)
	first, second := plan(r, api.CaptureLiveAudio, longTake), plan(r, api.CaptureLiveAudio, longTake)
	other := plan(r, api.CaptureLiveAudio, api.CaptureInput{Name: "Other", Beats: 4, DisarmOthers: true})
	id := first.applied().Capture.CaptureID

	again, err := second.confirm()
	require.Nil(t, err)
	assert.True(t, again.AlreadyPresent)
	assert.Equal(t, id, again.Capture.CaptureID)
	other.refused(api.CodeNotEligible)
	assert.Equal(t, []string{"Drums", "Bass", "Chords", "Take"}, r.trackNames())

	r.live.ByHand("track('Take').stop_all_clips(False)")
	assert.Equal(t, "partial take_stopped", verdictOf(r.captured(id)))
	assert.Contains(t, plan(r, api.CaptureLiveAudio, api.CaptureInput{Name: "take 2", Beats: 4}).Warnings[0], id)
	present := call(r, api.CaptureLiveAudio, api.CaptureInput{Name: "Take ", Beats: 4})
	assert.True(t, present.AlreadyPresent)
	assert.Len(t, present.Warnings, 3, "nothing new is recorded, and it has another length, and is partial")

	do(r, api.FinishLiveAudioCapture, api.FinishCaptureInput{CaptureID: id})
	assert.True(t, call(r, api.FinishLiveAudioCapture, api.FinishCaptureInput{CaptureID: id}).AlreadyPresent)
	assert.Equal(t, "complete", r.captured(r.launchTake(shortTake)).Status, "releasing frees the name")
}

func TestOnlyCancelFinishesATakeThatIsRecording(t *testing.T) {
	r := startPlayingBass(t)
	id := r.midTake()
	assert.Equal(t, []any{"Take"}, r.live.See(armedTracks))
	refused(r, api.CodeNotEligible, api.FinishLiveAudioCapture, api.FinishCaptureInput{CaptureID: id})
	refused(r, api.CodeNotEligible, api.AnalyzeAudioFile, api.AnalyzeInput{CaptureID: id})

	do(r, api.FinishLiveAudioCapture, api.FinishCaptureInput{CaptureID: id, Cancel: true})

	assert.Equal(t, []any{"Drums"}, r.live.See(armedTracks))
	assert.Equal(t, []any{true, true, false}, r.live.See("[song.is_playing, track('Bass').clip_slots[0].is_playing, song.session_record]"))
	capture := r.captured(id)
	assert.Equal(t, "cancelled cancelled", verdictOf(capture))
	assert.True(t, capture.Released)
	assert.FileExists(t, capture.Retained.Path)
}

func TestAFailedCleanUpKeepsTheHandleUntilCancelMendsIt(t *testing.T) {
	r := startPlayingBass(t, "disarm-refused")
	capture := r.captured(r.launchTake(shortTake))
	assert.Equal(t, "complete", capture.Status)
	assert.Equal(t, []string{"the recording track is still armed"}, capture.CleanupErrors)
	assert.ElementsMatch(t, []string{`"Take" is still armed`}, capture.Leftovers)
	cancel := api.FinishCaptureInput{CaptureID: capture.CaptureID, Cancel: true}

	plan(r, api.FinishLiveAudioCapture, cancel).refused(api.CodeWriteFailed)
	assert.False(t, r.capture(capture.CaptureID).Released)

	r.live.ByHand("ui.set_quirk('disarm-refused', False)")
	capture = do(r, api.FinishLiveAudioCapture, cancel).Capture
	assert.Empty(t, r.live.See(armedTracks))
	assert.Empty(t, capture.CleanupErrors)
	assert.Equal(t, "complete", capture.Status)
	assert.True(t, capture.Released)
}

func TestCancelClearsWhatWasSavedDuringATake(t *testing.T) {
	r := startPlayingBass(t)
	id := r.midTake()
	r.live.Command("save " + r.path("song.json"))
	r.live.Kill()
	r.startLive(r.path("song.json"))
	r.connected()
	assert.ElementsMatch(t, []string{`"Take" is still armed`, `"Drums" is still disarmed`}, r.captured(id).Leftovers)

	assert.Empty(t, do(r, api.FinishLiveAudioCapture, api.FinishCaptureInput{CaptureID: id, Cancel: true}).Capture.Leftovers)
	assert.Equal(t, []any{"Drums"}, r.live.See(armedTracks))
}

func TestFinishingAcceptsNoLeftoverThatItsPlanHasNotShown(t *testing.T) {
	r := startPlayingBass(t)
	r.live.ByHand("track('Drums').set_data('reprise.tag', 'shared'); song.duplicate_track(index('Drums')); song.tracks[1].name = 'Twin'")
	finish := api.FinishCaptureInput{CaptureID: r.midTake(), Cancel: true}
	r.live.Command("save " + r.path("song.json"))
	do(r, api.FinishLiveAudioCapture, finish)
	r.live.Kill()
	r.startLive(r.path("song.json"))
	r.connected()
	assert.Contains(t, fmt.Sprint(call(r, api.ResumeSession, api.ResumeInput{}).Leftovers), `"Drums" may still be disarmed`)

	assert.Contains(t, fmt.Sprint(do(r, api.FinishLiveAudioCapture, finish).Warnings), `"Drums" may still be disarmed`)
	assert.Empty(t, call(r, api.ResumeSession, api.ResumeInput{}).Leftovers)
}

// addVocal adds an armed audio track, which under disarm-refused stays armed.
const addVocal = "t = song.create_audio_track(-1); t.name = 'Vocal'; t.arm = True"

func TestACaptureRecordsNothingBesideATrackThatLiveWillNotDisarm(t *testing.T) {
	r := startPlayingBass(t, "disarm-refused", "armed-tracks-record")
	r.live.ByHand(addVocal + "; track('Drums').arm = True")
	_, err := plan(r, api.CaptureLiveAudio, longTake).confirm()
	require.NotNil(t, err)
	assert.ErrorContains(t, err, `would not disarm "Vocal"`)
	capture := r.captured(r.captures()[0].CaptureID)
	assert.Equal(t, "failed", capture.Status)
	assert.Contains(t, capture.Message, `would not disarm "Vocal"`)
	assert.Empty(t, capture.Leftovers)
	assert.Equal(t, []any{"Drums", "Vocal"}, r.live.See(armedTracks))
	assert.Equal(t, false, r.live.See("any(track(name).clip_slots[0].has_clip for name in ('Vocal', 'Take'))"))
}
