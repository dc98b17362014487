"""What holds devices: Live.Chain, drum pads, and the part of a track that is like a chain."""

from __future__ import annotations

from typing import Any, TypeVar

from ..model import device as model
from ..model import placing
from ..model.node import at, without
from . import members
from .binding import LomObject, child, children, stored, value, wrap, writes

N = TypeVar("N", bound=model.Strip)


class DeviceContainer(LomObject[N]):
    """The base of tracks and chains."""


class DeviceCalls(DeviceContainer[N]):
    """What tracks and chains both have, though Live does not put it in their base."""

    _since = {"duplicate_device": (12, 3, 0), "insert_device": (12, 3, 0)}

    @writes
    def insert_device(self, DeviceName: str, DeviceIndex: int = -1) -> Any:
        return wrap(placing.insert_stock_device(self._node, DeviceName, DeviceIndex))

    @writes
    def duplicate_device(self, arg2: int) -> None:
        placing.add_device(self._node, at(self._node.devices, arg2).copy(), arg2 + 1)

    @writes
    def delete_device(self, arg2: int) -> None:
        placing.delete_device(self._node, arg2)


class Chain(DeviceCalls[model.Chain], wraps=model.Chain):
    _listenable = "color_index color devices mute muted_via_solo name solo"

    canonical_parent = child("parent")
    name = stored("name", "str")
    color = members.color()
    color_index = members.color_index()
    devices = children("devices")
    mixer_device = child("mixer")
    mute = value("mute", "bool", members.set_mute)
    solo = stored("solo", "bool", when="now")
    muted_via_solo = value("muted_via_solo")
    has_midi_input = value("takes_midi")
    has_audio_input = value(lambda chain: not chain.takes_midi)
    has_midi_output = value(lambda chain: chain.parent.type == model.MIDI_EFFECT)
    has_audio_output = value(lambda chain: chain.parent.type != model.MIDI_EFFECT)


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


def _mute_pad(pad: model.DrumPad, mute: bool) -> None:
    for chain in pad.chains:
        members.set_mute(chain, mute)


class DrumPad(LomObject[model.DrumPad], wraps=model.DrumPad):
    _listenable = "chains mute name solo"

    canonical_parent = child("parent")
    note = value("note")
    chains = children("chains")
    name = value(lambda pad: pad.chains[0].name if pad.chains else note_name(pad.note))
    mute = value(lambda pad: any(c.mute for c in pad.chains), "bool", _mute_pad)
    solo = value(
        lambda pad: any(c.solo for c in pad.chains), "bool", lambda pad, on: [c.put("solo", on) for c in pad.chains]
    )

    @writes
    def delete_all_chains(self) -> None:
        rack = self._node.parent
        rack.edit("chains", without(rack.chains, *self._node.chains))
