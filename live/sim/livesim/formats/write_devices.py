"""Writing devices and their chains into an .als."""

from __future__ import annotations

import re
import zlib
from collections import defaultdict
from xml.etree.ElementTree import Element, SubElement

from ..model.device import AUDIO_EFFECT, INSTRUMENT, Chain, Device, DrumChain, Plugin, Rack, Strip
from . import als_devices, als_routing, voicing
from .draft import DEVICE_DEFAULTS, Draft, replace_list
from .elements import fill, put, put_color, reach, text

_SIDECHAINED = ("AutoFilter", "Compressor2", "GlueCompressor")
_BRANCHES = {INSTRUMENT: ("InstrumentBranch", "MidiToAudio"), AUDIO_EFFECT: ("AudioEffectBranch", "AudioToAudio")}


def devices(draft: Draft, parent: Element, strip: Strip) -> None:
    replace_list(parent, strip.devices, [_device(draft, each) for each in strip.devices])


def mixer(draft: Draft, element: Element, strip: Strip) -> None:
    draft.parameter(reach(element, "Speaker"), strip.activator)
    draft.parameter(reach(element, "Volume"), strip.volume)
    pan = "Panorama" if isinstance(strip, Chain) else "Pan"
    draft.parameter(reach(element, pan), strip.panning)


def _device(draft: Draft, device: Device) -> Element:
    element = draft.element(device, device.class_name, "LomId=0 LomIdView=0 IsExpanded=true On " + DEVICE_DEFAULTS)
    draft.parameter(reach(element, "On"), device.parameters[0])
    if device.source is None:
        draft.pointee(element, "Pointee")
        _describe(element, device)
    if als_devices.names(element)[0] != device.name:
        put(element, "UserName", device.name)
    _parameters(draft, element, device)
    if device.source is None and device.class_name in _SIDECHAINED:
        fill(element, "SideChain/OnOff/Manual=false SideChain/RoutedInput/Routable/Target=AudioIn/None")
    als_routing.write_sidechain(element, device, draft.track_ids)
    voicing.write(element, device, draft.save_number)
    if isinstance(device, Rack):
        if element.find("NumVisibleMacroControls") is not None or device.source is None:
            put(element, "NumVisibleMacroControls", device.visible_macros)
        for tag, chains in (("Branches", device.chains), ("ReturnBranches", device.return_chains)):
            replace_list(reach(element, tag), chains, [_chain(draft, each, device) for each in chains])
    return element


def _describe(element: Element, device: Device) -> None:
    """Says which plug-in or patch a device is, and makes room for its state."""
    name = device.class_display_name
    if device.class_name == "AuPluginDevice":
        info = fill(reach(element, "PluginDesc/AuPluginInfo"), "WinPosX=0 WinPosY=0 Preset/AuPreset/Buffer")
        put(info, "Name", name)
        put(info, "ComponentSubType", zlib.crc32(name.encode()) >> 1)
    elif isinstance(device, Plugin):
        info = fill(reach(element, "PluginDesc/Vst3PluginInfo"), "WinPosX=0 WinPosY=0")
        fill(reach(info, "Preset/Vst3Preset"), "ProcessorState ControllerState").set("Id", "0")
        put(info, "Name", name)
        put(info, "Uid/Fields.0", zlib.crc32(name.encode()) >> 1)
        put(info, "DeviceType", 1 if device.type == INSTRUMENT else 2)
    elif device.class_name.startswith("MxDevice"):
        put(element, "PatchSlot/Value/MxPatchRef/FileRef/Path", f"/User Library/Presets/{device.name}.amxd")
        fill(element, "BlobSlot/Value/MxDBlob/Blob BlobSlot/Value/MxDBlob/HasData=true")


def _letters(name: str) -> str:
    return re.sub(r"[^A-Za-z0-9]", "", name)


def _parameters(draft: Draft, element: Element, device: Device) -> None:
    places = defaultdict(list)
    for name, place in als_devices.named_parameters(element):
        if place is not None:
            places[_letters(name)].append(place)
    for index, parameter in enumerate(device.parameters[1:]):
        found = places[_letters(parameter.name)]
        draft.parameter(found.pop(0) if found else _new_place(element, device, parameter.name, index), parameter)


def _new_place(element: Element, device: Device, name: str, index: int) -> Element:
    if isinstance(device, Plugin):
        entry = SubElement(reach(element, "ParameterList"), "PluginFloatParameter", Id=str(index))
        put(entry, "ParameterName", name)
        return reach(fill(entry, f"ParameterId={index} VisualIndex={index}"), "ParameterValue")
    if device.class_name.startswith("MxDevice"):
        entry = SubElement(reach(element, "ParameterList/ParameterList"), "MxDFloatParameter", Id=str(index))
        put(fill(entry, f"Index={index}"), "Name", name)
        return reach(entry, "Timeable")
    if isinstance(device, Rack):
        if name == "Chain Selector":
            return reach(element, "ChainSelector")
        put(element, f"MacroDisplayNames.{index}", name)
        return reach(element, f"MacroControls.{index}")
    tag = re.sub(r"[^A-Za-z0-9]", "_", name)
    return SubElement(element, tag if tag[:1].isalpha() else "_" + tag)


def _chain(draft: Draft, chain: Chain, rack: Rack) -> Element:
    tag, medium = _BRANCHES.get(rack.type, ("MidiEffectBranch", "MidiToMidi"))
    if chain in rack.return_chains:
        tag, medium = "ReturnBranch", "AudioToAudio"
    defaults = f"LomId=0 Name/EffectiveName= Name/UserName= IsSelected=false DeviceChain/{medium}DeviceChain/Devices"
    element = draft.element(chain, "DrumBranch" if isinstance(chain, DrumChain) else tag, defaults)
    if text(element, "Name/EffectiveName") != chain.name:
        put(element, "Name/EffectiveName", chain.name)
        put(element, "Name/UserName", chain.name)
    for listed in element.iterfind("DeviceChain/*/Devices"):
        devices(draft, listed, chain)
    put(element, "IsSoloed", chain.solo)
    put_color(element, chain.color_index)
    if medium == "MidiToMidi":
        draft.parameter(reach(element, "MixerDevice/Speaker"), chain.activator)
    else:
        mixer(draft, reach(element, "MixerDevice"), chain)
    if isinstance(chain, DrumChain):
        put(element, "BranchInfo/ReceivingNote", 128 - chain.in_note)
        put(element, "BranchInfo/SendingNote", chain.out_note)
        put(element, "BranchInfo/ChokeGroup", chain.choke_group)
    return element
