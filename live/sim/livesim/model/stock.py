"""Live's own devices, with a few parameters each."""

from __future__ import annotations

from typing import Callable, NamedTuple

from .device import AUDIO_EFFECT, INSTRUMENT, MIDI_EFFECT, Compressor, Device, Rack
from .parameter import UNITY, Parameter, chooser, knob, switch


def _synth() -> list[Parameter]:
    return [
        chooser("Osc Wave", "Sine", "Triangle", "Saw", "Square", value=2),
        knob("Osc Shape", 0.3),
        knob("Transpose", 0, "st", -48, 48),
        switch("Filter On"),
        chooser("Filter Type", "Lowpass", "Highpass", "Bandpass", "Notch"),
        knob("Filter Freq", 0.7, "Hz"),
        knob("Filter Res", 0.1),
        knob("Attack", 0.2, "ms"),
        knob("Decay", 0.75, "ms"),
        knob("Sustain", 0.7),
        knob("Release", 0.6, "ms"),
        knob("Volume", UNITY, "fader"),
    ]


def _macros() -> list[Parameter]:
    return [knob(name, 0, "", 0, 127) for name in [*(f"Macro {n}" for n in range(1, 17)), "Chain Selector"]]


def _filter() -> list[Parameter]:
    kind = chooser("Filter Type", "Lowpass", "Highpass", "Bandpass", "Notch")
    return [kind, knob("Frequency", 0.9, "Hz"), knob("Resonance", 0.1), knob("Dry/Wet", 1)]


def _equalizer() -> list[Parameter]:
    bands = [
        (knob(f"{n} Frequency A", n / 9, "Hz"), knob(f"{n} Gain A", 0, "dB", -15, 15), switch(f"{n} Filter On A"))
        for n in range(1, 9)
    ]
    return [knob("Output Gain", 0, "dB", -12, 12), *(parameter for band in bands for parameter in band)]


def _dynamics() -> list[Parameter]:
    times = [knob("Attack", 0.2, "ms"), knob("Release", 0.5, "ms")]
    return [knob("Threshold", 0, "dB", -60, 6), *times, knob("Output Gain", 0, "dB", -36, 36), knob("Dry/Wet", 1)]


def _space() -> list[Parameter]:
    return [knob("Decay Time", 0.8, "ms"), knob("Feedback", 0.4), knob("Dry/Wet", 0.3)]


def _drive() -> list[Parameter]:
    return [knob("Drive", 0, "dB", -36, 36), knob("Output Gain", 0, "dB", -36, 0), knob("Dry/Wet", 1)]


def _utility() -> list[Parameter]:
    return [knob("Gain", 0, "dB", -35, 35), knob("Stereo Width", 1, "%", 0, 4), switch("Mono", on=False)]


def _midi() -> list[Parameter]:
    return [knob("Pitch", 0, "st", -48, 48), knob("Amount", 0.5)]


class Kind(NamedTuple):
    class_name: str
    type: int
    parameters: Callable[[], list[Parameter]]


KINDS = {
    "Analog": Kind("UltraAnalog", INSTRUMENT, _synth),
    "Collision": Kind("Collision", INSTRUMENT, _synth),
    "Drift": Kind("Drift", INSTRUMENT, _synth),
    "Drum Rack": Kind("DrumGroupDevice", INSTRUMENT, _macros),
    "Electric": Kind("LoungeLizard", INSTRUMENT, _synth),
    "Impulse": Kind("InstrumentImpulse", INSTRUMENT, _synth),
    "Instrument Rack": Kind("InstrumentGroupDevice", INSTRUMENT, _macros),
    "Operator": Kind("Operator", INSTRUMENT, _synth),
    "Sampler": Kind("MultiSampler", INSTRUMENT, _synth),
    "Simpler": Kind("OriginalSimpler", INSTRUMENT, _synth),
    "Tension": Kind("StringStudio", INSTRUMENT, _synth),
    "Wavetable": Kind("InstrumentVector", INSTRUMENT, _synth),
    "Audio Effect Rack": Kind("AudioEffectGroupDevice", AUDIO_EFFECT, _macros),
    "Auto Filter": Kind("AutoFilter", AUDIO_EFFECT, _filter),
    "Compressor": Kind("Compressor2", AUDIO_EFFECT, _dynamics),
    "Delay": Kind("Delay", AUDIO_EFFECT, _space),
    "Drum Buss": Kind("DrumBuss", AUDIO_EFFECT, _drive),
    "Echo": Kind("Echo", AUDIO_EFFECT, _space),
    "EQ Eight": Kind("Eq8", AUDIO_EFFECT, _equalizer),
    "Glue Compressor": Kind("GlueCompressor", AUDIO_EFFECT, _dynamics),
    "Hybrid Reverb": Kind("Hybrid", AUDIO_EFFECT, _space),
    "Limiter": Kind("Limiter", AUDIO_EFFECT, _dynamics),
    "Overdrive": Kind("Overdrive", AUDIO_EFFECT, _drive),
    "Reverb": Kind("Reverb", AUDIO_EFFECT, _space),
    "Saturator": Kind("Saturator", AUDIO_EFFECT, _drive),
    "Utility": Kind("StereoGain", AUDIO_EFFECT, _utility),
    "Arpeggiator": Kind("MidiArpeggiator", MIDI_EFFECT, _midi),
    "Chord": Kind("MidiChord", MIDI_EFFECT, _midi),
    "MIDI Effect Rack": Kind("MidiEffectGroupDevice", MIDI_EFFECT, _macros),
    "Pitch": Kind("MidiPitcher", MIDI_EFFECT, _midi),
    "Random": Kind("MidiRandom", MIDI_EFFECT, _midi),
    "Scale": Kind("MidiScale", MIDI_EFFECT, _midi),
    "Velocity": Kind("MidiVelocity", MIDI_EFFECT, _midi),
}
LITE_INSTRUMENTS = ("Drift", "Simpler", "Impulse", "Drum Rack", "Instrument Rack")


def model_of(class_name: str) -> type[Device]:
    if class_name == "Compressor2":
        return Compressor
    return Rack if class_name.endswith("GroupDevice") else Device


def device(name: str) -> Device:
    """A device in its default state, by the name that Live's browser gives it."""
    kind = KINDS[name]
    return model_of(kind.class_name)(
        name=name,
        class_name=kind.class_name,
        class_display_name=name,
        type=kind.type,
        parameters=(switch("Device On"), *kind.parameters()),
        tone=list(KINDS).index(name),
    )
