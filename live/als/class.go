package als

import (
	"strings"

	"github.com/reprise-live/reprise/live"
)

// instruments gives the names in Live's browser of its own instruments, by their tags.
var instruments = map[string]string{
	"UltraAnalog": "Analog", "Collision": "Collision", "Drift": "Drift", "DrumCell": "Drum Sampler", "LoungeLizard": "Electric",
	"InstrumentImpulse": "Impulse", "InstrumentMeld": "Meld", "Operator": "Operator", "MultiSampler": "Sampler",
	"OriginalSimpler": "Simpler", "StringStudio": "Tension", "InstrumentVector": "Wavetable",
	"DrumGroupDevice": "Drum Rack", "InstrumentGroupDevice": "Instrument Rack",
	"ProxyInstrumentDevice": "External Instrument", "MxDeviceInstrument": "Max Instrument",
}

// effects holds those whose names are not just their tags.
var effects = map[string]string{
	"AudioEffectGroupDevice": "Audio Effect Rack", "MidiEffectGroupDevice": "MIDI Effect Rack",
	"MxDeviceAudioEffect": "Max Audio Effect", "MxDeviceMidiEffect": "Max MIDI Effect", "ProxyAudioEffectDevice": "External Audio Effect",
	"AutoFilter2": "Auto Filter", "AutoPan2": "Auto Pan-Tremolo", "ChannelEq": "Channel EQ", "Chorus2": "Chorus-Ensemble",
	"Compressor2": "Compressor", "CrossDelay": "Simple Delay", "Eq8": "EQ Eight", "FilterEQ3": "EQ Three", "Hybrid": "Hybrid Reverb",
	"PhaserNew": "Phaser-Flanger", "Redux2": "Redux", "Resonator": "Resonators", "Spectral": "Spectral Time",
	"SpectrumAnalyzer": "Spectrum", "StereoGain": "Utility", "Transmute": "Spectral Resonator", "Tube": "Dynamic Tube",
	"Vinyl": "Vinyl Distortion", "MidiPitcher": "Pitch", "MidiCcControl": "CC Control",
}

// classOf returns what a device is called and what it is. One from a newer Live goes by its tag.
func classOf(tag string) (string, live.DeviceType) {
	if name, known := instruments[tag]; known {
		return name, live.Instrument
	}
	name, known := effects[tag]
	if !known {
		name = live.ElementWords(strings.TrimPrefix(tag, "Midi"))
	}
	switch {
	case strings.HasPrefix(tag, "Midi") || tag == "MxDeviceMidiEffect":
		return name, live.MIDIEffect
	case strings.HasPrefix(tag, "Instrument"):
		return name, live.Instrument
	}
	return name, live.AudioEffect
}
