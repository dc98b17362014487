"""The simulator's own format: every node as a JSON object, with the fields that it has set."""

from __future__ import annotations

import json
import os
import tempfile
from typing import Any

from ..model import curve
from ..model.clip import Note
from ..model.node import Node
from ..model.song import Song
from .errors import SetError

VERSION = 1
SIGNATURE = b'{"repriseSimulatorSet":'


def _kinds(base: type[Node] = Node) -> dict[str, type[Node]]:
    found = {base.__name__: base}
    for kind in base.__subclasses__():
        found.update(_kinds(kind))
    return found


def _encode(node: Node) -> dict[str, Any]:
    fields = node.fields()
    for name, value in fields.items():
        if name in node.refers:
            fields[name] = value.serial if value and value.life else None
        elif name in node.owns and value is not None:
            fields[name] = _encode(value) if isinstance(value, Node) else [_encode(each) for each in value]
    return {"node": type(node).__name__, "serial": node.serial, **fields}


def check_target(path: str) -> None:
    """Only an empty file or one of the simulator's own is ever replaced."""
    if not os.path.isdir(os.path.dirname(path)):
        raise SetError("its folder does not exist")
    if os.path.exists(path):
        if path.lower().endswith(".als"):
            raise SetError("the simulator never overwrites an .als; save under another name")
        if not os.path.isfile(path):
            raise SetError("it is not a file")
        with open(path, "rb") as file:
            if not SIGNATURE.startswith(file.read(len(SIGNATURE))):
                raise SetError("it exists and is not a simulator Set; save under another name")


def write(song: Song, path: str) -> None:
    text = json.dumps({"repriseSimulatorSet": VERSION, "song": _encode(song)}, separators=(",", ":"))
    handle, draft = tempfile.mkstemp(dir=os.path.dirname(path), prefix=".saving-")
    try:
        with os.fdopen(handle, "wb") as file:
            file.write(text.encode())
            file.flush()
            os.fsync(handle)
        os.replace(draft, path)
    except OSError:
        os.remove(draft)
        raise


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


def read(data: bytes) -> Song:
    try:
        saved = json.loads(data)
        if saved["repriseSimulatorSet"] != VERSION:
            raise SetError("it was saved by another version of the simulator")
        decoder = _Decoder()
        song = decoder.node(saved["song"])
        for node in decoder.nodes.values():
            for name in node.refers:
                setattr(node, name, decoder.nodes.get(getattr(node, name)))
        if not isinstance(song, Song) or not song.tracks or not song.scenes:
            raise ValueError("no tracks or scenes")
        if any(len(track.slots) != len(song.scenes) for track in song.tracks):
            raise ValueError("slots do not match scenes")
        return song
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError) as error:
        raise SetError(f"the saved Set is damaged ({type(error).__name__}: {error})") from error
