"""Plain values: digests, JSON text, and reads that may not apply."""

import hashlib
import json
import math
from typing import Any, Callable, Dict, Generator, Optional, TypeVar

Json = Dict[str, Any]
T = TypeVar("T")

# Work that yields wherever it may be left for a later callback, and returns a T.
Sliced = Generator[None, None, T]

_ENCODER = json.JSONEncoder(separators=(",", ":"))


def encode(value: Any) -> str:
    """ASCII with no NUL, which is what an OSC string can carry."""
    return _ENCODER.encode(value)


def digest(value: Any) -> str:
    return hashlib.md5(encode(value).encode("ascii")).hexdigest()


def attempt(read: Callable[[], T]) -> Optional[T]:
    """None for a property that does not apply: Live raises for those, so getattr is no help."""
    try:
        return read()
    except RuntimeError:
        return None


def finite(number: float) -> float:
    """JSON has no infinities, and a plug-in may report anything."""
    return number if math.isfinite(number) else 0.0


def whole(work: "Sliced[T]") -> T:
    """Runs sliced work to its end in this callback, as a guard must."""
    while True:
        try:
            next(work)
        except StopIteration as done:
            result: T = done.value
            return result


def describe(error: BaseException) -> str:
    return str(error) or type(error).__name__
