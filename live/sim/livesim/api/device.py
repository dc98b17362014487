"""Live's devices, racks, chains, drum pads and parameters."""

from __future__ import annotations

from typing import Any, TypeVar

from ..model import device as model
from ..model import placing
from ..model.node import Node, at, inserted, without
from ..model.parameter import Parameter, float32
from ..process import process
from . import members
from .binding import LomObject, Vector, child, children, constant, only, reads, stored, value, wrap, writes
from .enums import DeviceType

N = TypeVar("N", bound=Node)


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


class DeviceParameter(LomObject[Parameter], wraps=Parameter):
    _since = {"display_value": (12, 2, 0)}
    _listenable = "automation_state name state value display_value"

    canonical_parent = child(_owner)
    name = value("name")
    original_name = value("name")
    min = value("minimum")
    max = value("maximum")
    state = value("state")
    automation_state = value("automation")
    is_enabled = value(lambda p: p.state != 2)
    is_quantized = value(lambda p: bool(p.items))
    value_items = _items("value items")
    short_value_items = _items("short value items")
    default_value = _continuous("default value", value("default"))
    display_value = _continuous(
        "display value", value(lambda p: float32(p.shown(p.value)), "float", lambda p, n: p.assign(p.value_showing(n)))
    )
    value = value("value", "float", Parameter.assign)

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
        if self._node.automation == 2:
            self._node.put("automation", 1)

    @writes
    def begin_gesture(self) -> None:
        process.history.begin()

    @writes
    def end_gesture(self) -> None:
        process.history.end()


class DeviceView(LomObject[model.DeviceView], wraps=model.DeviceView):
    _listenable = "is_collapsed"

    canonical_parent = child("parent")
    is_collapsed = value("parent.collapsed", "bool", lambda view, new: view.parent.put("collapsed", new))


class Device(LomObject[Any], wraps=model.Device):
    View = DeviceView
    _since = {"can_compare_ab": (12, 3, 0)}
    _listenable = "is_active latency_in_ms latency_in_samples name parameters"

    canonical_parent = child("parent")
    name = stored("name", "str")
    class_name = value("class_name")
    class_display_name = value("class_display_name")
    type = value("type", show=DeviceType.values.get)
    parameters = children(lambda device: device.parameters[:1] if device.starting else device.parameters)
    view = child("view")
    is_active = value("active")
    can_have_chains = value(lambda device: isinstance(device, model.Rack))
    can_have_drum_pads = value(lambda device: device.class_name == "DrumGroupDevice")
    can_compare_ab = constant(False)
    latency_in_ms = constant(0.0)
    latency_in_samples = constant(0)


def _select_preset(plugin: model.Plugin, index: int) -> None:
    at(plugin.presets, index)
    plugin.edit("tone", plugin.tone + index - plugin.preset_index)
    plugin.edit("preset_index", index)


class PluginDevice(Device, wraps=model.Plugin):
    _listenable = "presets selected_preset_index"

    presets = value("presets", show=Vector)
    selected_preset_index = value("preset_index", "int", _select_preset)

    @reads
    def get_parameter_names(self, begin: int = 0, end: int = -1) -> Vector:
        names = [parameter.name for parameter in self._node.parameters[1:]] + list(self._node.hidden_parameters)
        return Vector(names[begin : None if end < 0 else end])


def _drums(inner: Any) -> Any:
    return only(lambda rack: rack.pads, "Only drum racks can have pads!", inner)


