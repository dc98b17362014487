"""Reading Live's own Sets, which are gzipped XML."""

from __future__ import annotations

import itertools
import json
import re
import zlib
from contextlib import contextmanager
from typing import IO, Iterator
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from ..model.clip import Slot
from ..model.song import SCALES, SHORTEST_LOOP, CuePoint, Song
from ..model.track import AUDIO, GROUP, MAIN, MIDI, RETURN, Scene, Track, send
from . import als_clips, als_devices, als_routing, curves
from .elements import color, flag, number, text, whole
from .errors import SetError

MAX_UNPACKED_BYTES = 256 << 20
_PACKED = b"\x1f\x8b"
TRACK_KINDS = {"MidiTrack": MIDI, "AudioTrack": AUDIO, "GroupTrack": GROUP, "ReturnTrack": RETURN}


class _NoDoctype(ElementTree.TreeBuilder):
    def doctype(self, name: str, pubid: str | None, system: str | None) -> None:
        # Live writes none, and its entities would be a way around the size limit.
        raise SetError("it is not a Live Set: it declares a document type")


@contextmanager
def _damage_explained() -> Iterator[None]:
    try:
        yield
    except (OSError, EOFError, zlib.error, ElementTree.ParseError, ValueError, LookupError, RecursionError) as error:
        raise SetError(f"it is not a Live Set, or is damaged ({error})") from error


def _blocks(file: IO[bytes]) -> Iterator[bytes]:
    """A stray byte after the packed stream, which real files can have, is ignored."""
    file.seek(0)
    rest = file.read()
    if not rest.startswith(_PACKED):
        yield rest
    while rest.startswith(_PACKED):
        stream = zlib.decompressobj(zlib.MAX_WBITS | 16)
        while not stream.eof:
            block = stream.decompress(rest, 8 << 20)
            if not block and not stream.eof:
                raise EOFError("it ends early")
            yield block
            rest = stream.unconsumed_tail
        rest = stream.unused_data


def unpack(file: IO[bytes]) -> bytes:
    """The size is checked first, so that a file past the limit is never held in memory."""
    with _damage_explained():
        if any(size > MAX_UNPACKED_BYTES for size in itertools.accumulate(map(len, _blocks(file)))):
            raise SetError(f"limit_exceeded: it unpacks to more than {MAX_UNPACKED_BYTES >> 20} MiB")
        return b"".join(_blocks(file))


def read(content: bytes) -> Song:
    with _damage_explained():
        parser = ElementTree.XMLParser(target=_NoDoctype())
        parser.feed(content)
        return song(parser.close())


def song(root: Element) -> Song:
    live_set = root.find("LiveSet")
    if root.tag != "Ableton" or live_set is None:
        raise SetError("it is not a Live Set")
    result = _song(live_set)
    result.source = root
    return result


def view_data(element: Element) -> str:
    try:
        data = json.loads(text(element, "ViewData", "{}"))
    except ValueError:
        data = {}
    return json.dumps(data if isinstance(data, dict) else {})


