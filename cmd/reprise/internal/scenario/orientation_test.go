package scenario

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gitlab.com/gomidi/midi/v2/smf"

	"github.com/reprise-live/reprise/bridge/api"
)

func TestOrientationKeepsTheConfiguredKeyApartFromTheNotes(t *testing.T) {
	r := start(t)
	r.compareBass()
	r.checkpoint()
	r.live.ByHand(`
song.root_note, song.scale_name, song.tempo = 6, 'Dorian', 93
slot = track('Chords').clip_slots[3]
slot.create_clip(8.0)
slot.clip.add_new_notes(tuple(Live.Clip.MidiNoteSpecification(p, float(at), 1.0) for at, p in enumerate((57, 60, 64, 57, 59, 60, 64, 57))))
song.view.selected_track = track('Chords')
song.view.detail_clip = slot.clip`)
	check := func(live api.Connection) {
		seen := call(r, api.GetSessionOrientation, api.None{})
		assert.Equal(t, live, seen.Live)
		assert.InDelta(t, 93, *seen.TempoBPM, 0)
		assert.Equal(t, "Chords", seen.Selected.TrackName)
		assert.Equal(t, []string{"F#", "Dorian"}, []string{seen.ConfiguredKey.Root, seen.ConfiguredKey.Scale})
		assert.Equal(t, api.Key{Root: "A", Scale: "Minor"}, seen.TonalEvidence.LikelyKeys[0])
		assert.Equal(t, api.Unfinished{Comparisons: 1, OpenTasks: 1}, seen.Unfinished)
	}
	check(api.Connected)
	r.quitLive()
	check(api.Offline)
}

func notesInFile(t *testing.T, path string) (count int) {
	t.Helper()
	file, err := smf.ReadFile(path)
	require.NoError(t, err)
	for _, event := range file.Tracks[0] {
		if event.Message.GetNoteStart(nil, nil, nil) {
			count++
		}
	}
	return count
}

func TestExportRecoversNotesThatLiveNoLongerHas(t *testing.T) {
	r := start(t)
	r.live.ByHand(`track('Bass').name = '../CON/Bass\x1b'; bass = song.tracks[1]`)
	clip := call(r, api.ListTracks, api.None{}).Tracks[1].Clips[0].ClipID
	notes := int(r.live.See("len(bass.clip_slots[0].clip.get_all_notes_extended())").(float64))
	since := r.checkpoint()
	r.live.ByHand("bass.clip_slots[0].clip.add_new_notes((Live.Clip.MidiNoteSpecification(99, 0.5, 0.25),))")
	paths := map[string]bool{}
	export := func(in api.ExportClipMIDIInput, source string, want int) {
		t.Helper()
		in.ClipID = clip
		out := call(r, api.ExportClipMIDI, in)
		assert.Equal(t, source, out.Source)
		assert.Equal(t, []int{want, want}, []int{out.TotalNotes, notesInFile(t, out.Path)})
		assert.False(t, paths[out.Path], "a name is never used twice")
		paths[out.Path] = true
		if in.Path == "" {
			assert.Equal(t, filepath.Join(r.home, "exports"), filepath.Dir(out.Path))
		}
	}
	export(api.ExportClipMIDIInput{}, "live", notes+1)
	export(api.ExportClipMIDIInput{Since: since, Path: r.path("then.mid")}, "observation", notes)

	kept, err := os.ReadFile(r.path("then.mid"))
	require.NoError(t, err)
	for _, path := range []string{r.path("then.mid"), "relative.mid", r.path("song.als"), r.path("absent/new.mid")} {
		assert.Equal(t, "path", refused(r, api.CodeInvalidArgument, api.ExportClipMIDI, api.ExportClipMIDIInput{ClipID: clip, Path: path}).Field)
	}
	still, err := os.ReadFile(r.path("then.mid"))
	require.NoError(t, err)
	assert.Equal(t, kept, still)

	r.live.ByHand("bass.clip_slots[0].delete_clip()")
	assert.Equal(t, clip, changeTo(t, r.changesSince(since), "clip").OldClipID) // this reads the track again, without the clip
	export(api.ExportClipMIDIInput{}, "observation", notes+1)
	r.live.Command("new")
	r.connected()
	export(api.ExportClipMIDIInput{}, "observation", notes+1)
	r.quitLive()
	r.restartDaemon()
	export(api.ExportClipMIDIInput{}, "observation", notes+1)
}
