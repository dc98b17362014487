"""Clip envelopes. They can be drawn and read back, but they move no parameter."""

from __future__ import annotations

from ..model import clip as model
from ..model.parameter import Parameter
from ..model.track import Track
from .binding import LomObject, reads, writes


def target_of(clip: model.Clip, parameter: Parameter) -> str:
    """Names a parameter in a way that still holds on a copy of the track."""
    if parameter.ancestor(Track) is not clip.ancestor(Track):
        raise RuntimeError("The parameter belongs to another track")
    return f"{getattr(parameter.parent, 'class_name', 'Mixer')}/{parameter.name}"


class Envelope(LomObject[model.Envelope], wraps=model.Envelope):
    @writes
    def insert_step(self, arg2: float, arg3: float, arg4: float) -> None:
        self._node.edit("steps", (*self._node.steps, (arg2, arg3, arg4)))

    @reads
    def value_at_time(self, arg2: float) -> float:
        covering = [value for start, length, value in self._node.steps if start <= arg2 < start + length]
        return covering[-1] if covering else self._node.resting
