"""Live's own crash recovery: the Set as it was last opened or saved, and a replay of the undo history since."""

from __future__ import annotations

import json
import os
from contextlib import suppress
from typing import Any

from ..model.node import Node, members
from ..model.song import Song
from ..model.track import Track
from ..process import process
from . import annex, files, saved
from .errors import SetError

_SIGNATURE = b'{"repriseSimulatorRecovery":'
# What changes without an undo step, and so is not replayed.
_NOT_IN_HISTORY = frozenset(
    ("arm", "solo", "monitoring", "data", "folded", "loop", "view", "metronome", "punch_in", "punch_out", "saves")
)


class Recovery:
    """Keeps a file up to date while Live runs, and removes it when Live ends in order."""

    def __init__(self, path: str) -> None:
        self._path = os.path.abspath(path)
        self._base: dict[str, Any] = {}
        self._written: tuple[object, int] | None = None

    def found(self) -> tuple[Song, Song] | None:
        """What a crash left: the Set to open, and the one that the replay leads to."""
        if not os.path.lexists(self._path):
            return None
        with open(self._path, "rb") as file:
            content = file.read()
        if not content.startswith(_SIGNATURE):
            raise SetError("it exists and is not the simulator's recovery file")
        kept = json.loads(content)
        base, last = saved.decode(kept["base"]), saved.decode(kept["last"])
        with suppress(SetError, OSError):
            annex.adopt_sources(base, files.read_set(kept["path"]))
        base.file_path = "" if process.quirks["recovery-forgets-path"] else kept["path"]
        base.foreign = kept["foreign"]
        return base, last

    def begin(self, song: Song) -> None:
        self._base, self._written = saved.encode(song), None

    def update(self, song: Song) -> None:
        state = (process.history, process.history.changes)
        if state == self._written:
            return
        self._written, last = state, saved.encode(song)
        known = {each["serial"] for each in self._base["tracks"] + self._base.get("returns", [])}
        for track, fields in zip(song.tracks + song.returns, last["tracks"] + last.get("returns", [])):
            if track.serial not in known:
                _as_created(track, fields)
        kept = {"path": song.file_path, "foreign": song.foreign, "base": self._base, "last": last}
        try:
            files.replace(self._path, json.dumps({"repriseSimulatorRecovery": 1, **kept}).encode())
        except OSError as error:
            process.log(f"Cannot keep the undo history: {error}")

    def end(self) -> None:
        with suppress(OSError):
            os.remove(self._path)


def _as_created(track: Track, fields: dict[str, Any]) -> None:
    fields.update(arm=track.created_armed, solo=False, monitoring=1)
    if not process.quirks["recovery-keeps-data"]:
        fields["data"] = track.first_data


def replay(song: Song, last: Song) -> None:
    """Edits the open Set until it is like `last`, in all that the undo history holds."""
    own = {node.serial: node for node in song.walk()}
    for node in list(last.walk()):
        for field in node.refers:
            other = getattr(node, field)
            setattr(node, field, own.get(other.serial, other) if other else None)
    for node in list(last.walk()):
        twin = own.get(node.serial)
        for field in node.owns if twin is None else ():
            setattr(node, field, _among(own, getattr(node, field)))
        if twin is not None and twin is not song.view:
            _replay_fields(twin, node, own)
    process.history.end()


def _among(own: dict[int, Node], value: Any) -> Any:
    nodes = tuple(own.get(each.serial, each) for each in members(value))
    return nodes if isinstance(value, tuple) else nodes[0] if nodes else None


def _replay_fields(node: Node, last: Node, own: dict[int, Node]) -> None:
    for field in sorted({*node.fields(), *last.fields()}):
        value = getattr(last, field)
        if field == "data" and process.quirks["recovery-keeps-data"]:
            node.put(field, value)
        elif field not in _NOT_IN_HISTORY and (field != "start_time" or not isinstance(node, Song)):
            node.edit(field, _among(own, value) if field in node.owns else value)
