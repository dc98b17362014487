"""Live.Envelope: what a Session clip does to one parameter."""

from __future__ import annotations

from ..model import clip as model
from ..model import curve
from .binding import LomObject, Vector, child, reads, writes


class EnvelopeEvent:
    __slots__ = ("time", "value")

    def __init__(self, time: float, value: float) -> None:
        self.time, self.value = time, value


class Envelope(LomObject[model.Envelope], wraps=model.Envelope):
    _since = dict.fromkeys(("canonical_parent", "events_in_range", "delete_events_in_range"), (12, 2, 0))

    canonical_parent = child("parent")

    @writes
    def insert_step(self, arg2: float, arg3: float, arg4: float) -> None:
        if not arg3 > 0 or not arg2 > curve.BEFORE_TIME:
            raise RuntimeError("Invalid step")
        step = ((arg2, arg4), (arg2 + arg3, arg4))
        self._node.edit("points", curve.overwritten(self._node.points, arg2, arg2 + arg3, step))

    @reads
    def value_at_time(self, arg2: float) -> float:
        parameter = self._node.parameter
        return curve.value_at(self._node.points, arg2, stepped=bool(parameter and parameter.items))

    @reads
    def events_in_range(self, arg2: float, arg3: float) -> Vector:
        return Vector(EnvelopeEvent(*point) for point in self._node.points[1:] if arg2 <= point[0] <= arg3)

    @writes
    def delete_events_in_range(self, arg2: float, arg3: float) -> None:
        first, *drawn = self._node.points
        self._node.edit("points", (first, *(point for point in drawn if not arg2 <= point[0] <= arg3)))
