"""Live.Song."""

from __future__ import annotations

import os
import sys
from typing import Any

from ..model import layout, placing
from ..model import song as model
from ..model.beats import LONGEST_BEATS
from ..model.device import Strip
from ..model.node import living, without
from ..model.track import AUDIO, MIDI
from ..playback import automation
from ..process import process
from . import members, timeline
from .binding import LomObject, Vector, child, children, constant, mismatch, reads, stored, value, wrap, writes
from .device import Device
from .enums import Quantization, RecordingQuantization
from .selection import SongView

NO_LENGTH = sys.float_info.max


def _set_playing(song: model.Song, playing: bool) -> None:
    if not playing:
        song.transport.stop()
    elif not song.transport.playing:
        song.transport.start()


def _set_record_mode(song: model.Song, on: bool) -> None:
    song.put("record_mode", on)
    if on:
        _set_playing(song, playing=True)


def _set_session_record(song: model.Song, on: bool, beats: float | None = None) -> None:
    if on:
        song.launcher.record_armed_tracks(beats)
    else:
        song.launcher.end_recordings()


def _set_scale(song: model.Song, name: str) -> None:
    song.edit("scale_name", name if name in model.SCALES else "Major")


def _later(source: Any, kind: str, assign: Any) -> Any:
    return value(source, kind, lambda song, new: process.later(lambda: assign(song, new)))


def _file_path(song: model.Song) -> str:
    if process.save_panel_open and process.quirks["save-panel-fails-reads"]:
        raise RuntimeError("The Set is being saved")
    return song.file_path


def _choice(field: str, kind: Any) -> Any:
    def assign(song: model.Song, new: int) -> None:
        if new not in kind.values:
            raise RuntimeError("Invalid quantization")
        song.put(field, new)

    return value(field, "int", assign, kind.values.get)


