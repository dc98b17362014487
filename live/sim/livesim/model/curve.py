"""The breakpoints of a lane or an envelope. Lines join them, and two at one time make a step."""

from __future__ import annotations

import bisect
import math
from typing import Tuple

Curve = Tuple[Tuple[float, float], ...]  # beats, value

# Every curve of Live's begins with a point here, which holds the value before the first drawn one.
BEFORE_TIME = -63072000.0


def flat(value: float) -> Curve:
    return ((BEFORE_TIME, value), (0.0, value))


def value_at(curve: Curve, time: float, stepped: bool = False) -> float:
    following = bisect.bisect_right(curve, (time, math.inf))
    t0, v0 = curve[max(0, following - 1)]
    if stepped or following in (0, len(curve)) or t0 == BEFORE_TIME:
        return v0
    t1, v1 = curve[following]
    return v0 + (v1 - v0) * (time - t0) / (t1 - t0)


def overwritten(curve: Curve, start: float, end: float, points: Curve) -> Curve:
    """The curve with `points` in the place of what it had from `start` to `end`."""
    before, after = (p for p in curve if p[0] < start), (p for p in curve if p[0] > end)
    return (*before, (start, value_at(curve, start - 1e-9)), *points, (end, value_at(curve, end)), *after)


def held_from(curve: Curve, time: float, value: float) -> Curve:
    """The curve with a step to `value` at `time`."""
    before, after = (p for p in curve if p[0] < time), (p for p in curve if p[0] > time)
    return (*before, (time, value_at(curve, time - 1e-9)), (time, value), *after)


def moved(curve: Curve, origin: float, start: float, end: float) -> Curve:
    """The part of the curve from `origin` on that fits between `start` and `end`, placed there."""
    last = origin + end - start
    inside = ((time - origin + start, value) for time, value in curve if origin < time < last)
    return ((start, value_at(curve, origin)), *inside, (end, value_at(curve, last - 1e-9)))
