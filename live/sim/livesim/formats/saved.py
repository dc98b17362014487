"""The simulator's own format: every node as a JSON object, with the fields that are not at their default."""

from __future__ import annotations

import json
from contextlib import contextmanager
from typing import Any, Iterator, Sequence

from ..model import curve
from ..model.clip import Clip, Note
from ..model.node import Node, living, members
from ..model.song import Song
from .errors import SetError

VERSION = 1
SIGNATURE = b'{"repriseSimulatorSet":'


def _kinds(base: type[Node] = Node) -> dict[str, type[Node]]:
    found = {base.__name__: base}
    for kind in base.__subclasses__():
        found.update(_kinds(kind))
    return found


def owned(node: Node, field: str) -> Sequence[Node]:
    """What a save keeps of a field that holds nodes."""
    if field == "envelopes" and isinstance(node, Clip) and node.life:
        return node.kept_envelopes
    return members(getattr(node, field))


def encode(node: Node) -> dict[str, Any]:
    fields: dict[str, Any] = {"node": type(node).__name__, "serial": node.serial}
    for name, value in node.fields().items():
        if name in node.refers:
            value = value.serial if living(value) else None
        elif name in node.owns and value is not None:
            value = encode(value) if isinstance(value, Node) else [encode(each) for each in owned(node, name)] or ()
        if value != getattr(type(node), name, None):
            fields[name] = value
    return fields


def write(song: Song) -> bytes:
    return json.dumps({"repriseSimulatorSet": VERSION, "song": encode(song)}, separators=(",", ":")).encode()


def _upgrade(saved: dict[str, Any]) -> None:
    """Sets saved before automation had curves say only that a parameter is automated or a clip has an envelope."""
    if saved.pop("automation", 0):
        saved["lane"] = curve.flat(saved.get("value", 0.0))
    for name in ("target", "resting", "steps"):
        saved.pop(name, None)


class _Decoder:
    def __init__(self) -> None:
        self.kinds = _kinds()
        self.nodes: dict[int, Node] = {}

    def node(self, saved: dict[str, Any]) -> Node:
        kind, serial = self.kinds[saved.pop("node")], int(saved.pop("serial"))
        _upgrade(saved)
        node = kind(**{name: self.field(kind, name, value) for name, value in saved.items()})
        node.serial = serial
        self.nodes[serial] = node
        return node

    def field(self, kind: type[Node], name: str, value: Any) -> Any:
        if name in kind.refers or (name == "clip" and value is None):
            return value
        if name in kind.owns:
            return self.node(value) if isinstance(value, dict) else tuple(map(self.node, value))
        if name == "notes":
            return tuple(Note(*note) for note in value)
        default = getattr(kind, name)
        if isinstance(default, tuple):
            return tuple(tuple(each) if isinstance(each, list) else each for each in value)
        if not isinstance(value, (int, float) if isinstance(default, float) else type(default)):
            raise TypeError(name)
        return type(default)(value)


@contextmanager
def _damage_explained() -> Iterator[None]:
    try:
        yield
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError) as error:
        raise SetError(f"the saved Set is damaged ({type(error).__name__}: {error})") from error


def decode(fields: dict[str, Any]) -> Song:
    with _damage_explained():
        decoder = _Decoder()
        song = decoder.node(fields)
        for node in decoder.nodes.values():
            for name in node.refers:
                setattr(node, name, decoder.nodes.get(getattr(node, name)))
        if not isinstance(song, Song) or not song.tracks or not song.scenes:
            raise ValueError("no tracks or scenes")
        if any(len(track.slots) != len(song.scenes) for track in song.tracks):
            raise ValueError("slots do not match scenes")
        return song


def read(data: bytes) -> Song:
    with _damage_explained():
        saved = json.loads(data)
        if saved["repriseSimulatorSet"] != VERSION:
            raise SetError("it was saved by another version of the simulator")
        return decode(saved["song"])
