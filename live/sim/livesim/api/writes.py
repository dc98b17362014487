"""What surrounds every call that changes Live: the refusal inside listeners, the record, then the listeners."""

from __future__ import annotations

from typing import Any, Callable

from ..model.node import Node, members
from ..model.track import Track
from ..process import process
from .watches import watches

_MAX_ITEMS = 32


def write(node: Node, member: str, args: list[Any], action: Callable[[], Any], read: Any = None) -> Any:
    if process.refusal:
        raise RuntimeError(process.refusal)
    try:
        return _recorded(node, member, args, action, read) if process.record.kept else action()
    finally:
        if process.after_write:
            process.after_write(process.script, member)
        watches.after_write(undoing=member in ("Song.undo", "Song.redo"))


def _recorded(node: Node, member: str, args: list[Any], action: Callable[[], Any], read: Any) -> Any:
    record_own_changes()
    line = {"script": process.script, "callback": process.callback, "member": member, **_target(node)}
    line["args"] = [_plain(arg) for arg in args]
    if read:
        line["old"] = _plain(read(node))
    try:
        return action()
    except Exception as error:
        line["error"] = f"{type(error).__name__}: {error}"
        raise
    finally:
        if read:
            line["new"] = _plain(read(node))
        process.record.write("call", changes=_take_changes(), **line)


def record_own_changes() -> None:
    """Records what changed outside any call: on a later tick, or by the producer's mouse."""
    if process.changes:
        process.record.write("change", script=process.script, callback=process.callback, changes=_take_changes())


def _take_changes() -> list[dict[str, Any]]:
    changes, process.changes = process.changes, []
    return [
        {**_target(node), "field": field, **_difference(node, field, old, new)} for node, field, old, new in changes
    ]


def _difference(node: Node, field: str, old: Any, new: Any) -> dict[str, Any]:
    if field not in node.owns:
        return {"old": _plain(old), "new": _plain(new)}
    before, after = members(old), members(new)
    return {
        "added": [each.serial for each in after if each not in before],
        "removed": [each.serial for each in before if each not in after],
    }


def _target(node: Node) -> dict[str, Any]:
    track = node.ancestor(Track)
    return {"serial": node.serial, "name": node.label, "track": track.serial if track else 0}


def _plain(thing: Any) -> Any:
    thing = getattr(thing, "_node", thing)
    if isinstance(thing, Node):
        return {"serial": thing.serial, "name": thing.label}
    if isinstance(thing, (tuple, list)):
        return [_plain(each) for each in thing] if len(thing) <= _MAX_ITEMS else {"count": len(thing)}
    if isinstance(thing, dict):
        return {str(key): _plain(each) for key, each in thing.items()}
    if isinstance(thing, float) and thing - thing != 0:
        return repr(thing)  # JSON has no NaN or infinity
    return thing
