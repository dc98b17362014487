"""Writing a track into an .als: its mixer, clips and lanes."""

from __future__ import annotations

import json
from xml.etree.ElementTree import Element, SubElement

from ..model import curve
from ..model.clip import Slot
from ..model.node import living
from ..model.song import Song
from ..model.track import AUDIO, GROUP, MAIN, Track
from . import als, als_routing, curves, write_clips, write_devices
from .draft import DEVICE_DEFAULTS, Draft, is_pointee, replace_list
from .elements import fill, put, put_color, reach, text

_TAGS = {kind: tag for tag, kind in als.TRACK_KINDS.items()}
_DEFAULTS = """LomId=0 LomIdView=0 IsContentSelectedInDocument=false PreferredContentViewMode=0 TrackDelay/Value=0
    TrackDelay/IsValueSampleBased=false Name/EffectiveName= Name/UserName= Name/Annotation=
    Name/MemorizedFirstClipName= Color=0 AutomationEnvelopes/Envelopes TrackGroupId=-1 TrackUnfolded=true
    ViewData={} TakeLanes/TakeLanes TakeLanes/AreTakeLanesFolded=true LinkedTrackGroupId=-1
    DeviceChain/AutomationLanes/AutomationLanes DeviceChain/ClipEnvelopeChooserViewState/SelectedDevice=0
    DeviceChain/AudioInputRouting/Target=AudioIn/External/S0 DeviceChain/MidiInputRouting/Target=MidiIn/External.All/-1
    DeviceChain/AudioOutputRouting DeviceChain/MidiOutputRouting/Target=MidiOut/None DeviceChain/Mixer/LomId=0"""


def signature_code(numerator: int, denominator: int) -> int:
    return numerator - 1 + 99 * (denominator.bit_length() - 1)


def put_data(element: Element, data: str) -> None:
    if json.loads(als.view_data(element)) != json.loads(data):
        put(element, "ViewData", data)


def track(draft: Draft, node: Track, main: str) -> Element:
    """`main` is what the file calls the Main track."""
    draft.targets, draft.renumbered = {}, {}
    element = draft.element(node, _TAGS.get(node.kind, main + "Track"), _DEFAULTS)
    if node.kind == MAIN:
        element.attrib.pop("Id", None)
    else:
        element.set("Id", draft.track_ids[node])
    _name(element, node, main)
    put_color(element, node.color_index)
    put_data(element, node.data)
    group = living(node.group)
    put(element, "TrackGroupId", draft.track_ids[group] if group else -1)
    als_routing.write(element, node, draft.track_ids, main)
    _mixer(draft, reach(element, "DeviceChain/Mixer"), node)
    write_devices.devices(draft, reach(element, "DeviceChain/DeviceChain/Devices"), node)
    if node.kind == GROUP:
        put(element, "TrackUnfolded", not node.folded)
        _resize(reach(element, "Slots"), "GroupTrackSlot", "LomId=0", len(node.slots))
    elif node.holds_clips:
        _clips(draft, element, node)
    _lanes(draft, element, node)
    return element


def _name(element: Element, node: Track, main: str) -> None:
    """A file can show a name that nobody typed, which the model holds as if somebody had."""
    shown = node.name or main if node.kind == MAIN else node.label
    if text(element, "Name/UserName") or text(element, "Name/EffectiveName") != node.name:
        put(element, "Name/UserName", "" if node.kind == MAIN and node.name == main else node.name)
    put(element, "Name/EffectiveName", shown)


