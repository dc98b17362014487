"""Musical time. It is counted in whole pulses, so that it never depends on how ticks fall."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..process import process

if TYPE_CHECKING:
    from .song import Song

PULSES = 705_600_000  # to a beat; divisible by every grid
LONGEST_BEATS = 1576800
_GRID_BARS = {1: 8, 2: 4, 3: 2, 4: 1}
_GRID_BEATS = {5: 2, 6: 4 / 3, 7: 1, 8: 2 / 3, 9: 1 / 2, 10: 1 / 3, 11: 1 / 4, 12: 1 / 6, 13: 1 / 8}


def pulses(beats: float) -> int:
    return round(beats * PULSES)


class Transport:
    def __init__(self, song: Song) -> None:
        self._song = song
        self.playing = False
        self.position = 0  # in the Arrangement
        self.elapsed = 0  # never jumps or loops
        self.started = -1
        self.counting_in_until = 0

    @property
    def counting_in(self) -> bool:
        return self.playing and self.elapsed < self.counting_in_until

    def start(self, beats: float | None = None) -> None:
        """Starts at `beats`, with Session clips from their beginnings, or else continues."""
        if beats is not None:
            self.position = pulses(beats)
            self.started = self.elapsed
            self._song.launcher.rewind()
        self.playing = True
        process.revision += 1

    def stop(self) -> None:
        self.playing = False
        self._song.put("record_mode", False)
        self._song.launcher.halt()

    def jump(self, beats: float) -> None:
        self.position = max(0, pulses(beats))
        process.revision += 1

    def boundary(self, quantization: int) -> int:
        """When, in elapsed time, something that is launched now takes effect."""
        grid = pulses(self._song.bar * _GRID_BARS.get(quantization, 0) or _GRID_BEATS.get(quantization, 0))
        if not grid or not self.playing or self.started == self.elapsed:
            return self.elapsed
        return self.elapsed + min(-self.position % grid, self._until_loop_end() or grid)

    def _until_loop_end(self) -> int | None:
        left = pulses(self._song.loop_start + self._song.loop_length) - self.position
        return left if self._song.loop and left > 0 else None

    def advance(self, seconds: float) -> None:
        """Plays for a while, in stretches within which nothing is launched and nothing jumps."""
        launcher = self._song.launcher
        launcher.settle()
        if process.quirks["no-audio-device"]:
            return
        while self.playing:
            per_second = self._song.tempo.value / 60 * PULSES
            step = round(seconds * per_second)
            if step <= 0:
                return
            to_loop_end = self._until_loop_end()
            step = min(step, to_loop_end or step, launcher.until_next_event() or step)
            launcher.takes.record(step)
            self.elapsed += step
            self.position = pulses(self._song.loop_start) if step == to_loop_end else self.position + step
            seconds -= step / per_second
            launcher.settle()
