"""Live's own Sets: gzipped XML. They are only ever read."""

from __future__ import annotations

import gzip
import json
import re
import zlib
from typing import IO, Iterator
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from ..model.clip import Slot
from ..model.song import SCALES, SHORTEST_LOOP, CuePoint, Song
from ..model.track import AUDIO, GROUP, MAIN, MIDI, RETURN, Scene, Track, send
from . import als_clips, als_devices
from .elements import color, flag, number, text, whole
from .errors import SetError

MAX_UNPACKED_BYTES = 256 << 20
_KINDS = {"MidiTrack": MIDI, "AudioTrack": AUDIO, "GroupTrack": GROUP, "ReturnTrack": RETURN}
_TARGETS = {"Main": "main", "Master": "main", "GroupTrack": "group", "None": "none", "Track": "track"}


class _NoDoctype(ElementTree.TreeBuilder):
    def doctype(self, name: str, pubid: str | None, system: str | None) -> None:
        # Live writes none, and its entities would be a way around the size limit.
        raise SetError("it is not a Live Set: it declares a document type")


def _blocks(file: IO[bytes]) -> Iterator[bytes]:
    file.seek(0)
    zipped = file.read(2) == b"\x1f\x8b"
    file.seek(0)
    source = gzip.GzipFile(fileobj=file) if zipped else file
    return iter(lambda: source.read(1 << 20), b"")


def read(file: IO[bytes]) -> Song:
    try:
        size = 0
        for block in _blocks(file):
            size += len(block)
            if size > MAX_UNPACKED_BYTES:
                raise SetError(f"limit_exceeded: it unpacks to more than {MAX_UNPACKED_BYTES >> 20} MiB")
        parser = ElementTree.XMLParser(target=_NoDoctype())
        for block in _blocks(file):
            parser.feed(block)
        root = parser.close()
        live_set = root.find("LiveSet")
        if root.tag != "Ableton" or live_set is None:
            raise SetError("it is not a Live Set")
        return _song(live_set)
    except (OSError, EOFError, zlib.error, ElementTree.ParseError, ValueError, LookupError, RecursionError) as error:
        raise SetError(f"it is not a Live Set, or is damaged ({error})") from error


def _data(element: Element) -> str:
    try:
        data = json.loads(text(element, "ViewData", "{}"))
    except ValueError:
        data = {}
    return json.dumps(data if isinstance(data, dict) else {})


