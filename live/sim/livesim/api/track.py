"""Live.Track and Live.MixerDevice."""

from __future__ import annotations

from typing import Any

from ..model import clip as clips
from ..model import layout, placing
from ..model import track as model
from ..model.clip import midi_clip
from ..model.node import at, living, without
from ..process import process
from . import members, routing
from .binding import LomObject, child, children, constant, only, reads, stored, value, wrap, writes
from .chain import DeviceCalls
from .clip import Clip
from .enums import enum


class TrackView(LomObject[model.TrackView], wraps=model.TrackView):
    _listenable = "device_insert_mode is_collapsed selected_device"

    canonical_parent = child("parent")
    is_collapsed = stored("collapsed", "bool", when="now")
    selected_device = child("selected")
    # It is written as a number and reads as a bool, which is True for 0.
    device_insert_mode = value(lambda view: view.insert_mode == 0, "int", lambda view, n: view.put("insert_mode", n))

    @writes
    def select_instrument(self) -> bool:
        instrument = self._node.parent.instrument
        if instrument:
            self._node.put("selected_device", instrument)
        return instrument is not None


def _rename(track: model.Track, name: str) -> None:
    track.edit("name", name.rstrip(" "))


def _arm(track: model.Track, arm: bool) -> None:
    if arm:
        track.check_not_frozen()
    track.set_arm(arm)


def _playing_index(track: model.Track) -> int:
    if track.playing and track.playing.clip.life:
        return int(track.playing.clip.parent.index)
    return -1 if track.follows_arrangement else -2


def _fired_index(track: model.Track) -> int:
    if not track.trigger:
        return -1
    slot = living(track.trigger.slot)
    return slot.index if slot else -2


def _arrange(track: model.Track, clip: clips.Clip, time: float) -> clips.Clip:
    """A script's write to the Arrangement also moves the playhead."""
    placing.arrange(track, clip, time)
    process.later(lambda: process.song.transport.jump(time))
    return clip


def _with_clips(message: str, inner: Any) -> Any:
    return only(lambda track: track.holds_clips, "Main, Group and Return Tracks have no " + message, inner)


def _not_main(message: str, inner: Any) -> Any:
    return only(lambda track: track.kind != model.MAIN, f"Main track has no '{message}' property!", inner)


def _in_session(message: str, inner: Any) -> Any:
    return only(lambda track: track.slots, "Main and Return Tracks have no " + message, inner)


def _meter(track: model.Track) -> float:
    return 0.7 if track.playing and track.parent.transport.playing and not track.mute else 0.0


