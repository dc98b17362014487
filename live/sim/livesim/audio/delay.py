"""A voice's recent samples, from which its echoes and its latency are taken."""

from __future__ import annotations

from . import lanes

_BIAS = 1 << 48


class DelayLine:
    """It starts silent, so a take has no tail of what played before it."""

    def __init__(self, frames: int) -> None:
        self._size = frames * lanes.BYTES
        self._past = bytearray(lanes.pack([_BIAS]) * frames)
        self._count = 0

    def feed(self, block: int, count: int) -> None:
        del self._past[: -self._size]
        self._past += (block + lanes.ones(count) * _BIAS).to_bytes(count * lanes.BYTES, "little")
        self._count = count

    def delayed(self, frames: int) -> int:
        """What was fed last, as it comes out `frames` later."""
        end = len(self._past) - frames * lanes.BYTES
        return lanes.signed(bytes(self._past[end - self._count * lanes.BYTES : end]), _BIAS)
