"""A file that names what is being read, such as a browser folder. If Live dies there, the name stays."""

import contextlib
import os
from typing import Optional, Tuple

from .values import encode


class ListingFile:
    """A file that cannot be written costs only this safeguard, so it never fails a read."""

    def __init__(self, path: str) -> None:
        self._path = path
        self._descriptor: Optional[int] = None
        self._folder: Optional[Tuple[str, ...]] = None

    def name(self, folder: Tuple[str, ...]) -> None:
        if folder == self._folder:
            return
        self._folder = folder
        with contextlib.suppress(OSError):
            if self._descriptor is None:
                self._descriptor = os.open(self._path, os.O_WRONLY | os.O_CREAT | getattr(os, "O_BINARY", 0), 0o600)
            # Only the first line counts, so what is left of a longer name does no harm.
            os.lseek(self._descriptor, 0, os.SEEK_SET)
            os.write(self._descriptor, (encode(list(folder)) + "\n").encode())

    def clear(self) -> None:
        """Must end every callback: Live may die of anything between them."""
        descriptor, self._descriptor, self._folder = self._descriptor, None, None
        if descriptor is not None:
            with contextlib.suppress(OSError):
                os.ftruncate(descriptor, 0)
            with contextlib.suppress(OSError):
                os.close(descriptor)

    def remove(self) -> None:
        self.clear()
        with contextlib.suppress(OSError):
            os.remove(self._path)
