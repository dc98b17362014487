package probe

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/reprise-live/reprise/capture/audio"
	"github.com/reprise-live/reprise/handles"
	"github.com/reprise-live/reprise/live"
)

func TestATrackThatHoldsTheProducersWorkIsKept(t *testing.T) {
	r := record{Name: "Reprise selftest abc", Clip: "ours", Tracks: make([]handles.TrackRef, 3)}
	take := func(name string) []live.Clip {
		return []live.Clip{{Slot: new(0), Name: name, Audio: &live.AudioClip{Path: "/takes/" + name + ".wav"}}}
	}
	track := func(edit func(*live.Track)) *live.Track {
		made := &live.Track{Kind: live.AudioTrack, Name: r.Name, Clips: take(r.Name + " 1"), Content: &live.Content{Mixer: live.Mixer{Digest: "flat"}, DevicesDigest: "none"}}
		edit(made)
		return made
	}
	left := knobs{"flat", "none"}
	noted := live.Value{RawMessage: []byte(`{"clipId": "clip_1", "path": "/takes/` + r.Name + ` 1.wav"}`)}
	trial := &handles.Operation{Leases: []handles.Lease{{LeaseState: live.LeaseState{Notes: []live.Value{{RawMessage: []byte(`{"seconds": 1}`)}, noted}}}}}
	assert.Empty(t, r.edited(track(func(*live.Track) {}), left, trial))
	assert.NotEmpty(t, r.edited(track(func(*live.Track) {}), left), "no take was recorded")
	assert.NotEmpty(t, r.edited(track(func(*live.Track) {}), knobs{}, trial), "nothing is known of its knobs")
	for name, edit := range map[string]func(*live.Track){
		"renamed":      func(t *live.Track) { t.Name = "Vocal" },
		"another take": func(t *live.Track) { t.Clips = append(t.Clips, t.Clips...) },
		"another file": func(t *live.Track) { t.Clips = take("Vocal") },
		"a later take": func(t *live.Track) { t.Clips = take(r.Name + " 2") },
		"arranged":     func(t *live.Track) { t.Clips[0].Slot = nil },
		"an effect":    func(t *live.Track) { t.Content.Devices = make([]live.Device, 1) },
		"a note, moved": func(t *live.Track) {
			t.Clips = []live.Clip{{Slot: new(0), MIDI: true, NoteCount: len(pitches), Digest: "theirs"}}
		},
	} {
		assert.NotEmpty(t, r.edited(track(edit), left, trial), name)
	}
}

func TestACopyOfADeletedTrackIsNotTakenForIt(t *testing.T) {
	m := made{tracks: []handles.TrackRef{{ID: "track_0123456789ab_1", Tag: "tag"}}}
	open := &live.Set{Epoch: "0123456789ab", Tracks: []live.Track{{ID: "track_0123456789ab_2", Tag: "tag"}}}
	assert.Empty(t, m.own(open, true))
	assert.Len(t, m.Left, 1)
}

// How soon the daemon opens a take depends on the machine's load, so no scenario can rely on meeting a late header.
func TestAHeaderThatWasNotFinishedAtOnceIsNamed(t *testing.T) {
	f := findings{}
	f.file(audio.Format{Container: audio.WAV, BitDepth: 24}, false, nil)
	var quirks []string
	for _, found := range f.list() {
		if found.Quirk != "" {
			quirks = append(quirks, found.Quirk)
		}
	}
	assert.Equal(t, []string{"late-header"}, quirks)
}
