"""The reads that the daemon makes unasked, to keep its timeline."""

import os
import time
from typing import Callable, Dict, Tuple

from .listing import ListingFile
from .requests import Read
from .values import Json

# Windows counts a thread's own time only in steps of this length.
THREAD_TIME_STEP = 0.016 if os.name == "nt" else 0.0


def _clocks() -> Tuple[float, float]:
    """The time, and the thread's own. Live 11 on macOS cannot count that, so there the whole wait is charged."""
    return time.perf_counter(), getattr(time, "thread_time", time.perf_counter)()


def _spent_since(began: Tuple[float, float]) -> float:
    """Time in which the system ran something else is not the read's."""
    now = _clocks()
    return min(now[0] - began[0], now[1] - began[1] + THREAD_TIME_STEP)


def metered(reads: Dict[str, Callable[[Json], Read]], trace: ListingFile, body: Json) -> Read:
    """Makes an ordinary read, and adds how long it held Live's main thread. If Live dies in it, the trace stays."""
    read, seconds = reads[body["kind"]](body["body"]), 0.0
    while True:
        began = _clocks()
        trace.name((body["kind"],))
        answer = next(read)
        seconds += _spent_since(began)
        if answer is not None:
            break
        yield None
    yield '{"seconds":' + repr(seconds) + ',"answer":' + answer + "}"
