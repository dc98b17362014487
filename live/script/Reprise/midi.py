"""Passes bytes between the controller and the daemon. What they mean is the daemon's business."""

import contextlib
import time
from typing import Any, Callable, List, Tuple

import Live

from .values import Json

NOTE, CONTROL = 0x90, 0xB0
EVERY_CONTROL = [(kind | channel, number) for kind in (NOTE, CONTROL) for channel in range(16) for number in range(128)]
LONGEST_LEARNING_SECONDS = 5.0  # a daemon that is still there asks again
STALL_SECONDS = 0.5
BACKLOG_SECONDS = 0.05  # how long after a stall Live may still be handing over what it queued

Message = Tuple[int, ...]


def _messages(rows: List[List[int]]) -> List[Message]:
    return [tuple(int(byte) for byte in row) for row in rows]


class Midi:
    def __init__(self, host: Any, notify: Callable[[str, Any], None]) -> None:
        self._host = host
        self._notify = notify
        self._revision = 0
        self._stamp = ""
        self._controls: List[Message] = []
        self._lights: List[Message] = []
        self._dark: List[Message] = []
        self._learning = False
        self._learning_until = 0.0
        self._ticked = time.monotonic()
        self._stall = (0.0, 0.0)

    def set_up(self, body: Json) -> Json:
        """Takes a set-up only if it is newer than the last, so a packet that comes again or late changes nothing."""
        if body["revision"] > self._revision:
            controls, lights, dark = (_messages(body[key]) for key in ("controls", "lights", "dark"))
            left = min(body["learnUntil"] - time.time(), LONGEST_LEARNING_SECONDS)
            self._revision, self._stamp = body["revision"], body["stamp"]
            self._learning_until = time.monotonic() + left
            self._take(controls, learning=left > 0)
            self._send([each for each in self._dark if each not in dark])
            self._lights, self._dark = lights, dark
            self.relight()
        return {"revision": self._revision, "stamp": self._stamp}

    def _take(self, controls: List[Message], learning: bool) -> None:
        if (controls, learning) != (self._controls, self._learning):
            self._controls, self._learning = controls, learning
            self._host.request_rebuild_midi_map()

    def tick(self, now: float) -> None:
        if now - self._ticked > STALL_SECONDS:
            self._stall = (self._ticked, now)
        self._ticked = now
        if self._learning and now >= self._learning_until:
            self._take(self._controls, learning=False)

    def build_map(self, map_handle: int) -> None:
        script = self._host.handle()
        for status, number in EVERY_CONTROL if self._learning else self._controls:
            forward = Live.MidiMap.forward_midi_note if status & 0xF0 == NOTE else Live.MidiMap.forward_midi_cc
            forward(script, map_handle, status & 0x0F, number)

    def receive(self, message: Message) -> None:
        # SysEx comes unasked, at any length.
        if len(message) != 3:
            return
        # Messages carry no time, so one that comes out of a stall may be as old as the stall.
        now = time.monotonic()
        began, ended = self._stall
        since = began if now - ended < BACKLOG_SECONDS else self._ticked
        self._notify("midi", {"bytes": list(message), "at": time.time() - (now - since)})

    def relight(self) -> None:
        self._send(self._lights)

    def close(self) -> None:
        self._send(self._dark)

    def _send(self, messages: List[Message]) -> None:
        for message in messages:
            with contextlib.suppress(Exception):  # Live may raise when the port has gone, and a light is only a hint
                self._host.send_midi(message)
