"""Adds to the simulator's record what the judge needs to know of each call, and changes nothing in Live.

A call gains the `write` or `lease` that made it. Those are read from the call stack, so they owe nothing
to the receipts or the log of the script under test. Each id that the script gives out is recorded with
the object that it was given for. After each change, a `truth` event says what the changed tracks hold.
"""

from __future__ import annotations

import sys
import time
from typing import Any

from livesim.model.track import Track
from livesim.process import process

from . import truth

_write = process.record.write
_objects: Any = sys.modules["Reprise.objects"].Objects
_give_id = _objects.id
_given: set[tuple[str, int]] = set()


def _authors() -> dict[str, str]:
    found = {}
    frame: Any = sys._getframe()
    while frame is not None:
        module = frame.f_globals.get("__name__")
        if module == "Reprise.writes" and "write" in frame.f_locals:
            found["write"] = frame.f_locals["write"]["id"]
        elif module == "Reprise.lease" and "self" in frame.f_locals:
            found["lease"] = frame.f_locals["self"].id
        frame = frame.f_back
    return found


def _tell_truth(now: float) -> None:
    changed = truth.news()
    if changed:
        _write("truth", time=now, script=process.script, holds=changed)


def _record(event: str, **fields: Any) -> None:
    if event in ("call", "crash"):
        fields.update(_authors())
    if fields.get("member") == "Song.duplicate_track" and "error" not in fields:
        fields["source"] = process.song.tracks[fields["args"][0]].serial
    if fields.get("member") == "DeviceParameter.value":
        devices = (device for track in process.song.tracks for device in track.devices)
        owners = (each.serial for each in devices if any(knob.serial == fields["serial"] for knob in each.parameters))
        fields["device"] = next(owners, 0)
    now = time.time()
    _write(event, time=now, **fields)
    if fields.get("changes"):
        _tell_truth(now)


def _id(objects: Any, kind: str, wrapper: Any) -> str:
    given: str = _give_id(objects, kind, wrapper)
    node = wrapper._node
    if (given, node.serial) not in _given:
        _given.add((given, node.serial))
        track = node.ancestor(Track)
        _write("id", id=given, serial=node.serial, name=node.label, track=track.serial if track else 0)
    return given


process.record.write = _record
_objects.id = _id


def create_instance(_c_instance: Any) -> None:
    _tell_truth(time.time())
