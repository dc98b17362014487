"""The reads that the daemon makes unasked, to keep its timeline."""

import os
import time
from typing import Callable, Dict

from .listing import ListingFile
from .requests import Read
from .values import Json

# Time in which the system ran something else is not the read's. Windows counts a thread's own time only in
# steps of 16 ms, and Live 11 on macOS cannot count it, so there the whole wait is charged.
_spent = time.perf_counter if os.name == "nt" else getattr(time, "thread_time", time.perf_counter)


def metered(reads: Dict[str, Callable[[Json], Read]], trace: ListingFile, body: Json) -> Read:
    """Makes an ordinary read, and adds how long it held Live's main thread. If Live dies in it, the trace stays."""
    read, seconds = reads[body["kind"]](body["body"]), 0.0
    while True:
        began = _spent()
        trace.name((body["kind"],))
        answer = next(read)
        seconds += _spent() - began
        if answer is not None:
            break
        yield None
    yield '{"seconds":' + repr(seconds) + ',"answer":' + answer + "}"
