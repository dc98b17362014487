"""The `Live` module. It offers only what Live offers, in the version that the simulator reports."""

from __future__ import annotations

import sys
from types import ModuleType
from typing import Any

from ..model.layout import LimitationError
from ..process import process
from . import (
    application,
    browser,
    chain,
    clip,
    device,
    enums,
    envelope,
    midi,
    notes,
    parameter,
    routing,
    session,
    song,
    timeline,
    timer,
    track,
)
from .binding import LomObject, Vector, mismatch, wrap
from .watches import watches

_CONTENTS: dict[str, list[Any]] = {
    "Application": [application.Application],
    "Base": [LimitationError, timer.Timer, Vector],
    "Browser": [browser.Browser, browser.BrowserItem, enums.FilterType, enums.Relation],
    "Chain": [chain.Chain],
    "ChainMixerDevice": [chain.ChainMixerDevice],
    "Clip": [
        *(clip.Clip, clip.WarpMarker, notes.MidiNote, notes.MidiNoteSpecification, notes.MidiNoteVector),
        *(enums.ClipLaunchQuantization, enums.GridQuantization, enums.LaunchMode, enums.WarpMode),
    ],
    "ClipSlot": [session.ClipSlot, enums.ClipSlotPlayingState],
    "CompressorDevice": [device.CompressorDevice],
    "Device": [device.Device, enums.DeviceType],
    "DeviceParameter": [parameter.DeviceParameter, enums.AutomationState, enums.ParameterState],
    "DrumChain": [chain.DrumChain],
    "DrumPad": [chain.DrumPad],
    "Envelope": [envelope.Envelope, envelope.EnvelopeEvent],
    "LomObject": [LomObject],
    "MidiMap": [enums.MapMode, midi.forward_midi_cc, midi.forward_midi_note, midi.forward_midi_pitchbend],
    "MixerDevice": [track.MixerDevice],
    "PluginDevice": [device.PluginDevice],
    "RackDevice": [device.RackDevice],
    "Scene": [session.Scene],
    "Song": [
        *(song.Song, timeline.CuePoint, timeline.BeatTime, song.get_all_scales_ordered),
        *(enums.Quantization, enums.TimeFormat),
        *(enums.RecordingQuantization, enums.SessionRecordStatus, enums.CaptureDestination, enums.CaptureMode),
    ],
    "Track": [
        *(track.Track, chain.DeviceContainer, routing.RoutingType, routing.RoutingChannel),
        *(enums.DeviceInsertMode, enums.RoutingChannelLayout, enums.RoutingTypeCategory),
    ],
}


def _classes(base: type = LomObject) -> list[Any]:
    return [each for kind in base.__subclasses__() for each in (kind, *_classes(kind))]


def _listener_calls(kind: Any, name: str) -> dict[str, Any]:
    read = kind._signals.get(name) or getattr(kind, name).source

    def node(self: LomObject[Any], callback: object) -> Any:
        if self._life != self._node.life or not callable(callback):
            raise mismatch(f"{kind.__name__}.add_{name}_listener")
        return self._node

    def add(self: LomObject[Any], callback: Any) -> None:
        if name not in kind._signals:
            getattr(self, name)  # raises where the property does not apply
        watches.add(node(self, callback), name, read, callback)

    return {
        f"add_{name}_listener": add,
        f"remove_{name}_listener": lambda self, callback: watches.remove(node(self, callback), name, callback),
        f"{name}_has_listener": lambda self, callback: watches.has(node(self, callback), name, callback),
    }


def _dated_members() -> list[tuple[Any, str, Any, tuple[int, ...]]]:
    """Every member that an older Live may lack, with the version that brought it."""
    found = []
    for kind in _classes():
        since = vars(kind).get("_since", {})
        dated = {*since, *vars(kind).get("_missing_in", ())} & vars(kind).keys()
        found += [(kind, name, vars(kind)[name], since.get(name, ())) for name in dated]
        for name in vars(kind).get("_listenable", "").split():
            version = since.get(f"add_{name}_listener", since.get(name, ()))
            found += [(kind, call, function, version) for call, function in _listener_calls(kind, name).items()]
    return found


_DATED = _dated_members()
_live = ModuleType("Live")
for _name, _contents in _CONTENTS.items():
    setattr(_live, _name, ModuleType("Live." + _name))
    vars(getattr(_live, _name)).update({each.__name__: each for each in _contents})


def install() -> application.Program:
    """Makes `import Live` work, for a Live that has just started."""
    for kind, name, member, since in _DATED:
        if since <= process.quirks.version != kind._missing_in.get(name):
            setattr(kind, name, member)
        elif name in vars(kind):
            delattr(kind, name)
    watches.clear()
    timer.forget_timers()
    program = application.Program()
    program.awaken(None)
    _live.Application.get_application = lambda: wrap(program)
    sys.modules.update({"Live": _live, **{"Live." + name: getattr(_live, name) for name in _CONTENTS}})
    return program
