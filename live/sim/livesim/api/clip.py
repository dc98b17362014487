"""Live.Clip."""

from __future__ import annotations

from typing import Any

from ..model import clip as model
from ..model import curve
from ..model.beats import LONGEST_BEATS, PULSES
from ..model.node import without
from ..model.parameter import fader_db, float32
from ..model.track import Playing
from ..process import process
from . import members
from .binding import LomObject, Vector, child, children, constant, convert, only, reads, stored, value, wrap, writes
from .chain import note_name
from .notes import NoteCalls
from .parameter import DeviceParameter

_MARKERS = ("loop_start", "loop_end", "start_marker", "end_marker")


class WarpMarker:
    __slots__ = ("_marker",)

    def __init__(self, sample_time: float, beat_time: float) -> None:
        self._marker = (float(beat_time), float(sample_time))

    beat_time = property(lambda self: self._marker[0])
    sample_time = property(lambda self: self._marker[1])


class ClipView(LomObject[model.ClipView], wraps=model.ClipView):
    canonical_parent = child("parent")
    grid_is_triplet = stored("triplet", "bool", when="now")
    grid_quantization = stored("grid", "int", (0, 9), "now")


def _playing(clip: model.Clip) -> Playing | None:
    playing: Playing | None = clip.parent.parent.playing if clip.in_session else None
    return playing if playing and playing.clip is clip else None


def _is_triggered(clip: model.Clip) -> bool:
    trigger = clip.parent.parent.trigger if clip.in_session else None
    return trigger is not None and trigger.slot is clip.parent


def _position(clip: model.Clip) -> float:
    playing = _playing(clip)
    position = model.clip_position(clip, process.song.transport.elapsed - playing.since) if playing else None
    return clip.start_marker if position is None else position / PULSES


def _start_time(clip: model.Clip) -> float:
    playing = _playing(clip)
    return playing.song_time if playing else clip.start_time


def _launch(clip: model.Clip, play: bool) -> None:
    if not clip.in_session:
        raise RuntimeError("Only Session clips can be launched and stopped")
    launcher, slot = process.song.launcher, clip.parent
    if play:
        process.later(lambda: launcher.fire(slot))
    else:
        process.later(lambda: launcher.stop(slot.parent) if _playing(clip) or _is_triggered(clip) else None)


def _marker(field: str) -> Any:
    """Without a loop, the loop's ends and the markers are the same two points."""
    pair = _MARKERS[:2] if field.startswith("loop") else _MARKERS[2:]
    side = pair.index(field)

    def assign(clip: model.Clip, time: float) -> None:
        start, end = (time if name == field else getattr(clip, name) for name in pair)
        if not (start < end and abs(time) <= LONGEST_BEATS):
            raise RuntimeError("Cannot set the start behind the end")
        for name in (field,) if clip.looping else _MARKERS[side::2]:
            clip.edit(name, time)

    return value(field, "float", assign)


def _set_looping(clip: model.Clip, looping: bool) -> None:
    if looping and not clip.warping:
        raise RuntimeError("Unwarped audio clips cannot be looped")
    clip.edit("looping", looping)
    if not looping:
        clip.edit("loop_start", clip.start_marker)
        clip.edit("loop_end", clip.end_marker)


def _move_loop(clip: model.Clip, start: float) -> None:
    if not abs(start) <= LONGEST_BEATS:
        raise RuntimeError("Invalid position")
    clip.edit("loop_end", start + clip.loop_end - clip.loop_start)
    clip.edit("loop_start", start)


def _set_warping(clip: model.Clip, warping: bool) -> None:
    """Times are seconds while a clip is not warped."""
    if warping != clip.warping:
        _set_looping(clip, looping=False)
        for field in _MARKERS:
            clip.edit(field, (clip.beat_at if warping else clip.seconds_at)(getattr(clip, field)))
        clip.edit("warping", warping)


