"""Enough of Live's `_Framework` for other people's scripts to load."""

from __future__ import annotations

import sys
from contextlib import contextmanager
from types import ModuleType
from typing import Any, Callable, Iterator


class ControlSurface:
    def __init__(self, c_instance: Any = None, *_: Any, **__: Any) -> None:
        self._c_instance = c_instance
        self._scheduled: list[tuple[int, Callable[..., object], Any]] = []

    def song(self) -> Any:
        return self._c_instance.song()

    def application(self) -> Any:
        return sys.modules["Live"].Application.get_application()

    def log_message(self, *words: object) -> None:
        self._c_instance.log_message(" ".join(map(str, words)))

    def show_message(self, message: str) -> None:
        self._c_instance.show_message(message)

    def request_rebuild_midi_map(self) -> None:
        self._c_instance.request_rebuild_midi_map()

    def _send_midi(self, midi_event_bytes: tuple[int, ...], optimized: bool = True) -> bool:
        self._c_instance.send_midi(midi_event_bytes)
        return True

    @contextmanager
    def component_guard(self) -> Iterator[None]:
        yield

    def schedule_message(self, delay_in_ticks: int, callback: Callable[..., object], parameter: Any = None) -> None:
        self._scheduled.append((delay_in_ticks, callback, parameter))

    def update_display(self) -> None:
        waiting = self._scheduled
        self._scheduled = [(ticks - 1, callback, parameter) for ticks, callback, parameter in waiting if ticks > 1]
        for ticks, callback, parameter in waiting:
            if ticks <= 1:
                callback(*([parameter] if parameter else []))  # Live drops a falsy parameter too

    def disconnect(self) -> None:
        self._scheduled = []

    def _ignore(self, *_: Any) -> None:
        """A surface with no controls has nothing to do here."""

    build_midi_map = receive_midi = refresh_state = connect_script_instances = _ignore
    set_highlighting_session_component = _ignore


class SessionComponent:
    """The coloured box in Session view, which the simulator has nowhere to draw."""

    def __init__(self, num_tracks: int = 0, num_scenes: int = 0) -> None:
        self.size, self.offsets = (num_tracks, num_scenes), (0, 0)

    def set_offsets(self, track_offset: int, scene_offset: int) -> None:
        self.offsets = (track_offset, scene_offset)


def install() -> None:
    package = sys.modules["_Framework"] = ModuleType("_Framework")
    package.__path__ = []
    for kind in (ControlSurface, SessionComponent):
        module = ModuleType("_Framework." + kind.__name__)
        setattr(module, kind.__name__, kind)
        setattr(package, kind.__name__, module)
        sys.modules[module.__name__] = module
