"""What devices do to a signal: enough for a test to hear each of them, and no likeness of the real ones."""

from __future__ import annotations

from typing import Iterable, Tuple

from ..model.device import Device, Rack, Strip
from ..model.parameter import Parameter, fader_db
from ..process import process

# A response is a sum of delayed copies: seconds of delay, and gain.
Response = Tuple[Tuple[float, float], ...]
DRY: Response = ((0.0, 1.0),)
LONGEST_DELAY = 1.0
LEVELS = ("Volume", "Gain", "Output Gain")
_MOST_COPIES = 24
_ROOMS, _ECHOES = ("Reverb", "Hybrid"), ("Delay", "Echo")


def gain_of(parameter: Parameter) -> float:
    if parameter.unit == "fader" and not parameter.value:
        return 0.0
    return float(10 ** ((fader_db(parameter.value) if parameter.unit == "fader" else parameter.value) / 20))


def gain(devices: Iterable[Device]) -> float:
    total = 1.0
    for device in devices:
        total *= 10 ** (device.level_db / 20)
        for parameter in device.parameters:
            if parameter.name in LEVELS and parameter.unit in ("fader", "dB"):
                total *= gain_of(parameter)
            elif parameter.unit == "dB":
                total *= gain_of(parameter) ** _share(parameter)
        if isinstance(device, Rack) and device.chains:
            total *= max(_chain_gain(chain) for chain in device.chains if not chain.muted_via_solo)
    return total


def _share(parameter: Parameter) -> float:
    """How much of a setting in decibels is heard as level."""
    if parameter.name == "Threshold":
        return 0.25 if parameter.value < 0 else 0.0
    return 1.0 if parameter.name == "Drive" else 0.125


def fader(strip: Strip) -> float:
    muted = strip.mute and not (strip.solo and process.quirks["solo-overrides-mute"])
    return 0.0 if muted else gain_of(strip.volume)


def _chain_gain(chain: Strip) -> float:
    if chain.instrument and not chain.instrument.active:
        return 0.0
    return fader(chain) * gain(device for device in chain.devices if device.active)


def drive(devices: Iterable[Device]) -> float:
    """How far the signal is pushed into clipping, as a gain."""
    knobs = (p for device in devices for p in device.parameters if p.name == "Drive" and p.unit == "dB")
    return max([1.0, *map(gain_of, knobs)])


def response(device: Device, filters: bool) -> Response:
    """Without `filters` a filter does nothing here, as it already has shaped the notes of an instrument."""
    if device.class_name not in (*_ROOMS, *_ECHOES, "AutoFilter"):
        return DRY
    knobs = {p.name: p.shown(p.value) for p in device.parameters}
    wet: Response = ()
    if "Feedback" in knobs and "Decay Time" in knobs:
        feedback, spacing = knobs["Feedback"] / 100, min(0.3, 0.02 + knobs["Decay Time"] / 20000)
        times = (0.25, 0.5, 0.75) if device.class_name in _ECHOES else (spacing * n for n in (1, 1.7, 2.9))
        wet = tuple((time, 0.7 * feedback**n) for n, time in enumerate(times))
    elif "Frequency" in knobs and filters:
        count = min(12, int(12000 / max(knobs["Frequency"], 1)) + 1)
        wet = tuple((n * 0.44 / max(knobs["Frequency"], 20) / count, 1 / count) for n in range(count))
    if not wet or "Dry/Wet" not in knobs:
        return DRY
    share = knobs["Dry/Wet"] / 100
    return ((0.0, 1 - share), *((time, each * share) for time, each in wet))


def in_series(first: Response, second: Response) -> Response:
    """Only the loudest copies are kept, so that a long chain costs no more than a short one."""
    if second is DRY or first is DRY:
        return first if second is DRY else second
    copies = [(t + u, g * h) for t, g in first for u, h in second if g * h and t + u <= LONGEST_DELAY]
    return tuple(sorted(copies, key=lambda copy: -copy[1])[:_MOST_COPIES])
