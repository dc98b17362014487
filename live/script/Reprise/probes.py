"""The script's own ticks, and what only a self-test asks about: note ids, and what is left of a deleted object."""

import time
from typing import Any, List

from .objects import Objects, alive
from .values import Json

SCRATCH_KEY = "reprise.scratch"  # a copy is tagged afresh at once, so its tag cannot show what it inherited


class Pulse:
    """Counts Live's callbacks. Only differences mean anything, so it may outlive a Set."""

    def __init__(self) -> None:
        self.timers = 0
        self.displays = 0
        # How long before this callback the one before it began.
        self.gap = 0.0
        self._began = time.perf_counter()

    def begin(self) -> None:
        now = time.perf_counter()
        self.gap, self._began = now - self._began, now

    def read(self) -> Json:
        now = time.perf_counter()
        return {"timers": self.timers, "displays": self.displays, "seconds": now, "spent": now - self._began}


PULSE = Pulse()


def note_ids(track: Any) -> List[int]:
    return sorted(note.note_id for note in track.clip_slots[0].clip.get_all_notes_extended())


def remains(objects: Objects, _song: Any, ids: str) -> Any:
    """How the wrappers of two deleted objects behave."""
    first, second = (objects.last_wrapper(each) for each in ids.split(","))
    if first is None or second is None:
        return None
    try:
        readable = isinstance(first._live_ptr, int)
    except (RuntimeError, TypeError):
        readable = False
    return {"dead": not alive(first) and not alive(second), "readable": readable, "equal": bool(first == second)}