def _set_gain(clip: model.Clip, gain: float) -> None:
    if not 0 <= gain <= 1:
        raise RuntimeError("Invalid gain")
    clip.edit("gain", float32(gain))


def _file_path(clip: model.Clip) -> str:
    return "" if clip.recording and process.quirks["path-empty-while-recording"] else clip.file_path


def _readable_envelopes(clip: model.Clip) -> list[model.Envelope]:
    return [each for each in clip.kept_envelopes if each.automates and clip.in_session]


def _audio(inner: Any) -> Any:
    return only(lambda clip: clip.is_audio, "This property is only available for audio clips", inner)


class Clip(NoteCalls, wraps=model.Clip):
    View = ClipView
    _since = {
        "note_number_to_name": (12, 0, 5),
        "automation_envelopes": (12, 2, 0),
        "is_session_clip": (12, 2, 0),
        "is_take_lane_clip": (12, 2, 0),
        "add_start_time_listener": (12, 2, 0),
    }
    _signals = {
        "notes": lambda clip: clip.notes,
        "playing_status": lambda clip: (_playing(clip), _is_triggered(clip)),
    }
    _listenable = """color_index color end_marker end_time file_path gain has_envelopes is_overdubbing is_recording
        launch_mode launch_quantization legato loop_end loop_start looping muted name notes pitch_coarse pitch_fine
        playing_position playing_status position ram_mode signature_denominator signature_numerator start_marker
        velocity_amount warp_markers warp_mode warping start_time groove"""

    canonical_parent = child("parent")
    view = child("view")
    name = stored("name", "str")
    color = members.color()
    color_index = members.color_index()
    muted = stored("muted", "bool")
    is_audio_clip = value("is_audio")
    is_midi_clip = value(lambda clip: not clip.is_audio)
    is_session_clip = value("in_session")
    is_arrangement_clip = value(lambda clip: not clip.in_session)
    is_take_lane_clip = constant(False)
    has_envelopes = value(lambda clip: bool(clip.kept_envelopes))
    automation_envelopes = children(_readable_envelopes)
    has_groove = constant(False)
    groove = constant(None)

    looping = value("looping", "bool", _set_looping)
    loop_start = _marker("loop_start")
    loop_end = _marker("loop_end")
    start_marker = _marker("start_marker")
    end_marker = _marker("end_marker")
    position = value("loop_start", "float", _move_loop)
    length = value(lambda clip: clip.loop_end - clip.loop_start)
    start_time = value(_start_time)
    end_time = value(lambda clip: clip.loop_end if clip.in_session else clip.end_time)
    signature_numerator = members.numerator()
    signature_denominator = members.denominator()

    launch_mode = stored("launch_mode", "int", (0, 3))
    launch_quantization = stored("launch_quantization", "int", (0, 14))
    legato = stored("legato", "bool")
    velocity_amount = stored("velocity_amount", "float", (0, 1))
    is_playing = value(lambda clip: _playing(clip) is not None, "bool", _launch)
    is_triggered = value(_is_triggered)
    is_recording = value("recording")
    is_overdubbing = constant(False)
    will_record_on_start = constant(False)
    playing_position = value(_position)

    file_path = _audio(value(_file_path))
    sample_length = _audio(value("sample_length"))
    sample_rate = _audio(value("sample_rate"))
    warping = _audio(value("warping", "bool", _set_warping))
    warp_mode = _audio(stored("warp_mode", "int", (0, 6)))
    available_warp_modes = _audio(value(lambda _: (0, 1, 2, 3, 4, 6), show=Vector))
    warp_markers = _audio(value("warp_markers", show=lambda points: Vector(WarpMarker(s, b) for b, s in points)))
    gain = _audio(value("gain", "float", _set_gain))
    gain_display_string = _audio(value(lambda clip: f"{fader_db(clip.gain) + 18:.2f} dB" if clip.gain else "-inf dB"))
    pitch_coarse = _audio(stored("pitch_coarse", "int", (-48, 48)))
    pitch_fine = _audio(stored("pitch_fine", "float", (-50, 50)))
    ram_mode = _audio(stored("ram_mode", "bool"))

    @writes
    def fire(self) -> None:
        _launch(self._node, play=True)

    @writes
    def set_fire_button_state(self, arg2: bool) -> None:
        if arg2:
            _launch(self._node, play=True)

    @writes
    def stop(self) -> None:
        _launch(self._node, play=False)

    @writes
    def clear_all_envelopes(self) -> None:
        self._node.edit("envelopes", ())

    def _envelopes(self, parameter: DeviceParameter) -> list[model.Envelope]:
        if not self._node.reaches(parameter._node):
            raise RuntimeError("The parameter belongs to another track")
        return [each for each in _readable_envelopes(self._node) if each.parameter is parameter._node]

    @reads
    def automation_envelope(self, arg2: DeviceParameter) -> Any:
        return wrap(next(iter(self._envelopes(arg2)), None))

    @writes
    def create_automation_envelope(self, arg2: DeviceParameter) -> Any:
        if self._envelopes(arg2) or not self._node.in_session:
            raise RuntimeError("Cannot create the envelope")
        envelope = model.Envelope(automates=True, parameter=arg2._node, points=curve.flat(arg2._node.value)[:1])
        self._node.edit("envelopes", (*self._node.envelopes, envelope))
        return wrap(envelope)

    @writes
    def clear_envelope(self, arg2: DeviceParameter) -> None:
        self._node.edit("envelopes", without(self._node.envelopes, *self._envelopes(arg2)))

    @writes
    def move_playing_pos(self, arg2: float) -> None:
        if _playing(self._node):
            process.later(lambda: process.song.launcher.skip(self._node.parent.parent, arg2))

    @reads
    def note_number_to_name(self, midi_pitch: int) -> str:
        return note_name(midi_pitch)

    def _warped(self, warped: bool = True) -> model.Clip:
        if not self._node.is_audio or self._node.warping != warped:
            raise RuntimeError(f"Only available for {'warped' if warped else 'unwarped'} audio clips")
        return self._node

    @reads
    def beat_to_sample_time(self, beat_time: float) -> float:
        return self._warped().seconds_at(beat_time) * self._node.sample_rate

    @reads
    def sample_to_beat_time(self, sample_time: float) -> float:
        return self._warped().beat_at(sample_time / self._node.sample_rate)

    @reads
    def seconds_to_sample_time(self, seconds: float) -> float:
        return seconds * self._warped(warped=False).sample_rate

    def _set_markers(self, markers: list[tuple[float, float]]) -> None:
        markers = sorted(markers)
        if len(markers) < 2 or not all(a[0] < b[0] and a[1] < b[1] for a, b in zip(markers, markers[1:])):
            raise RuntimeError("Warp markers must stay in order")
        self._node.edit("warp_markers", tuple(markers))

    def _split_markers(self, beat: float) -> tuple[float, list[tuple[float, float]]]:
        markers = dict(self._warped().warp_markers)
        if beat not in markers:
            raise RuntimeError("The specified warp marker doesn't exist")
        return markers.pop(beat), list(markers.items())

    @writes
    def add_warp_marker(self, warp_marker: object) -> None:
        marker = convert("WarpMarker", warp_marker, "Clip.add_warp_marker")._marker
        self._set_markers([*self._warped().warp_markers, marker])

    @writes
    def move_warp_marker(self, marker_beat_time: float, beat_time_distance: float) -> None:
        seconds, others = self._split_markers(marker_beat_time)
        self._set_markers([*others, (marker_beat_time + beat_time_distance, seconds)])

    @writes
    def remove_warp_marker(self, beat_time: float) -> None:
        self._set_markers(self._split_markers(beat_time)[1])
