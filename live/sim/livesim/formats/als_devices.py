"""Devices and mixers in an .als. A file has no display names or units for parameters, so tags stand in."""

from __future__ import annotations

import re
import zlib
from typing import AbstractSet, Iterator
from xml.etree.ElementTree import Element

from ..model import curve, stock
from ..model.device import AUDIO_EFFECT, INSTRUMENT, MIDI_EFFECT, Chain, Device, DrumChain, Plugin, Rack, Strip
from ..model.parameter import Parameter, chooser, float32, knob, switch
from .elements import color, decibels, finite, flag, number, text, whole

_NAMES = {kind.class_name: name for name, kind in stock.KINDS.items()}
_OTHER_INSTRUMENTS = ("MxDeviceInstrument", "ProxyInstrumentDevice", "InstrumentMeld", "DrumCell")
_PLUGINS = ("PluginDevice", "AuPluginDevice")
_MACRO_CHANNEL = 16

Automated = AbstractSet[str]


def read_into(parameter: Parameter, element: Element | None, automated: Automated) -> Parameter:
    """Gives a parameter its value from the file, and notes whether automation or a macro controls it."""
    if element is None:
        return parameter
    manual = text(element, "Manual", str(parameter.value))
    value = float(manual == "true") if manual in ("true", "false") else finite(manual)
    if parameter.unit in ("fader", "send"):
        value = parameter.value_showing(decibels(value))
    parameter.value = min(max(float32(value), parameter.minimum), parameter.maximum)
    target = element.find("AutomationTarget")
    if target is not None and target.get("Id") in automated:
        parameter.lane = curve.flat(parameter.value)
    if whole(element, "KeyMidi/Channel") == _MACRO_CHANNEL:
        parameter.state = 2
    return parameter


def read_mixer(strip: Strip, mixer: Element | None, automated: Automated) -> None:
    if mixer is not None:
        read_into(strip.volume, mixer.find("Volume"), automated)
        read_into(strip.panning, mixer.find("Panorama" if isinstance(strip, Chain) else "Pan"), automated)
        read_into(strip.activator, mixer.find("Speaker"), automated)


def _parameter(name: str, element: Element, automated: Automated) -> Parameter:
    manual = text(element, "Manual")
    if manual in ("true", "false"):
        parameter = switch(name)
    elif element.find("MidiControllerRange") is None and manual.isdigit() and int(manual) < 128:
        parameter = chooser(name, *map(str, range(max(int(manual) + 1, 4))))
    else:
        value = finite(manual)
        ends = [value, number(element, "MidiControllerRange/Min"), number(element, "MidiControllerRange/Max", 1)]
        parameter = knob(name, value, "hertz" if "Freq" in name and max(ends) > 999 else "", min(ends), max(ends))
    return read_into(parameter, element, automated)


def _timeables(element: Element, path: tuple[str, ...] = ()) -> Iterator[tuple[str, Element]]:
    for child in element:
        if len(child) and child.tag not in ("LastPresetRef", "SourceContext", "MultiSampleMap"):
            name = (*path, child.tag.replace(".", " ").replace("_", " "))
            if child.find("Manual") is None:
                yield from _timeables(child, path if child.tag in ("Slot", "Value") else name)
            elif re.fullmatch(r"true|false|-?[\d.]+([eE][-+]?\d+)?", text(child, "Manual")):
                yield " ".join(name), child


def _named_parameters(element: Element) -> Iterator[tuple[str, Element | None]]:
    if element.tag in _PLUGINS:
        for each in element.iterfind("ParameterList/*"):
            if text(each, "ParameterName") and text(each, "ParameterId") != "-1":
                yield text(each, "ParameterName"), each.find("ParameterValue")
    elif element.tag.startswith("MxDevice"):
        for each in element.iterfind("ParameterList/ParameterList/*"):
            yield text(each, "Name") or text(each, "ShortName"), each.find("Timeable")
    elif element.tag.endswith("GroupDevice"):
        for n in range(16):
            yield text(element, f"MacroDisplayNames.{n}") or f"Macro {n + 1}", element.find(f"MacroControls.{n}")
        yield "Chain Selector", element.find("ChainSelector")
    else:
        yield from ((name, each) for name, each in _timeables(element) if name != "On")


def _type(element: Element, awaits_instrument: bool) -> int:
    if element.tag in _NAMES:
        return stock.KINDS[_NAMES[element.tag]].type
    if element.tag in _OTHER_INSTRUMENTS or (element.tag in _PLUGINS and awaits_instrument):
        return INSTRUMENT
    return MIDI_EFFECT if "Midi" in element.tag else AUDIO_EFFECT


def devices(elements: list[Element], takes_midi: bool, automated: Automated) -> tuple[Device, ...]:
    found: list[Device] = []
    for element in elements:
        kind = _type(element, takes_midi and all(each.type == MIDI_EFFECT for each in found))
        found.append(_device(element, kind, automated))
    return tuple(found)


def _device(element: Element, kind: int, automated: Automated) -> Device:
    shown = (
        text(element, "PluginDesc/*/PlugName")
        or text(element, "PluginDesc/*/Name")
        or _NAMES.get(element.tag, element.tag)
    )
    preset = re.search(r"([^/\\]+)\.(adv|adg|amxd)$", text(element, "LastPresetRef//FileRef/Path"))
    name = text(element, "UserName") or (preset.group(1) if preset and flag(element, "ShouldShowPresetName") else shown)
    parameters = [_parameter(title, each, automated) for title, each in _named_parameters(element) if each is not None]
    device = (Plugin if element.tag in _PLUGINS else Rack if element.tag.endswith("GroupDevice") else Device)(
        name=name,
        class_name=element.tag,
        class_display_name=shown,
        type=kind,
        parameters=(read_into(switch("Device On"), element.find("On"), automated), *parameters),
        tone=zlib.crc32(name.encode()),
    )
    if isinstance(device, Rack):
        device.chains = tuple(_chain(each, kind != AUDIO_EFFECT, automated) for each in element.iterfind("Branches/*"))
        device.return_chains = tuple(_chain(each, False, automated) for each in element.iterfind("ReturnBranches/*"))
        device.visible_macros = whole(element, "NumVisibleMacroControls", 8)
    return device


def _chain(element: Element, takes_midi: bool, automated: Automated) -> Chain:
    chain = Chain()
    if element.tag == "DrumBranch":
        chain = DrumChain(
            in_note=128 - whole(element, "BranchInfo/ReceivingNote", 92),
            out_note=whole(element, "BranchInfo/SendingNote", 60),
            choke_group=whole(element, "BranchInfo/ChokeGroup"),
        )
    chain.name, chain.solo, chain.color_index = (
        text(element, "Name/EffectiveName"),
        flag(element, "IsSoloed"),
        color(element),
    )
    chain.devices = devices(element.findall("DeviceChain/*/Devices/*"), takes_midi, automated)
    read_mixer(chain, element.find("MixerDevice"), automated)
    return chain
