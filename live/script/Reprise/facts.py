"""Facts: the closed list of small things that can be read of an object, and of those that can be set.

Guards, read-backs and a lease's conditions are all made of facts. A fact may carry an
argument after a colon, as in "parameter:Attack".
"""

import re
from typing import Any, Callable, Dict, List, Optional

import Live

from . import clips, devices, probes, takes
from .blobs import Blobs
from .objects import Objects, Stale, alive, index_in, kind_of
from .values import Json, attempt, digest, finite, whole

TAG_KEY = "reprise.tag"
RESAMPLING = 2  # Live.Track.RoutingTypeCategory; the label may be translated
TOGGLE = 2  # Live.Clip.LaunchMode
INSTRUMENT = 1  # Live.Device.DeviceType
AUTOMATABLE = ("mute", "volume", "pan", "send", "parameter", "tempo")  # what Live can record as automation
GONE = {"gone": True}  # every fact of a deleted object

Reader = Callable[[Objects, Any, str], Any]
Setter = Callable[[Objects, Any, str, Any], None]


def file_path(song: Any) -> str:
    return getattr(song, "file_path", "") or ""  # absent before 11.3.25


def tag(owner: Any) -> str:
    value = owner.get_data(TAG_KEY, "")
    return value if isinstance(value, str) else ""


def arm(track: Any) -> Optional[bool]:
    return bool(track.arm) if track.can_be_armed else None


def _sending(song: Any) -> bool:
    """Whether any track feeds a return, whose effects may ring on after that track is silenced."""
    sends = (send for track in song.tracks for send in attempt(lambda t=track: t.mixer_device.sends) or ())  # type: ignore[misc]
    return any(send.value > send.min or send.automation_state != 0 for send in sends)


def _input(track: Any, category: Any) -> Any:
    return next((each for each in track.available_input_routing_types if each.category == category), None)


def instrument(objects: Objects, track: Any) -> Json:
    """What a load changes. It is cheap enough to watch on every tick, as it reads no parameter."""
    found: Json = {"id": "", "name": "", "effects": []}
    for device in track.devices:
        if device.type == INSTRUMENT and not found["id"]:
            found.update(id=objects.id("device", device), name=device.name)
        else:
            found["effects"].append(objects.id("device", device))
    return found


def _owner(objects: Objects, target: Any, _: str) -> str:
    while not isinstance(target, Live.Track.Track):
        target = target.canonical_parent
    return objects.id("track", target)


def _in_use_besides(objects: Objects, song: Any, known: str) -> bool:
    """Whether the Arrangement records, a Session clip waits, or one plays that is not among these "track=slot"."""
    slots = known.split(",")
    return bool(song.record_mode) or any(
        each.fired_slot_index >= 0
        or (each.playing_slot_index >= 0 and f"{objects.id('track', each)}={each.playing_slot_index}" not in slots)
        for each in song.tracks
        if not each.is_foldable
    )


def _launched_last(clip: Any) -> bool:
    """Whether a Session clip is waiting, or plays with no launch queued behind it, not even its own."""
    if clip.is_playing:
        return bool(clip.canonical_parent.canonical_parent.fired_slot_index < 0)
    return bool(clip.is_triggered)


def _bare_name(objects: Objects, track: Any, _: str) -> str:
    """Without what follows the track's position: a return's letter, or the number that Live puts for a "#"."""
    name: str = track.name
    return re.sub(r"^[A-Z]-", "", name) if track in objects.song.return_tracks else name.lstrip("#0123456789")


def _between(_objects: Objects, song: Any, beats: str) -> bool:
    start, _, end = beats.partition(",")
    return bool(float(start) <= song.current_song_time < float(end))


def _ids(objects: Objects, tracks: List[Any]) -> List[str]:
    return sorted(objects.id("track", each) for each in tracks)


def _all_tracks(song: Any) -> List[Any]:
    return [*song.tracks, *song.return_tracks, song.master_track]


def _send(objects: Objects, track: Any, return_id: str) -> Any:
    try:
        return track.mixer_device.sends[list(objects.song.return_tracks).index(objects.find(return_id))]
    except (Stale, ValueError, IndexError):
        raise RuntimeError("the track has no send to that return") from None


def mixer_control(objects: Objects, track: Any, fact: str) -> Any:
    """The parameter behind a track's pan or send, and otherwise its fader."""
    name, _, argument = fact.partition(":")
    if name == "send":
        return _send(objects, track, argument)
    return track.mixer_device.panning if name == "pan" else track.mixer_device.volume


