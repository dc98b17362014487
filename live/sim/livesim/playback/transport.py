"""The playhead: where it starts, loops and jumps."""

from __future__ import annotations

from ..model.beats import PULSES, pulses
from ..model.song import Song
from ..process import process

_GRID_BARS = {1: 8, 2: 4, 3: 2, 4: 1}
_GRID_BEATS = {5: 2, 6: 4 / 3, 7: 1, 8: 2 / 3, 9: 1 / 2, 10: 1 / 3, 11: 1 / 4, 12: 1 / 6, 13: 1 / 8}


class Transport:
    def __init__(self, song: Song) -> None:
        self._song = song
        self.playing = False
        self.position = pulses(song.start_time)  # in the Arrangement
        self.elapsed = 0  # never jumps or loops
        self.started = -1
        self.counting_in_until = 0
        self._stopped_at = self.position
        self._waiting_jump: tuple[int, float] | None = None  # when, and where to

    @property
    def counting_in(self) -> bool:
        return self.playing and self.elapsed < self.counting_in_until

    @property
    def records(self) -> bool:
        """Whether the Arrangement is being recorded at the playhead."""
        song = self._song
        early = song.punch_in and self.position < pulses(song.loop_start)
        late = song.punch_out and self.position >= pulses(song.loop_end)
        return self.playing and song.record_mode and not early and not late

    def start(self) -> None:
        """Starts at the start marker, or at its bar line if a Session clip is launched. Those clips start anew."""
        song = self._song
        self.position = pulses(song.start_time)
        if any(track.playing for track in song.tracks):
            self.position -= self.position % pulses(song.bar)
        self.started, self.playing, self._waiting_jump = self.elapsed, True, None
        song.launcher.rewind()
        process.revision += 1

    def resume(self) -> None:
        """Goes on from where playback stopped, wherever the playhead has been put since."""
        if not self.playing:
            self.position, self.playing = self._stopped_at, True
            process.revision += 1

    def stop(self) -> None:
        if self.playing:
            self._stopped_at = self.position
        self.playing, self._waiting_jump = False, None
        self._song.put("record_mode", False)
        self._song.launcher.halt()

    def press_stop(self) -> None:
        """The Stop button, whose second press returns to the beginning."""
        if not self.playing:
            self._move_marker(0.0)
        self.stop()

    def jump(self, beats: float) -> None:
        self.position = max(0, pulses(beats))
        process.revision += 1

    def jump_to_cue(self, beats: float) -> None:
        if not self.playing:
            self._move_marker(beats)
        else:
            self._waiting_jump = (self.boundary(self._song.quantization), beats)
            self._jump_if_due()

    def _move_marker(self, beats: float) -> None:
        self._song.put("start_time", beats)
        self.position = self._stopped_at = pulses(beats)

    def _jump_if_due(self) -> None:
        if self._waiting_jump and self._waiting_jump[0] <= self.elapsed:
            self.jump(self._waiting_jump[1])
            self._waiting_jump = None

    def boundary(self, quantization: int) -> int:
        """When, in elapsed time, something that is launched now takes effect. Grids count from song time 0."""
        grid = pulses(self._song.bar * _GRID_BARS.get(quantization, 0) or _GRID_BEATS.get(quantization, 0))
        if not grid or not self.playing or self.started == self.elapsed:
            return self.elapsed
        return self.elapsed + min(-self.position % grid, self._until_loop_end() or grid)

    def _until_loop_end(self) -> int | None:
        left = pulses(self._song.loop_end) - self.position
        return left if self._song.loop and left > 0 else None

    def _until_next_event(self) -> int | None:
        song = self._song
        waits = [self._until_loop_end(), song.launcher.until_next_event()]
        if self._waiting_jump:
            waits.append(self._waiting_jump[0] - self.elapsed)
        if song.record_mode:
            waits += [pulses(punch) - self.position for punch in (song.loop_start, song.loop_end)]
        return min((wait for wait in waits if wait and wait > 0), default=None)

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
            step = min(step, self._until_next_event() or step)
            launcher.takes.record(step)
            self.elapsed += step
            self.position = pulses(self._song.loop_start) if step == self._until_loop_end() else self.position + step
            self._jump_if_due()
            seconds -= step / per_second
            launcher.settle()
