"""Live.Base.Timer."""

from __future__ import annotations

import weakref
from typing import Callable

from ..process import TICK_SECONDS, process
from .binding import convert

# Live keeps no reference, so a timer that its script lets go of stops.
_timers: list[weakref.ref[Timer]] = []


class Timer:
    __slots__ = ("__weakref__", "_callback", "_due", "_repeat", "_script", "_seconds")

    def __init__(
        self, callback: Callable[[], object], interval: int, repeat: bool = False, start: bool = False
    ) -> None:
        self._callback, self._repeat, self._script = callback, repeat, process.script
        self._seconds: float = convert("int", interval, "Timer.__init__") / 1000
        self._due: float | None = None
        _timers.append(weakref.ref(self, _forget))
        if start:
            self.start()

    @property
    def running(self) -> bool:
        return self._due is not None

    def start(self) -> None:
        if self._due is None:
            self.restart()

    def restart(self) -> None:
        # Timers run on ticks, so the shortest is due on every one however unevenly they fall.
        self._due = process.now + self._seconds - TICK_SECONDS * (1 if self._seconds <= TICK_SECONDS else 0.5)

    def stop(self) -> None:
        self._due = None


def _forget(reference: weakref.ref[Timer]) -> None:
    _timers[:] = [each for each in _timers if each is not reference]


def forget_timers() -> None:
    _timers.clear()


def run_timers(is_served: Callable[[str], bool]) -> None:
    for reference in list(_timers):
        timer = reference()
        if timer and timer._due is not None and timer._due <= process.now and is_served(timer._script):
            (timer.restart if timer._repeat else timer.stop)()
            returned, _ = process.call(timer._script, timer._callback, timer=True)
            if not returned:
                timer.stop()