class RackDevice(Device, wraps=model.Rack):
    _since = {"insert_chain": (12, 3, 0)}
    _listenable = """chains drum_pads has_drum_pads has_macro_mappings is_showing_chains return_chains
        variation_count visible_drum_pads visible_macro_count"""

    chains = children("chains")
    return_chains = children("return_chains")
    chain_selector = child(lambda rack: rack.parameters[-1])
    drum_pads = _drums(children("pads"))
    visible_drum_pads = _drums(children(lambda rack: rack.pads[36:52]))
    has_drum_pads = _drums(value(lambda rack: bool(rack.pads)))
    can_show_chains = value(lambda rack: bool(rack.chains))
    is_showing_chains = stored("showing_chains", "bool", when="now")
    visible_macro_count = value("visible_macros")
    has_macro_mappings = constant(False)
    macros_mapped = constant((False,) * 16)
    variation_count = constant(0)

    @writes
    def insert_chain(self, Index: int = -1) -> Any:
        rack = self._node
        if not -1 <= Index <= len(rack.chains):
            raise RuntimeError("Invalid chain index")
        chain = (model.DrumChain if rack.pads else model.Chain)(name="Chain")
        rack.edit("chains", inserted(rack.chains, len(rack.chains) if Index < 0 else Index, chain))
        return wrap(chain)

    @writes
    def add_macro(self) -> None:
        self._node.edit("visible_macros", min(16, self._node.visible_macros + 2))

    @writes
    def remove_macro(self) -> None:
        self._node.edit("visible_macros", max(1, self._node.visible_macros - 2))


class DeviceContainer(LomObject[N]):
    """The base of tracks and chains."""


class Chain(DeviceContainer[model.Chain], wraps=model.Chain):
    _since = {"duplicate_device": (12, 3, 0), "insert_device": (12, 3, 0)}
    _listenable = "color_index color devices mute muted_via_solo name solo"

    canonical_parent = child("parent")
    name = stored("name", "str")
    color = members.color()
    color_index = members.color_index()
    devices = children("devices")
    mixer_device = child("mixer")
    mute = value("mute", "bool", model.Chain.set_mute)
    solo = stored("solo", "bool", when="now")
    muted_via_solo = value("muted_via_solo")
    has_midi_input = value("takes_midi")
    has_audio_input = value(lambda chain: not chain.takes_midi)
    has_midi_output = value(lambda chain: chain.parent.type == model.MIDI_EFFECT)
    has_audio_output = value(lambda chain: chain.parent.type != model.MIDI_EFFECT)

    @writes
    def insert_device(self, DeviceName: str, DeviceIndex: int = -1) -> Any:
        return wrap(placing.insert_stock_device(self._node, DeviceName, DeviceIndex))

    @writes
    def duplicate_device(self, arg2: int) -> None:
        placing.add_device(self._node, at(self._node.devices, arg2).copy(), arg2 + 1)

    @writes
    def delete_device(self, arg2: int) -> None:
        placing.delete_device(self._node, arg2)


class DrumChain(Chain, wraps=model.DrumChain):
    _since = {"in_note": (12, 3, 0)}
    _listenable = "choke_group out_note in_note"

    in_note = stored("in_note", "int", (-1, 127))
    out_note = stored("out_note", "int", (0, 127))
    choke_group = stored("choke_group", "int", (0, 16))


class ChainMixerDevice(LomObject[model.ChainMixer], wraps=model.ChainMixer):
    _listenable = "sends"

    canonical_parent = child("parent")
    volume = child("parent.volume")
    panning = child("parent.panning")
    chain_activator = child("parent.activator")
    sends = children("parent.sends")


def note_name(pitch: int) -> str:
    return ["C", "C#", "D", "D#", "E", "F", "F#", "G", "G#", "A", "A#", "B"][pitch % 12] + str(pitch // 12 - 2)


class DrumPad(LomObject[model.DrumPad], wraps=model.DrumPad):
    _listenable = "chains mute name solo"

    canonical_parent = child("parent")
    note = value("note")
    chains = children("chains")
    name = value(lambda pad: pad.chains[0].name if pad.chains else note_name(pad.note))
    mute = value(
        lambda pad: any(c.mute for c in pad.chains), "bool", lambda pad, on: [c.set_mute(on) for c in pad.chains]
    )
    solo = value(
        lambda pad: any(c.solo for c in pad.chains), "bool", lambda pad, on: [c.put("solo", on) for c in pad.chains]
    )

    @writes
    def delete_all_chains(self) -> None:
        rack = self._node.parent
        rack.edit("chains", without(rack.chains, *self._node.chains))
