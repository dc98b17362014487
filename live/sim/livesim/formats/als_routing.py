"""Inputs, outputs and sidechains in an .als, which name a track by its Id."""

from __future__ import annotations

import re
from typing import Mapping
from xml.etree.ElementTree import Element

from ..model import routing
from ..model.device import Device
from ..model.node import living
from ..model.track import MAIN, MIDI, Track
from .elements import put, reach, text

_KINDS = {"Main": "main", "Master": "main", "GroupTrack": "group", "None": "none", "Track": "track"}
_TAPS = ("PreFxOut", "PostFxOut", "TrackOut")  # in the order of routing.TAPS
_SIDECHAIN = "SideChain/RoutedInput/Routable"


def _read(element: Element | None) -> tuple[str, str, int] | None:
    """The kind of route, the other track's Id and the channel."""
    target = element is not None and re.match(r"\w+/(\w+)\.?(\d*)/?(\w*)", text(element, "Target"))
    if element is None or not target:
        return None
    kind = _KINDS.get(target.group(1), "external")
    if text(element, "UpperDisplayString") == "Resampling":
        kind = "resampling"
    channels = {**{tap: n for n, tap in enumerate(_TAPS)}, "M0": 1, "M1": 2}
    return kind, target.group(2) if kind == "track" else "", channels.get(target.group(3), 0)


def _path(track: Track, side: str) -> str:
    if side == "input":
        return "DeviceChain/MidiInputRouting" if track.kind == MIDI else "DeviceChain/AudioInputRouting"
    return "DeviceChain/AudioOutputRouting"


def _sourced_devices(track: Track) -> list[Device]:
    return [node for node in track.walk() if isinstance(node, Device) and node.source is not None]


def read(track: Track, by_id: Mapping[str, Track]) -> None:
    for side in ("input", "output"):
        route = _read(track.source.find(_path(track, side)))
        if route:
            for field, value in zip(("", "_track", "_channel"), (route[0], by_id.get(route[1]), route[2])):
                setattr(track, side + field, value)
    for device in _sourced_devices(track):
        route = _read(device.source.find(_SIDECHAIN))
        if route and route[1] in by_id:
            device.sidechain, device.sidechain_channel = by_id[route[1]], route[2]


def _target(port: str, kind: str, other: str, channel: int, main: str) -> str:
    if kind == "track":
        end = "TrackIn" if port == "AudioOut" else _TAPS[channel % len(_TAPS)]
        return f"{port}/Track.{other}/{end}"
    if kind == "external":
        return "MidiIn/External.All/-1" if port == "MidiIn" else f"{port}/External/{('S0', 'M0', 'M1')[channel % 3]}"
    return f"{port}/{ {'group': 'GroupTrack', 'none': 'None'}.get(kind, main) }"


def write(element: Element, track: Track, ids: Mapping[Track, str], main: str) -> None:
    for side in ("input", "output"):
        kind, channel = getattr(track, side), getattr(track, side + "_channel")
        other = living(getattr(track, side + "_track"))
        if kind == "track" and other is None:
            kind, channel = "none", 0
        route = (kind, ids[other] if other and kind == "track" else "", channel)
        found = reach(element, _path(track, side))
        port = "AudioOut" if side == "output" else "MidiIn" if track.kind == MIDI else "AudioIn"
        if _read(found) != route:
            put(found, "Target", _target(port, *route, main))
            shown = "Resampling" if kind == "resampling" else routing.current(track, side).name
            put(found, "UpperDisplayString", main if kind == "main" and track.kind != MAIN else shown)
            put(found, "LowerDisplayString", routing.current_channel(track, side))


def write_sidechain(element: Element, device: Device, ids: Mapping[Track, str]) -> None:
    source = living(device.sidechain)
    was = _read(element.find(_SIDECHAIN))
    if source and was != ("track", ids[source], device.sidechain_channel):
        put(element, "SideChain/OnOff/Manual", True)
        put(element, _SIDECHAIN + "/Target", _target("AudioIn", "track", ids[source], device.sidechain_channel, ""))
        put(element, _SIDECHAIN + "/UpperDisplayString", source.label)
        put(element, _SIDECHAIN + "/LowerDisplayString", routing.TAPS[device.sidechain_channel])
    elif not source and was and was[0] == "track":
        put(element, _SIDECHAIN + "/Target", "AudioIn/None")
        put(element, _SIDECHAIN + "/UpperDisplayString", "No Output")
