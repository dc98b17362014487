"""What a step has to work with, and how it says that it changed nothing."""

import contextlib
from typing import Any, Dict, Iterator, Optional

from .browser import Browser
from .objects import Objects, Stale


class Unchanged(Exception):
    """A step failed, and is proved to have changed nothing."""

    def __init__(self, message: str, code: str = "refused") -> None:
        super().__init__(message)
        self.code = code


class Leaseholder:
    """What a step tells the leases. Python 3.7 has no Protocol."""

    def wrote(self, lease_id: Optional[str], of: str, fact: str, before: Any, value: Any) -> None:
        """It has set a fact, under this lease or under none."""
        raise NotImplementedError

    def added_to(self, track: Any) -> None:
        """It has added this track, or a device to it."""
        raise NotImplementedError

    def end(self, lease_id: str, reason: str) -> None:
        """It asks a lease to clean up now."""
        raise NotImplementedError


class Scope:
    """What the steps of one write share: a step's `as` names an object for those after it."""

    def __init__(self, objects: Objects, leases: Leaseholder, items: Optional[Browser] = None) -> None:
        self.items = items
        self.objects = objects
        self.song = objects.song
        self.leases = leases
        self.bound: Dict[str, str] = {}
        self.replaced: Any = None  # what the latest step found, if it set a fact

    def id(self, name: str) -> str:
        return self.bound.get(name, name)

    def find(self, name: str) -> Any:
        try:
            return self.objects.find(self.id(name))
        except Stale:
            raise Unchanged("the object has been deleted", "stale") from None


@contextlib.contextmanager
def undo_step(song: Any) -> Iterator[None]:
    """Brackets do not nest, and without one, edits from a Timer pile into a single undo step."""
    with contextlib.suppress(RuntimeError, TypeError):
        song.begin_undo_step()
    try:
        yield
    finally:
        with contextlib.suppress(RuntimeError, TypeError):
            song.end_undo_step()