def _content_ids(objects: Objects, track: Any, _: str) -> Json:
    return {
        "clips": [objects.id("clip", clip) for _slot, clip in clips.placed(track)],
        "devices": [objects.id("device", each) for each in devices.walk(track.devices)],
    }


def _property(name: str, plain: Callable[[Any], Any] = lambda value: value) -> Reader:
    return lambda _objects, target, _argument: plain(getattr(target, name))


def _of(read: Callable[[Any], Any]) -> Reader:
    return lambda _objects, target, _argument: read(target)


def _parameter(read: Callable[[Any], Any]) -> Reader:
    def reader(_objects: Objects, device: Any, argument: str) -> Any:
        parameter = devices.named(device, argument)
        return None if parameter is None else read(parameter)

    return reader


READERS: Dict[str, Dict[str, Reader]] = {
    "song": {
        "tag": _of(tag),
        "path": _of(file_path),
        "playing": _property("is_playing", bool),
        "recording": _of(takes.recording),
        "records_automation": _of(takes.records_automation),
        "tempo": _property("tempo"),
        "position": _property("current_song_time"),
        "between": _between,
        "start_time": _property("start_time"),
        "loop": _property("loop", bool),
        "loop_start": _property("loop_start"),
        "loop_length": _property("loop_length"),
        "back_to_arranger": _property("back_to_arranger", bool),
        "scene_count": _of(lambda song: len(song.scenes)),
        "track_count": _of(lambda song: len(song.tracks)),
        "sending": _of(_sending),
        "scene_triggered": _of(lambda song: any(each.is_triggered for each in song.scenes)),
        "in_use_besides": _in_use_besides,
        "selected_track": lambda o, song, _: o.optional_id("track", song.view.selected_track),
        "armed": lambda o, song, _: _ids(o, [each for each in song.tracks if takes.armed(each)]),
        "soloed": lambda o, song, _: _ids(o, [each for each in (*song.tracks, *song.return_tracks) if each.solo]),
        "pulse": _of(lambda _song: probes.PULSE.read()),
        "remains": probes.remains,
        "tagged": lambda o, song, value: _ids(o, [each for each in _all_tracks(song) if tag(each) == value]),
    },
    "track": {
        "exists": _of(alive),
        "tag": _of(tag),
        "index": lambda o, track, _: index_in(o.song.tracks, track),
        "name": _property("name"),
        "bare_name": _bare_name,
        "mute": _property("mute", bool),
        "mute_automated": _of(lambda track: track.mixer_device.track_activator.automation_state != 0),
        "solo": _property("solo", bool),
        "muted_via_solo": _property("muted_via_solo", bool),
        "arm": _of(arm),
        "implicit_arm": _property("implicit_arm", bool),
        "monitoring": _property("current_monitoring_state", int),
        "frozen": _property("is_frozen", bool),
        "volume": _of(lambda track: track.mixer_device.volume.value),
        "volume_display": _of(lambda track: devices.level(track.mixer_device.volume)["display"]),
        "volume_automated": _of(lambda track: track.mixer_device.volume.automation_state != 0),
        "pan": _of(lambda track: track.mixer_device.panning.value),
        "pan_automated": _of(lambda track: track.mixer_device.panning.automation_state != 0),
        "send": lambda o, track, target: _send(o, track, target).value,
        "send_automated": lambda o, track, target: _send(o, track, target).automation_state != 0,
        "input": _of(lambda track: int(track.input_routing_type.category)),
        "source": takes.source,
        "input_channel": _of(lambda track: track.input_routing_channel.display_name),
        "can_listen_to": lambda o, track, source: takes.input_from(o, track, source) is not None,
        "sounding": _of(takes.sounding),
        "take_start": _of(takes.start),
        "can_resample": _of(lambda track: _input(track, RESAMPLING) is not None),
        "playing_slot": _property("playing_slot_index"),
        "fired_slot": _property("fired_slot_index"),
        "back_to_arranger": _of(lambda track: getattr(track, "back_to_arranger", None)),  # from 12.0.5
        "recording": _of(takes.records),
        "others_recording": takes.others_record,
        "take": takes.take,
        "take_progress": _of(takes.progress),
        "take_active": _of(takes.active),
        "cut_by_scene": takes.cut_by_scene,
        "take_begun": _of(takes.begun),
        "clip_count": _of(lambda track: len(clips.placed(track))),
        "device_count": _of(lambda track: len(track.devices)),
        "ids": _content_ids,
        "scratch": _of(lambda track: track.get_data(probes.SCRATCH_KEY, "")),
        "pointer": _property("_live_ptr", str),
        "note_ids": _of(probes.note_ids),
        "clips": lambda o, track, _: whole(clips.all_of(o, track, Blobs()))[1],
        "devices": lambda o, track, _: whole(devices.all_of(o, track, Blobs()))[1],
        "envelopes": _of(lambda track: any(clip.has_envelopes for _, clip in clips.placed(track))),
        "instrument": lambda o, track, _: instrument(o, track),
        "mixer": _of(lambda track: devices.mixer(track.mixer_device)["digest"]),
    },
    "clip": {
        "exists": _of(alive),
        "track": _owner,
        "name": _property("name"),
        "playing": _property("is_playing", bool),
        "launched": _of(lambda clip: bool(clip.is_playing or clip.is_triggered)),
        "launched_last": _of(_launched_last),
        "position": _property("playing_position"),
        "toggles": _of(lambda clip: clip.launch_mode == TOGGLE),
        "place": _of(lambda clip: [clip.start_time, clip.end_time]),
        "notes": _of(lambda clip: whole(clips.notes(clip, Blobs()))["notesDigest"]),
        "timing": _of(lambda clip: digest(clips.timing(clip))),
        "content": _of(lambda clip: whole(clips.content(clip, Blobs()))["digest"]),
    },
    "device": {
        "exists": _of(alive),
        "track": _owner,
        "name": _property("name"),
        "content": lambda o, device, _: whole(devices.one(o, device, Blobs()))["digest"],
        "parameter": _parameter(lambda p: finite(p.value)),
        "parameter_automated": _parameter(lambda p: p.automation_state != 0),
    },
}


