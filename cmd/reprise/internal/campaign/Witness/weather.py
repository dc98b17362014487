"""Random faults on the link. Each is put in the record when it strikes a packet, so the count survives a kill."""

from __future__ import annotations

import random
from typing import Any

from Hand.network import Direction, Packet
from livesim.process import process

# Pings are spared: a lost one proves nothing, and would only swell the count.
_CHANCES = {"write": 0.8, "receipt": 0.8, "settle": 0.8, "read": 0.08, "ping": 0.0}
_DELAYS = (0.02, 0.05, 0.1, 0.3)
_FAULTS = ("drop", "repeat", "repeat", "repeat", "repeat", "delay", "reorder", "reorder")


def _cargo(data: bytes) -> str:
    words = [word for word in data[:200].split(b"\0") if word]
    kind = words[4] if words[0] in (b"/reprise/ask", b"/reprise/reply") else b""
    if kind in (b"write", b"settle") and words[0] == b"/reprise/reply":
        return "receipt"
    return kind.decode() if kind in (b"write", b"settle", b"ping") else "read"


def _count(fault: str, packet: Packet) -> None:
    process.record.write("packet", fault=fault, cargo=_cargo(packet.data))


class Stormy(Direction):
    spared = 0.0
    """The share of writes that pass unharmed. One lost write ends an operation, and a level match has six or more."""

    def offer(self, packet: Packet) -> None:
        chance = self._chance
        cargo = _cargo(packet.data)
        fault = chance.choice(_FAULTS) if chance.random() < _CHANCES[cargo] else ""
        if cargo == "write" and chance.random() < self.spared:
            fault = ""
        # Some writes come after they were settled, and some after their deadline.
        self.delay_seconds = chance.choice(_DELAYS + (0.8, 5.5) if cargo == "write" else _DELAYS)
        self.drop, self.delay, self.reorder = fault == "drop", fault == "delay", fault == "reorder"
        if fault in ("drop", "delay", "repeat"):
            _count(fault, packet)
        super().offer(packet)
        if fault == "repeat":
            self.delay = chance.random() < 0.5
            super().offer(packet)

    def _wake(self, overtaken: bool) -> None:
        """A packet counts as reordered only if another has overtaken it. If none did, it was delayed."""
        yielding = [entry for entry in self._waiting if entry[1]]
        super()._wake(overtaken)
        for entry in yielding:
            if entry not in self._waiting:
                _count("reorder" if overtaken else "delay", entry[2])


def begin(net: Any, seed: int, spared: float) -> None:
    Stormy.spared = spared
    chance = random.Random(seed)
    net.requests, net.replies = Stormy(chance), Stormy(chance)


def end(net: Any) -> None:
    """Packets that are still on their way do arrive."""
    for direction in (net.requests, net.replies):
        direction.__class__ = Direction
    net.heal()
