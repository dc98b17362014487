"""A recording track: its input, how far its take has come, and what else is recording."""

from typing import Any, Optional

import Live

from .objects import Objects
from .probes import PULSE
from .values import Json, attempt

SCENE_SECONDS = 0.3  # a few of the slowest ticks
POST_FX = 1  # its place among a track's channels, whose labels may be translated


def _attached(objects: Objects, routing_type: Any) -> str:
    attached = routing_type.attached_object
    return (objects.optional_id("track", attached) if isinstance(attached, Live.Track.Track) else None) or ""


def source(objects: Objects, track: Any, _: str) -> str:
    """The id of the track that this one takes its input from, or nothing."""
    return _attached(objects, track.input_routing_type)


def input_from(objects: Objects, track: Any, source_id: str) -> Any:
    return next((each for each in track.available_input_routing_types if _attached(objects, each) == source_id), None)


def set_source(objects: Objects, track: Any, _: str, source_id: Any) -> None:
    choice = input_from(objects, track, source_id)
    if choice is None:
        raise ValueError("Live does not offer that track as an input")
    track.input_routing_type = choice


def set_channel(_objects: Objects, track: Any, _: str, label: Any) -> None:
    """Listing the channels just after a change of input has crashed Live, so this needs a later write."""
    channels = list(track.available_input_routing_channels)
    named = [each for each in channels if each.display_name.endswith(label)]
    track.input_routing_channel = named[0] if named else channels[POST_FX]


def sounding(track: Any) -> Optional[bool]:
    """True if no mute or solo silences the track. Otherwise None, so that a lease's note tells whether it ever was."""
    while not (track.mute or track.muted_via_solo):
        if not track.is_grouped:
            return True
        track = track.group_track
    return None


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


def others_record(objects: Objects, track: Any, besides: str) -> bool:
    song, ours = objects.song, besides.split(",")
    return bool(song.record_mode) or any(
        armed(t) and t != track and objects.id("track", t) not in ours and records(t) for t in song.tracks
    )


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


def start(track: Any) -> Optional[float]:
    """Where in the song the take began. Live shows that only until the clip is launched again, at its end."""
    return float(track.clip_slots[track.playing_slot_index].clip.start_time) if records(track) else None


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
    now, moment = song.current_song_time, (SCENE_SECONDS + PULSE.gap) * song.tempo / 60
    rows = ([each.clip for each in scene.clip_slots if each.has_clip and each != slot] for scene in song.scenes)
    return any(row and all(clip.is_playing and abs(now - clip.start_time) <= moment for clip in row) for row in rows)


def progress(track: Any) -> Optional[Json]:
    slot = _slot(track)
    if slot is None or not slot.is_recording:
        return None
    return {"position": slot.clip.playing_position, "length": slot.clip.length}
