package scenario

import (
	"os"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/reprise-live/reprise/bridge/api"
)

const transport = "repr([song.is_playing, song.loop, song.loop_start, song.loop_length, song.start_time])"

// arrangeBass puts the first clip of the Bass at beat 16 of the song, and leaves it no other.
func (r *rig) arrangeBass() {
	r.live.ByHand("song.tempo = 480\nt = track('Bass')\nt.duplicate_clip_to_arrangement(t.clip_slots[0].clip, 16.0)\n" +
		"t.clip_slots[0].delete_clip()\nt.clip_slots[1].delete_clip()")
}

func (r *rig) chorus() api.SectionInput {
	sections := call(r, api.GetSessionOrientation, api.None{}).Sections
	return api.SectionInput{SectionID: sections[slices.IndexFunc(sections, func(s api.Section) bool { return s.Name == "Chorus" })].SectionID}
}

func (r *rig) samplesOfCapture(in api.CaptureInput) ([]float64, *api.Capture) {
	r.t.Helper()
	capture := r.captured(r.launchTake(in))
	require.Equal(r.t, "complete", verdictOf(capture), capture.Message)
	_, wav := r.fetchAudio(capture.AudioID)
	return samplesOf(wav), capture
}

func TestACaptureOfASectionBeginsOnItsFirstBeatWhetherOrNotLivePlays(t *testing.T) {
	t.Parallel()
	for _, kind := range []string{"scene", "range"} {
		t.Run(kind, func(t *testing.T) {
			r := start(t, "scene-records-armed")
			in := api.CaptureInput{Name: "Stopped", TrackID: r.track("Bass").TrackID, Beats: 4, SectionInput: r.chorus()}
			if kind == "range" {
				r.arrangeBass()
				in.Beats, in.SectionInput = 0, api.SectionInput{StartBeats: new(16.0), EndBeats: new(20.0)}
			} else {
				r.live.ByHand("song.tempo = 300\nsong.scenes[1].tempo = 480.1")
			}
			before := r.live.See(transport)
			stopped, capture := r.samplesOfCapture(in)
			assert.Greater(t, slices.Max(stopped[:400]), 0.001, "it begins with the first note")
			assert.InDelta(t, 0.5, *capture.MeasuredSeconds, 0.002)
			r.live.Until(transport + " == " + `"` + before.(string) + `"`)

			r.live.ByHand("song.scenes[0].fire()")
			r.live.Until("song.is_playing and song.current_song_time > 1")
			in.Name = "Playing"
			playing, capture := r.samplesOfCapture(in)
			assert.Less(t, residue(stopped, playing, 0, 0), -30.0)
			assert.Equal(t, true, r.live.See("song.is_playing"))
			if require.NotNil(t, capture.StartBeats); kind == "range" {
				assert.Equal(t, api.Beats(16), *capture.StartBeats)
			}
		})
	}
}

func TestLevelsAreMatchedOverASectionByEitherMethod(t *testing.T) {
	t.Parallel()
	for _, method := range []string{"together", "solo"} {
		t.Run("scene "+method, func(t *testing.T) {
			l := startLevels(t, nil, 5).loop()
			l.match.Method, l.match.SectionInput = method, l.chorus()
			c := l.matched()
			l.assertTakesNull(c)
			l.assertFaders(0, -5)
			assert.Equal(t, [2]string{`scene "Chorus"`, method}, [2]string{c.Levels.Section, c.Levels.Method})
		})
		t.Run("unlooped part "+method, func(t *testing.T) {
			r := start(t)
			r.arrangeBass()
			l := r.compareOffsets(5)
			before := r.live.See(transport)
			l.match.Method = method
			l.assertTakesNull(l.matched())
			l.assertFaders(0, -5)
			assert.Equal(t, before, r.live.See(transport))
		})
	}
}

func TestACapturesTrackIsRemovedOnlyIfItIsUneditedAndItsCopyIsWhole(t *testing.T) {
	r := startPlayingBass(t)
	finish := api.FinishCaptureInput{CaptureID: r.captured(r.launchTake(shortTake)).CaptureID, RemoveTrack: true}
	for _, edit := range []string{"t.mixer_device.volume.value = 0.5", "c.gain = 0.6", "c.loop_end = 1.0", "c.name = 'Keeper'", "t.name = 'Mine'"} {
		r.live.ByHand("t = song.tracks[-1]\nc = t.clip_slots[0].clip\n" + edit)
		assert.Contains(t, refused(r, api.CodeNotEligible, api.FinishLiveAudioCapture, finish).Message, "edited", edit)
		r.live.ByHand("song.undo()")
	}
	path := r.capture(finish.CaptureID).Retained.Path
	require.NoError(t, os.Rename(path, path+".away"))
	assert.Contains(t, refused(r, api.CodeNotEligible, api.FinishLiveAudioCapture, finish).Message, "no verified copy")
	require.NoError(t, os.Rename(path+".away", path))
	assert.True(t, do(r, api.FinishLiveAudioCapture, finish).Capture.Released)
	assert.Len(t, r.trackNames(), 3)
}

func TestACaptureThatEndsOnAFullDiskIsNotSaidToRecord(t *testing.T) {
	r := startOnADisk(t)
	r.live.ByHand("track('Bass').clip_slots[0].fire()")
	r.live.Until("song.is_playing")
	id := r.launchTake(api.CaptureInput{Name: "Take", Beats: 4})
	r.fillDisk()
	assert.Equal(t, "unverified storage_failed", verdictOf(r.captured(id)))
	r.clearDisk()
	r.until("the copy", func() bool { return r.capture(id).Status == "complete" })
}

func TestDeletingTheTrackThatIsBeingCapturedLeavesNothingArmed(t *testing.T) {
	r := startPlayingBass(t)
	in := longTake
	in.TrackID = r.track("Bass").TrackID
	id := r.launchTake(in)
	r.live.Until("song.tracks[-1].playing_slot_index == 0")
	r.live.ByHand("song.delete_track(index('Bass'))")
	capture := r.captured(id)
	assert.Equal(t, "interrupted source_deleted", verdictOf(capture))
	assert.Empty(t, capture.CleanupErrors)
	assert.Empty(t, r.live.See(armedTracks))
}
