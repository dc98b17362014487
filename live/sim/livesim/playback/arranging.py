"""Arrangement Record: every armed track records over its clips."""

from __future__ import annotations

from ..model import placing
from ..model.beats import PULSES
from ..model.song import Song
from .takes import Take, Takes


class ArrangementRecorder:
    """A take becomes a clip when it ends: at the stop, the punch-out, a disarm or a jump of the playhead."""

    def __init__(self, song: Song, takes: Takes) -> None:
        self._song, self._takes = song, takes
        self._starts: dict[Take, int] = {}

    def settle(self) -> None:
        transport = self._song.transport
        if not self._starts and not self._song.record_mode:
            return
        armed = [track for track in self._song.tracks if track.records and not track.frozen and transport.records]
        for take, start in list(self._starts.items()):
            if take.track not in armed or transport.position != start + transport.elapsed - take.began:
                self._end(take)
        for track in armed:
            if not any(take.track is track for take in self._starts):
                self._starts[self._takes.begin_in_arrangement(track)] = transport.position

    def _end(self, take: Take) -> None:
        start = self._starts.pop(take)
        self._takes.end(take)
        if take.track.life and not take.track.frozen and self._song.transport.elapsed > take.began:
            take.clip.looping = False
            placing.arrange(take.track, take.clip, start / PULSES)