class Song(LomObject[model.Song], wraps=model.Song):
    View = SongView
    _since = {"file_path": (11, 3, 25), "name": (11, 3, 25), "tuning_system": (12, 0, 0), "scale_mode": (12, 0, 5)}
    _signals = {"data": lambda song: song.data}
    _listenable = """arrangement_overdub back_to_arranger can_capture_midi can_jump_to_next_cue can_jump_to_prev_cue
        clip_trigger_quantization count_in_duration cue_points current_song_time data exclusive_arm groove_amount
        is_ableton_link_enabled is_ableton_link_start_stop_sync_enabled is_counting_in is_playing loop_length loop
        loop_start metronome midi_recording_quantization nudge_down nudge_up overdub punch_in punch_out
        re_enable_automation_enabled record_mode return_tracks root_note scale_intervals scale_name scenes
        session_automation_record session_record session_record_status signature_denominator signature_numerator
        song_length start_time swing_amount tempo_follower_enabled tempo tracks visible_tracks tuning_system
        scale_mode appointed_device"""

    canonical_parent = constant(None)
    file_path = value(_file_path)
    name = value(lambda song: os.path.splitext(os.path.basename(_file_path(song)))[0])
    view = child("view")
    tracks = children("tracks")
    visible_tracks = children(lambda song: [t for t in song.tracks if t.visible])
    return_tracks = children("returns")
    master_track = child("main")
    scenes = children("scenes")
    cue_points = children("cue_points")
    appointed_device = child(lambda song: living(song.view.selected_track.view.selected_device))

    tempo = value("tempo.value", "float", lambda song, bpm: automation.set_value(song.tempo, bpm))
    signature_numerator = members.numerator()
    signature_denominator = members.denominator()
    root_note = stored("root_note", "int", (0, 11))
    scale_name = value("scale_name", "str", _set_scale)
    scale_intervals = value(lambda song: model.SCALES.get(song.scale_name, model.SCALES["Major"]), show=Vector)
    scale_mode = stored("scale_mode", "bool")
    tuning_system = constant(None)
    groove_amount = stored("groove_amount", "float", (0, 1.3125))
    swing_amount = stored("swing_amount", "float", (0, 1))
    clip_trigger_quantization = _choice("quantization", Quantization)
    midi_recording_quantization = _choice("recording_quantization", RecordingQuantization)

    is_playing = _later("transport.playing", "bool", _set_playing)
    current_song_time = value(timeline.position, "float", timeline.seek)
    start_time = value("start_time", "float", timeline.set_start_time)
    loop = stored("loop", "bool", when="later")
    loop_start = value("loop_start", "float", timeline.set_loop_start)
    loop_length = value("loop_length", "float", timeline.set_loop_length)
    last_event_time = value("last_event")
    song_length = value("length")
    back_to_arranger = _later(
        lambda song: not all(track.follows_arrangement for track in song.tracks),
        "bool",
        lambda song, lit: song.launcher.back_to_arrangement(() if lit else song.tracks),
    )
    record_mode = _later("record_mode", "bool", _set_record_mode)
    session_record = _later(lambda song: bool(song.launcher.takes.running), "bool", _set_session_record)
    session_record_status = value("launcher.record_status")
    count_in_duration = value(lambda _: int(process.quirks["count-in"]))
    is_counting_in = value("transport.counting_in")
    can_jump_to_next_cue = value(lambda song: any(cue.time > timeline.position(song) for cue in song.cue_points))
    can_jump_to_prev_cue = value(lambda song: any(cue.time < timeline.position(song) for cue in song.cue_points))

    metronome = stored("metronome", "bool", when="now")
    overdub = stored("overdub", "bool", when="now")
    arrangement_overdub = stored("overdub", "bool", when="now")
    punch_in = stored("punch_in", "bool", when="now")
    punch_out = stored("punch_out", "bool", when="now")
    nudge_up = stored("nudge_up", "bool", when="now")
    nudge_down = stored("nudge_down", "bool", when="now")
    session_automation_record = stored("automation_record", "bool", when="now")
    is_ableton_link_enabled = stored("link", "bool", when="now")
    is_ableton_link_start_stop_sync_enabled = stored("link_start_stop", "bool", when="now")
    tempo_follower_enabled = stored("tempo_follower", "bool", when="now")
    exclusive_arm = constant(True)
    exclusive_solo = constant(True)
    select_on_launch = constant(True)
    can_capture_midi = constant(False)
    re_enable_automation_enabled = value(lambda _: bool(automation.overridden()))
    can_undo = value(lambda _: process.history.can_undo)
    can_redo = value(lambda _: bool(process.history.undone))

    @reads
    def get_data(self, key: object, default_value: object) -> Any:
        return members.get_data(self._node, key, default_value)

    @writes
    def set_data(self, key: object, value: object) -> None:
        members.set_data(self._node, key, value)

    @writes
    def begin_undo_step(self) -> None:
        process.history.begin()

    @writes
    def end_undo_step(self) -> None:
        process.history.end()

    @writes
    def undo(self) -> str:
        return "Undo Custom Action" if process.history.undo() else ""

    @writes
    def redo(self) -> str:
        return "Redo Custom Action" if process.history.redo() else ""

    @writes
    def create_midi_track(self, Index: int | None = None) -> Any:
        return wrap(layout.create_track(self._node, MIDI, Index))

    @writes
    def create_audio_track(self, Index: int | None = None) -> Any:
        return wrap(layout.create_track(self._node, AUDIO, Index))

    @writes
    def duplicate_track(self, arg2: int) -> None:
        layout.duplicate_track(self._node, arg2)

    @writes
    def delete_track(self, arg2: int) -> None:
        layout.delete_track(self._node, arg2)

    @writes
    def create_return_track(self) -> Any:
        return wrap(layout.create_return(self._node))

    @writes
    def delete_return_track(self, arg2: int) -> None:
        layout.delete_return(self._node, arg2)

    @writes
    def create_scene(self, arg2: int) -> Any:
        return wrap(layout.create_scene(self._node, arg2))

    @writes
    def duplicate_scene(self, arg2: int) -> None:
        layout.duplicate_scene(self._node, arg2)

    @writes
    def capture_and_insert_scene(self, CaptureMode: int = 0) -> None:
        scene = layout.capture_scene(self._node, self._node.view.selected_track if CaptureMode else None)
        process.later(lambda: self._node.launcher.fire_scene(scene))

    @writes
    def delete_scene(self, arg2: int) -> None:
        layout.delete_scene(self._node, arg2)

    @writes
    def move_device(self, device: Device, target: LomObject[Any], target_position: int) -> int:
        return placing.move_device(device._node, _strip(target), target_position)

    @reads
    def find_device_position(self, device: Device, target: LomObject[Any], target_position: int) -> int:
        try:
            return placing.position_for(_strip(target), device._node, target_position)
        except RuntimeError:
            return -1

    @writes
    def start_playing(self) -> None:
        process.later(self._node.transport.start)

    @writes
    def play_selection(self) -> None:
        process.later(self._node.transport.start)

    @writes
    def continue_playing(self) -> None:
        process.later(self._node.transport.resume)

    @writes
    def stop_playing(self) -> None:
        process.later(self._node.transport.press_stop)

    @writes
    def stop_all_clips(self, Quantized: bool = True) -> None:
        process.later(lambda: self._node.launcher.stop_all(Quantized))

    @writes
    def trigger_session_record(self, record_length: float = NO_LENGTH) -> None:
        song, beats = self._node, record_beats(record_length)
        process.later(lambda: _set_session_record(song, not song.launcher.record_status, beats))

    @writes
    def jump_by(self, arg2: float) -> None:
        timeline.seek(self._node, max(0.0, timeline.position(self._node) + arg2))

    @writes
    def scrub_by(self, arg2: float) -> None:
        timeline.seek(self._node, max(0.0, timeline.position(self._node) + arg2))

    @writes
    def jump_to_next_cue(self) -> None:
        now = timeline.position(self._node)
        timeline.jump_to_cue(
            self._node, min((cue.time for cue in self._node.cue_points if cue.time > now), default=now)
        )

    @writes
    def jump_to_prev_cue(self) -> None:
        now = timeline.position(self._node)
        timeline.jump_to_cue(
            self._node, max((cue.time for cue in self._node.cue_points if cue.time < now), default=now)
        )

    @reads
    def is_cue_point_selected(self) -> bool:
        return any(cue.time == timeline.position(self._node) for cue in self._node.cue_points)

    @writes
    def set_or_delete_cue(self) -> None:
        cues = self._node.cue_points
        now = float(round(timeline.position(self._node)))  # the Arrangement's grid is one beat
        here = [cue for cue in cues if cue.time == now]
        new = model.CuePoint(time=now, name=str(len(cues) + 1))
        self._node.edit("cue_points", without(cues, *here) if here else (*cues, new))

    @writes
    def re_enable_automation(self) -> None:
        process.later(lambda: automation.re_enable(*process.automated))

    @reads
    def get_current_beats_song_time(self) -> timeline.BeatTime:
        return timeline.beat_time(self._node, timeline.position(self._node))

    @reads
    def get_beats_loop_start(self) -> timeline.BeatTime:
        return timeline.beat_time(self._node, self._node.loop_start)

    @reads
    def get_beats_loop_length(self) -> timeline.BeatTime:
        return timeline.beat_time(self._node, self._node.loop_length, first=0)


def _strip(target: LomObject[Any]) -> Strip:
    if not isinstance(target._node, Strip):
        raise mismatch("Song.move_device")
    return target._node


def record_beats(length: float) -> float | None:
    if not length > 0:
        raise RuntimeError("Invalid record length")
    return length if length <= LONGEST_BEATS else None


def get_all_scales_ordered() -> tuple[Any, ...]:
    return tuple(model.SCALES.items())
