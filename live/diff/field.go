package diff

import (
	"slices"

	"github.com/reprise-live/reprise/live"
)

// Field is the code of what differs.
type Field string

// The fields of the song.
const (
	Tempo          Field = "tempo"
	Metre          Field = "metre"
	Key            Field = "key"
	Quantization   Field = "launch_quantization"
	SongLoop       Field = "song_loop"
	SongLoopStart  Field = "song_loop_start"
	SongLoopLength Field = "song_loop_length"
	// SceneCount stands in for [Scene] where a reading does not list its scenes.
	SceneCount  Field = "scene_count"
	Scene       Field = "scene"
	SceneName   Field = "scene_name"
	Locator     Field = "locator"
	LocatorName Field = "locator_name"
)

// The fields of a track. An outline shows those up to Group.
const (
	Track      Field = "track"
	Position   Field = "position"
	Name       Field = "name"
	Mute       Field = "mute"
	Solo       Field = "solo"
	Arm        Field = "arm"
	Monitoring Field = "monitoring"
	Freeze     Field = "freeze"
	Group      Field = "group"
	// Content is all that an outline lacks. It is only ever unseen.
	Content Field = "content"
	Volume  Field = "volume"
	Pan     Field = "pan"
	Send    Field = "send"
	Input   Field = "input"
	Output  Field = "output"
	// Mixer stands for the faders, the pan and the sends where only their digest is known.
	Mixer Field = "mixer"
)

// The fields of a clip.
const (
	Clip             Field = "clip"
	ClipName         Field = "clip_name"
	ClipSlot         Field = "clip_slot"
	ClipMute         Field = "clip_mute"
	ClipMetre        Field = "clip_metre"
	Looping          Field = "looping"
	LoopStart        Field = "loop_start"
	LoopEnd          Field = "loop_end"
	StartMarker      Field = "start_marker"
	EndMarker        Field = "end_marker"
	ArrangementStart Field = "arrangement_start"
	ArrangementEnd   Field = "arrangement_end"
	Notes            Field = "notes"
	Envelopes        Field = "envelopes"
	SampleFile       Field = "sample_file"
	SampleLength     Field = "sample_length"
	SampleRate       Field = "sample_rate"
	ClipGain         Field = "clip_gain"
	Transposition    Field = "transposition"
	Detuning         Field = "detuning"
	Warping          Field = "warping"
	WarpMode         Field = "warp_mode"
	WarpMarkers      Field = "warp_markers"
)

// The fields of a device. A Simpler also has a [SampleFile].
const (
	Device      Field = "device"
	DeviceName  Field = "device_name"
	DeviceOrder Field = "device_order"
	Parameter   Field = "parameter"
	// Parameters stands for several that are not listed one by one.
	Parameters    Field = "parameters"
	ParameterList Field = "parameter_list"
	PluginState   Field = "plugin_state"
	Sidechain     Field = "sidechain"
	Chain         Field = "chain"
	ChainName     Field = "chain_name"
	ChainMute     Field = "chain_mute"
	ChainSolo     Field = "chain_solo"
	ChainVolume   Field = "chain_volume"
	ChainPan      Field = "chain_pan"
	ChainSend     Field = "chain_send"
)

// The fields that several kinds of object have. [Change.Name] says which one it is.
const (
	// Automation is a lane in the Arrangement.
	Automation Field = "automation"
	// Setting is one of [live.Settings].
	Setting Field = "setting"
	// Stored is one of [live.Stored], or all that Live shows to no script.
	Stored Field = "stored"
)

// Aspect is the part of a Set that a change is in.
type Aspect string

// The aspects.
const (
	OfSong    Aspect = "song"
	OfTrack   Aspect = "track"
	OfMixer   Aspect = "mixer"
	OfRouting Aspect = "routing"
	OfClips   Aspect = "clips"
	OfDevices Aspect = "devices"
)

// Aspect returns the part of the Set that the change is in. Automation belongs to what it moves.
func (c Change) Aspect() Aspect {
	switch {
	case c.Clip() != nil:
		return OfClips
	case c.Device() != nil || c.Field == DeviceOrder:
		return OfDevices
	case c.Track() == nil:
		return OfSong
	}
	switch c.Field {
	case Volume, Pan, Send, Automation:
		return OfMixer
	case Input, Output:
		return OfRouting
	case Setting:
		if c.Audible() {
			return OfMixer
		}
	}
	return OfTrack
}

// OfTiming reports whether the change is to a clip's loop, markers or metre.
func (c Change) OfTiming() bool {
	return slices.Contains([]Field{Looping, LoopStart, LoopEnd, StartMarker, EndMarker, ClipMetre}, c.Field)
}

// Audible reports whether the change can alter what is heard when the same passage is played.
func (c Change) Audible() bool {
	switch c.Field {
	case Position, Arm, ClipSlot, Key, Quantization, SongLoop, SongLoopStart, SongLoopLength, SceneCount, Scene, Locator:
		return false
	case Setting:
		return !settingTerms[live.Setting(c.Name)].inaudible
	case Stored:
		return c.Name != "Annotation" && c.Name != "Name/Annotation"
	}
	return c.Kind != Renamed
}
