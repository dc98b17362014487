"""Live.ClipSlot and Live.Scene."""

from __future__ import annotations

from typing import Any

from ..model import clip as clips
from ..model import placing
from ..model import track as tracks
from ..model.parameter import float32
from ..process import process
from . import members
from .binding import LomObject, child, children, constant, stored, value, wrap, writes
from .enums import ClipSlotPlayingState, Quantization
from .song import NO_LENGTH, record_beats

_GLOBAL = -2147483648


def _grouped_clips(slot: clips.Slot) -> list[clips.Clip]:
    found = (track.slots[slot.index].clip for track in slot.parent.family()[1:])
    return [clip for clip in found if clip]


def _plays(clip: clips.Clip | None) -> bool:
    playing = clip.parent.parent.playing if clip else None
    return playing is not None and playing.clip is clip


def _is_triggered(slot: clips.Slot) -> bool:
    return slot.parent.trigger is not None and slot.parent.trigger.slot is slot


def _status(slot: clips.Slot) -> int:
    """It is always 0 outside groups."""
    return max((1 + clip.recording for clip in _grouped_clips(slot) if _plays(clip)), default=0)


class ClipSlot(LomObject[clips.Slot], wraps=clips.Slot):
    _missing_in = {"create_audio_clip": (12, 0, 0)}
    _listenable = "color_index color controls_other_clips has_clip has_stop_button is_triggered playing_status"

    canonical_parent = child("parent")
    clip = child("clip")
    has_clip = value(lambda slot: slot.clip is not None)
    has_stop_button = stored("has_stop_button", "bool")
    color_index = value(lambda slot: slot.clip and slot.clip.color_index)
    color = value(lambda slot: slot.clip and members.palette_color(slot.clip.color_index))
    is_group_slot = value(lambda slot: slot.parent.kind == tracks.GROUP)
    controls_other_clips = value(lambda slot: bool(_grouped_clips(slot)))
    is_playing = value(lambda slot: _plays(slot.clip) or _status(slot) > 0)
    is_recording = value(lambda slot: _plays(slot.clip) and slot.clip.recording)
    is_triggered = value(_is_triggered)
    playing_status = value(_status, show=ClipSlotPlayingState.values.get)
    will_record_on_start = constant(False)

    @writes
    def fire(
        self, record_length: float = NO_LENGTH, launch_quantization: int = _GLOBAL, force_legato: bool = False
    ) -> None:
        slot, beats = self._node, record_beats(record_length)
        if slot.clip and record_length != NO_LENGTH:
            raise RuntimeError("Cannot pass record_length to a slot that has a clip")
        if force_legato and not slot.clip:
            raise RuntimeError("Cannot pass force_legato to an empty slot")
        if launch_quantization != _GLOBAL and launch_quantization not in Quantization.values:
            raise RuntimeError("Invalid launch quantization")
        quantization = None if launch_quantization == _GLOBAL else launch_quantization
        process.later(lambda: process.song.launcher.fire(slot, beats, quantization))

    @writes
    def set_fire_button_state(self, arg2: bool) -> None:
        if arg2:
            process.later(lambda: process.song.launcher.fire(self._node))

    @writes
    def stop(self) -> None:
        process.later(lambda: process.song.launcher.stop(self._node.parent))

    @writes
    def create_clip(self, arg2: float) -> Any:
        clip = placing.fill_slot(self._node, clips.midi_clip("", arg2))
        return None if process.quirks.version == (12, 0, 0) else wrap(clip)

    @writes
    def create_audio_clip(self, arg2: str) -> Any:
        return wrap(placing.fill_slot(self._node, placing.audio_clip(arg2)))

    @writes
    def delete_clip(self) -> None:
        self._held()
        self._node.parent.check_not_frozen()
        self._node.edit("clip", None)

    @writes
    def duplicate_clip_to(self, arg2: ClipSlot) -> None:
        placing.fill_slot(arg2._node, self._held().copy(), replace=True)

    def _held(self) -> clips.Clip:
        if not self._node.clip:
            raise RuntimeError("The clip slot is empty")
        return self._node.clip


def _set_tempo(scene: tracks.Scene, bpm: float) -> None:
    if not 20 <= bpm <= 999:
        raise RuntimeError("Invalid tempo")
    scene.edit("tempo", float32(bpm))
    scene.edit("tempo_enabled", True)


class Scene(LomObject[tracks.Scene], wraps=tracks.Scene):
    _listenable = """clip_slots color_index color is_triggered name tempo_enabled tempo time_signature_denominator
        time_signature_enabled time_signature_numerator"""

    canonical_parent = child("parent")
    name = stored("name", "str")
    color = members.color()
    color_index = members.color_index()
    clip_slots = children("slots")
    is_empty = value(lambda scene: not any(slot.clip for slot in scene.slots))
    is_triggered = value("triggered")
    tempo = value(lambda scene: scene.tempo if scene.tempo_enabled else -1.0, "float", _set_tempo)
    tempo_enabled = stored("tempo_enabled", "bool")
    time_signature_enabled = stored("signature_enabled", "bool")
    time_signature_numerator = members.numerator(lambda scene: scene.numerator if scene.signature_enabled else -1)
    time_signature_denominator = members.denominator(lambda scene: scene.denominator if scene.signature_enabled else -1)

    @writes
    def fire(self, force_legato: bool = False, can_select_scene_on_launch: bool = True) -> None:
        if can_select_scene_on_launch:
            process.song.view.put("scene", self._node)
        process.later(lambda: process.song.launcher.fire_scene(self._node))

    @writes
    def set_fire_button_state(self, arg2: bool) -> None:
        if arg2:
            process.later(lambda: process.song.launcher.fire_scene(self._node))

    @writes
    def fire_as_selected(self, force_legato: bool = False) -> None:
        song = process.song
        scene = song.view.selected_scene
        process.later(lambda: song.launcher.fire_scene(scene))
        song.view.put("scene", song.scenes[min(song.scenes.index(scene) + 1, len(song.scenes) - 1)])
