"""How loud each track is at the Main output, and in what tone."""

from __future__ import annotations

from typing import NamedTuple

from ..model.device import AUDIO_EFFECT, Device, Rack, Strip
from ..model.node import living
from ..model.parameter import Parameter, fader_db
from ..model.track import AUDIO, MAIN, Track
from ..process import process
from .synth import Tone

_LEVELS = ("Volume", "Gain", "Output Gain")


class Voice(NamedTuple):
    track: Track
    tone: Tone | None  # None on an audio track
    left: float
    right: float


def _gain(parameter: Parameter) -> float:
    if parameter.unit == "fader" and not parameter.value:
        return 0.0
    return float(10 ** ((fader_db(parameter.value) if parameter.unit == "fader" else parameter.value) / 20))


def _device_gain(device: Device) -> float:
    gain = float(10 ** (device.level_db / 20))
    for parameter in device.parameters:
        if parameter.name in _LEVELS and parameter.unit in ("fader", "dB"):
            gain *= _gain(parameter)
    if isinstance(device, Rack) and device.chains:
        gain *= max(_strip_gain(chain) for chain in device.chains if not chain.muted_via_solo)
    return gain


def _strip_gain(strip: Strip) -> float:
    muted = strip.mute and not (strip.solo and process.quirks["solo-overrides-mute"])
    gain = 0.0 if muted or (strip.instrument and not strip.instrument.active) else _gain(strip.volume)
    for device in strip.devices:
        gain *= _device_gain(device) if device.active else 1
    return gain


def _tone(track: Track, instrument: Device) -> Tone:
    """Filters set the brightness. Other parameters, taken together, move it a little."""
    devices = [instrument, *(device for device in track.devices if device.type == AUDIO_EFFECT and device.active)]
    knobs = [p for device in devices for p in device.parameters if p.name not in _LEVELS and p.maximum > p.minimum]
    cutoff = min((p.value for p in knobs if p.unit == "Hz" and p.name in ("Filter Freq", "Frequency")), default=0.7)
    others = sum((p.value - p.minimum) / (p.maximum - p.minimum) for p in knobs) / max(1, len(knobs))
    drums = any(getattr(node, "class_name", "") == "DrumGroupDevice" for node in instrument.walk())
    return Tone(instrument.tone, round(cutoff * 11 + others * 4), drums)


def _path(track: Track) -> list[Track]:
    """The tracks that the signal passes, up to Main. It is empty if the signal does not get there."""
    path = [track]
    while path[-1].kind != MAIN:
        last = path[-1]
        following = living({"main": last.parent.main, "group": last.group, "track": last.output_track}.get(last.output))
        if following is None or following in path or (following.kind == AUDIO and following.monitoring == 2):
            return []
        path.append(following)
    return path


def voice(track: Track) -> Voice | None:
    """None if the track cannot be heard."""
    if not track.holds_clips or not track.has_audio_output or (track.kind == AUDIO and track.monitoring == 0):
        return None
    path = _path(track)
    if not path or (track.muted_via_solo and not any(each.solo for each in path)):
        return None
    left = right = 1.0
    for each in path:
        gain, pan = _strip_gain(each), each.panning.value
        left, right = left * gain * min(1, 1 - pan), right * gain * min(1, 1 + pan)
    if not left and not right:
        return None
    return Voice(track, _tone(track, track.instrument) if track.instrument else None, left, right)
