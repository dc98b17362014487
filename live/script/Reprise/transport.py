"""Stops the transport without pressing Stop on a Live that is stopped, which would send its start marker to 0."""

import time
from typing import Any

from . import takes

START_SHOWS_SECONDS = 1.0  # Live shows a start only on a later tick


class Transport:
    def __init__(self) -> None:
        self._starting_until = 0.0

    def starting(self) -> None:
        """A step has asked for something that starts playback."""
        self._starting_until = time.monotonic() + START_SHOWS_SECONDS

    def stop(self, song: Any) -> None:
        if song.is_playing or takes.recording(song) or time.monotonic() < self._starting_until:
            song.stop_playing()
        self._starting_until = 0.0


TRANSPORT = Transport()
