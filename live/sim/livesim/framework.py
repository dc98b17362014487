"""Enough of Live's `_Framework` and `ableton.v2` for other people's scripts to load."""

from __future__ import annotations

import sys
from contextlib import contextmanager
from types import ModuleType
from typing import Any, Callable, ClassVar, Iterator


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


class EncoderElement:
    """A knob. The simulator has no hardware, so it only remembers what it was made for."""

    def __init__(self, msg_type: int, channel: int, identifier: int, map_mode: int, *_: Any, **__: Any) -> None:
        self._message = (msg_type, channel, identifier, map_mode)
        self._parameter: Any = None

    def message_type(self) -> int:
        return self._message[0]

    def message_channel(self) -> int:
        return self._message[1]

    def message_identifier(self) -> int:
        return self._message[2]

    def message_map_mode(self) -> int:
        return self._message[3]

    def connect_to(self, parameter: Any) -> None:
        self._parameter = parameter

    def release_parameter(self) -> None:
        self._parameter = None

    def mapped_parameter(self) -> Any:
        return self._parameter


class V2ControlSurface(ControlSurface):
    """In `ableton.v2`, `song` and `application` are properties, and components are made inside a guard."""

    guarding: ClassVar[list[V2ControlSurface]] = []

    @property
    def song(self) -> Any:
        return self._c_instance.song()

    @property
    def application(self) -> Any:
        return super().application()

    @contextmanager
    def component_guard(self) -> Iterator[None]:
        self.guarding.append(self)
        try:
            yield
        finally:
            self.guarding.pop()


class Component:
    def __init__(self, name: str = "", parent: Any = None, song: Any = None, is_enabled: bool = True, **_: Any) -> None:
        if song is None and not V2ControlSurface.guarding:
            raise RuntimeError("Required dependency song not provided: make a Component inside component_guard()")
        self.name, self._enabled = name, is_enabled
        self._song = V2ControlSurface.guarding[-1].song if song is None else song

    @property
    def song(self) -> Any:
        return self._song

    @property
    def application(self) -> Any:
        return sys.modules["Live"].Application.get_application()

    def is_enabled(self) -> bool:
        return self._enabled

    def set_enabled(self, enable: bool) -> None:
        self._enabled = enable

    def disconnect(self) -> None:
        """It has registered nothing."""


_MODULES: dict[str, dict[str, type]] = {
    "_Framework": {},
    "_Framework.ControlSurface": {"ControlSurface": ControlSurface},
    "_Framework.EncoderElement": {"EncoderElement": EncoderElement},
    "_Framework.SessionComponent": {"SessionComponent": SessionComponent},
    "ableton": {},
    "ableton.v2": {},
    "ableton.v2.control_surface": {"ControlSurface": V2ControlSurface, "Component": Component},
    "ableton.v2.control_surface.component": {"Component": Component},
}


def install() -> None:
    for name, contents in _MODULES.items():
        module = sys.modules[name] = ModuleType(name)
        vars(module).update(contents, __path__=[])
        package, _, last = name.rpartition(".")
        if package:
            setattr(sys.modules[package], last, module)
