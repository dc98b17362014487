"""The record of what ran: one JSON line per event, each on disk before the next can happen."""

import json
import os
import time
from typing import Any, Optional


class Record:
    def __init__(self, path: Optional[str] = None) -> None:
        flags = os.O_WRONLY | os.O_CREAT | os.O_APPEND | getattr(os, "O_BINARY", 0)
        self._file = os.open(path, flags, 0o600) if path else None

    @property
    def kept(self) -> bool:
        return self._file is not None

    def write(self, event: str, **fields: Any) -> None:
        if self._file is not None:
            line = json.dumps({"event": event, "time": time.time(), "pid": os.getpid(), **fields}, default=repr)
            os.write(self._file, line.encode() + b"\n")

    def close(self) -> None:
        if self._file is not None:
            os.close(self._file)
            self._file = None
