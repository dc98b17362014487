"""One note of one instrument: a looped wave under a decaying envelope."""

from __future__ import annotations

import math
import random
from collections import OrderedDict
from functools import lru_cache
from typing import NamedTuple

from . import lanes

BIAS = 1 << 23  # also full scale
_WAVE_BIAS = 1 << 15
_PEAK = 0.25 * _WAVE_BIAS
_TABLE = 256
_STEP = 128  # frames to a step of the envelope
_LONGEST_SECONDS = 8
_CACHE_BYTES = 32 << 20
_KICKS = (35, 36)


class Tone(NamedTuple):
    seed: int
    brightness: int  # 0 to 15
    drums: bool


@lru_cache(maxsize=256)
def _cycle(seed: int, brightness: int, harmonics: int) -> list[int]:
    chance, slope = random.Random(seed), 2.2 - brightness / 10
    weights = [1.0] + [chance.random() * 1.5 / n**slope for n in range(2, harmonics + 1)]
    wave = [sum(w * math.sin(2 * math.pi * n * i / _TABLE) for n, w in enumerate(weights, 1)) for i in range(_TABLE)]
    scale = _PEAK / max(map(abs, wave))
    return [round(sample * scale) + _WAVE_BIAS for sample in wave]


@lru_cache(maxsize=256)
def _wave(tone: Tone, pitch: int, rate: int) -> bytes:
    """A whole number of cycles, long enough to be in tune."""
    if tone.drums and pitch not in _KICKS:
        chance = random.Random(tone.seed + pitch)
        return lanes.pack(int((chance.random() - 0.5) * _PEAK * 1.5) + _WAVE_BIAS for _ in range(4096))
    hertz = 52.0 if tone.drums else 440 * 2 ** ((pitch - 69) / 12)
    cycles = math.ceil(1024 * hertz / rate)
    frames = round(cycles * rate / hertz)
    table = _cycle(tone.seed, 0 if tone.drums else tone.brightness, max(1, min(10, int(rate / 2 / hertz))))
    return lanes.pack(table[i * cycles * _TABLE // frames % _TABLE] for i in range(frames))


def _render(tone: Tone, pitch: int, frames: int, rate: int) -> bytes:
    wave = _wave(tone, pitch, rate)
    wave, period, steps = wave + wave[: _STEP * lanes.BYTES], len(wave), frames // _STEP
    if tone.drums:
        decay, sustain = 0.12 if pitch in _KICKS else 0.06 if pitch < 42 else 0.025, 0.0
    else:
        decay, sustain = 0.15 + tone.seed % 5 / 10, 0.6
    size, pieces = _STEP * lanes.BYTES, []
    for step in range(steps):
        level = (sustain + (1 - sustain) * math.exp(-step * _STEP / rate / decay)) * min(1.0, (steps - step) / 6)
        gain, start = round(level * 256), step * size % period
        piece = int.from_bytes(wave[start : start + size], "little") * gain
        pieces.append((piece + lanes.ones(_STEP) * (256 - gain) * _WAVE_BIAS).to_bytes(size, "little"))
    return b"".join(pieces)


class Synth:
    """Keeps the notes that it has rendered lately."""

    def __init__(self, rate: int) -> None:
        self._rate = rate
        self._notes: OrderedDict[tuple[Tone, int, int], bytes] = OrderedDict()
        self._bytes = 0

    def note(self, tone: Tone, pitch: int, frames: int) -> bytes:
        """At most `frames` lanes, each biased by BIAS."""
        frames = min(frames, _LONGEST_SECONDS * self._rate)
        key = (tone, pitch, frames // _STEP)
        if key not in self._notes:
            self._notes[key] = _render(tone, pitch, frames, self._rate)
            self._bytes += len(self._notes[key])
        self._notes.move_to_end(key)
        while self._bytes > _CACHE_BYTES:
            self._bytes -= len(self._notes.popitem(last=False)[1])
        return self._notes[key]
