"""Faults on the UDP sockets of every script in this Live.

`net.requests` is what scripts receive and `net.replies` is what they send. Each has the rules
`drop`, `hold`, `repeat`, `delay` and `reorder`. A rule is False, True, a probability, or a
function of the packet's bytes:

    net.replies.drop = lambda data: len(song.tracks) > 3
    net.requests.hold = lambda data: b"write" in data    # until net.requests.release()
    net.seed(7); net.requests.repeat = 0.2
    net.requests.replay()                                # all that was heard, once more
    net.heal()
"""

from __future__ import annotations

import random
import socket
import time
from collections import Counter, deque
from contextlib import suppress
from typing import Any, Callable, NamedTuple, Union

Rule = Union[bool, float, Callable[[bytes], object]]
_RULES = ("drop", "hold", "repeat", "delay", "reorder")
_plain: Any = socket.socket.__mro__[1]


class Packet(NamedTuple):
    via: socket.socket
    data: bytes
    peer: Any


class Direction:
    drop: Rule = False
    hold: Rule = False
    repeat: Rule = False
    delay: Rule = False
    reorder: Rule = False

    def __init__(self, chance: random.Random) -> None:
        self.delay_seconds = 0.2  # also the longest that a reordered packet waits to be overtaken
        self.counts: Counter[str] = Counter(dict.fromkeys(("seen", *_RULES), 0))
        self.seen: deque[Packet] = deque(maxlen=2000)
        self.held: list[Packet] = []
        self._chance = chance
        self._ready: deque[Packet] = deque()
        self._waiting: list[tuple[float, bool, Packet]] = []

    def _applies(self, name: str, data: bytes) -> bool:
        rule = getattr(self, name)
        applies = bool(rule(data) if callable(rule) else rule and self._chance.random() < rule)
        self.counts[name] += applies
        return applies

    def offer(self, packet: Packet) -> None:
        self.counts["seen"] += 1
        self.seen.append(packet)
        if self._applies("drop", packet.data):
            return
        if self._applies("hold", packet.data):
            self.held.append(packet)
            return
        for _ in range(1 + self._applies("repeat", packet.data)):
            delayed = self._applies("delay", packet.data)
            if delayed or self._applies("reorder", packet.data):
                self._waiting.append((time.monotonic() + self.delay_seconds, not delayed, packet))
            else:
                self._ready.append(packet)
                self._wake(overtaken=True)

    def _wake(self, overtaken: bool) -> None:
        waiting, self._waiting = self._waiting, []
        for due, yields, packet in waiting:
            if (overtaken and yields) or due <= time.monotonic():
                self._ready.append(packet)
            else:
                self._waiting.append((due, yields, packet))

    def take(self, via: socket.socket | None = None) -> Packet | None:
        """The next packet that is due. One for a socket that has closed goes to whichever reads next."""
        self._wake(overtaken=False)
        for packet in self._ready:
            if via is None or packet.via is via or packet.via.fileno() < 0:
                self._ready.remove(packet)
                return packet
        return None

    def release(self, reverse: bool = False) -> int:
        """Stops holding, lets the held packets go, and counts them."""
        held, self.held, self.hold = self.held, [], False
        self._ready.extend(reversed(held) if reverse else held)
        return len(held)

    def replay(self) -> int:
        self._ready.extend(self.seen)
        return len(self.seen)


class Network:
    def __init__(self) -> None:
        self._chance = random.Random(0)
        self.requests = Direction(self._chance)
        self.replies = Direction(self._chance)
        patched: Any = socket.socket
        patched.sendto = lambda via, data, *rest: self._send(via, data, rest[-1])
        patched.recvfrom = lambda via, size, flags=0: self._receive(via, size, flags)

    def seed(self, seed: int) -> None:
        self._chance.seed(seed)

    def heal(self) -> None:
        for direction in (self.requests, self.replies):
            direction.release()
            for name in _RULES:
                setattr(direction, name, False)

    def send_due(self) -> None:
        for packet in iter(self.replies.take, None):
            with suppress(OSError):  # its socket may have closed meanwhile
                _plain.sendto(packet.via, packet.data, packet.peer)

    def _send(self, via: socket.socket, data: bytes, peer: Any) -> int:
        self.replies.offer(Packet(via, bytes(data), peer))
        self.send_due()
        return len(data)

    def _receive(self, via: socket.socket, size: int, flags: int) -> tuple[bytes, Any]:
        while True:
            packet = self.requests.take(via)
            if packet:
                return packet.data[:size], packet.peer
            self.requests.offer(Packet(via, *_plain.recvfrom(via, size, flags)))
