package live

import (
	"iter"
	"strings"
	"time"
)

// Content is what a full read of a track adds to its outline. Its digests leave
// out names of clips, slots, ids, and values that move by themselves, so a copy
// of a track has the same ones. Each equals the fact of the same name.
type Content struct {
	At            time.Time `json:"at,omitzero"`
	Mixer         Mixer     `json:"mixer"`
	Input         *Route    `json:"input"`
	Output        *Route    `json:"output"`
	Devices       []Device  `json:"devices"`
	DevicesDigest Digest    `json:"devicesDigest"`
	ClipsDigest   Digest    `json:"clipsDigest"`
}

// Mixer is a track's fader, pan and sends.
type Mixer struct {
	Volume Level   `json:"volume"`
	Pan    Level   `json:"pan"`
	Sends  []Level `json:"sends"`
	Digest Digest  `json:"digest"`
}

// Level is a parameter's value with the text that Live showed for it.
type Level struct {
	Value     float64 `json:"value"`
	Display   string  `json:"display"`
	Automated bool    `json:"automated"`
	Enabled   bool    `json:"enabled"`
}

// Moves reports whether the value changes by itself, through automation or a macro.
func (l Level) Moves() bool { return l.Automated || !l.Enabled }

// Route is where a track's input comes from or its output goes.
type Route struct {
	// Name follows Live's language and the name of any track routed to.
	Name     string  `json:"name"`
	Category int     `json:"category"`
	Channel  string  `json:"channel"`
	TrackID  TrackID `json:"trackId"`
}

// Resampling is the routing category of Live's own output, whatever its label.
const Resampling = 2

// DeviceType is a value of Live's Device.type.
type DeviceType int

// The types of device.
const (
	Instrument  DeviceType = 1
	AudioEffect DeviceType = 2
	MIDIEffect  DeviceType = 4
)

// Device is an instrument, an effect or a rack.
type Device struct {
	ID               DeviceID   `json:"id"`
	Name             string     `json:"name"`
	ClassName        string     `json:"className"`
	ClassDisplayName string     `json:"classDisplayName"`
	Type             DeviceType `json:"type"`
	Active           bool       `json:"active"`
	// ParametersKey is where the device's parameters are stored.
	ParametersKey Digest  `json:"parametersKey"`
	Chains        []Chain `json:"chains"`
	Digest        Digest  `json:"digest"`
}

// Opaque reports whether the device is a plug-in or a Max device, whose inner state cannot be read.
func (d *Device) Opaque() bool {
	return strings.HasSuffix(d.ClassName, "PluginDevice") || strings.HasPrefix(d.ClassName, "MxDevice")
}

// Chain is one chain of a rack.
type Chain struct {
	Name    string   `json:"name"`
	Return  bool     `json:"return"`
	Mute    bool     `json:"mute"`
	Solo    bool     `json:"solo"`
	Volume  *Level   `json:"volume"`
	Pan     *Level   `json:"pan"`
	Sends   []Level  `json:"sends"`
	Devices []Device `json:"devices"`
	Digest  Digest   `json:"digest"`
}

// AllDevices yields every device on the track, those inside racks too.
func (c *Content) AllDevices() iter.Seq[*Device] {
	return func(yield func(*Device) bool) { walk(c.Devices, yield) }
}

func walk(devices []Device, yield func(*Device) bool) bool {
	for i := range devices {
		if !yield(&devices[i]) {
			return false
		}
		for _, chain := range devices[i].Chains {
			if !walk(chain.Devices, yield) {
				return false
			}
		}
	}
	return true
}

// Device returns the device with this id, or nil.
func (c *Content) Device(id DeviceID) *Device {
	for device := range c.AllDevices() {
		if device.ID == id {
			return device
		}
	}
	return nil
}

// Clip is a Session or Arrangement clip.
type Clip struct {
	ID   ClipID `json:"id"`
	Name string `json:"name"`
	MIDI bool   `json:"midi"`
	// Slot is nil for an Arrangement clip, whose place is StartBeats to EndBeats.
	Slot       *int  `json:"slot"`
	StartBeats Beats `json:"startBeats,omitempty"`
	EndBeats   Beats `json:"endBeats,omitempty"`
	// Live never shows an Arrangement clip as playing.
	Playing   bool `json:"playing,omitempty"`
	Triggered bool `json:"triggered,omitempty"`
	Recording bool `json:"recording,omitempty"`

	// The rest is set only when the clip's track was read in full.

	Timing       Timing `json:"timing,omitzero"`
	LengthBeats  Beats  `json:"lengthBeats,omitempty"`
	HasEnvelopes bool   `json:"hasEnvelopes,omitempty"`
	NoteCount    int    `json:"noteCount,omitempty"`
	// NotesUnread is true for a clip with more notes than the script reads. It has no NotesKey,
	// and equal digests do not prove its notes unchanged.
	NotesUnread bool `json:"notesUnread,omitempty"`
	// NotesDigest leaves out note ids, so a copy has the same. NotesKey is where the notes are stored.
	NotesDigest Digest     `json:"notesDigest,omitempty"`
	NotesKey    Digest     `json:"notesKey,omitempty"`
	Audio       *AudioClip `json:"audio,omitempty"`
	// Digest covers timing, notes or audio, and the place in the Arrangement.
	Digest Digest `json:"digest,omitempty"`
}

// Timing is a clip's loop and markers: in beats, but in seconds for unwarped audio.
type Timing struct {
	Looping     bool  `json:"looping"`
	LoopStart   Beats `json:"loopStart"`
	LoopEnd     Beats `json:"loopEnd"`
	StartMarker Beats `json:"startMarker"`
	EndMarker   Beats `json:"endMarker"`
	Numerator   int   `json:"numerator"`
	Denominator int   `json:"denominator"`
	Muted       bool  `json:"muted"`
}

// AudioClip is the state of an audio clip.
type AudioClip struct {
	Path string `json:"path"`
	// Frames is -1 when Live has no sample for the clip.
	Frames     int64   `json:"frames"`
	SampleRate float64 `json:"sampleRate"`
	Warping    bool    `json:"warping"`
	WarpMode   int     `json:"warpMode"`
	// WarpMarkers pairs a beat with a time in the file, in seconds.
	WarpMarkers [][2]float64 `json:"warpMarkers"`
	Gain        float64      `json:"gain"`
	GainDisplay string       `json:"gainDisplay"`
	PitchCoarse int          `json:"pitchCoarse"`
	PitchFine   float64      `json:"pitchFine"`
}

// BlobKeys returns the keys of the notes and parameters that a fully read track refers to.
func (t *Track) BlobKeys() []Digest {
	keys := []Digest{}
	for _, clip := range t.Clips {
		if clip.NotesKey != "" {
			keys = append(keys, clip.NotesKey)
		}
	}
	if t.Content != nil {
		for device := range t.Content.AllDevices() {
			keys = append(keys, device.ParametersKey)
		}
	}
	return keys
}