def _signature(code: int) -> dict[str, int]:
    return {"numerator": code % 99 + 1, "denominator": 1 << min(4, max(0, code // 99))}


def _song(element: Element) -> Song:
    scenes = tuple(map(_scene, element.findall("Scenes/Scene") or element.findall("SceneNames/Scene"))) or (Scene(),)
    sources = [each for each in element.iterfind("Tracks/*") if each.tag in TRACK_KINDS]
    tracks = [_track(each, TRACK_KINDS[each.tag], len(scenes)) for each in sources]
    by_id: dict[str, Track] = {}
    for position, (source, track) in enumerate(zip(sources, tracks), 1):
        # Only earlier tracks are known here, so groups cannot form a circle.
        group = by_id.get(text(source, "TrackGroupId"))
        track.group = group if group and group.kind == GROUP else None
        by_id[source.get("Id", "")] = track
        _name(source, track, position)

    main = next(iter(element.findall("MainTrack") + element.findall("MasterTrack")), Element("MainTrack"))
    scale = text(element, "ScaleInformation/Name", "Major")
    result = Song(
        tracks=tuple(track for track in tracks if track.kind != RETURN),
        returns=tuple(track for track in tracks if track.kind == RETURN),
        main=_track(main, MAIN, 0),
        scenes=scenes,
        cue_points=tuple(
            CuePoint(name=text(cue, "Name"), time=number(cue, "Time"), source=cue)
            for cue in element.iterfind("Locators/Locators/*")
        ),
        data=view_data(element),
        root_note=whole(element, "ScaleInformation/Root", whole(element, "ScaleInformation/RootNote")) % 12,
        scale_name=dict(enumerate(SCALES)).get(int(scale), "Major") if scale.isdigit() else scale,
        scale_mode=flag(element, "InKey"),
        quantization=whole(element, "GlobalQuantisation", 4) % 14,
        loop=flag(element, "Transport/LoopOn"),
        loop_start=max(0.0, number(element, "Transport/LoopStart")),
        loop_length=max(SHORTEST_LOOP, number(element, "Transport/LoopLength", 16)),
        punch_in=flag(element, "Transport/PunchIn"),
        punch_out=flag(element, "Transport/PunchOut"),
        groove_amount=number(main, "DeviceChain/Mixer/GlobalGrooveAmount/Manual", 100) / 100,
        start_time=max(0.0, number(element, "Transport/CurrentTime")),
        **_signature(whole(main, "DeviceChain/Mixer/TimeSignature/Manual", 201)),
    )
    if not result.tracks:
        raise SetError("it is not a Live Set: it has no tracks")
    targets: curves.Targets = {}
    als_devices.read_into(result.tempo, main.find("DeviceChain/Mixer/Tempo"), targets)
    als_devices.read_into(result.crossfader, main.find("DeviceChain/Mixer/CrossFade"), targets)
    _lanes(main, targets)
    for track in (*tracks, result.main):
        als_routing.read(track, by_id)
    result.main.output = "external"
    result.view.track = result.tracks[min(max(0, whole(element, "HighlightedTrackIndex")), len(result.tracks) - 1)]
    return result


def _scene(element: Element) -> Scene:
    return Scene(
        source=element,
        name=text(element, "Name", element.get("Value", "")),
        color_index=color(element),
        tempo=min(max(number(element, "Tempo", 120), 20.0), 999.0),
        tempo_enabled=flag(element, "IsTempoEnabled"),
        signature_enabled=flag(element, "IsTimeSignatureEnabled"),
        **_signature(whole(element, "TimeSignatureId", 201)),
    )


def _track(element: Element, kind: str, scenes: int) -> Track:
    targets: curves.Targets = {}
    sequencer, mixer = "DeviceChain/MainSequencer/", "DeviceChain/Mixer/"
    track = Track(
        source=element,
        kind=kind,
        color_index=color(element),
        data=view_data(element),
        solo=flag(element, "DeviceChain/Mixer/SoloSink"),
        arm=flag(element, sequencer + "Recorder/IsArmed"),
        monitoring=whole(element, sequencer + "MonitoringEnum", 1) % 3,
        frozen=flag(element, "Freeze"),
        folded=kind == GROUP and not flag(element, "TrackUnfolded", default=True),
        devices=als_devices.devices(element.findall("DeviceChain/DeviceChain/Devices/*"), kind == MIDI, targets),
    )
    als_devices.read_mixer(track, element.find("DeviceChain/Mixer"), targets)
    track.mixer.crossfade_assign = whole(element, mixer + "CrossFadeState/Manual", 1) % 3
    track.mixer.panning_mode = whole(element, mixer + "PanMode") % 2
    for parameter, tag in zip(track.split_panning, ("SplitStereoPanL", "SplitStereoPanR")):
        als_devices.read_into(parameter, element.find(mixer + tag), targets)
    sends = element.iterfind("DeviceChain/Mixer/Sends/*/Send")
    track.sends = tuple(als_devices.read_into(send(n), each, targets) for n, each in enumerate(sends))
    if kind not in (RETURN, MAIN):
        track.slots = tuple(Slot() for _ in range(scenes))
    for slot, source in zip(track.slots, element.iterfind(sequencer + "ClipSlotList/ClipSlot")):
        held = source.find("ClipSlot/Value/*")
        slot.clip = als_clips.clip(held, False, targets) if held is not None else None
        slot.source, slot.has_stop_button = source, flag(source, "HasStop", default=True)
    events = element.iterfind(sequencer + "*/ArrangerAutomation/Events/*")
    clips = [als_clips.clip(each, True, targets) for each in events if each.tag in als_clips.TAGS]
    track.arrangement = tuple(sorted(clips, key=lambda clip: clip.start_time))
    _lanes(element, targets)
    return track


def _name(element: Element, track: Track, position: int) -> None:
    track.name, shown = text(element, "Name/UserName"), text(element, "Name/EffectiveName")
    numbered = re.fullmatch(r"(\d+|[A-Z])[- ](.+)", shown)
    if track.name.startswith("#"):
        number_shown = re.match(r"\d+", shown)
        track.number_offset = int(number_shown.group()) - position if number_shown else 0
        return
    if not numbered or track.name:
        track.name = track.name or shown
        return
    track.name, track.automatic_text = "", numbered.group(2)
    if numbered.group(1).isdigit():
        track.number_offset = int(numbered.group(1)) - position


def _lanes(element: Element, targets: curves.Targets) -> None:
    """Every envelope has one event before the start of time, which automates nothing."""
    for envelope in element.iterfind("AutomationEnvelopes/Envelopes/*"):
        parameter = targets.get(curves.target_of(envelope))
        if parameter and len(envelope.findall("Automation/Events/*")) > 1:
            parameter.lane = curves.read(envelope, parameter)
