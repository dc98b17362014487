"""Marks the Set with each value that a lease has set and that still stands.

A Set that is saved meanwhile keeps the mark beside the value. So whenever that file is opened, and however
often it has been saved since, it shows which values are left over and which are the producer's own.
A mark is "lease/track tag/fact", with the value. The Set's own facts have no tag.
"""

import contextlib
import json
from typing import Any, Container, Iterable

from . import facts
from .objects import SONG, Objects
from .values import Json, encode

KEY = "reprise.held"
KEPT = 256


def read(song: Any) -> Json:
    with contextlib.suppress(ValueError, TypeError):
        found = json.loads(song.get_data(KEY, "") or "{}")
        if isinstance(found, dict):
            return {mark: value for mark, value in found.items() if mark.count("/") == 2}
    return {}


def put(song: Any, lease_id: str, holds: Iterable[Json]) -> None:
    """Replaces one lease's marks. Failing to must not keep a value from being put back."""
    with contextlib.suppress(RuntimeError, TypeError):
        before = read(song)
        after = {mark: value for mark, value in before.items() if not mark.startswith(lease_id + "/")}
        after.update({"/".join((lease_id, hold["tag"], hold["fact"])): hold["held"] for hold in holds})
        if after != before:
            song.set_data(KEY, encode(dict(list(after.items())[-KEPT:])))


def review(objects: Objects, open_leases: Container[str]) -> bool:
    """Does for leases that are over what an open one does: lets go of what has changed. Returns whether any is left."""
    before = read(objects.song)
    over = {mark: value for mark, value in before.items() if mark.partition("/")[0] not in open_leases}
    changed, borrowed = [], set()
    # A value that a later lease has borrowed in its turn will come back. `put` keeps the latest marks last.
    for mark in reversed(list(before)):
        what = mark.partition("/")[2]
        if mark in over and what not in borrowed and _changed(objects, mark, over[mark]):
            changed.append(mark)
        else:
            borrowed.add(what)
    if changed:
        objects.song.set_data(KEY, encode({mark: value for mark, value in before.items() if mark not in changed}))
    return len(over) > len(changed)


def _changed(objects: Objects, mark: str, value: Any) -> bool:
    _, tag, fact = mark.split("/")
    if fact not in facts.SETTERS["track" if tag else "song"]:
        return False  # a track with no tag cannot be found again
    owners = facts.read(objects, SONG, "tagged:" + tag) if tag else [SONG]
    return all(facts.read(objects, each, fact) not in (value, None) for each in owners)
