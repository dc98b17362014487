"""Members that several of Live's classes have alike."""

from __future__ import annotations

import colorsys
import json
from typing import Any

from ..model.node import Node
from .binding import mismatch, stored, value

_PALETTE = [
    int.from_bytes(bytes(round(255 * part) for part in colorsys.hsv_to_rgb(n % 14 / 14, 0.7, 1 - n // 14 / 8)), "big")
    for n in range(70)
]


def palette_color(index: int) -> int:
    return _PALETTE[index % len(_PALETTE)]


def color_index() -> Any:
    return stored("color_index", "int", (0, len(_PALETTE) - 1))


def color() -> Any:
    def snap(node: Node, rgb: int) -> None:
        distances = [sum(((rgb >> s & 255) - (each >> s & 255)) ** 2 for s in (0, 8, 16)) for each in _PALETTE]
        node.edit("color_index", distances.index(min(distances)))

    return value(lambda node: palette_color(node.color_index), "int", snap)


def numerator() -> Any:
    return stored("numerator", "int", (1, 99))


def denominator() -> Any:
    def assign(node: Node, new: int) -> None:
        if new not in (1, 2, 4, 8, 16):
            raise RuntimeError("Invalid denominator")
        node.edit("denominator", new)

    return value("denominator", "int", assign)


def get_data(node: Any, key: object, default: object) -> Any:
    if not isinstance(key, str):
        raise mismatch("get_data")
    return json.loads(node.data).get(key, default)


def set_data(node: Any, key: object, new: object) -> None:
    """Data is one JSON object, as in a Set. It makes no undo step, and a key cannot be removed."""
    if not isinstance(key, str):
        raise mismatch("set_data")
    node.put("data", json.dumps({**json.loads(node.data), key: new}))
