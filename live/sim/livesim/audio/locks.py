"""Files that no other program can open until the Set is closed or Live ends, as on Windows.

Elsewhere nothing locks a file against the superuser. So the audio is kept under a hidden name, and
its path is a link to itself, which fails to open without looking absent. A small process in a
session of its own puts the files back when its input ends, which is also when Live is killed.
"""

from __future__ import annotations

import contextlib
import json
import os
import shutil
import subprocess
import sys

_KEEPER = """
import contextlib, json, os, sys
for hidden, path in [json.loads(line) for line in sys.stdin]:
    with contextlib.suppress(OSError):
        os.replace(hidden, path)
"""


class Locks:
    def __init__(self) -> None:
        self._keeper: subprocess.Popen[bytes] | None = None
        self._hidden: dict[str, str] = {}
        self._handles: list[int] = []

    def content(self, path: str) -> str:
        """Where Live itself reads a file."""
        return self._hidden.get(path, path)

    def hold(self, path: str) -> None:
        folder, name = os.path.split(path)
        self._hidden[path] = os.path.join(folder, f".{name}.held")
        if sys.platform == "win32":
            import _winapi

            shutil.copy2(path, self._hidden[path])  # the lock keeps the simulator out too
            self._handles.append(_winapi.CreateFile(path, _winapi.GENERIC_READ, 0, 0, _winapi.OPEN_EXISTING, 0, 0))
            return
        if self._keeper is None:
            self._keeper = subprocess.Popen(
                [sys.executable, "-I", "-S", "-c", _KEEPER],
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                bufsize=0,
                start_new_session=True,
            )
        assert self._keeper.stdin is not None
        self._keeper.stdin.write(json.dumps([self._hidden[path], path]).encode() + b"\n")
        os.replace(path, self._hidden[path])
        os.symlink(name, path)

    def release(self) -> None:
        if self._keeper:
            self._keeper.communicate()
        if sys.platform == "win32":
            import _winapi

            for handle in self._handles:
                _winapi.CloseHandle(handle)
            for hidden in self._hidden.values():
                with contextlib.suppress(OSError):
                    os.remove(hidden)
        self._keeper, self._hidden, self._handles = None, {}, []
