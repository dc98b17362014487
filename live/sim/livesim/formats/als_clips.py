"""Clips in an .als."""

from __future__ import annotations

from xml.etree.ElementTree import Element

from ..model.clip import Clip, Envelope, Note
from ..model.parameter import Parameter, float32
from . import curves
from .elements import color, decibels, finite, flag, number, text, whole

TAGS = ("MidiClip", "AudioClip")


def clip(element: Element, in_arrangement: bool, targets: curves.Targets) -> Clip:
    looping, start, end = (
        flag(element, "Loop/LoopOn"),
        number(element, "Loop/LoopStart"),
        number(element, "Loop/LoopEnd", 4),
    )
    result = Clip(
        source=element,
        name=text(element, "Name"),
        color_index=color(element),
        muted=flag(element, "Disabled"),
        looping=looping,
        loop_start=start,
        loop_end=end,
        start_marker=start + number(element, "Loop/StartRelative") if looping else start,
        end_marker=number(element, "Loop/OutMarker", end) if looping else end,
        numerator=whole(element, "TimeSignature//Numerator", 4),
        denominator=whole(element, "TimeSignature//Denominator", 4),
        launch_mode=whole(element, "LaunchMode"),
        launch_quantization=whole(element, "LaunchQuantisation"),
        legato=flag(element, "Legato"),
        ram_mode=flag(element, "Ram"),
        velocity_amount=number(element, "VelocityAmount"),
        envelopes=tuple(_envelope(each, targets) for each in element.iterfind("Envelopes/Envelopes/*")),
    )
    if in_arrangement:
        result.start_time, result.end_time = number(element, "CurrentStart"), number(element, "CurrentEnd")
    (_read_audio if element.tag == "AudioClip" else _read_notes)(element, result)
    return result


def _envelope(element: Element, targets: curves.Targets) -> Envelope:
    parameter = targets.get(curves.target_of(element))
    points = curves.read(element, parameter) if parameter else ()
    return Envelope(source=element, automates=bool(points), parameter=parameter if points else None, points=points)


def _read_notes(element: Element, result: Clip) -> None:
    notes: list[Note] = []
    for key in element.iterfind("Notes/KeyTracks/KeyTrack"):
        pitch = whole(key, "MidiKey")
        notes += (_note(pitch, event.attrib) for event in key.iterfind("Notes/MidiNoteEvent"))
    if len({note.id for note in notes} - {0}) != len(notes):
        notes = [note._replace(id=n + 1) for n, note in enumerate(notes)]
    result.notes = tuple(sorted(notes))
    result.next_note_id = max((note.id for note in notes), default=0) + 1
    result.next_note_id = max(result.next_note_id, whole(element, "Notes/NoteIdGenerator/NextId"))


def _note(pitch: int, event: dict[str, str]) -> Note:
    velocity, probability, deviation, release = (
        float32(finite(event.get(name, default)))
        for name, default in (
            ("Velocity", "100"),
            ("Probability", "1"),
            ("VelocityDeviation", "0"),
            ("OffVelocity", "64"),
        )
    )
    start, duration, mute = finite(event["Time"]), finite(event["Duration"]), event.get("IsEnabled") == "false"
    return Note(pitch, start, duration, velocity, mute, probability, deviation, release, int(event.get("NoteId", 0)))


def _read_audio(element: Element, result: Clip) -> None:
    result.is_audio = True
    result.file_path = text(element, "SampleRef/FileRef/Path")
    result.sample_length = whole(element, "SampleRef/DefaultDuration", -1)
    result.sample_rate = number(element, "SampleRef/DefaultSampleRate") or 44100.0
    result.warping, result.warp_mode = flag(element, "IsWarped", default=True), whole(element, "WarpMode")
    result.pitch_coarse, result.pitch_fine = whole(element, "PitchCoarse"), number(element, "PitchFine")
    result.gain = Parameter(unit="fader").value_showing(decibels(number(element, "SampleVolume", 1)) - 18)
    markers: list[tuple[float, float]] = []
    for marker in element.iterfind("WarpMarkers/WarpMarker"):
        beat, seconds = finite(marker.attrib["BeatTime"]), finite(marker.attrib["SecTime"])
        if not markers or (beat > markers[-1][0] and seconds > markers[-1][1]):
            markers.append((beat, seconds))
    if len(markers) >= 2:
        result.warp_markers = tuple(markers)
