"""Opaque ids for Live's objects: bound to the object itself, and never reused."""

from typing import Any, Dict, Optional, Tuple

SONG = "song"


class Stale(Exception):
    """The id is from another epoch, or its object has been deleted."""


def alive(wrapper: Any) -> bool:
    # The wrapper of a deleted object equals None without being None.
    return bool(wrapper != None)  # noqa: E711


class Objects:
    def __init__(self, song: Any, epoch: str) -> None:
        self.song = song
        self._epoch = epoch
        self._count = 0
        self._by_id: Dict[str, Any] = {}
        self._by_pointer: Dict[int, Tuple[str, Any]] = {}
        self._sweep_at = 4096

    def id(self, kind: str, wrapper: Any) -> str:
        pointer = wrapper._live_ptr
        known = self._by_pointer.get(pointer)
        # A pointer is an address, which Live may hand to a new object once the old one is dead.
        if known is not None and alive(known[1]) and known[1] == wrapper:
            return known[0]
        if len(self._by_id) >= self._sweep_at:
            self._sweep()
        self._count += 1
        fresh = f"{kind}_{self._epoch}_{self._count}"
        self._by_id[fresh] = wrapper
        self._by_pointer[pointer] = (fresh, wrapper)
        return fresh

    def optional_id(self, kind: str, wrapper: Any) -> Optional[str]:
        return self.id(kind, wrapper) if alive(wrapper) else None

    def find(self, object_id: str) -> Any:
        wrapper = self.song if object_id == SONG else self._by_id.get(object_id)
        if not alive(wrapper):
            raise Stale(object_id)
        return wrapper

    def last_wrapper(self, object_id: str) -> Any:
        """The wrapper that an id was given to, even if its object is deleted. None once that is forgotten."""
        return self._by_id.get(object_id)

    def _sweep(self) -> None:
        self._by_id = {key: each for key, each in self._by_id.items() if alive(each)}
        self._by_pointer = {key: each for key, each in self._by_pointer.items() if each[0] in self._by_id}
        self._sweep_at = max(4096, 2 * len(self._by_id))


def kind_of(object_id: str) -> str:
    return object_id.partition("_")[0]


def index_in(vector: Any, wrapper: Any) -> int:
    """Live's vectors have no index method. Returns -1 for an object that is not there."""
    return next((at for at, each in enumerate(vector) if each == wrapper), -1)
