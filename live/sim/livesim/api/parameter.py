"""Live.DeviceParameter."""

from __future__ import annotations

from typing import Any

from ..model import device as model
from ..model.node import Node
from ..model.parameter import Parameter, float32
from ..playback import automation
from ..process import process
from .binding import LomObject, Vector, child, only, reads, value, writes


def _owner(parameter: Parameter) -> Node:
    owner = parameter.parent
    if isinstance(owner, model.Device):
        return owner
    strip: model.Strip = owner if isinstance(owner, model.Strip) else owner.main
    return strip.mixer


def _items(source: str) -> Any:
    inner = value(lambda p: [p.text(p.minimum + n) for n in range(len(p.items))], show=Vector)
    return only(lambda p: p.items, f"Only quantized parameters have {source}", inner)


def _continuous(name: str, inner: Any) -> Any:
    return only(lambda p: not p.items, f"There is no {name} available for this type of parameter", inner)


def _show(parameter: Parameter, shown: float) -> None:
    automation.set_value(parameter, parameter.value_showing(shown))


class DeviceParameter(LomObject[Parameter], wraps=Parameter):
    _since = {"display_value": (12, 2, 0)}
    _listenable = "automation_state name state value display_value"

    canonical_parent = child(_owner)
    name = value("name")
    original_name = value("name")
    min = value("minimum")
    max = value("maximum")
    state = value("state")
    automation_state = value(automation.state)
    is_enabled = value(lambda p: p.state != 2)
    is_quantized = value(lambda p: bool(p.items))
    value_items = _items("value items")
    short_value_items = _items("short value items")
    default_value = _continuous("default value", value("default"))
    display_value = _continuous("display value", value(lambda p: float32(p.shown(p.value)), "float", _show))
    value = value("value", "float", automation.set_value)

    def str_for_value(self, *args: Any, **keywords: Any) -> str:
        # The common call skips the general check, as a whole Set's parameters are read at a time.
        node = self._node
        if args == (node.value,) and not keywords and node.life == self._life:
            return node.text(node.value)
        return self._str_for_value(*args, **keywords)

    @reads
    def _str_for_value(self, arg2: float) -> str:
        node = self._node
        if isinstance(node.parent, model.Plugin) and node is not node.parent.parameters[0] and arg2 != node.value:
            process.crash("a plug-in was asked to format a value that is not its current one")
        return node.text(arg2)

    @writes
    def re_enable_automation(self) -> None:
        process.later(lambda: automation.re_enable(self._node))

    @writes
    def begin_gesture(self) -> None:
        process.history.begin()

    @writes
    def end_gesture(self) -> None:
        process.history.end()
