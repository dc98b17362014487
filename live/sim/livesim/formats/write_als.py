"""Writing a Set as the XML of an .als, with the noise that real saves have."""

from __future__ import annotations

import random
from typing import Callable
from xml.etree.ElementTree import Element

from ..model.song import SCALES, CuePoint, Song
from ..model.track import Scene
from ..process import process
from . import write_tracks
from .draft import Draft, list_ids, replace_list
from .elements import fill, put, put_color, reach, whole

_FIRST_POINTEE = 22000
_DEFAULTS = "NextPointeeId=0 OverwriteProtectionNumber=3075 LomId=0 LomIdView=0 Tracks"
_NOISY_VALUES = frozenset(
    ("LomId", "LastSelectedTimeableIndex", "LastSelectedClipEnvelopeIndex", "SelectedDevice", "LeftTime", "RightTime")
) | {"AnchorTime", "OtherTime", "LastModDate", "WinPosX", "WinPosY", "TakeId"}
_NOISY_IDS = frozenset(("WarpMarker", "FileRef", "Vst3Preset", "VstPreset", "AuPreset"))
_ENTITIES = {"&": "&amp;", "<": "&lt;", ">": "&gt;"}
_IN_TEXT = str.maketrans(_ENTITIES)
_IN_ATTRIBUTES = str.maketrans({**_ENTITIES, '"': "&quot;", "\n": "&#x0A;", "\r": "&#x0D;", "\t": "&#x09;"})


def document(song: Song, save_number: int) -> Element:
    """A Set that came from a file keeps that file's version of the format."""
    tracks = song.tracks + song.returns
    draft = Draft(_next_pointee(song), save_number, dict(zip(tracks, list_ids(tracks))))
    root = _new_root() if song.source is None else draft.element(song, "Ableton")
    element = reach(root, "LiveSet")
    main = "Master" if element.find("MasterTrack") is not None else "Main"
    reach(element, "Tracks")[:] = [write_tracks.track(draft, track, main) for track in tracks]
    element[list(element).index(reach(element, main + "Track"))] = write_tracks.track(draft, song.main, main)
    scenes = reach(element, "Scenes" if element.find("SceneNames") is None else "SceneNames")
    replace_list(scenes, song.scenes, [_scene(draft, each, scenes.tag == "Scenes") for each in song.scenes])
    cues = song.cue_points
    replace_list(reach(element, "Locators/Locators"), cues, [_locator(draft, each) for each in cues])
    _settings(element, song)
    put(element, "NextPointeeId", draft.next_pointee)
    _add_noise(root, random.Random(save_number))
    return root


def _next_pointee(song: Song) -> int:
    if song.source is None:
        return _FIRST_POINTEE
    highest = max((int(each.get("Id", 0)) for each in song.source.iter("AutomationTarget")), default=0)
    return max(highest + 1, whole(song.source, "LiveSet/NextPointeeId"))


def _new_root() -> Element:
    major, minor, bugfix = process.quirks.version
    root = Element("Ableton", MajorVersion="5", MinorVersion=f"{major}.0_{major}{minor}00", SchemaChangeCount="1")
    root.set("Creator", f"Ableton Live {major}.{minor}.{bugfix}")
    own = "MainTrack ScaleInformation/Root=0" if major >= 12 else "MasterTrack ScaleInformation/RootNote=0"
    fill(reach(root, "LiveSet"), f"{_DEFAULTS} {own} Scenes ViewData={{}}")
    return root


def _scene(draft: Draft, scene: Scene, has_settings: bool) -> Element:
    element = draft.element(scene, "Scene", "LomId=0 Annotation=")
    if not has_settings:
        element.set("Value", scene.name)
        return element
    put(element, "Name", scene.name)
    put_color(element, scene.color_index)
    put(element, "Tempo", scene.tempo)
    put(element, "IsTempoEnabled", scene.tempo_enabled)
    put(element, "TimeSignatureId", write_tracks.signature_code(scene.numerator, scene.denominator))
    put(element, "IsTimeSignatureEnabled", scene.signature_enabled)
    return element


def _locator(draft: Draft, cue: CuePoint) -> Element:
    element = draft.element(cue, "Locator", "LomId=0 Time=0 Name= Annotation= IsSongStart=false")
    put(element, "Time", cue.time)
    put(element, "Name", cue.name)
    return element


def _settings(element: Element, song: Song) -> None:
    numbered = element.find("ScaleInformation/Root") is not None
    known = numbered and song.scale_name in SCALES
    selected = song.view.selected_track
    for path, value in (
        ("Transport/LoopOn", song.loop),
        ("Transport/LoopStart", song.loop_start),
        ("Transport/LoopLength", song.loop_length),
        ("Transport/CurrentTime", song.start_time),
        ("Transport/PunchIn", song.punch_in),
        ("Transport/PunchOut", song.punch_out),
        ("GlobalQuantisation", song.quantization),
        ("ScaleInformation/Root" if numbered else "ScaleInformation/RootNote", song.root_note),
        ("ScaleInformation/Name", list(SCALES).index(song.scale_name) if known else song.scale_name),
        ("InKey", song.scale_mode),
        ("HighlightedTrackIndex", song.tracks.index(selected) if selected in song.tracks else 0),
    ):
        put(element, path, value)
    write_tracks.put_data(element, song.data)


def _add_noise(root: Element, chance: random.Random) -> None:
    """Moves what changes between real saves although nothing was edited."""
    for element in root.iter():
        if element.tag in _NOISY_VALUES and "Value" in element.attrib and chance.random() < 0.3:
            element.set("Value", str(chance.randrange(8)))
        elif element.tag in _NOISY_IDS and element.get("Id", "").isdigit():
            element.set("Id", str(int(element.attrib["Id"]) + 2))


def xml(root: Element, comment: str) -> bytes:
    """The document laid out as Live lays it out, with `comment` before its last line."""
    lines = ['<?xml version="1.0" encoding="UTF-8"?>']
    _lay_out(root, "", lines.append)
    lines.insert(-1, f"\t<!--{comment}-->")
    return "\n".join([*lines, ""]).encode()


def _lay_out(element: Element, indent: str, write: Callable[[str], None]) -> None:
    start = element.tag + "".join([f' {name}="{value.translate(_IN_ATTRIBUTES)}"' for name, value in element.items()])
    if len(element):
        write(f"{indent}<{start}>")
        for child in element:
            _lay_out(child, indent + "\t", write)
        write(f"{indent}</{element.tag}>")
    elif element.text and not element.text.isspace():
        write(f"{indent}<{start}>{element.text.translate(_IN_TEXT)}</{element.tag}>")
    else:
        write(f"{indent}<{start} />")
