"""Devices, racks and their chains."""

from __future__ import annotations

from typing import Any, ClassVar

from ..process import process
from .node import Node, Part
from .parameter import UNITY, Parameter, knob, switch

INSTRUMENT, AUDIO_EFFECT, MIDI_EFFECT = 1, 2, 4


class DeviceView(Part):
    pass


class Device(Node):
    owns: ClassVar[tuple[str, ...]] = ("parameters", "view")
    refers = ("sidechain",)
    transient: ClassVar[tuple[str, ...]] = ("starting",)

    name: str = ""
    class_name: str = ""
    class_display_name: str = ""
    type: int = AUDIO_EFFECT
    parameters: tuple[Parameter, ...] = ()
    collapsed: bool = False
    starting: bool = False
    sidechain: Any = None  # the track that it listens to
    sidechain_channel: int = 1
    # What makes a preset sound as it does. The API shows neither.
    tone: int = 0
    level_db: float = 0.0
    loads: int = 0

    def __init__(self, **fields: Any) -> None:
        self.view = DeviceView()
        super().__init__(**fields)

    def awaken(self, parent: Node | None) -> None:
        if not self.life and self.class_name.startswith("MxDevice") and process.quirks["late-max-parameters"]:
            self.starting = True
            process.later(lambda: self.put("starting", False), 2.0)
        super().awaken(parent)

    def restore(self, field: str, value: Any) -> None:
        """Undoing a load makes a new object, even where the load itself kept the old one."""
        super().restore(field, value)
        if field == "loads" and self.life:
            self.renew()

    @property
    def active(self) -> bool:
        rack = self.parent.parent if isinstance(self.parent, Chain) else None
        return all(on.value for on in self.parameters[:1]) and (rack is None or rack.active)


class Compressor(Device):
    """The one device whose sidechain a script can see."""


class Plugin(Device):
    rewrites_state: bool = False  # at every save, as many do
    preset_index: int = 0
    presets: tuple[str, ...] = ("Default",)
    hidden_parameters: tuple[str, ...] = ()


class Strip(Node):
    """What a track and a chain share: devices, then a fader, a panner and an on switch."""

    owns: ClassVar[tuple[str, ...]] = ("devices", "volume", "panning", "activator", "sends", "mixer")

    name: str = ""
    color_index: int = 0
    solo: bool = False
    devices: tuple[Device, ...] = ()
    sends: tuple[Parameter, ...] = ()
    volume: Parameter
    panning: Parameter
    activator: Parameter
    mixer: Part

    @property
    def mute(self) -> bool:
        return not self.activator.value

    def holds(self, node: Node | None) -> bool:
        while node is not None and node is not self:
            node = node.parent
        return node is self

    @property
    def instrument(self) -> Device | None:
        return next((device for device in self.devices if device.type == INSTRUMENT), None)

    @property
    def takes_midi(self) -> bool:
        raise NotImplementedError


class ChainMixer(Part):
    pass


class Chain(Strip):
    def __init__(self, **fields: Any) -> None:
        self.volume = knob("Chain Volume", UNITY, "fader")
        self.panning = knob("Chain Pan", 0, "pan", -1)
        self.activator = switch("Speaker On")
        self.mixer = ChainMixer()
        super().__init__(**fields)

    @property
    def takes_midi(self) -> bool:
        return bool(self.parent.type != AUDIO_EFFECT and self in self.parent.chains)

    @property
    def muted_via_solo(self) -> bool:
        return not self.solo and any(chain.solo for chain in self.parent.chains)


class DrumChain(Chain):
    in_note: int = 36
    out_note: int = 60
    choke_group: int = 0


class DrumPad(Node):
    note: int = 0

    @property
    def chains(self) -> tuple[Chain, ...]:
        return tuple(chain for chain in self.parent.chains if getattr(chain, "in_note", None) == self.note)


class Rack(Device):
    owns = (*Device.owns, "chains", "return_chains", "pads")
    transient = (*Device.transient, "pads")

    chains: tuple[Chain, ...] = ()
    return_chains: tuple[Chain, ...] = ()
    pads: tuple[DrumPad, ...] = ()
    visible_macros: int = 8
    showing_chains: bool = False

    def __init__(self, **fields: Any) -> None:
        super().__init__(**fields)
        if self.class_name == "DrumGroupDevice":
            self.pads = tuple(DrumPad(note=note) for note in range(128))
