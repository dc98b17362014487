"""The verbs that write clips, notes and scenes from their description. None of them overwrites anything."""

from typing import Any

import Live

from . import copying
from .scope import Scope, Unchanged
from .values import Json, describe

CLIP_SETTINGS = {
    "color_index": int,
    "launch_mode": int,
    "launch_quantization": int,
    "legato": bool,
    "velocity_amount": float,
}
NOTE_TYPES = (int, float, float, float, bool, float, float, float)  # those of copying.NOTE_FIELDS
SHORTEST_CLIP_BEATS = 1 / 64
GRAIN_BEATS = 1e-6  # two clips that meet may differ by a rounding error


class _Timing:
    """A clip's timing under the names that Live gives it."""

    def __init__(self, timing: Json) -> None:
        self.looping = bool(timing["looping"])
        self.loop_start, self.loop_end = float(timing["loopStart"]), float(timing["loopEnd"])
        self.start_marker, self.end_marker = float(timing["startMarker"]), float(timing["endMarker"])
        self.signature_numerator, self.signature_denominator = int(timing["numerator"]), int(timing["denominator"])


def _fill_slot(slot: Any, blueprint: Json, beats: float) -> Any:
    audio = blueprint.get("audio")
    try:
        if audio:
            slot.create_audio_clip(audio["path"])
        else:
            slot.create_clip(max(beats, SHORTEST_CLIP_BEATS))
    except Exception as error:
        if not slot.has_clip:
            raise Unchanged("Live refused to make the clip: " + describe(error)) from error
        raise
    clip = slot.clip  # Live 12.0 returns none
    if audio:
        clip.warping = bool(audio["warping"])  # whether an import is warped follows a preference
        if audio["warping"]:
            clip.warp_mode = int(audio["warpMode"])
        clip.gain = float(audio["gain"])
        clip.pitch_coarse, clip.pitch_fine = int(audio["pitchCoarse"]), float(audio["pitchFine"])
    return clip


def _in_session(track: Any, blueprint: Json, timing: _Timing) -> Any:
    slots = track.clip_slots
    if blueprint["slot"] >= len(slots) or slots[blueprint["slot"]].has_clip:
        raise Unchanged("the clip's slot is not free")
    return _fill_slot(slots[blueprint["slot"]], blueprint, timing.loop_end - timing.loop_start)


def _in_arrangement(song: Any, track: Any, blueprint: Json) -> Any:
    start, end = float(blueprint.get("startBeats", 0)), float(blueprint.get("endBeats", 0))
    if any(
        each.start_time < end - GRAIN_BEATS and start + GRAIN_BEATS < each.end_time for each in track.arrangement_clips
    ):
        raise Unchanged("another clip is in its place")
    with copying.playhead_kept(song):
        if not blueprint.get("audio") and hasattr(track, "create_midi_clip"):
            track.create_midi_clip(start, end - start)
        else:
            _arrange_from_slot(track, blueprint, start, end)
    return min(track.arrangement_clips, key=lambda each: abs(each.start_time - start))


def _arrange_from_slot(track: Any, blueprint: Json, start: float, end: float) -> None:
    """Goes by way of a Session clip that is cut to length, as a whole file would overwrite the clips after it."""
    slot = next((each for each in track.clip_slots if not each.has_clip), None)
    if slot is None:
        raise Unchanged("the track has no empty slot to make the clip in")
    try:
        clip = _fill_slot(slot, blueprint, end - start)
        if blueprint.get("audio"):
            cut = _Timing(blueprint["timing"])
            if cut.looping:
                cut.looping, cut.loop_start, cut.loop_end = False, cut.start_marker, cut.start_marker + end - start
                cut.end_marker = cut.loop_end
            copying.copy_timing(cut, clip)
        track.duplicate_clip_to_arrangement(clip, start)
    finally:
        if slot.has_clip:
            slot.delete_clip()


def make_clip(scope: Scope, step: Json) -> None:
    track, blueprint = scope.find(step["of"]), step["clip"]
    timing = _Timing(blueprint["timing"])
    if track.is_frozen:
        raise Unchanged("a frozen track takes no new clip")
    if blueprint["slot"] is None:
        clip = _in_arrangement(scope.song, track, blueprint)
    else:
        clip = _in_session(track, blueprint, timing)
    scope.bound[step["as"]] = scope.objects.id("clip", clip)
    clip.name = str(blueprint["name"])
    copying.copy_timing(timing, clip)
    if blueprint["timing"]["muted"]:
        clip.muted = True
    for name, value in blueprint.get("settings", {}).items():
        if name in CLIP_SETTINGS and value >= 0 and getattr(clip, name) != value:
            setattr(clip, name, CLIP_SETTINGS[name](value))


def add_notes(scope: Scope, step: Json) -> None:
    scope.find(step["of"]).add_new_notes(
        tuple(
            Live.Clip.MidiNoteSpecification(
                **{name: plain(value) for name, plain, value in zip(copying.NOTE_FIELDS, NOTE_TYPES, row)}
            )
            for row in step["notes"]
        )
    )


def insert_scene(scope: Scope, step: Json) -> None:
    song, index = scope.song, int(step["scene"]["index"])
    selected = song.view.selected_scene
    try:
        song.create_scene(index)
    except Live.Base.LimitationError as error:
        raise Unchanged("Live refused to add a scene: " + describe(error), "full") from error
    scene = song.scenes[index]
    song.view.selected_scene = selected
    scene.name = str(step["scene"]["name"])
    # A new scene takes the tempo and the metre of the one above.
    for switch in ("tempo_enabled", "time_signature_enabled"):
        if getattr(scene, switch, False):
            setattr(scene, switch, False)
