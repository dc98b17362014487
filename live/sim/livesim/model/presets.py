"""Sounds: a device with a name, a tone and a level of its own."""

from __future__ import annotations

import zlib

from . import stock
from .device import INSTRUMENT, Chain, Device, DrumChain, Plugin, Rack
from .parameter import float32, knob, switch

_PADS = {36: "Kick", 38: "Snare", 39: "Clap", 42: "Closed Hat", 46: "Open Hat"}


def preset(kind: str, name: str, level_db: float = 0.0) -> Device:
    """The same name always gives the same sound and the same parameter values."""
    device = stock.device(kind)
    device.name, device.level_db, device.tone = name, level_db, zlib.crc32(name.encode())
    for shift, parameter in enumerate(device.parameters):
        if parameter.name == "Frequency":
            parameter.value = float32(0.35)  # below any instrument's own filter
        elif parameter.unit in ("%", "Hz", "ms"):
            parameter.value = float32(0.45 + (device.tone >> shift & 63) / 160)
        elif parameter.name == "Drive":
            parameter.value = float(6 + (device.tone >> shift & 7))
    if isinstance(device, Rack) and device.pads:
        device.chains = tuple(
            DrumChain(name=pad, in_note=note, devices=(preset("Simpler", pad),)) for note, pad in _PADS.items()
        )
    elif isinstance(device, Rack) and device.type == INSTRUMENT:
        device.chains = (Chain(name="Main", devices=(preset("Simpler", name), stock.device("Saturator"))),)
    return device


def max_instrument(name: str) -> Device:
    device = preset("Drift", name)
    device.class_name, device.class_display_name = "MxDeviceInstrument", "Max Instrument"
    return device


def plugin(name: str, class_name: str, kind: int, level_db: float = 0.0, parameter_count: int = 8) -> Plugin:
    """Live configures no parameter of a plug-in that has more than 64."""
    names = tuple(f"Control {n + 1}" for n in range(parameter_count))
    shown = [knob(each, 0.5, "") for each in names] if parameter_count <= 64 else []
    return Plugin(
        name=name,
        class_name=class_name,
        class_display_name=name,
        type=kind,
        parameters=(switch("Device On"), *shown),
        hidden_parameters=names[len(shown) :],
        presets=("Default", "Bright", "Dark"),
        tone=zlib.crc32(name.encode()),
        level_db=level_db,
        rewrites_state=not shown,
    )
