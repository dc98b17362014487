"""Writing clips into an .als."""

from __future__ import annotations

import itertools
import os
from xml.etree.ElementTree import Element, SubElement

from ..model.clip import Clip, Envelope, Note
from ..model.parameter import Parameter, fader_db
from . import als_clips, curves
from .draft import Draft, replace_list
from .elements import amplitude, fill, put, put_color, reach, spelled

_DEFAULTS = """LomId=0 LomIdView=0 CurrentStart=0 CurrentEnd=0 Loop Name= Annotation= Envelopes/Envelopes
    ScrollerTimePreserver/LeftTime=0 ScrollerTimePreserver/RightTime=0 TimeSelection/AnchorTime=0
    TimeSelection/OtherTime=0 GrooveSettings/GrooveId=-1 FollowAction/FollowTime=4
    FollowAction/FollowActionEnabled=false Grid/FixedNumerator=1 Grid/FixedDenominator=16 IsWarped=true TakeId=-1"""
_LOOP = ("looping", "loop_start", "loop_end", "start_marker", "end_marker")
_SIGNATURE = "TimeSignature/TimeSignatures/RemoteableTimeSignature/"


def clip(draft: Draft, node: Clip, sequencer: Element) -> Element:
    element = draft.element(node, "AudioClip" if node.is_audio else "MidiClip", _DEFAULTS)
    was = None if node.source is None else als_clips.clip(element, False, {})
    if was is None or any(getattr(was, field) != getattr(node, field) for field in _LOOP):
        _loop(element, node)
    if not node.in_session:
        reach(element, "CurrentStart").set("Value", spelled(node.start_time))
        reach(element, "CurrentEnd").set("Value", spelled(node.end_time))
    element.set("Time", "0" if node.in_session else spelled(node.start_time))
    put_color(element, node.color_index)
    for path, value in (
        ("Name", node.name),
        ("LaunchMode", node.launch_mode),
        ("LaunchQuantisation", node.launch_quantization),
        (_SIGNATURE + "Numerator", node.numerator),
        (_SIGNATURE + "Denominator", node.denominator),
        ("Legato", node.legato),
        ("Ram", node.ram_mode),
        ("Disabled", node.muted),
        ("VelocityAmount", node.velocity_amount),
    ):
        put(element, path, value)
    kept = node.kept_envelopes
    replace_list(reach(element, "Envelopes/Envelopes"), kept, [_envelope(draft, each, sequencer) for each in kept])
    if node.is_audio:
        _audio(element, node, was)
    elif was is None or was.notes != node.notes:
        _notes(reach(element, "Notes"), node)
    return element


def _loop(element: Element, node: Clip) -> None:
    for path, value in (
        ("CurrentStart", node.start_marker),
        ("CurrentEnd", node.loop_end),
        ("Loop/LoopStart", node.loop_start if node.looping else node.start_marker),
        ("Loop/LoopEnd", node.loop_end),
        ("Loop/StartRelative", node.start_marker - node.loop_start if node.looping else 0),
        ("Loop/LoopOn", node.looping),
        ("Loop/OutMarker", node.end_marker),
        ("Loop/HiddenLoopStart", node.loop_start),
        ("Loop/HiddenLoopEnd", node.loop_end),
    ):
        reach(element, path).set("Value", spelled(value))


def _envelope(draft: Draft, envelope: Envelope, sequencer: Element) -> Element:
    element = draft.element(envelope, "ClipEnvelope")
    if envelope.parameter in draft.targets and envelope.parameter:
        return curves.write(element, draft.targets[envelope.parameter], envelope.parameter, envelope.points)
    if envelope.source is None:
        wheel = draft.pointee(reach(sequencer, "MidiControllers"), "ControllerTargets.3")
        return curves.write(element, wheel, Parameter(maximum=127.0), envelope.points)
    target = curves.target_of(element)
    put(element, "EnvelopeTarget/PointeeId", draft.renumbered.get(target, target))
    return element


def _event(note: Note) -> dict[str, str]:
    """Live 12 leaves out what is at its default."""
    event = {"Time": spelled(note.start), "Duration": spelled(note.duration), "Velocity": f"{note.velocity:.9g}"}
    if note.deviation:
        event["VelocityDeviation"] = f"{note.deviation:.9g}"
    event["OffVelocity"] = f"{note.release:.9g}"
    if note.probability != 1:
        event["Probability"] = f"{note.probability:.9g}"
    if note.mute:
        event["IsEnabled"] = "false"
    return {**event, "NoteId": str(note.id)}


def _notes(element: Element, node: Clip) -> None:
    keys = reach(element, "KeyTracks")
    keys.clear()
    for index, (pitch, notes) in enumerate(itertools.groupby(node.notes, lambda note: note.pitch)):
        key = SubElement(keys, "KeyTrack", Id=str(index))
        SubElement(key, "Notes").extend([Element("MidiNoteEvent", _event(note)) for note in notes])
        put(key, "MidiKey", pitch)
    fill(element, f"PerNoteEventStore/EventLists NoteIdGenerator/NextId={node.next_note_id}")


def _audio(element: Element, node: Clip, was: Clip | None) -> None:
    if was is None or was.file_path != node.file_path:
        _sample(reach(element, "SampleRef"), node)
    put(element, "IsWarped", node.warping)
    put(element, "WarpMode", node.warp_mode)
    put(element, "PitchCoarse", node.pitch_coarse)
    put(element, "PitchFine", node.pitch_fine)
    if was is None or was.gain != node.gain:
        put(element, "SampleVolume", amplitude(round(fader_db(node.gain) + 18, 5)) if node.gain else 0)
    if was is None or was.warp_markers != node.warp_markers:
        reach(element, "WarpMarkers")[:] = [
            Element("WarpMarker", Id=str(index), SecTime=spelled(seconds), BeatTime=spelled(beat))
            for index, (beat, seconds) in enumerate(node.warp_markers)
        ]


def _sample(element: Element, node: Clip) -> None:
    path = node.file_path.replace(os.sep, "/")
    _, recorded, name = path.rpartition("Samples/Recorded/")
    put(element, "FileRef/RelativePathType", 3 if recorded else 0)
    put(element, "FileRef/RelativePath", recorded + name if recorded else "")
    put(element, "FileRef/Path", path)
    put(element, "FileRef/OriginalFileSize", os.path.getsize(path) if os.path.isfile(path) else 0)
    fill(element, "LastModDate=0 SourceContext")
    put(element, "DefaultDuration", node.sample_length)
    put(element, "DefaultSampleRate", node.sample_rate)
