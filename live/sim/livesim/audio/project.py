"""Where recordings are put, and what they are called."""

from __future__ import annotations

import itertools
import os
import re
import shutil
import tempfile
import time

from ..process import process
from .locks import Locks


def _stamp() -> str:
    return time.strftime("%Y-%m-%d %H%M%S")


def _recorded(project: str) -> str:
    folder = os.path.join(project, "Samples", "Recorded")
    os.makedirs(folder, exist_ok=True)
    return folder


class Project:
    """An unsaved Set records into a temporary project. So does one from real Live, whose folder is the user's."""

    def __init__(self) -> None:
        self.locks = Locks()
        self._temporary = ""

    def _folder(self, set_path: str) -> str:
        if set_path:
            return _recorded(os.path.dirname(set_path))
        if not self._temporary:
            self._temporary = os.path.join(tempfile.mkdtemp(prefix="Live Recordings "), f"{_stamp()} Temp Project")
        return _recorded(self._temporary)

    def new_file(self, set_path: str, track_name: str, suffix: str) -> str:
        folder = self._folder(set_path)
        stem = re.sub(r'[\x00-\x1f\\/:*?"<>|]', "_", track_name).encode(errors="replace")[:160].decode(errors="ignore")
        names = os.listdir(folder)
        number = next(n for n in itertools.count(1) if not any(name.startswith(f"{stem} {n:04} [") for name in names))
        path = os.path.join(folder, f"{stem} {number:04} [{_stamp()}]{suffix}")
        open(path, "xb").close()
        return path

    def is_temporary(self, path: str) -> bool:
        return bool(self._temporary) and path.startswith(self._temporary) and os.path.lexists(path)

    def copy_in(self, path: str, set_path: str) -> str:
        copy = os.path.join(_recorded(os.path.dirname(set_path)), os.path.basename(path))
        while os.path.lexists(copy):
            copy = "{}-1{}".format(*os.path.splitext(copy))
        shutil.copy2(self.locks.content(path), copy)
        if process.quirks["locked-takes"]:
            self.locks.hold(copy)
        return copy

    def let_go(self, path: str) -> None:
        if not process.quirks["save-copies-takes"] and not process.quirks["locked-takes"]:
            os.remove(path)
