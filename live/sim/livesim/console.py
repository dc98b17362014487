"""The main loop: ticks on a fixed schedule, and commands from standard input between them."""

from __future__ import annotations

import gc
import os
import re
import signal
import threading
import time
from collections import deque
from contextlib import suppress
from typing import Iterator

from .formats.errors import SetError
from .host import Host
from .process import TICK_SECONDS, TICKS_PER_DISPLAY, process

_LONGEST_STALL = 3600
_MIDI = re.compile(b"\xf0[\0-\x7f]*\xf7|[\x80-\xbf\xe0-\xef][\0-\x7f]{2}|[\xc0-\xdf][\0-\x7f]")


class CommandError(Exception):
    pass


def say(line: str) -> None:
    with suppress(OSError):  # nobody may be listening any more
        os.write(1, "".join(c if c.isprintable() else " " for c in line).encode() + b"\n")


def midi_messages(text: str) -> list[tuple[int, ...]]:
    try:
        data = bytes.fromhex("".join(word.zfill(2) for word in text.lower().replace("0x", "").split()))
    except ValueError:
        data = b""
    messages = _MIDI.findall(data)
    if not data or b"".join(messages) != data:
        raise CommandError("midi takes whole messages in hex, such as: midi 90 24 7f")
    return [tuple(message) for message in messages]


def _lines() -> Iterator[bytes]:
    """Reads the descriptor itself: a thread inside sys.stdin would hold its lock at exit."""
    rest = b""
    with suppress(OSError):
        for block in iter(lambda: os.read(0, 65536), b""):
            *lines, rest = (rest + block).split(b"\n")
            yield from lines
    yield rest


class Console:
    def __init__(self, host: Host) -> None:
        self._host = host
        self._commands: deque[str] = deque()
        self._answer_due = False
        self._quitting = False
        process.block = self._block
        for name in ("SIGTERM", "SIGINT", "SIGHUP", "SIGBREAK"):
            if hasattr(signal, name) and (name != "SIGHUP" or signal.getsignal(signal.SIGHUP) != signal.SIG_IGN):
                signal.signal(getattr(signal, name), self._on_signal)
        if hasattr(signal, "SIGTTIN"):
            signal.signal(signal.SIGTTIN, signal.SIG_IGN)  # a background job reads nothing, and runs on

    def _on_signal(self, *_: object) -> None:
        self._quitting = True

    def _listen(self) -> None:
        for line in _lines():
            if line.strip():
                self._commands.append(os.fsdecode(line).strip())

    def _block(self, seconds: float) -> None:
        until = time.monotonic() + seconds
        while not self._quitting and time.monotonic() < until:
            time.sleep(max(0, min(0.05, until - time.monotonic())))

    def run(self) -> None:
        say("ready")
        threading.Thread(target=self._listen, daemon=True).start()
        began, slot = time.monotonic(), 0
        while not self._quitting:
            time.sleep(max(0, began + (slot + 1) * TICK_SECONDS - time.monotonic()))
            now = time.monotonic() - began
            # Missed ticks are not made up, but update_display still comes when it is due.
            last, slot = slot, max(slot + 1, int(now / TICK_SECONDS))
            self._host.tick(now, display=slot // TICKS_PER_DISPLAY > last // TICKS_PER_DISPLAY)
            if self._answer_due and (process.tick % TICKS_PER_DISPLAY == 0 or not process.quirks["timer-dead"]):
                self._answer_due = False
                say("ok")
            if self._commands and not self._answer_due:
                try:
                    self._obey(self._commands.popleft())
                except (CommandError, SetError) as error:
                    say(f"error: {error}")
        self._host.quit()
        if self._answer_due:
            say("ok")

    def _obey(self, line: str) -> None:
        verb, argument = [*line.split(None, 1), ""][:2]
        if verb in ("save", "open") and not argument:
            raise CommandError(f"{verb} needs a file")
        if verb in ("new", "reload", "quit") and argument:
            raise CommandError(f"{verb} takes no argument")
        if verb == "stall":
            self._stall(argument)
            return
        if verb in ("save", "open"):
            getattr(self._host, verb)(argument)
            gc.unfreeze()
            gc.collect()
            gc.freeze()  # a Set's objects are Live's, and collecting them must not slow a script's callback
        elif verb in ("new", "reload"):
            getattr(self._host, verb)()
        elif verb == "midi":
            for message in midi_messages(argument):
                self._host.midi(message)
        elif verb == "quit":
            self._quitting = True
        else:
            raise CommandError(f"unknown command {verb[:40]}; use save, open, new, reload, stall, midi or quit")
        if verb in ("open", "new", "reload"):
            say("ready")
        self._answer_due = True

    def _stall(self, argument: str) -> None:
        try:
            seconds = float(argument)
        except ValueError:
            seconds = -1
        if not 0 <= seconds <= _LONGEST_STALL:
            raise CommandError(f"stall takes seconds, from 0 to {_LONGEST_STALL}")
        process.record.write("stall", seconds=seconds)
        say("ok")
        self._block(seconds)
