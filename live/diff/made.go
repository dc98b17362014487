package diff

import (
	"math"
	"slices"
	"strings"

	"github.com/reprise-live/reprise/live"
)

const (
	// unityGain is the gain of an audio clip that is at 0 dB, and recordedMarkers is how many warp markers a new take has at most.
	unityGain       = 0.4
	recordedMarkers = 2
	// takeGrain is less than any edit of a take's markers or gain.
	takeGrain = 1e-3
)

// MadeFacts are those that a write reads back of a track that it makes, so that an edit can be told later.
var MadeFacts = []live.Property{live.FactName, live.FactMute, live.FactMixer, live.FactDevices}

// Made is a track that Reprise made, as far as its writes read it back. It stands in for a baseline where no reading was taken.
// Such a track is neither frozen nor grouped, and has at most one clip, which is in a slot and has no envelope.
type Made struct {
	// Facts holds [MadeFacts]. One that is left out is not compared.
	Facts map[live.Property]live.Value
	// MostDevices bounds its devices while their digest is not known. It may be nil.
	MostDevices *int
	// Owns tells its own clip.
	Owns func(live.Clip) bool
}

// Edits returns the fields in which a fully read track is no longer as it was made, the plainest to see first.
func (m Made) Edits(now *live.Track) (fields []Field) {
	add := func(field Field, differs bool) {
		if differs {
			fields = append(fields, field)
		}
	}
	differs := func(fact live.Property) bool {
		was, compared := m.Facts[fact]
		value, _ := now.Value(fact)
		return compared && !was.Equals(value)
	}
	foreign := func(clip live.Clip) bool { return clip.Slot == nil || clip.HasEnvelopes || !m.Owns(clip) }
	add(Name, differs(live.FactName))
	add(Clip, len(now.Clips) > 1 || slices.ContainsFunc(now.Clips, foreign))
	add(Device, m.MostDevices != nil && len(now.Content.Devices) > *m.MostDevices)
	add(Freeze, now.Frozen)
	add(Group, now.GroupID != "")
	add(Mute, differs(live.FactMute))
	add(Mixer, differs(live.FactMixer))
	add(Parameters, differs(live.FactDevices))
	return fields
}

// Touch says whether someone has been at the devices that Reprise has just copied or loaded.
type Touch int

// The answers.
const (
	Untouched Touch = iota
	// MaybeTouched is for a difference that may be only a plug-in or Max device showing its parameters late.
	MaybeTouched
	Touched
)

// DevicesTouched judges the devices of a fully read track. left is their digest as Reprise left them, and changes
// are the track's differences from a reading of that time, if one was taken. Only Untouched is proof.
func DevicesTouched(left live.Digest, now *live.Track, changes []Change) Touch {
	touch := Untouched
	for _, c := range changes {
		if c.Aspect() != OfDevices || c.Kind == Uncertain {
			continue
		} else if c.Field != ParameterList && c.Field != Parameters || !c.Device().Opaque() {
			return Touched
		}
		touch = MaybeTouched
	}
	switch {
	case left == now.Content.DevicesDigest:
		return touch
	case slices.ContainsFunc(slices.Collect(now.Content.AllDevices()), (*live.Device).Opaque):
		return MaybeTouched
	}
	return Touched
}

// TakeEdited reports whether an audio clip is no longer as Live makes the take of a track of some name. A length of zero is not known.
func TakeEdited(clip live.Clip, trackName string, length live.Beats) bool {
	timing, audio := clip.Timing, clip.Audio
	differs := func(a, b float64) bool { return math.Abs(a-b) > takeGrain }
	renamed := clip.Name != "" && !strings.Contains(clip.Name, trackName) && !strings.HasPrefix(live.FileName(audio.Path), clip.Name)
	reworked := !audio.Warping || len(audio.WarpMarkers) > recordedMarkers || audio.PitchCoarse != 0 || audio.PitchFine != 0 || differs(audio.Gain, unityGain)
	trimmed := differs(float64(timing.StartMarker), float64(timing.LoopStart)) || length > 0 && differs(float64(clip.LengthBeats), float64(length))
	return renamed || reworked || trimmed || timing.Muted
}
