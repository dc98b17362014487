"""Answers requests: writes and pings at once, and reads a slice to a callback."""

import collections
import json
import time
from typing import Any, Callable, Dict, Iterator, Tuple

from .objects import Stale
from .values import Json, describe, encode
from .wire import Request, Wire

SLICE_SECONDS = 0.006
WATCHING_SLICE_SECONDS = 0.003  # nobody is waiting for the timeline's reads
MAX_READS = 256
# The daemon says "expect" as it starts to commit a write. A tick that falls within that commit
# waits so long for the write, once, as it would otherwise lie in the socket until the next tick.
EXPECT_SECONDS = 0.003

# Looking at the socket is most of the script's idle cost, so it is done on every tick only while more may come.
# A read is followed at once by the next. A write may be followed by a person's press, after some listening.
ALERT_SECONDS = {"ping": 0.0, "write": 300.0, "watch": 0.03}
ALERT_AFTER_READ_SECONDS = 2.0
RESTING_LOOK_SECONDS = 0.025

# A sliced read yields None to pause, and then its answer: a value, or JSON text ready to send.
Read = Iterator[Any]
# Yielded in place of None by a read that can do no more until the next callback.
NEXT_CALLBACK = object()


class Requests:
    def __init__(
        self, wire: Wire, at_once: Dict[str, Callable[[Json], Any]], sliced: Dict[str, Callable[[Json], Read]]
    ) -> None:
        self._wire = wire
        self._at_once = at_once
        self._sliced = sliced
        self._reads: collections.OrderedDict[bytes, Tuple[Request, Read]] = collections.OrderedDict()
        self._alert_until = 0.0
        self._next_look = 0.0
        self._expecting = self._wrote = False

    def none_waiting(self, now: float) -> bool:
        """Whether nothing has come, or it is not yet time to look."""
        if now >= self._alert_until:
            if now < self._next_look:
                return True
            self._next_look = now + RESTING_LOOK_SECONDS
        return self._wire.silent()

    def any_unanswered(self) -> bool:
        return bool(self._reads)

    def tick(self) -> None:
        began = time.perf_counter()
        self._expecting = self._wrote = False
        self._take_all()
        # It polls, since a sleep or a socket's timeout may last 15 ms on Windows.
        # It never waits for a second write, which must find what Live does on the tick after the first.
        while self._expecting and not self._wrote and time.perf_counter() < began + EXPECT_SECONDS:
            self._take_all()
        awaited = any(request.kind != b"watch" for request, _ in self._reads.values())
        until = began + (SLICE_SECONDS if awaited else WATCHING_SLICE_SECONDS)
        # Always at least one step, so that a busy socket cannot starve the reads.
        waiting = 0
        while len(self._reads) > waiting:
            waiting = waiting + 1 if self._advance(until) else 0
            if time.perf_counter() >= until:
                break

    def _take_all(self) -> None:
        for request in self._wire.receive():
            try:
                self._take(request)
            except Exception as error:
                self._fail(request, error)

    def _take(self, request: Request) -> None:
        kind = request.kind.decode("ascii")
        self._stay_alert(kind)
        if kind == "expect":
            self._expecting = True
            return
        if kind == "write":
            self._wrote = True
        body = json.loads(request.text.decode("utf-8"))
        if kind in self._at_once:
            self._answer(request, self._at_once[kind](body))
        elif kind not in self._sliced:
            raise ValueError("unknown request " + kind)
        elif request.id not in self._reads and len(self._reads) < MAX_READS:
            self._reads[request.id] = (request, self._sliced[kind](body))

    def _stay_alert(self, kind: str) -> None:
        until = time.monotonic() + ALERT_SECONDS.get(kind, ALERT_AFTER_READ_SECONDS)
        self._alert_until = max(self._alert_until, until)

    def _advance(self, until: float) -> bool:
        """Returns whether the read is waiting for the next callback."""
        request, read = next(iter(self._reads.values()))
        try:
            answer = next(read)
            while answer is None and time.perf_counter() < until:
                answer = next(read)
        except Exception as error:
            del self._reads[request.id]
            self._fail(request, error)
            return False
        if answer is None or answer is NEXT_CALLBACK:
            self._reads.move_to_end(request.id)  # a long read takes turns with the short ones
        else:
            del self._reads[request.id]
            self._answer(request, answer)
            self._stay_alert(request.kind.decode("ascii"))  # a long answer is pulled in parts
        return answer is NEXT_CALLBACK

    def _answer(self, request: Request, answer: Any) -> None:
        self._wire.reply(request, '{"ok":' + (answer if isinstance(answer, str) else encode(answer)) + "}")

    def _fail(self, request: Request, error: Exception) -> None:
        code = "stale" if isinstance(error, Stale) else getattr(error, "code", "failed")
        self._wire.reply(request, encode({"error": {"code": code, "message": describe(error)}}))
