package scenario

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/reprise-live/reprise/bridge/api"
)

func allNotes(r *rig, clip api.ClipID) (notes []api.Note) {
	r.t.Helper()
	for in := (api.GetClipInput{ClipID: clip}); ; {
		page := call(r, api.GetClip, in)
		notes = append(notes, page.Notes...)
		if in.Cursor = page.NextCursor; in.Cursor == "" {
			require.Len(r.t, notes, *page.TotalNotes)
			return notes
		}
	}
}

const fillBass = `
clip = track('Bass').clip_slots[0].clip
clip.remove_notes_extended(0, 128, -100.0, 1000.0)
Note = Live.Clip.MidiNoteSpecification
clip.add_new_notes(tuple(Note(40 + n % 24, n / 4, 0.125) for n in range(3000)))
clip.add_new_notes((Note(127, -2.0, 0.5, 64.5, True, 0.25, -8.0, 30.0),))
`

func TestClipGivesEveryNoteWithEveryFieldOverABadNetwork(t *testing.T) {
	r := start(t)
	r.live.ByHand(fillBass)
	r.live.ByHand("net.seed(1)\nfor way in net.requests, net.replies: way.drop = way.repeat = way.reorder = 0.05; way.delay_seconds = 0.02")
	notes := allNotes(r, r.part("Bass").ClipID)
	require.Len(t, notes, 3001)
	last := notes[3000]
	last.NoteID = 0
	assert.Equal(t, api.Note{
		Pitch: 127, StartBeats: -2, DurationBeats: 0.5, Velocity: 64.5, Mute: true, Probability: 0.25, VelocityDeviation: -8, ReleaseVelocity: 30,
	}, last)
	assert.Equal(t, true, r.live.See("max(len(p.data) for p in [*net.replies.seen, *net.requests.seen]) <= 8000"))
	assert.Empty(t, r.touches(), "reading changes nothing")
}

func TestCursorDiesWhenItsClipChanges(t *testing.T) {
	r := start(t)
	r.live.ByHand(fillBass)
	clip := r.part("Bass").ClipID
	cursor := call(r, api.GetClip, api.GetClipInput{ClipID: clip}).NextCursor
	refused(r, api.CodeInvalidArgument, api.GetClip, api.GetClipInput{ClipID: clip, Cursor: "nonsense"})
	r.live.ByHand("clip.add_new_notes((Note(1, 0.0, 1.0),))")
	assert.Equal(t, "cursor", refused(r, api.CodeStaleID, api.GetClip, api.GetClipInput{ClipID: clip, Cursor: cursor}).Field)
}

func TestIDFollowsItsObjectAndIsNeverReused(t *testing.T) {
	r := start(t)
	bass, chords := r.track("Bass").TrackID, r.track("Chords").TrackID
	r.live.ByHand("song.delete_track(index('Chords')); song.create_midi_track(0).name = 'Chords'; track('Bass').name = 'Low'")
	r.restartDaemon()
	moved := call(r, api.GetTrack, api.GetTrackInput{TrackID: bass})
	assert.Equal(t, []any{"Low", 2}, []any{moved.Name, moved.Index})
	assert.NotEqual(t, chords, r.track("Chords").TrackID)
	refused(r, api.CodeStaleID, api.GetTrack, api.GetTrackInput{TrackID: chords})
	r.live.Command("reload")
	r.connected()
	refused(r, api.CodeStaleID, api.GetTrack, api.GetTrackInput{TrackID: bass})
	assert.Equal(t, "trackId", refused(r, api.CodeNotFound, api.GetTrack, api.GetTrackInput{TrackID: "Low"}).Field)
	refused(r, api.CodeInvalidArgument, api.GetClip, api.GetClipInput{ClipID: api.ClipID(r.track("Low").TrackID)})
}

