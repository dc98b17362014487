"""Values in an .als, which are nearly all the `Value` attribute of an element."""

from __future__ import annotations

import math
import re
from typing import Union
from xml.etree.ElementTree import Element, SubElement

from ..model.parameter import FLOAT32_MAX, SILENCE_DB

Value = Union[str, bool, int, float]
NUMBER = re.compile(r"-?[\d.]+([eE][-+]?\d+)?")
_NOT_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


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


def amplitude(level_db: float) -> float:
    return float(10 ** (max(level_db, SILENCE_DB) / 20))


def reach(element: Element, path: str) -> Element:
    """The element at `path`, which is made if it is missing."""
    for tag in path.split("/"):
        found = next((each for each in element if each.tag == tag), None)
        element = SubElement(element, tag) if found is None else found
    return element


def spelled(value: Value) -> str:
    if isinstance(value, str):
        return _NOT_XML.sub("\ufffd", value)
    if isinstance(value, bool):
        return str(value).lower()
    return str(int(value)) if value % 1 == 0 else repr(value)


def put(element: Element, path: str, value: Value) -> None:
    """Sets a value. A number that the element already holds, but for rounding, keeps its spelling."""
    found = reach(element, path)
    old = found.get("Value", "")
    if not (isinstance(value, float) and NUMBER.fullmatch(old) and math.isclose(float(old), value, rel_tol=1e-6)):
        found.set("Value", spelled(value))


def fill(element: Element, defaults: str) -> Element:
    """Adds elements from words of the form `Path=value`, or `Path` for an empty list."""
    for word in defaults.split():
        path, has_value, value = word.partition("=")
        found = reach(element, path)
        if has_value:
            found.set("Value", value)
    return element


def put_color(element: Element, index: int) -> None:
    if color(element) != index or (element.find("Color") is None and element.find("ColorIndex") is None):
        put(element, "Color" if element.find("ColorIndex") is None else "ColorIndex", index)