def _assign(name: str, plain: Callable[[Any], Any]) -> Setter:
    # JSON does not tell 1 from 1.0, and Live does.
    return lambda _objects, target, _argument, value: setattr(target, name, plain(value))


def _set_tag(_objects: Objects, owner: Any, _: str, value: Any) -> None:
    owner.set_data(TAG_KEY, str(value))


def _set_parameter(_objects: Objects, device: Any, name: str, value: Any) -> None:
    parameter = devices.named(device, name)
    if parameter is None:
        raise ValueError("the device no longer has that parameter")
    parameter.value = float(value)


def _set_input(_objects: Objects, track: Any, _: str, category: Any) -> None:
    choice = _input(track, category)
    if choice is None:
        raise ValueError("Live does not offer that input on this track")
    track.input_routing_type = choice


SETTERS: Dict[str, Dict[str, Setter]] = {
    "song": {
        "tag": _set_tag,
        "tempo": _assign("tempo", float),
        "position": _assign("current_song_time", float),
        "start_time": _assign("start_time", float),
        "loop": _assign("loop", bool),
        "loop_start": _assign("loop_start", float),
        "loop_length": _assign("loop_length", float),
        "back_to_arranger": _assign("back_to_arranger", bool),
    },
    "track": {
        "tag": _set_tag,
        "name": _assign("name", str),
        "mute": _assign("mute", bool),
        "solo": _assign("solo", bool),
        "arm": _assign("arm", bool),
        "implicit_arm": _assign("implicit_arm", bool),
        "monitoring": _assign("current_monitoring_state", int),
        "volume": lambda _o, track, _, value: setattr(track.mixer_device.volume, "value", float(value)),
        "pan": lambda _o, track, _, value: setattr(track.mixer_device.panning, "value", float(value)),
        "send": lambda o, track, target, value: setattr(_send(o, track, target), "value", float(value)),
        "input": _set_input,
        "source": takes.set_source,
        "input_channel": takes.set_channel,
        "scratch": lambda _o, track, _, value: track.set_data(probes.SCRATCH_KEY, str(value)),
        "back_to_arranger": _assign("back_to_arranger", bool),
    },
    "clip": {
        "name": _assign("name", str),
    },
    "device": {
        "name": _assign("name", str),
        "parameter": _set_parameter,
    },
}


def read(objects: Objects, of: str, fact: str) -> Any:
    """The fact's value: GONE if the object is, and None if the fact does not apply to it."""
    name, _, argument = fact.partition(":")
    try:
        target = objects.find(of)
    except Stale:
        return GONE
    reader = READERS[kind_of(of)][name]
    return attempt(lambda: reader(objects, target, argument))


def write(objects: Objects, of: str, fact: str, value: Any) -> None:
    name, _, argument = fact.partition(":")
    SETTERS[kind_of(of)][name](objects, objects.find(of), argument, value)


def satisfies(found: Any, check: Json) -> bool:
    """Nothing holds of a deleted object, not even "is not"."""
    return found != GONE and (found == check["is"]) != bool(check.get("not"))


def holds(objects: Objects, check: Json) -> bool:
    return satisfies(read(objects, check["of"], check["fact"]), check)
