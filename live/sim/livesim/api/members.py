"""Members that several of Live's classes have alike."""

from __future__ import annotations

import json
from typing import Any

from ..model.device import Strip
from ..model.node import Node
from ..playback import automation
from .binding import Getter, mismatch, stored, value

_COLORS = """
    FF94A6 FFA529 CC9927 F7F47C BFFB00 1AFF2F 25FFA8 5CFFE8 8BC5FF 5480E4 92A7FF D86CE4 E553A0 FFFFFF
    FF3636 F66C03 99724B FFF034 87FF67 3DC300 00BFAF 19E9FF 10A4EE 007DC0 886CE4 B677C6 FF39D4 D0D0D0
    E2675A FFA374 D3AD71 EDFFAE D2E498 BAD074 9BC48D D4FDE1 CDF1F8 B9C1E3 CDBBE4 AE98E5 E5DCE1 A9A9A9
    C6928B B78256 99836A BFBA69 A6BE00 7DB04D 88C2BA 9BB3C4 85A5C2 8393CC A595B5 BF9FBE BC7196 7B7B7B
    AF3333 A95131 724F41 DBC300 85961F 539F31 0A9C8E 236384 1A2F96 2F52A2 624BAD A34BAD CC2E6E 3C3C3C
"""
_PALETTE = [int(color, 16) for color in _COLORS.split()]


def palette_color(index: int) -> int:
    return _PALETTE[index % len(_PALETTE)]


def color_index() -> Any:
    return stored("color_index", "int", (0, len(_PALETTE) - 1))


def color() -> Any:
    def snap(node: Node, rgb: int) -> None:
        distances = [sum(((rgb >> s & 255) - (each >> s & 255)) ** 2 for s in (0, 8, 16)) for each in _PALETTE]
        node.edit("color_index", distances.index(min(distances)))

    return value(lambda node: palette_color(node.color_index), "int", snap)


def set_mute(strip: Strip, mute: bool) -> None:
    automation.set_value(strip.activator, 0.0 if mute else 1.0)


def numerator(source: str | Getter = "numerator") -> Any:
    def assign(node: Node, new: int) -> None:
        if not 1 <= new <= 99:
            raise RuntimeError("Invalid numerator")
        node.edit("numerator", new)

    return value(source, "int", assign)


def denominator(source: str | Getter = "denominator") -> Any:
    def assign(node: Node, new: int) -> None:
        if new not in (1, 2, 4, 8, 16):
            raise RuntimeError("Invalid denominator")
        node.edit("denominator", new)

    return value(source, "int", assign)


def get_data(node: Any, key: object, default: object) -> Any:
    if not isinstance(key, str):
        raise mismatch("get_data")
    return json.loads(node.data).get(key, default)


def set_data(node: Any, key: object, new: object) -> None:
    """Data is one JSON object, as in a Set. It makes no undo step, and a key cannot be removed."""
    if not isinstance(key, str):
        raise mismatch("set_data")
    node.put("data", json.dumps({**json.loads(node.data), key: new}))