class Track(DeviceCalls[model.Track], wraps=model.Track):
    View = TrackView
    monitoring_states = enum("monitoring_states", "IN AUTO OFF")
    _since = {
        "back_to_arranger": (12, 0, 5),
        "create_midi_clip": (12, 2, 0),
        "take_lanes": (12, 2, 0),
    }
    _missing_in = {"create_audio_clip": (12, 0, 0)}
    _signals = {"data": lambda track: track.data, **dict.fromkeys(routing.LISTENABLE, routing.signal)}
    _listenable = """arm arrangement_clips clip_slots color_index color current_monitoring_state data devices
        fired_slot_index has_audio_input has_audio_output has_midi_input has_midi_output implicit_arm
        input_meter_left input_meter_level input_meter_right is_frozen mute muted_via_solo name output_meter_left
        output_meter_level output_meter_right performance_impact playing_slot_index solo back_to_arranger
        take_lanes is_showing_chains """ + " ".join(routing.LISTENABLE)

    canonical_parent = child("parent")
    name = value("script_name", "str", _rename)
    color = members.color()
    color_index = members.color_index()
    view = child("view")
    mixer_device = child("mixer")
    devices = children("devices")
    clip_slots = children("slots")
    take_lanes = children(lambda _: ())
    arrangement_clips = _with_clips("arrangement clips", children("arrangement"))

    mute = _not_main("mute", value("mute", "bool", members.set_mute))
    solo = _not_main("solo", stored("solo", "bool", when="now"))
    muted_via_solo = value("muted_via_solo")
    can_be_armed = value("holds_clips")
    arm = _with_clips("'Arm' state!", value("arm", "bool", _arm))
    implicit_arm = value(
        "implicit_arm", "bool", lambda track, arm: track.put("implicit_arm", arm and track.holds_clips)
    )
    current_monitoring_state = _with_clips("monitoring state!", stored("monitoring", "int", (0, 2), "now"))
    playing_slot_index = _in_session("playing slot", value(_playing_index))
    fired_slot_index = _in_session("fired slot", value(_fired_index))
    back_to_arranger = value(
        lambda track: not track.follows_arrangement,
        "bool",
        lambda track, lit: process.later(lambda: track.parent.launcher.back_to_arrangement(() if lit else (track,))),
    )

    is_foldable = value(lambda track: track.kind == model.GROUP)
    fold_state = only(
        lambda track: track.kind == model.GROUP, "This Track can not be collapsed", value("folded", "bool", layout.fold)
    )
    group_track = child("group")
    is_grouped = value(lambda track: living(track.group) is not None)
    is_visible = value("visible")
    is_part_of_selection = value(lambda track: track.parent.view.selected_track is track)
    is_frozen = value("frozen")
    can_be_frozen = value("holds_clips")
    can_show_chains = constant(False)
    is_showing_chains = constant(False)
    performance_impact = constant(0.0)

    has_midi_input = value("takes_midi")
    has_audio_input = value(lambda track: not track.takes_midi)
    has_audio_output = value("has_audio_output")
    has_midi_output = value(lambda track: not track.has_audio_output)
    input_meter_left, input_meter_right, input_meter_level = constant(0.0), constant(0.0), constant(0.0)
    output_meter_left, output_meter_right, output_meter_level = value(_meter), value(_meter), value(_meter)

    available_input_routing_types = routing.types("input")
    available_input_routing_channels = routing.channels("input")
    input_routing_type = routing.chosen_type("input")
    input_routing_channel = routing.chosen_channel("input")
    input_routings = routing.type_names("input")
    input_sub_routings = routing.channel_names("input")
    current_input_routing = routing.chosen_type_name("input")
    current_input_sub_routing = routing.chosen_channel_name("input")
    available_output_routing_types = routing.types("output")
    available_output_routing_channels = routing.channels("output")
    output_routing_type = routing.chosen_type("output")
    output_routing_channel = routing.chosen_channel("output")
    output_routings = routing.type_names("output")
    output_sub_routings = routing.channel_names("output")
    current_output_routing = routing.chosen_type_name("output")
    current_output_sub_routing = routing.chosen_channel_name("output")

    @reads
    def get_data(self, key: object, default_value: object) -> Any:
        return members.get_data(self._node, key, default_value)

    @writes
    def set_data(self, key: object, value: object) -> None:
        members.set_data(self._node, key, value)

    @writes
    def stop_all_clips(self, Quantized: bool = True) -> None:
        process.later(lambda: process.song.launcher.stop(self._node, Quantized))

    @writes
    def jump_in_running_session_clip(self, arg2: float) -> None:
        process.later(lambda: process.song.launcher.skip(self._node, arg2))

    @writes
    def create_midi_clip(self, arg2: float, arg3: float) -> Any:
        return wrap(_arrange(self._node, midi_clip("", arg3), arg2))

    @writes
    def create_audio_clip(self, arg2: str, arg3: float) -> Any:
        clip = _arrange(self._node, placing.audio_clip(arg2), arg3)
        return wrap(clip) if process.quirks.version >= (12, 2) else None

    @writes
    def duplicate_clip_to_arrangement(self, clip: Clip, destination_time: float) -> Any:
        track, source = self._node, clip._node
        end = destination_time + source.end_time - source.start_time
        occupied = any(each.start_time < end and each.end_time > destination_time for each in track.arrangement)
        if occupied and not source.in_session:
            process.crash("an Arrangement clip was copied onto another")
        copy = _arrange(track, source.copy(), destination_time)
        if source.in_session:
            placing.turn_envelopes_into_lanes(copy)
        return wrap(copy)

    @writes
    def duplicate_clip_slot(self, arg2: int) -> int:
        track = self._node
        clip = at(track.slots, arg2).clip
        if not clip:
            raise RuntimeError("The clip slot is empty")
        if arg2 + 1 == len(track.slots):
            layout.create_scene(track.parent, -1)
        placing.fill_slot(track.slots[arg2 + 1], clip.copy(), replace=True)
        return arg2 + 1

    @writes
    def delete_clip(self, arg2: Clip) -> None:
        track, clip = self._node, arg2._node
        if clip.ancestor(model.Track) is not track:
            raise RuntimeError("The clip belongs to another track")
        track.check_not_frozen()
        if clip.in_session:
            clip.parent.edit("clip", None)
        else:
            track.edit("arrangement", without(track.arrangement, clip))


def _on_main(source: str) -> Any:
    return only(lambda mixer: mixer.parent.kind == model.MAIN, "Only available on the main track", child(source))


class MixerDevice(LomObject[model.Mixer], wraps=model.Mixer):
    crossfade_assignments = enum("crossfade_assignments", "A NONE B")
    panning_modes = enum("panning_modes", "stereo stereo_split")
    _listenable = "crossfade_assign panning_mode sends"

    canonical_parent = child("parent")
    volume = child("parent.volume")
    panning = child("parent.panning")
    track_activator = child("parent.activator")
    sends = children("parent.sends")
    left_split_stereo = child(lambda mixer: mixer.parent.split_panning[0])
    right_split_stereo = child(lambda mixer: mixer.parent.split_panning[1])
    panning_mode = stored("panning_mode", "int", (0, 1))
    crossfade_assign = only(
        lambda mixer: mixer.parent.kind != model.MAIN,
        "Main track has no crossfader assignment!",
        stored("crossfade_assign", "int", (0, 2)),
    )
    song_tempo = _on_main("parent.parent.tempo")
    crossfader = _on_main("parent.parent.crossfader")
    cue_volume = _on_main("parent.parent.cue_volume")
