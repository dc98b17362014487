"""Samples as 64-bit lanes of one big integer, so that scaling and adding a block is one operation."""

from __future__ import annotations

import sys
from array import array
from functools import lru_cache
from typing import Iterable

BYTES = 8
BITS = 64
FULL_SCALE = 1 << 55  # of a mix, which leaves 48 dB above it


@lru_cache(maxsize=64)
def ones(count: int) -> int:
    return int.from_bytes(b"\1\0\0\0\0\0\0\0" * count, "little")


def pack(samples: Iterable[int]) -> bytes:
    lanes = array("q", samples)
    if sys.byteorder == "big":
        lanes.byteswap()
    return lanes.tobytes()


def unpack(data: bytes) -> array[int]:
    lanes = array("q", data)
    if sys.byteorder == "big":
        lanes.byteswap()
    return lanes


def signed(data: bytes, bias: int) -> int:
    """Lanes that were stored with a bias, as an integer that can be scaled and summed."""
    return int.from_bytes(data, "little") - ones(len(data) // BYTES) * bias


def twos_complement(block: int, count: int) -> bytes:
    bias = ones(count) << (BITS - 1)
    return (((block + bias) ^ bias) & ((1 << BITS * count) - 1)).to_bytes(count * BYTES, "little")


def clipped(block: int, count: int, ceiling: int) -> int:
    samples = unpack(twos_complement(block, count))
    limited = [0 if each < -ceiling else 2 * ceiling if each > ceiling else each + ceiling for each in samples]
    return signed(pack(limited), ceiling)
