"""One Remote Script: its module, which is imported once, and its instance, which is made for each Set."""

from __future__ import annotations

import importlib.util
import itertools
import os
import sys
from collections import deque
from types import ModuleType
from typing import Any

from .api import midi
from .api.binding import convert, wrap
from .api.watches import watches
from .process import process

_handles = itertools.count(1)


class Script:
    def __init__(self, folder: str) -> None:
        self._folder = os.path.abspath(folder)
        self.name = os.path.basename(self._folder)
        self.handle = next(_handles)
        self.instance: Any = None
        self.wants_midi_map = False
        self.forwarded: set[tuple[int, int]] = set()
        self.sent_midi: deque[tuple[int, ...]] = deque(maxlen=10_000)
        self._module: ModuleType | None = None

    def _import(self) -> ModuleType:
        """The folder is not put on the path, so an absolute import of a sibling fails, as in Live."""
        spec = importlib.util.spec_from_file_location(self.name, os.path.join(self._folder, "__init__.py"))
        if spec is None or spec.loader is None:
            raise ImportError(f"{self._folder} is not a Remote Script")
        for name in [name for name in sys.modules if name.startswith(self.name + ".")]:
            del sys.modules[name]
        module = sys.modules[self.name] = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(module)
        return module

    def _create(self) -> Any:
        self._module = self._module or self._import()
        return self._module.create_instance(ControlSurfaceHost(self))

    def connect(self) -> None:
        """A script that fails is logged, and Live goes on without it."""
        _, self.instance = process.call(self.name, self._create)
        self.wants_midi_map = True

    def disconnect(self) -> None:
        self.call("disconnect")
        self.instance, self.forwarded = None, set()
        if watches.count(self.name):
            process.record.write("leak", script=self.name, listeners=watches.count(self.name))

    def call(self, method: str, *args: Any) -> None:
        function = getattr(self.instance, method, None)
        if function is not None:
            process.call(self.name, function, *args)

    def build_midi_map(self) -> None:
        self.wants_midi_map, handle = False, next(_handles)
        midi.building[handle] = set()
        self.call("build_midi_map", handle)
        self.forwarded = midi.building.pop(handle)

    def receive_midi(self, message: tuple[int, ...]) -> None:
        if message[0] == 0xF0 or midi.key(message) in self.forwarded:
            self.call("receive_midi", message)


class ControlSurfaceHost:
    """The `c_instance` that create_instance is given."""

    def __init__(self, script: Script) -> None:
        self._script, self._song = script, process.song

    def song(self) -> Any:
        return wrap(self._song)

    def handle(self) -> int:
        return self._script.handle

    def instance_identifier(self) -> int:
        return self._script.handle

    def log_message(self, message: str) -> None:
        process.log(f"RemoteScriptMessage: {convert('str', message, 'log_message')}")

    def show_message(self, message: str) -> None:
        process.log(f"Status bar: {convert('str', message, 'show_message')}")

    def request_rebuild_midi_map(self) -> None:
        self._script.wants_midi_map = True

    def send_midi(self, message: tuple[int, ...]) -> None:
        data = [convert("int", byte, "send_midi") for byte in convert("tuple", message, "send_midi")]
        if not data or not 0x80 <= data[0] <= 0xFF or not all(0 <= byte <= 0x7F or byte == 0xF7 for byte in data[1:]):
            raise RuntimeError("Invalid MIDI message")
        self._script.sent_midi.append(message)
