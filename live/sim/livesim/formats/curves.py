"""Parameters' values and curves in an .als, which holds gains and real units where Live's API has positions."""

from __future__ import annotations

from typing import Dict
from xml.etree.ElementTree import Element, SubElement

from ..model.curve import Curve
from ..model.parameter import Parameter, float32
from .elements import Value, amplitude, decibels, finite, reach, spelled, text

Targets = Dict[str, Parameter]  # by the Id of their AutomationTarget


def from_file(parameter: Parameter, stored: str) -> float:
    value = float(stored == "true") if stored in ("true", "false") else finite(stored)
    if parameter.unit in ("fader", "send"):
        value = parameter.value_showing(decibels(value))
    elif parameter.unit in ("Hz", "ms"):
        value = parameter.value_showing(value)
    return min(max(float32(value), parameter.minimum), parameter.maximum)


def to_file(parameter: Parameter, value: float) -> Value:
    if parameter.items:
        return bool(value) if parameter.items == ("Off", "On") else int(value)
    if parameter.unit in ("fader", "send"):
        value = amplitude(round(parameter.shown(value), 5))
    elif parameter.unit in ("Hz", "ms"):
        value = parameter.shown(value)
    return float(f"{value:.10g}")


def target_of(envelope: Element) -> str:
    return text(envelope, "EnvelopeTarget/PointeeId")


def read(envelope: Element, parameter: Parameter) -> Curve:
    events = envelope.iterfind("Automation/Events/*")
    return tuple((finite(each.attrib["Time"]), from_file(parameter, each.attrib["Value"])) for each in events)


def write(envelope: Element, target: str, parameter: Parameter, points: Curve) -> Element:
    """Events that already say the same are left alone, with the bends that the model has no room for."""
    reach(envelope, "EnvelopeTarget/PointeeId").set("Value", target)
    if read(envelope, parameter) != points:
        events = reach(envelope, "Automation/Events")
        events.clear()
        for index, (time, value) in enumerate(points):
            stored = to_file(parameter, value)
            tag = {bool: "BoolEvent", int: "EnumEvent"}.get(type(stored), "FloatEvent")
            SubElement(events, tag, Id=str(index), Time=spelled(time), Value=spelled(stored))
    return envelope
