"""The reads that the daemon makes unasked, to keep its timeline."""

import time
from typing import Callable, Dict

from .listing import ListingFile
from .requests import Read
from .values import Json


def metered(reads: Dict[str, Callable[[Json], Read]], trace: ListingFile, body: Json) -> Read:
    """Makes an ordinary read, and adds how long it held Live's main thread. If Live dies in it, the trace stays."""
    read, seconds = reads[body["kind"]](body["body"]), 0.0
    while True:
        began = time.perf_counter()
        trace.name((body["kind"],))
        answer = next(read)
        seconds += time.perf_counter() - began
        if answer is not None:
            break
        yield None
    yield '{"seconds":' + repr(seconds) + ',"answer":' + answer + "}"
