"""Marks the Set with each lease that holds a value in it.

A Set that is saved meanwhile keeps the mark beside the value. So whenever that file is opened,
and however often it has been saved since, it shows whose values it may still have.
"""

import contextlib
from typing import Any, List

KEY = "reprise.leases"
KEPT = 16


def read(song: Any) -> List[str]:
    value = song.get_data(KEY, "")
    return value.split() if isinstance(value, str) else []


def add(song: Any, lease_id: str) -> None:
    with contextlib.suppress(RuntimeError):  # the file's time tells the same, until it is saved again
        marked = read(song)
        if lease_id not in marked:
            song.set_data(KEY, " ".join([*marked, lease_id][-KEPT:]))


def remove(song: Any, lease_id: str) -> None:
    with contextlib.suppress(RuntimeError, TypeError):  # the Set may have closed
        song.set_data(KEY, " ".join(each for each in read(song) if each != lease_id))