func TestWhatDoesNotApplyIsNull(t *testing.T) {
	r := start(t)
	r.live.ByHand("ui.group('Bass', 'Chords').name = 'Band'; song.create_return_track(); track('Bass').mixer_device.volume.value = 0.7")
	kinds := map[string]bool{}
	for _, listed := range call(r, api.ListTracks, api.None{}).Tracks {
		track := call(r, api.GetTrack, api.GetTrackInput{TrackID: listed.TrackID})
		kinds[track.Kind] = true
		assert.Equal(t, track.Kind == "midi", track.Arm != nil, track.Name)
		assert.Equal(t, track.Kind == "midi", track.Monitoring != nil, track.Name)
		assert.Equal(t, track.Kind != "main", track.Mute != nil, track.Name)
	}
	assert.Equal(t, map[string]bool{"midi": true, "group": true, "return": true, "main": true}, kinds)
	bass := call(r, api.GetTrack, api.GetTrackInput{TrackID: r.track("Bass").TrackID})
	assert.Equal(t, r.track("Band").TrackID, *bass.GroupID)
	assert.InDelta(t, -6, float64(bass.VolumeDb), 0.001)

	var want [][2]string
	r.live.SeeInto("[[p.name, p.str_for_value(p.value)] for p in track('Bass').devices[0].parameters]", &want)
	var got [][2]string
	for _, p := range call(r, api.GetDevice, api.GetDeviceInput{DeviceID: bass.Devices[0].DeviceID}).Parameters {
		got = append(got, [2]string{p.Name, p.Display})
	}
	assert.Equal(t, want, got)
}

func TestWithoutLiveReadersGiveTheLastObservationAndSaySo(t *testing.T) {
	r := start(t)
	part := r.part("Bass")
	notes := allNotes(r, part.ClipID)
	unasked := r.track("Drums").TrackID
	r.live.Kill()
	r.restartDaemon()

	tracks := call(r, api.ListTracks, api.None{})
	assert.Equal(t, api.Offline, tracks.Live)
	assert.NotNil(t, tracks.ObservedAt)
	assert.Equal(t, part, r.part("Bass"))
	assert.Equal(t, notes, allNotes(r, part.ClipID))
	assert.Equal(t, api.Offline, call(r, api.GetClip, api.GetClipInput{ClipID: part.ClipID}).Live)
	// The timeline may have read it in the meantime. Either way, what was not seen is never given as empty.
	if drums, refusal := try(r, api.GetTrack, api.GetTrackInput{TrackID: unasked}); refusal != nil {
		assert.Equal(t, api.CodeLiveOffline, refusal.Code)
	} else {
		assert.Equal(t, api.Offline, drums.Live)
		assert.Len(t, drums.Devices, 1)
	}
}

func TestStalledLiveIsBusyAndNotOffline(t *testing.T) {
	r := start(t)
	r.live.ByHand("net.replies.drop = True")
	assert.Equal(t, api.Busy, call(r, api.GetLiveState, api.None{}).Live)
	r.live.ByHand("net.heal()")
	r.connected()
}

func TestOfTwoLivesNoneIsUsedUntilOneIsPicked(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.startLive("")
	first := r.live
	first.ByHand("song.tempo = 99.0")
	r.startLive("")
	r.startDaemon()
	refused(r, api.CodeLiveAmbiguous, api.Stop, api.StopInput{})
	assert.Len(t, call(r, api.GetLiveState, api.None{}).Instances, 2)

	call(r, api.UseLive, api.UseLiveInput{PID: first.Pid()})
	r.restartDaemon()
	first.Command("reload")
	r.connected()
	assert.InDelta(t, 99, *call(r, api.GetLiveState, api.None{}).TempoBPM, 0, "the choice outlives a restart and a reload")
	first.Kill()
	refused(r, api.CodeLiveAmbiguous, api.Stop, api.StopInput{})
	r.restartDaemon()
	refused(r, api.CodeLiveAmbiguous, api.Stop, api.StopInput{})
	assert.InDelta(t, 120, *call(r, api.UseLive, api.UseLiveInput{PID: r.live.Pid()}).TempoBPM, 0, "the other Live is used only once it is picked")
}

func TestOldLiveIsRefusedByName(t *testing.T) {
	t.Parallel()
	r := newRig(t, "live-too-old")
	r.startLive("")
	r.startDaemon()
	assert.Contains(t, refused(r, api.CodeLiveUnsupported, api.Stop, api.StopInput{}).Message, "11.3.20")
	assert.Empty(t, r.touches())
}
