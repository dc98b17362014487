"""Opening and saving a Set, in either format. Only the simulator's own files are ever replaced."""

from __future__ import annotations

import glob
import gzip
import itertools
import os
import re
import time
from contextlib import suppress

from ..model.song import Song
from ..process import process
from . import als, annex, saved, write_als
from .errors import SetError

_ANNEX = re.compile(b"<!--" + annex.MARK.encode() + b"([A-Za-z0-9+/=]*)-->")
_BACKUPS = 10


def _is_als(path: str) -> bool:
    return path.lower().endswith(".als")


def _content(path: str) -> bytes:
    if not os.path.isfile(path):
        raise SetError("it is not a file" if os.path.exists(path) else "there is no such file")
    if os.path.getsize(path) > als.MAX_UNPACKED_BYTES:
        raise SetError(f"limit_exceeded: it is larger than {als.MAX_UNPACKED_BYTES >> 20} MiB")
    with open(path, "rb") as file:
        return als.unpack(file)


def read_set(path: str) -> Song:
    """The content decides the format, not the name."""
    content = _content(path)
    if content.startswith(b"{"):
        song = saved.read(content)
    else:
        song, own = als.read(content), _ANNEX.search(content)
        song = annex.complete(song, own.group(1)) if own else song
        song.foreign = not own
    song.file_path = path
    return song


def _is_own(path: str) -> bool:
    try:
        content = _content(path)
    except SetError:
        return False
    return content.startswith(saved.SIGNATURE) or bool(_ANNEX.search(content)) or not (content or _is_als(path))


def check_target(path: str) -> None:
    if not os.path.isdir(os.path.dirname(path)):
        raise SetError("its folder does not exist")
    if os.path.exists(path) and not os.path.isfile(path):
        raise SetError("it is not a file")
    if os.path.exists(path) and not _is_own(path):
        raise SetError("it exists and the simulator did not write it; save under another name")


def save_set(song: Song, path: str) -> None:
    """The name decides the format."""
    real = os.path.realpath(path)
    if not _is_als(path):
        replace(real, saved.write(song))
        return
    song.saves += 1
    root = write_als.document(song, song.saves)
    read = als.song(root)
    replace(real, gzip.compress(write_als.xml(root, annex.write(song, read)), 1), backed_up=True)
    annex.adopt_sources(song, read)


def replace(path: str, content: bytes, backed_up: bool = False) -> None:
    """As in Live, the old file goes to Backup before the new one gets its name, so the path is briefly absent."""
    draft, backup = _write_draft(os.path.dirname(path), content), ""
    try:
        if backed_up and os.path.exists(path):
            backup = _back_up(path)
            if process.quirks["slow-save"]:
                process.block(1.0)
        os.replace(draft, path)
    except OSError:
        os.remove(draft)
        if backup:
            os.replace(backup, path)
        raise


def _write_draft(folder: str, content: bytes) -> str:
    names = (os.path.join(folder, f"AbletonTmp-{os.getpid() + n:04}") for n in itertools.count())
    draft = next(name for name in names if not os.path.lexists(name))
    handle = os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL | getattr(os, "O_BINARY", 0), 0o600)
    try:
        with os.fdopen(handle, "wb") as file:
            file.write(content)
    except OSError:
        os.remove(draft)
        raise
    return draft


def _back_up(path: str) -> str:
    """Saves within one second get the stamps of the seconds that follow, so that names keep their order."""
    folder, name = os.path.split(path)
    stem = os.path.join(folder, "Backup", name[: -len(".als")])
    os.makedirs(os.path.dirname(stem), exist_ok=True)
    older = sorted(glob.glob(glob.escape(stem + " [") + "????-??-?? ??????].als"))
    stamps = (time.localtime(second) for second in itertools.count(int(time.time())))
    names = (stem + time.strftime(" [%Y-%m-%d %H%M%S].als", stamp) for stamp in stamps)
    newest = next((each for each in reversed(older) if _is_own(each)), "")
    backup = next(each for each in names if each > newest and each not in older)
    os.rename(path, backup)
    for each in older[: 1 - _BACKUPS]:
        if _is_own(each):
            with suppress(OSError):
                os.remove(each)
    return backup
