"""Opening a Set, whichever format it is in."""

from __future__ import annotations

import os

from ..model.song import Song
from . import als, saved
from .errors import SetError


def read_set(path: str) -> Song:
    """The content decides the format, not the name."""
    if not os.path.isfile(path):
        raise SetError("it is not a file" if os.path.exists(path) else "there is no such file")
    if os.path.getsize(path) > als.MAX_UNPACKED_BYTES:
        raise SetError(f"limit_exceeded: it is larger than {als.MAX_UNPACKED_BYTES >> 20} MiB")
    with open(path, "rb") as file:
        start = file.read(len(saved.SIGNATURE))
        song = saved.read(start + file.read()) if start.startswith(b"{") else als.read(file)
    song.file_path = path
    return song
