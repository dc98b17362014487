package diff

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/reprise-live/reprise/live"
)

func recordedTrack() *live.Track {
	take := live.Clip{ID: "own", Name: "Mix 1", Slot: new(0), LengthBeats: 8, Audio: &live.AudioClip{Path: "/takes/Mix 0001.wav", Warping: true, Gain: unityGain}}
	return &live.Track{Name: "Mix", Mute: true, Clips: []live.Clip{take}, Content: &live.Content{Mixer: live.Mixer{Digest: "flat"}, DevicesDigest: "none"}}
}

func TestEachEditOfATrackThatRepriseMadeIsNamed(t *testing.T) {
	made := Made{MostDevices: new(0), Owns: func(clip live.Clip) bool { return clip.ID == "own" }, Facts: map[live.Property]live.Value{
		live.FactName: live.ValueOf("Mix"), live.FactMute: live.ValueOf(true), live.FactMixer: live.ValueOf("flat"), live.FactDevices: live.ValueOf("none"),
	}}
	assert.Empty(t, made.Edits(recordedTrack()))
	for i, c := range []struct {
		field Field
		edit  func(*live.Track)
	}{
		{Name, func(t *live.Track) { t.Name = "Vocal" }},
		{Clip, func(t *live.Track) { t.Clips = append(t.Clips, t.Clips...) }},
		{Clip, func(t *live.Track) { t.Clips[0].ID = "theirs" }},
		{Clip, func(t *live.Track) { t.Clips[0].Slot = nil }},
		{Clip, func(t *live.Track) { t.Clips[0].HasEnvelopes = true }},
		{Device, func(t *live.Track) { t.Content.Devices = make([]live.Device, 1) }},
		{Freeze, func(t *live.Track) { t.Frozen = true }},
		{Group, func(t *live.Track) { t.GroupID = "drums" }},
		{Mute, func(t *live.Track) { t.Mute = false }},
		{Mixer, func(t *live.Track) { t.Content.Mixer.Digest = "panned" }},
		{Parameters, func(t *live.Track) { t.Content.DevicesDigest = "turned" }},
	} {
		track := recordedTrack()
		c.edit(track)
		assert.Equal(t, []Field{c.field}, made.Edits(track), i)
	}
}

func TestAFactThatWasNotReadBackProvesNothing(t *testing.T) {
	made := Made{Facts: map[live.Property]live.Value{live.FactMixer: {}}, Owns: func(live.Clip) bool { return true }}
	assert.Equal(t, []Field{Mixer}, made.Edits(recordedTrack()))
}

func TestATakeIsEditedOnceItIsNotAsLiveRecordsOne(t *testing.T) {
	assert.False(t, TakeEdited(recordedTrack().Clips[0], "Mix", 8))
	assert.False(t, TakeEdited(recordedTrack().Clips[0], "Mix", 0))
	for name, edit := range map[string]func(*live.Clip){
		"renamed":    func(c *live.Clip) { c.Name = "Keeper" },
		"muted":      func(c *live.Clip) { c.Timing.Muted = true },
		"shortened":  func(c *live.Clip) { c.LengthBeats = 4 },
		"offset":     func(c *live.Clip) { c.Timing.StartMarker = 1 },
		"louder":     func(c *live.Clip) { c.Audio.Gain = 0.5 },
		"transposed": func(c *live.Clip) { c.Audio.PitchCoarse = 12 },
		"warped":     func(c *live.Clip) { c.Audio.WarpMarkers = make([][2]float64, 3) },
	} {
		clip := recordedTrack().Clips[0]
		edit(&clip)
		assert.True(t, TakeEdited(clip, "Mix", 8), name)
	}
}

func TestOnlyADigestThatHoldsProvesDevicesUntouched(t *testing.T) {
	native, plugin := &live.Device{ClassName: "Drift"}, &live.Device{ClassName: "PluginDevice"}
	of := func(field Field, device *live.Device) []Change {
		return []Change{{Field: field, Was: Place{Device: device}, Now: Place{Device: device}}}
	}
	for name, c := range map[string]struct {
		left    live.Digest
		changes []Change
		devices []live.Device
		want    Touch
	}{
		"as it was left":             {"now", []Change{{Field: Tempo}}, []live.Device{*plugin}, Untouched},
		"another digest":             {"then", nil, []live.Device{*native}, Touched},
		"a plug-in's other digest":   {"then", nil, []live.Device{*plugin}, MaybeTouched},
		"parameters that show late":  {"then", of(ParameterList, plugin), []live.Device{*plugin}, MaybeTouched},
		"a plug-in's knob":           {"then", of(Parameter, plugin), []live.Device{*plugin}, Touched},
		"a knob beside a plug-in":    {"then", of(Parameter, native), []live.Device{*plugin, *native}, Touched},
		"what the digest leaves out": {"now", of(Sidechain, native), []live.Device{*native}, Touched},
	} {
		track := &live.Track{Content: &live.Content{DevicesDigest: "now", Devices: c.devices}}
		assert.Equal(t, c.want, DevicesTouched(c.left, track, c.changes), name)
	}
}