def _mixer(draft: Draft, element: Element, node: Track) -> None:
    if node.source is None:
        draft.pointee(fill(element, DEVICE_DEFAULTS), "Pointee")
    sends = reach(element, "Sends")
    _resize(sends, "TrackSendHolder", "Send EnabledByUser=true", len(node.sends))
    for holder, send in zip(sends, node.sends):
        draft.parameter(reach(holder, "Send"), send)
    write_devices.mixer(draft, element, node)
    put(element, "SoloSink", node.solo)
    put(element, "PanMode", node.mixer.panning_mode)
    for tag, parameter in zip(("SplitStereoPanL", "SplitStereoPanR"), node.split_panning):
        draft.parameter(reach(element, tag), parameter)
    put(element, "CrossFadeState/Manual", node.mixer.crossfade_assign)
    if node.kind == MAIN:
        _song_controls(draft, element, node.parent)


def _song_controls(draft: Draft, element: Element, song: Song) -> None:
    draft.parameter(reach(element, "Tempo"), song.tempo)
    draft.parameter(reach(element, "CrossFade"), song.crossfader)
    put(element, "TimeSignature/Manual", signature_code(song.numerator, song.denominator))
    put(element, "GlobalGrooveAmount/Manual", song.groove_amount * 100)


def _resize(parent: Element, tag: str, defaults: str, count: int) -> None:
    del parent[count:]
    while len(parent) < count:
        number = max((int(each.get("Id", 0)) for each in parent), default=-1) + 1
        fill(SubElement(parent, tag, Id=str(number)), defaults)


def _clips(draft: Draft, element: Element, node: Track) -> None:
    sequencer = reach(element, "DeviceChain/MainSequencer")
    put(element, "SavedPlayingSlot", node.playing.clip.parent.index if node.playing and node.playing.clip.life else -1)
    put(element, "Freeze", node.frozen)
    replace_list(reach(sequencer, "ClipSlotList"), node.slots, [_slot(draft, each, sequencer) for each in node.slots])
    put(sequencer, "MonitoringEnum", node.monitoring)
    events = reach(sequencer, ("Sample" if node.kind == AUDIO else "ClipTimeable") + "/ArrangerAutomation/Events")
    replace_list(events, node.arrangement, [write_clips.clip(draft, each, sequencer) for each in node.arrangement])
    put(sequencer, "Recorder/IsArmed", node.arm)
    frozen = reach(element, "DeviceChain/FreezeSequencer/ClipSlotList")
    _resize(frozen, "ClipSlot", "LomId=0 ClipSlot/Value HasStop=true", len(node.slots))


def _slot(draft: Draft, slot: Slot, sequencer: Element) -> Element:
    element = draft.element(slot, "ClipSlot", "LomId=0 ClipSlot/Value HasStop=true NeedRefreeze=true")
    reach(element, "ClipSlot/Value")[:] = [write_clips.clip(draft, slot.clip, sequencer)] if slot.clip else []
    put(element, "HasStop", slot.has_stop_button)
    return element


def _lanes(draft: Draft, element: Element, node: Track) -> None:
    """The tempo has an envelope of one event even when it is not automated, and so has what once was."""
    envelopes = reach(element, "AutomationEnvelopes/Envelopes")
    old = {draft.renumbered.get(curves.target_of(each), curves.target_of(each)): each for each in envelopes}
    written = []
    for parameter, target in draft.targets.items():
        envelope = old.pop(target, None)
        resting = envelope is not None and len(envelope.findall("Automation/Events/*")) == 1
        if parameter.lane or resting or parameter is node.parent.tempo:
            points = parameter.lane or curve.flat(parameter.value)[:1]
            envelope = Element("AutomationEnvelope") if envelope is None else envelope
            written.append(curves.write(envelope, target, parameter, points))
    pointees = {each.get("Id") for each in element.iter() if is_pointee(each)} if old else set()
    for target, envelope in old.items():
        if target in pointees:
            put(envelope, "EnvelopeTarget/PointeeId", target)
            written.append(envelope)
    order = {each: index for index, each in enumerate(envelopes)}
    envelopes[:] = sorted(written, key=lambda each: order.get(each, len(order)))
    for index, envelope in enumerate(envelopes):
        envelope.set("Id", str(index))
