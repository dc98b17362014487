"""The receipt log: a JSON object to a line, by which the daemon judges once this instance is gone.

Lines are handed to the system but not synced, as that would stall Live. So they survive
Live's death, while a power cut may lose some, and the daemon allows for that.
"""

import contextlib
import os
import time

from .values import Json, encode


class ReceiptLog:
    def __init__(self, path: str) -> None:
        self._path = path
        self._torn = False
        self._began = 0
        self._create = os.O_CREAT
        try:
            self.append("opened", {})
        except OSError:
            # On a full disk the script tries again and again, each time under a new name.
            with contextlib.suppress(OSError):
                os.remove(path)
            raise
        # A log that has vanished is not started again: it would pass for the whole story.
        self._create = 0

    def append(self, event: str, fields: Json) -> None:
        """Raises OSError unless the whole line was written."""
        line = (("\n" if self._torn else "") + encode({"event": event, "at": time.time(), **fields}) + "\n").encode()
        # Opened for each line, since Live has been seen to close a script's files.
        descriptor = os.open(self._path, os.O_WRONLY | os.O_APPEND | self._create | getattr(os, "O_BINARY", 0), 0o600)
        try:
            written = os.write(descriptor, line)
        finally:
            os.close(descriptor)
        self._torn = written < len(line)
        if self._torn:
            raise OSError("the disk is full")

    def try_append(self, event: str, fields: Json) -> bool:
        """For what has happened already, and is also kept in memory for the daemon to ask."""
        with contextlib.suppress(OSError):
            self.append(event, fields)
            return True
        return False

    def began(self, write_id: str) -> None:
        self.append("began", {"write": write_id})
        self._began += 1

    def close(self) -> None:
        # The count lets the daemon tell a complete log from one that has lost lines.
        self.try_append("closed", {"began": self._began})