def _signature(code: int) -> dict[str, int]:
    return {"numerator": code % 99 + 1, "denominator": 1 << min(4, max(0, code // 99))}


def _song(element: Element) -> Song:
    scenes = tuple(map(_scene, element.findall("Scenes/Scene") or element.findall("SceneNames/Scene"))) or (Scene(),)
    sources = [each for each in element.iterfind("Tracks/*") if each.tag in _KINDS]
    tracks = [_track(each, _KINDS[each.tag], len(scenes)) for each in sources]
    by_id: dict[str | None, Track] = {}
    for position, (source, track) in enumerate(zip(sources, tracks), 1):
        # Only earlier tracks are known here, so groups cannot form a circle.
        group = by_id.get(text(source, "TrackGroupId"))
        track.group = group if group and group.kind == GROUP else None
        by_id[source.get("Id")] = track
        _name(source, track, position)
    for source, track in zip(sources, tracks):
        _route(source, track, by_id)

    main = next(iter(element.findall("MainTrack") + element.findall("MasterTrack")), Element("MainTrack"))
    scale = text(element, "ScaleInformation/Name", "Major")
    song = Song(
        tracks=tuple(track for track in tracks if track.kind != RETURN),
        returns=tuple(track for track in tracks if track.kind == RETURN),
        main=_track(main, MAIN, 0),
        scenes=scenes,
        cue_points=tuple(
            CuePoint(name=text(cue, "Name"), time=number(cue, "Time"))
            for cue in element.iterfind("Locators/Locators/*")
        ),
        data=_data(element),
        root_note=whole(element, "ScaleInformation/Root", whole(element, "ScaleInformation/RootNote")) % 12,
        scale_name=dict(enumerate(SCALES)).get(int(scale), "Major") if scale.isdigit() else scale,
        scale_mode=flag(element, "InKey"),
        quantization=whole(element, "GlobalQuantisation", 4) % 14,
        loop=flag(element, "Transport/LoopOn"),
        loop_start=max(0.0, number(element, "Transport/LoopStart")),
        loop_length=max(SHORTEST_LOOP, number(element, "Transport/LoopLength", 16)),
        start_time=max(0.0, number(element, "Transport/CurrentTime")),
        **_signature(whole(main, "DeviceChain/Mixer/TimeSignature/Manual", 201)),
    )
    if not song.tracks:
        raise SetError("it is not a Live Set: it has no tracks")
    als_devices.read_into(song.tempo, main.find("DeviceChain/Mixer/Tempo"), _automated(main))
    song.main.output = "external"
    song.view.track = song.tracks[min(max(0, whole(element, "HighlightedTrackIndex")), len(song.tracks) - 1)]
    return song


def _scene(element: Element) -> Scene:
    return Scene(
        name=text(element, "Name", element.get("Value", "")),
        color_index=color(element),
        tempo=min(max(number(element, "Tempo", 120), 20.0), 999.0),
        tempo_enabled=flag(element, "IsTempoEnabled"),
        signature_enabled=flag(element, "IsTimeSignatureEnabled"),
        **_signature(whole(element, "TimeSignatureId", 201)),
    )


def _automated(track: Element) -> set[str]:
    """Every envelope has one event before the start of time, which automates nothing."""
    envelopes = track.iterfind("AutomationEnvelopes/Envelopes/*")
    return {
        text(each, "EnvelopeTarget/PointeeId") for each in envelopes if len(each.findall("Automation/Events/*")) > 1
    }


def _track(element: Element, kind: str, scenes: int) -> Track:
    automated, sequencer = _automated(element), "DeviceChain/MainSequencer/"
    track = Track(
        kind=kind,
        color_index=color(element),
        data=_data(element),
        solo=flag(element, "DeviceChain/Mixer/SoloSink"),
        arm=flag(element, sequencer + "Recorder/IsArmed"),
        monitoring=whole(element, sequencer + "MonitoringEnum", 1) % 3,
        frozen=flag(element, "Freeze"),
        folded=kind == GROUP and not flag(element, "TrackUnfolded", default=True),
        devices=als_devices.devices(element.findall("DeviceChain/DeviceChain/Devices/*"), kind == MIDI, automated),
    )
    als_devices.read_mixer(track, element.find("DeviceChain/Mixer"), automated)
    sends = element.iterfind("DeviceChain/Mixer/Sends/*/Send")
    track.sends = tuple(als_devices.read_into(send(n), each, automated) for n, each in enumerate(sends))
    if kind not in (RETURN, MAIN):
        track.slots = tuple(Slot() for _ in range(scenes))
    for slot, source in zip(track.slots, element.iterfind(sequencer + "ClipSlotList/ClipSlot")):
        held = source.find("ClipSlot/Value/*")
        slot.clip = als_clips.clip(held, in_arrangement=False) if held is not None else None
        slot.has_stop_button = flag(source, "HasStop", default=True)
    events = element.iterfind(sequencer + "*/ArrangerAutomation/Events/*")
    clips = [als_clips.clip(each, in_arrangement=True) for each in events if each.tag in als_clips.TAGS]
    track.arrangement = tuple(sorted(clips, key=lambda clip: clip.start_time))
    return track


def _name(element: Element, track: Track, position: int) -> None:
    track.name, shown = text(element, "Name/UserName"), text(element, "Name/EffectiveName")
    numbered = re.fullmatch(r"(\d+|[A-Z])[- ](.+)", shown)
    if not numbered or (track.name and "#" not in track.name):
        track.name = track.name or shown
        return
    track.name, track.automatic_text = "", numbered.group(2)
    if numbered.group(1).isdigit():
        track.number_offset = int(numbered.group(1)) - position


def _route(element: Element, track: Track, by_id: dict[str | None, Track]) -> None:
    medium = "Midi" if track.kind == MIDI else "Audio"
    for side, path in (("input", medium + "InputRouting"), ("output", "AudioOutputRouting")):
        target = re.match(r"\w+/(\w+)\.?(\d*)", text(element, f"DeviceChain/{path}/Target"))
        if target:
            kind = _TARGETS.get(target.group(1), "external")
            setattr(
                track,
                side,
                "resampling" if text(element, f"DeviceChain/{path}/UpperDisplayString") == "Resampling" else kind,
            )
            setattr(track, side + "_track", by_id.get(target.group(2)) if kind == "track" else None)
