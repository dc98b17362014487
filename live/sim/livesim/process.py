"""What belongs to the running Live and not to a Set: quirks, the tick, and who is being called.

There is one, because scripts reach Live through a module that the whole interpreter shares.
"""

from __future__ import annotations

import os
import sys
import time
import traceback
from collections import Counter, defaultdict
from typing import Any, Callable, Iterable, NoReturn

from .history import History
from .quirks import Quirks
from .record import Record

TICK_SECONDS = 0.01
TICKS_PER_DISPLAY = 10


class Timing:
    """How much of the main thread one script has used."""

    def __init__(self) -> None:
        self.callbacks = 0
        self.longest_seconds = 0.0
        self.longest_cpu_seconds = 0.0
        self.cpu_seconds = 0.0

    def add(self, seconds: float, cpu_seconds: float) -> None:
        self.callbacks += 1
        self.longest_seconds = max(self.longest_seconds, seconds)
        self.longest_cpu_seconds = max(self.longest_cpu_seconds, cpu_seconds)
        self.cpu_seconds += cpu_seconds


def log(text: str) -> None:
    """Writes to what stands in for Log.txt, with nothing that a terminal would act on."""
    try:
        sys.stderr.write("".join(c if c.isprintable() or c == "\n" else " " for c in text) + "\n")
        sys.stderr.flush()
    except OSError:
        pass  # Live does not end because nobody reads its log


def _die() -> NoReturn:
    os._exit(134)


class Process:
    song: Any  # the open Set, whose model imports this module

    def __init__(self) -> None:
        self.start((), None)

    def start(self, quirks: Iterable[str], record: str | None) -> None:
        self.quirks = Quirks(quirks)
        self.record = Record(record)
        self.history = History()
        self.now = 0.0
        self.tick = 0
        self.block: Callable[[float], None] = time.sleep
        self.die: Callable[[], NoReturn] = _die
        self.log: Callable[[str], None] = log

        self.script = ""
        self.callback = 0
        self.in_timer = False
        self.in_this_callback: Counter[str] = Counter()
        self.timings: dict[str, Timing] = defaultdict(Timing)
        # Scripts that stand for the person at the computer, whom no dialog or dead Timer holds up.
        self.hands: set[str] = set()
        self.failed_selections: set[str] = set()

        self.revision = 0
        self.changes: list[tuple[Any, str, Any, Any]] = []
        self.refusal = ""
        self.after_write: Callable[[str, str], None] | None = None
        # Lets listeners hear the first half of a change. The model cannot reach them itself.
        self.notify_midway: Callable[[], None] = lambda: None
        self.dialog: str | None = None
        # Every parameter that has had a lane or an envelope, so that a tick need not search the Set.
        self.automated: dict[Any, None] = {}
        self._later: list[tuple[int, float, Callable[[], object]]] = []

    def call(self, script: str, function: Callable[..., Any], *args: Any, timer: bool = False) -> tuple[bool, Any]:
        """Runs a script's callback and says whether it returned, and what. Its exceptions go to the log."""
        self.script, self.in_timer = script, timer
        self.callback += 1
        self.in_this_callback.clear()
        began, began_cpu = time.perf_counter(), time.process_time()
        try:
            return True, function(*args)
        except Exception:
            self.log_exception(script)
            return False, None
        finally:
            self.timings[script].add(time.perf_counter() - began, time.process_time() - began_cpu)
            self.script, self.in_timer = "", False

    def log_exception(self, script: str) -> None:
        text = traceback.format_exc()
        self.record.write("exception", script=script, callback=self.callback, error=text)
        self.log("\n".join("RemoteScriptError: " + line for line in text.splitlines()))

    def later(self, task: Callable[[], object], seconds: float = 0.0) -> None:
        """Runs a task before the scripts of a later tick, and no sooner than `seconds` from now."""
        tick = self.tick + 1
        if self.quirks["slow-ticks"]:
            tick += -tick % TICKS_PER_DISPLAY
        self._later.append((tick, self.now + seconds, task))

    def run_due_tasks(self) -> None:
        waiting, self._later = self._later, []
        for entry in waiting:
            tick, when, task = entry
            if tick <= self.tick and when <= self.now:
                task()
            else:
                self._later.append(entry)

    def forget_set(self) -> None:
        self._later = []
        self.automated = {}
        self.history = History()
        self.dialog = None

    @property
    def save_panel_open(self) -> bool:
        """The system's panel counts as a dialog with no text."""
        return self.dialog == ""

    def open_dialog(self, message: str, seconds: float | None = None) -> None:
        self.dialog = message
        self.revision += 1
        if seconds is not None:
            self.later(self.close_dialog, seconds)

    def close_dialog(self) -> None:
        self.dialog = None
        self.revision += 1

    def crash(self, reason: str) -> NoReturn:
        self.record.write("crash", script=self.script, callback=self.callback, reason=reason)
        self.log("Live crashed: " + reason)
        self.die()


process = Process()
