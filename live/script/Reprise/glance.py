"""The answer to a ping: a count of the changes that a glance at Live has shown. It is a hint, never a proof.

It also tells the steady clock on which the deadlines of writes are given.
"""

import time
from typing import Any, Dict

from . import facts
from .values import Json

TRACKS_PER_GLANCE = 12  # a larger Set is looked over in turns, so that idling costs the same


class Glance:
    def __init__(self, song: Any) -> None:
        self._song = song
        self._changes = 0
        self._first = 0
        self._seen: Dict[int, Any] = {}

    def answer(self, _body: Json) -> Json:
        song, view = self._song, self._song.view
        tracks = song.tracks
        selection = [getattr(each, "_live_ptr", 0) for each in (view.selected_track, view.detail_clip)]
        self._compare(
            -1, (facts.file_path(song), song.is_playing, song.tempo, song.record_mode, len(tracks), selection)
        )
        first = self._first if self._first < len(tracks) else 0
        self._first = first + TRACKS_PER_GLANCE
        self._compare(
            first, [(t._live_ptr, t.name, t.mute, t.solo, t.playing_slot_index) for t in tracks[first : self._first]]
        )
        return {"glance": str(self._changes), "clock": time.monotonic()}

    def _compare(self, part: int, now: Any) -> None:
        self._changes += self._seen.get(part, now) != now
        self._seen[part] = now
