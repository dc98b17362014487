"""Devices and mixers in an .als. A file has no display names or units for parameters, so tags stand in."""

from __future__ import annotations

import re
from typing import Iterator
from xml.etree.ElementTree import Element

from ..model import stock
from ..model.device import AUDIO_EFFECT, INSTRUMENT, MIDI_EFFECT, Chain, Device, DrumChain, Plugin, Rack, Strip
from ..model.parameter import Parameter, chooser, knob, switch
from . import curves, voicing
from .curves import Targets
from .elements import color, finite, flag, number, text, whole

_NAMES = {kind.class_name: name for name, kind in stock.KINDS.items()}
_OTHER_INSTRUMENTS = ("MxDeviceInstrument", "ProxyInstrumentDevice", "InstrumentMeld", "DrumCell")
_PLUGINS = ("PluginDevice", "AuPluginDevice")
MACRO_CHANNEL = 16


def read_into(parameter: Parameter, element: Element | None, targets: Targets) -> Parameter:
    """Gives a parameter its value from the file, and notes its target and whether a macro controls it."""
    if element is None:
        return parameter
    manual = text(element, "Manual")
    if manual:
        parameter.value = curves.from_file(parameter, manual)
    target = element.find("AutomationTarget")
    if target is not None:
        targets[target.get("Id", "")] = parameter
    if whole(element, "KeyMidi/Channel") == MACRO_CHANNEL:
        parameter.state = 2
    return parameter


def read_mixer(strip: Strip, mixer: Element | None, targets: Targets) -> None:
    if mixer is not None:
        read_into(strip.volume, mixer.find("Volume"), targets)
        read_into(strip.panning, mixer.find("Panorama" if isinstance(strip, Chain) else "Pan"), targets)
        read_into(strip.activator, mixer.find("Speaker"), targets)


def _parameter(name: str, element: Element, targets: Targets) -> Parameter:
    manual = text(element, "Manual")
    if manual in ("true", "false"):
        parameter = switch(name)
    elif element.find("MidiControllerRange") is None and manual.isdigit() and int(manual) < 128:
        parameter = chooser(name, *map(str, range(max(int(manual) + 1, 4))))
    else:
        value = finite(manual)
        ends = [value, number(element, "MidiControllerRange/Min"), number(element, "MidiControllerRange/Max", 1)]
        parameter = knob(name, value, "hertz" if "Freq" in name and max(ends) > 999 else "", min(ends), max(ends))
    return read_into(parameter, element, targets)


def _timeables(element: Element, path: tuple[str, ...] = ()) -> Iterator[tuple[str, Element]]:
    for child in element:
        if len(child) and child.tag not in ("LastPresetRef", "SourceContext", "MultiSampleMap"):
            name = (*path, child.tag.replace(".", " ").replace("_", " "))
            if child.find("Manual") is None:
                yield from _timeables(child, path if child.tag in ("Slot", "Value") else name)
            elif re.fullmatch(r"true|false|-?[\d.]+([eE][-+]?\d+)?", text(child, "Manual")):
                yield " ".join(name), child


def named_parameters(element: Element) -> Iterator[tuple[str, Element | None]]:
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
    if text(element, "PluginDesc/Vst3PluginInfo/DeviceType") == "2":
        return AUDIO_EFFECT
    if element.tag in _OTHER_INSTRUMENTS or (element.tag in _PLUGINS and awaits_instrument):
        return INSTRUMENT
    return MIDI_EFFECT if "Midi" in element.tag else AUDIO_EFFECT


def devices(elements: list[Element], takes_midi: bool, targets: Targets) -> tuple[Device, ...]:
    found: list[Device] = []
    for element in elements:
        kind = _type(element, takes_midi and all(each.type == MIDI_EFFECT for each in found))
        found.append(_device(element, kind, targets))
    return tuple(found)


def names(element: Element) -> tuple[str, str]:
    """A device's own name, and that of its kind."""
    shown = (
        text(element, "PluginDesc/*/PlugName")
        or text(element, "PluginDesc/*/Name")
        or _NAMES.get(element.tag, element.tag)
    )
    preset = re.search(r"([^/\\]+)\.(adv|adg|amxd)$", text(element, "LastPresetRef//FileRef/Path"))
    name = text(element, "UserName") or (preset.group(1) if preset and flag(element, "ShouldShowPresetName") else shown)
    return name, shown


def _device(element: Element, kind: int, targets: Targets) -> Device:
    name, shown = names(element)
    tone, level_db, preset_index = voicing.read(element)
    parameters = [_parameter(title, each, targets) for title, each in named_parameters(element) if each is not None]
    device = (Plugin if element.tag in _PLUGINS else stock.model_of(element.tag))(
        source=element,
        name=name,
        class_name=element.tag,
        class_display_name=shown,
        type=kind,
        parameters=(read_into(switch("Device On"), element.find("On"), targets), *parameters),
        tone=tone,
        level_db=level_db,
    )
    if isinstance(device, Plugin):
        device.preset_index = preset_index
    if isinstance(device, Rack):
        device.chains = tuple(_chain(each, kind != AUDIO_EFFECT, targets) for each in element.iterfind("Branches/*"))
        device.return_chains = tuple(_chain(each, False, targets) for each in element.iterfind("ReturnBranches/*"))
        device.visible_macros = whole(element, "NumVisibleMacroControls", 8)
    return device


def _chain(element: Element, takes_midi: bool, targets: Targets) -> Chain:
    chain = Chain()
    if element.tag == "DrumBranch":
        chain = DrumChain(
            in_note=128 - whole(element, "BranchInfo/ReceivingNote", 92),
            out_note=whole(element, "BranchInfo/SendingNote", 60),
            choke_group=whole(element, "BranchInfo/ChokeGroup"),
        )
    chain.source = element
    chain.name, chain.solo, chain.color_index = (
        text(element, "Name/EffectiveName"),
        flag(element, "IsSoloed"),
        color(element),
    )
    chain.devices = devices(element.findall("DeviceChain/*/Devices/*"), takes_midi, targets)
    read_mixer(chain, element.find("MixerDevice"), targets)
    return chain
