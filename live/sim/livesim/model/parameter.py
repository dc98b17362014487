"""Parameters, and how Live displays their values."""

from __future__ import annotations

import math
import struct
from typing import Any

from ..process import process
from .curve import Curve
from .node import Node

SILENCE_DB = -70.0
UNITY = 0.85
FLOAT32_MAX = 3.4028234663852886e38
_FLOAT32 = struct.Struct("f")
_FADER_KNEE = 0.03


def float32(value: float) -> float:
    return float(_FLOAT32.unpack(_FLOAT32.pack(value))[0])


def fader_db(value: float) -> float:
    """Live's volume curve. The measured fit ends near the bottom, and a line continues it."""
    if value >= 0.4:
        return 40 * value - 34
    if value >= _FADER_KNEE:
        x = value - 0.4
        return -18 + 42 * x - 200 * x * x
    return SILENCE_DB + (fader_db(_FADER_KNEE) - SILENCE_DB) * value / _FADER_KNEE


class Parameter(Node):
    transient = ("enveloped", "lane_overridden", "overridden_launch", "followed", "displaced")

    name: str = ""
    value: float = 0.0
    default: float = 0.0
    minimum: float = 0.0
    maximum: float = 1.0
    unit: str = ""  # "Hz" and "ms" are curves over 0 to 1, while a "hertz" value is the frequency itself
    items: tuple[str, ...] = ()
    state: int = 0
    lane: Curve = ()  # its automation in the Arrangement

    enveloped: bool = False  # whether any clip has had an envelope for it
    lane_overridden: bool = False
    overridden_launch: object = None  # an envelope is overridden until its clip is launched again
    followed: float | None = None  # the value that automation last gave it
    displaced: bool = False  # written to without being overridden

    def awaken(self, parent: Node | None) -> None:
        super().awaken(parent)
        if self.lane:
            process.automated[self] = None

    def put(self, field: str, value: Any) -> None:
        super().put(field, value)
        if field == "lane":
            process.automated[self] = None

    def assign(self, value: float) -> None:
        if self.state == 2:
            raise RuntimeError("Value cannot be set, the parameter is disabled")
        if not self.minimum <= value <= self.maximum and not self.minimum <= _nearly(value) <= self.maximum:
            raise RuntimeError("Invalid value. Check the parameters range with min/max")
        self.edit("value", float(int(value)) if self.items else float32(value), is_parameter=True)

    def shown(self, value: float) -> float:
        """The value in display units."""
        if self.unit == "Hz":
            return float(20 * 1000**value)
        if self.unit == "ms":
            return float(0.1 * 100000**value)
        if self.unit == "fader":
            return fader_db(value)
        if self.unit == "send":
            return max(SILENCE_DB, fader_db(value) - 6)
        return value * {"%": 100, "pan": 50}.get(self.unit, 1)

    def value_showing(self, shown: float) -> float:
        low, high = self.minimum, self.maximum
        if shown <= self.shown(low):
            return low
        for _ in range(48):
            middle = (low + high) / 2
            low, high = (middle, high) if self.shown(middle) < shown else (low, middle)
        return float32(high)

    def text(self, value: float) -> str:
        value = min(max(value, self.minimum), self.maximum)
        if self.items:
            text = self.items[min(int(value - self.minimum), len(self.items) - 1)]
            return {"On": "An", "Off": "Aus"}.get(text, text) if process.quirks["translated"] else text
        text = _format(self.unit, self.shown(value))
        return text.replace(".", ",") if process.quirks["translated"] else text


def _nearly(value: float) -> float:
    return float32(value) if abs(value) <= FLOAT32_MAX else math.nan


def _three_digits(number: float) -> str:
    size = abs(number)
    return "{:.{}f}".format(number, 0 if size >= 99.95 else 1 if size >= 9.995 else 2)


def _format(unit: str, shown: float) -> str:
    if unit in ("fader", "send", "dB"):
        return "-inf dB" if shown <= SILENCE_DB else f"{round(shown, 1) + 0.0:.1f} dB"
    unit = "Hz" if unit == "hertz" else unit
    if unit in ("Hz", "ms") and shown >= 999.5:
        return _three_digits(shown / 1000) + (" kHz" if unit == "Hz" else " s")
    if unit == "pan":
        return "C" if round(shown) == 0 else f"{abs(shown):.0f}{'L' if shown < 0 else 'R'}"
    if unit in ("%", "st"):
        return f"{round(shown)} {unit}"
    if unit == "bpm":
        return f"{shown:.2f}"
    return f"{_three_digits(shown)} {unit}".strip()


def knob(name: str, value: float, unit: str = "%", minimum: float = 0.0, maximum: float = 1.0) -> Parameter:
    value = float32(value)
    return Parameter(
        name=name, value=value, default=value, unit=unit, minimum=float32(minimum), maximum=float32(maximum)
    )


def chooser(name: str, *items: str, value: int = 0) -> Parameter:
    return Parameter(name=name, value=float(value), maximum=float(len(items) - 1), items=items)


def switch(name: str, on: bool = True) -> Parameter:
    return chooser(name, "Off", "On", value=int(on))
