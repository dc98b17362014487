"""Values in an .als, which are nearly all the `Value` attribute of an element."""

from __future__ import annotations

import math
from xml.etree.ElementTree import Element

from ..model.parameter import FLOAT32_MAX


def text(element: Element, path: str, default: str = "") -> str:
    found = element.find(path)
    return default if found is None else found.get("Value", default)


def finite(value: str) -> float:
    result = float(value)
    if not abs(result) <= FLOAT32_MAX:
        raise ValueError(f"{value} is out of range")
    return result


def number(element: Element, path: str, default: float = 0.0) -> float:
    value = text(element, path)
    return finite(value) if value else default


def whole(element: Element, path: str, default: int = 0) -> int:
    return int(number(element, path, default))


def flag(element: Element, path: str, default: bool = False) -> bool:
    return text(element, path, str(default).lower()) == "true"


def color(element: Element) -> int:
    return max(0, whole(element, "Color", whole(element, "ColorIndex"))) % 70


def decibels(amplitude: float) -> float:
    return 20 * math.log10(amplitude) if amplitude > 0.000317 else -math.inf
