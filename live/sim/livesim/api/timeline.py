"""Places in the Arrangement as a script sets and reads them: the playhead, the start marker, the loop and cues."""

from __future__ import annotations

from ..model import song as model
from ..model.beats import LONGEST_BEATS, PULSES
from ..process import process
from .binding import LomObject, child, value, writes


def position(song: model.Song) -> float:
    return song.transport.position / PULSES


def seek(song: model.Song, beats: float) -> None:
    if not 0 <= beats <= LONGEST_BEATS:
        raise RuntimeError("Invalid song time")
    process.later(lambda: song.transport.jump(beats))


def jump_to_cue(song: model.Song, beats: float) -> None:
    process.later(lambda: song.transport.jump_to_cue(beats))


def _check_within(song: model.Song, what: str, start: float, length: float = 0.0) -> None:
    if not 0 <= start <= start + length <= song.length:
        raise RuntimeError(f"Cannot set the {what} behind the song length")


def set_start_time(song: model.Song, beats: float) -> None:
    _check_within(song, "start time", beats)
    song.put("start_time", beats)


def set_loop_start(song: model.Song, beats: float) -> None:
    _check_within(song, "loop start", beats, song.loop_length)
    song.edit("loop_start", beats)


def set_loop_length(song: model.Song, beats: float) -> None:
    _check_within(song, "loop end", song.loop_start, beats)
    if beats < model.SHORTEST_LOOP and process.quirks["short-loop-raises"]:
        raise RuntimeError("Invalid loop length")
    song.edit("loop_length", max(beats, model.SHORTEST_LOOP))


class BeatTime:
    def __init__(self) -> None:
        self.bars = self.beats = self.sub_division = self.ticks = 0

    def __str__(self) -> str:
        return f"{self.bars:03}.{self.beats:02}.{self.sub_division:02}.{self.ticks:03}"


def beat_time(song: model.Song, beats: float, first: int = 1) -> BeatTime:
    time = BeatTime()
    bars, rest = divmod(round(beats * 240), round(song.bar * 240))
    whole, rest = divmod(rest, 960 // song.denominator)
    time.bars, time.beats, time.sub_division, time.ticks = (n + first for n in (bars, whole, *divmod(rest, 60)))
    return time


def _rename_cue(cue: model.CuePoint, name: str) -> None:
    if process.quirks.version < (12, 1):
        raise AttributeError("can't set attribute")
    cue.edit("name", name)


class CuePoint(LomObject[model.CuePoint], wraps=model.CuePoint):
    _listenable = "name time"

    canonical_parent = child("parent")
    name = value("name", "str", _rename_cue)
    time = value("time")

    @writes
    def jump(self) -> None:
        jump_to_cue(self._node.parent, self._node.time)
