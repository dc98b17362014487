"""Live's devices, plug-ins and racks."""

from __future__ import annotations

from typing import Any

from ..model import device as model
from ..model import routing
from ..model.node import at, inserted, living
from ..process import process
from .binding import LomObject, Vector, child, children, constant, only, reads, stored, value, wrap, writes
from .enums import DeviceType
from .routing import RoutingChannel, RoutingType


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


def _sidechain_route(device: model.Device) -> routing.Route:
    source = living(device.sidechain)
    return routing.Route("track", source.label, source) if source else routing.Route("none", "No Input")


def _sidechain_routes(device: model.Device) -> list[routing.Route]:
    sources = [each for each in routing.audio_sources(process.song) if not each.holds(device)]
    return [*(routing.Route("track", each.label, each) for each in sources), routing.Route("none", "No Input")]


def _listen_to(device: model.Device, chosen: RoutingType) -> None:
    if chosen._value not in _sidechain_routes(device):
        raise ValueError("The given routing type is not available")
    device.edit("sidechain", chosen._value.track)


def _sidechain_taps(device: model.Device) -> tuple[str, ...]:
    return routing.taps(device.sidechain)[: len(routing.TAPS)] if living(device.sidechain) else ("",)


def _sidechain_tap(device: model.Device) -> str:
    taps = _sidechain_taps(device)
    return taps[device.sidechain_channel % len(taps)]


def _listen_at(device: model.Device, chosen: RoutingChannel) -> None:
    device.edit("sidechain_channel", _sidechain_taps(device).index(chosen._value))


class CompressorDevice(Device, wraps=model.Compressor):
    _listenable = """available_input_routing_channels available_input_routing_types
        input_routing_channel input_routing_type"""

    available_input_routing_types = value(_sidechain_routes, show=lambda routes: Vector(routes, RoutingType))
    available_input_routing_channels = value(_sidechain_taps, show=lambda names: Vector(names, RoutingChannel))
    input_routing_type = value(_sidechain_route, "RoutingType", _listen_to, RoutingType)
    input_routing_channel = value(_sidechain_tap, "RoutingChannel", _listen_at, RoutingChannel)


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
