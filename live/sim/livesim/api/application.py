"""Live.Application."""

from __future__ import annotations

from typing import Any

from ..model.library import Library
from ..model.node import Node, Part
from ..process import process
from .binding import LomObject, Vector, child, constant, reads, value, wrap, writes
from .enums import enum

_VIEWS = ("Browser", "Arranger", "Session", "Detail", "Detail/Clip", "Detail/DeviceChain")


class Window(Part):
    document: str = "Session"
    hidden: frozenset[str] = frozenset()


class Program(Node):
    """The objects that outlive a Set."""

    owns = ("window", "library")

    def __init__(self) -> None:
        super().__init__()
        self.window = Window()
        self.library = Library()


class ApplicationView(LomObject[Window], wraps=Window):
    NavDirection = enum("NavDirection", "up down left right")
    _listenable = "browse_mode focused_document_view"

    canonical_parent = child("parent")
    browse_mode = value(lambda window: window.parent.library.target is not None)
    focused_document_view = value("document")

    @reads
    def available_main_views(self) -> Vector:
        return Vector(_VIEWS)

    @reads
    def is_view_visible(self, identifier: str, main_window_only: bool = True) -> bool:
        if identifier in ("Arranger", "Session"):
            return identifier == self._node.document
        return identifier not in self._node.hidden

    def _show(self, name: str, shown: bool) -> None:
        if name not in _VIEWS:
            raise RuntimeError("The given View Identifier does not exist")
        if name in ("Arranger", "Session"):
            self._node.put("document", "Arranger" if (name == "Arranger") == shown else "Session")
        else:
            self._node.hidden = self._node.hidden - {name} if shown else self._node.hidden | {name}

    @writes
    def show_view(self, arg2: str) -> None:
        self._show(arg2, shown=True)

    @writes
    def focus_view(self, arg2: str) -> None:
        self._show(arg2, shown=True)

    @writes
    def hide_view(self, arg2: str) -> None:
        self._show(arg2, shown=False)


class Application(LomObject[Program], wraps=Program):
    View = ApplicationView
    _since = {"get_variant": (12, 0, 0), "get_build_id": (12, 0, 0), "show_on_the_fly_message": (12, 0, 0)}
    _listenable = "average_process_usage open_dialog_count peak_process_usage"

    canonical_parent = constant(None)
    view = child("window")
    browser = child("library")
    average_process_usage = constant(0.0)
    peak_process_usage = constant(0.0)
    number_of_push_apps_running = constant(0)
    unavailable_features = value(lambda _: (), show=Vector)
    open_dialog_count = value(lambda _: int(process.dialog is not None))
    current_dialog_button_count = value(lambda _: int(bool(process.dialog)))
    current_dialog_message = value(lambda _: process.dialog or "")

    @reads
    def get_document(self) -> Any:
        return wrap(process.song)

    @reads
    def get_major_version(self) -> int:
        return process.quirks.version[0]

    @reads
    def get_minor_version(self) -> int:
        return process.quirks.version[1]

    @reads
    def get_bugfix_version(self) -> int:
        return process.quirks.version[2]

    @reads
    def get_version_string(self) -> str:
        return ".".join(map(str, process.quirks.version))

    @reads
    def get_build_id(self) -> str:
        return "Live {}.{}.{} Build: simulated".format(*process.quirks.version)

    @reads
    def get_variant(self) -> str:
        return process.quirks.edition

    @reads
    def has_option(self, arg2: str) -> bool:
        moves_arm = process.quirks["arm-follows-selection"] or process.quirks["arm-before-selection"]
        return arg2 == "EnableArmOnSelection" and moves_arm

    @writes
    def show_on_the_fly_message(
        self,
        message: str,
        buttons: int = 0,
        enable_markup: bool = False,
        show_success_icon: bool = False,
        push_dialog_type: int = 0,
    ) -> int:
        process.open_dialog(message)
        return 0

    @writes
    def press_current_dialog_button(self, arg2: int) -> None:
        if process.dialog is None:
            raise RuntimeError("No dialog is open")
        process.close_dialog()
