"""Reads what is recording, and how far a recording track's take has come."""

from typing import Any, Optional

from .objects import Objects
from .values import Json, attempt

SCENE_SECONDS = 0.3  # a few of the slowest ticks


def armed(track: Any) -> bool:
    """Push arms the selected track implicitly, and that records just the same."""
    return bool(track.can_be_armed and (track.arm or track.implicit_arm))


def records(track: Any) -> bool:
    at = track.playing_slot_index
    return bool(at >= 0 and track.clip_slots[at].is_recording)


def recording(song: Any) -> bool:
    return bool(song.record_mode or song.session_record or song.session_record_status != 0)


def records_automation(song: Any) -> bool:
    """Whether a change to a control would be written into the song, on an unarmed track too."""
    return bool(song.session_automation_record) and recording(song)


def others_record(objects: Objects, track: Any, _: str) -> bool:
    song = objects.song
    return bool(song.record_mode) or any(armed(t) and t != track and records(t) for t in song.tracks)


def _slot(track: Any) -> Any:
    """The slot of a recording track's take: its first clip, wherever new scenes have pushed it."""
    return next((slot for slot in track.clip_slots if slot.has_clip), None)


def take(objects: Objects, track: Any, _: str) -> Optional[Json]:
    slot = _slot(track)
    if slot is None or not slot.clip.is_audio_clip:
        return None
    clip = slot.clip
    found = {"clipId": objects.id("clip", clip), "path": attempt(lambda: clip.file_path) or ""}
    if not slot.is_recording:
        # The file may begin before the clip does.
        rate = attempt(lambda: clip.sample_rate) or 0
        start = (
            attempt(lambda: clip.beat_to_sample_time(clip.start_marker)) if clip.warping else clip.start_marker * rate
        )
        found.update(sampleRate=rate, startFrame=start, frames=clip.sample_length, length=clip.length)
    return found


def active(track: Any) -> bool:
    """Whether the take is waiting to record, recording, or playing back."""
    slot = _slot(track)
    if slot is None:
        return bool(track.fired_slot_index >= 0)
    return bool(slot.is_recording or slot.is_playing or slot.is_triggered)


def begun(track: Any) -> bool:
    """Whether the take records or has ended: a short one may come and go between two ticks."""
    slot = _slot(track)
    return slot is not None and (records(track) or not slot.clip.is_recording)


def cut_by_scene(objects: Objects, track: Any, beats: str) -> bool:
    """Whether the take has ended short of its length just as a whole scene began.

    An unquantized scene is never seen waiting, so this is the only trace that it leaves.
    """
    slot, song = _slot(track), objects.song
    if slot is None or slot.is_recording or slot.clip.length >= float(beats) * (1 - 1e-6):
        return False
    now, moment = song.current_song_time, SCENE_SECONDS * song.tempo / 60
    rows = ([each.clip for each in scene.clip_slots if each.has_clip and each != slot] for scene in song.scenes)
    return any(row and all(clip.is_playing and abs(now - clip.start_time) <= moment for clip in row) for row in rows)


def progress(track: Any) -> Optional[Json]:
    slot = _slot(track)
    if slot is None or not slot.is_recording:
        return None
    return {"position": slot.clip.playing_position, "length": slot.clip.length}
