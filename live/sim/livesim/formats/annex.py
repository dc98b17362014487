"""What an .als has no place for, which the simulator adds to its own as a comment.

It is the difference between the Set and what the XML alone reads as: serials, the names and units of
parameters, the selection. Real Live would drop it, so it also tells which files are the simulator's own.
"""

from __future__ import annotations

import base64
import json
import zlib
from typing import Any

from ..model.node import Node
from ..model.song import Song
from . import saved

MARK = "reprise-simulator "
_MAX_BYTES = 256 << 20


def _pairs(read: Any, true: Any) -> list[tuple[Any, Any]] | None:
    """The nodes of an owned field side by side, if they are alike in number and kind."""
    reads, trues = (each if isinstance(each, list) else [each] for each in (read, true))
    if len(reads) != len(trues) or not all(isinstance(each, dict) for each in reads + trues):
        return None
    return list(zip(reads, trues)) if [each["node"] for each in reads] == [each["node"] for each in trues] else None


def _difference(read: dict[str, Any], true: dict[str, Any]) -> list[Any]:
    """The fields to set, those to drop, and the differences of the nodes inside."""
    changed, inside = {}, {}
    for name, value in true.items():
        pairs = _pairs(read.get(name), value)
        if pairs:
            inside[name] = [_difference(*pair) for pair in pairs]
        elif read.get(name) != value:
            changed[name] = value
    return [changed, [name for name in read if name not in true], inside]


def _apply(read: dict[str, Any], difference: list[Any]) -> None:
    changed, dropped, inside = difference
    for name, differences in inside.items():
        nodes = read[name] if isinstance(read[name], list) else [read[name]]
        if len(nodes) != len(differences):
            raise LookupError(name)
        for node, each in zip(nodes, differences):
            _apply(node, each)
    for name in dropped:
        read.pop(name, None)
    read.update(changed)


def write(song: Song, read: Song) -> str:
    text = json.dumps(_difference(saved.encode(read), saved.encode(song)), separators=(",", ":"))
    return MARK + base64.b64encode(zlib.compress(text.encode(), 1)).decode()


def complete(read: Song, comment: bytes) -> Song:
    """If the XML has been given another shape since, by hand, it is read as any other .als."""
    fields = saved.encode(read)
    try:
        _apply(fields, json.loads(zlib.decompressobj().decompress(base64.b64decode(comment), _MAX_BYTES)))
    except (LookupError, ValueError, TypeError, zlib.error):
        return read
    song = saved.decode(fields)
    adopt_sources(song, read)
    return song


def adopt_sources(node: Node, read: Node) -> None:
    """Gives each node the element that its twin was read from, which its next save starts from."""
    if read.source is not None:
        node.source, node.copied = read.source, False
    for field in node.owns:
        own, twins = saved.owned(node, field), saved.owned(read, field)
        for each, twin in zip(own, twins) if len(own) == len(twins) else ():
            adopt_sources(each, twin)
