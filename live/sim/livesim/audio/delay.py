"""A voice's recent samples, from which its echoes and its latency are taken."""

from __future__ import annotations

from . import effects, lanes

_BIAS = 1 << 48


class DelayLine:
    """It starts silent, so a take has no tail of what played before it."""

    def __init__(self, rate: int, latency: int) -> None:
        self._rate, self._latency = rate, latency
        self._past = bytearray(lanes.pack([_BIAS]) * (round(effects.LONGEST_DELAY * rate) + latency))
        self._size = len(self._past)
        self.response = effects.DRY

    def passed(self, block: int, count: int, response: effects.Response) -> list[tuple[int, float]]:
        """Takes the next `count` frames, and returns each delayed copy of them with its gain."""
        del self._past[: -self._size]
        self._past += (block + lanes.ones(count) * _BIAS).to_bytes(count * lanes.BYTES, "little")
        self.response = response
        return [(self._delayed(round(time * self._rate) + self._latency, count), gain) for time, gain in response]

    def _delayed(self, frames: int, count: int) -> int:
        end = len(self._past) - frames * lanes.BYTES
        return lanes.signed(bytes(self._past[end - count * lanes.BYTES : end]), _BIAS)
