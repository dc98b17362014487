package scenario

import (
	"log/slog"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/als"
	"github.com/reprise-live/reprise/live/diff"
	"github.com/reprise-live/reprise/live/link"
	"github.com/reprise-live/reprise/live/sim/simtest"
)

// readings reads a simulated Live through the real script, with no daemon, and reads what that Live saves.
type readings struct {
	*simtest.Live
	t        *testing.T
	store    *handles.Store
	observer *handles.Observer
	path     string
}

func startReadings(t *testing.T, set string) *readings {
	r := &readings{Live: simtest.Start(t, simtest.Options{Home: t.TempDir(), Set: set}), t: t, path: filepath.Join(t.TempDir(), "Song.als")}
	log := slog.New(slog.DiscardHandler)
	var err error
	r.store, err = handles.Open(r.Home(), func(string, string) {})
	require.NoError(t, err)
	lives := link.Open(link.Config{Home: r.Home(), Log: log, Chose: func(link.Choice) {}, Changed: func() {}})
	t.Cleanup(func() {
		lives.Close()
		require.NoError(t, r.store.Close())
	})
	r.observer, err = handles.NewObserver(r.store, lives, log)
	require.NoError(t, err)
	return r
}

func (r *readings) ofLive() diff.Reading {
	set, err := r.observer.Whole(link.Patient(r.t.Context()))
	require.NoError(r.t, err)
	return diff.Reading{Set: set, Contents: r.store}
}

func (r *readings) ofSave() diff.Reading {
	r.Command("save " + r.path)
	file, err := als.ReadFile(r.path)
	require.NoError(r.t, err)
	return file.Reading()
}

// differences pairs the tracks by their places.
func differences(was, now diff.Reading) (messages []string) {
	pairs := map[live.TrackID]diff.Match{}
	for i, track := range was.Set.Tracks {
		pairs[track.ID] = diff.Match{Now: now.Set.Tracks[i].ID, Basis: diff.ByFile}
	}
	for _, change := range (diff.Readings{Was: was, Now: now, Pairing: diff.Pairing{Pairs: pairs}}).Sets().Changes {
		messages = append(messages, diff.Word(change).Message)
	}
	return messages
}

func TestLiveAndItsSavesTellOfTheSameEdits(t *testing.T) {
	t.Parallel()
	r := startReadings(t, "")
	r.ByHand("song.create_return_track()")
	saved, seen := r.ofSave(), r.ofLive()
	require.Empty(t, differences(saved, seen))

	r.ByHand(`
bass = track('Bass')
bass.mixer_device.volume.value = 0.7
bass.mixer_device.crossfade_assign = 0
bass.clip_slots[0].clip.launch_mode = 1
song.master_track.mixer_device.crossfader.value = 1.0
song.create_scene(0).name = 'Intro'
ui.add_locator('Drop', 16)
ui.automate(track('Chords').mixer_device.track_activator, points=[(0, 1), (4, 0)])`)
	savedAgain, seenAgain := r.ofSave(), r.ofLive()
	assert.Empty(t, differences(seenAgain, savedAgain))
	want := differences(seen, seenAgain)
	assert.Len(t, want, 7)
	assert.Equal(t, want, differences(saved, savedAgain))
	assert.Equal(t, want, differences(saved, seenAgain))
}

func TestPlayingASessionClipIsNoEditOfWhatIsAutomated(t *testing.T) {
	t.Parallel()
	r := startReadings(t, "")
	r.ByHand(`
bass = track('Bass')
ui.automate(bass.mixer_device.panning, points=[(0, -1), (4, 1)])
ui.draw_envelope(bass.clip_slots[0].clip, bass.mixer_device.volume, [(0, 0.2), (4, 0.6)])`)
	stopped := r.ofLive()
	r.ByHand("track('Bass').clip_slots[0].clip.fire()")
	r.Until("track('Bass').mixer_device.volume.automation_state == 1")
	assert.Empty(t, differences(stopped, r.ofLive()))

	r.ByHand("track('Bass').clip_slots[0].clip.automation_envelope(track('Bass').mixer_device.volume).insert_step(1.0, 1.0, 0.9)")
	changes := differences(stopped, r.ofLive())
	require.Len(t, changes, 1)
	assert.Contains(t, changes[0], "envelopes differ")
}
