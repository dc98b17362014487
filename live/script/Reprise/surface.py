"""The object that Live holds: its callbacks, none of which lets an exception out."""

import json
import os
import time
import traceback
from typing import Any, Callable, Optional

import Live

from .instance import Instance
from .midi import Midi
from .probes import PULSE

TIMER_MS = 10
RETRY_SECONDS = 2.0


class Surface:
    """Needs no base class, as long as it has the ten methods that Live calls."""

    def __init__(self, c_instance: Any) -> None:
        self._host = c_instance
        self._instance: Optional[Instance] = None
        self._timer: Any = None
        self._next_try = 0.0
        self._ticking = False
        self._closed = False
        self._last_failure = ""
        self._shielded(self._start_timer)
        self._tick()

    def _start_timer(self) -> None:
        self._timer = Live.Base.Timer(callback=self._on_timer, interval=TIMER_MS, repeat=True)
        self._timer.start()

    def _on_timer(self) -> None:
        PULSE.timers += 1
        self._tick()

    def _shielded(self, work: Callable[[], None]) -> None:
        # An exception would stop Live's Timer for good.
        try:
            work()
        except Exception:
            failure = traceback.format_exc()
            if failure != self._last_failure:
                self._last_failure = failure
                self._host.log_message("Reprise: " + failure)

    def _tick(self) -> None:
        # A slow call into Live may pump its event loop; a write must not be entered twice.
        if self._ticking or self._closed:
            return
        # Nearly all of a hundred ticks a second find nothing to do, so that path is kept short.
        try:
            if self._instance is not None and self._instance.idle():
                return
        except Exception:
            pass  # the whole tick meets the same trouble, and deals with it
        self._ticking = True
        PULSE.begin()
        try:
            self._shielded(self._advance)
        finally:
            self._ticking = False

    def _advance(self) -> None:
        if self._instance is None:
            if time.monotonic() < self._next_try:
                return
            self._next_try = time.monotonic() + RETRY_SECONDS
            folder = os.path.dirname(os.path.abspath(__file__))
            with open(os.path.join(folder, "reprise.json"), encoding="utf-8") as file:
                self._instance = Instance(self._host, folder, json.load(file))
        self._instance.tick()

    def update_display(self) -> None:
        # The Timer has been unreliable on Live 11, so this slower tick does the same work.
        PULSE.displays += 1
        self._tick()

    def disconnect(self) -> None:
        self._closed = True
        if self._timer is not None:
            self._shielded(self._timer.stop)
        if self._instance is not None:
            self._shielded(self._instance.close)
        self._instance = self._timer = None

    def _on_midi(self, work: Callable[[Midi], None]) -> None:
        instance = self._instance
        if instance is not None:
            self._shielded(lambda: work(instance.midi))

    def build_midi_map(self, midi_map_handle: int) -> None:
        self._on_midi(lambda midi: midi.build_map(midi_map_handle))

    def receive_midi(self, midi_bytes: Any) -> None:
        self._on_midi(lambda midi: midi.receive(midi_bytes))

    def connect_script_instances(self, scripts: Any) -> None:
        pass

    def refresh_state(self) -> None:
        self._on_midi(Midi.relight)

    def can_lock_to_devices(self) -> bool:
        return False

    def suggest_input_port(self) -> str:
        return ""

    def suggest_output_port(self) -> str:
        return ""

    def suggest_map_mode(self, cc_no: int, channel: int) -> int:
        return -1
