"""The two large reads: an outline of the Set, and one track in full. Neither changes anything."""

from typing import Any, Iterator, List, Optional, Tuple

import Live

from . import clips, devices, facts, marks, settings, steady, takes
from .blobs import Blobs
from .failures import Moved
from .objects import Objects, alive
from .values import Json, Sliced, attempt, encode


def _every_track(song: Any) -> List[Tuple[str, Any]]:
    own = [("group" if t.is_foldable else "midi" if t.has_midi_input else "audio", t) for t in song.tracks]
    return own + [("return", each) for each in song.return_tracks] + [("main", song.master_track)]


def _shell(objects: Objects, kind: str, track: Any) -> Json:
    found = {"id": objects.id("track", track), "kind": kind, "name": track.name, "tag": facts.tag(track)}
    if kind != "main":
        found.update(mute=bool(track.mute), solo=bool(track.solo), mutedViaSolo=bool(track.muted_via_solo))
        found["muteAutomation"] = int(track.mixer_device.track_activator.automation_state)
    if kind == "group":
        found["folded"] = bool(track.fold_state)
    if kind in ("midi", "audio", "group"):
        found["groupId"] = objects.optional_id("track", track.group_track)
    if kind in ("midi", "audio"):
        found.update(
            arm=facts.arm(track),
            implicitArm=attempt(lambda: bool(track.implicit_arm)),
            monitoring=attempt(lambda: int(track.current_monitoring_state)),
            frozen=bool(track.is_frozen),
            playingSlot=track.playing_slot_index,
            firedSlot=track.fired_slot_index,
        )
    return found


def _song(objects: Objects) -> Json:
    song, view = objects.song, objects.song.view
    slot: Any = attempt(lambda: view.highlighted_clip_slot)
    return {
        "path": facts.file_path(song),
        "tag": facts.tag(song),
        "marks": " ".join(marks.read(song)),
        "tempo": song.tempo,
        "numerator": song.signature_numerator,
        "denominator": song.signature_denominator,
        "playing": bool(song.is_playing),
        "recording": takes.recording(song),
        "recordsAutomation": takes.records_automation(song),
        "tempoAutomated": song.master_track.mixer_device.song_tempo.automation_state != 0,
        "unedited": not song.can_undo,
        "settings": settings.of_song(song),
        "positionBeats": song.current_song_time,
        "loop": bool(song.loop),
        "loopStartBeats": song.loop_start,
        "loopLengthBeats": song.loop_length,
        "quantization": int(song.clip_trigger_quantization),
        "rootNote": song.root_note,
        "scaleName": song.scale_name,
        "scaleMode": bool(song.scale_mode) if hasattr(song, "scale_mode") else None,
        "scenes": len(song.scenes),
        "selectedTrackId": objects.optional_id("track", view.selected_track),
        "detailClipId": objects.optional_id("clip", view.detail_clip),
        "highlightedClipId": objects.optional_id("clip", slot.clip if alive(slot) else None),
    }


def _sections(objects: Objects) -> Sliced[Json]:
    scenes, locators = list(objects.song.scenes), []
    listed = []
    for scene in scenes:
        found = {"id": objects.id("scene", scene), "name": scene.name, "empty": bool(scene.is_empty)}
        listed.append({**found, "settings": settings.of_scene(scene)})
        yield
    for cue in list(objects.song.cue_points):
        locators.append({"id": objects.id("locator", cue), "name": cue.name, "beats": cue.time})
        yield
    if scenes != list(objects.song.scenes):
        raise Moved("scenes were added, removed or moved during the read")
    # Live lists locators in the order in which they were made.
    locators.sort(key=lambda each: each["beats"])
    return {"sceneList": listed, "locators": locators, "lengthBeats": objects.song.song_length}


def outline(objects: Objects, body: Json) -> Iterator[Any]:
    song = objects.song
    every = _every_track(song)
    texts = []
    for kind, each in every:
        found = _shell(objects, kind, each)
        if body.get("clips") and kind in ("midi", "audio"):
            found["clips"] = [clips.shell(objects, slot, clip) for slot, clip in clips.placed(each)]
        texts.append(encode(found))
        yield None
    sections = (yield from _sections(objects)) if body.get("sections") else {}
    if [each for _, each in every] != [*song.tracks, *song.return_tracks, song.master_track]:
        raise Moved("tracks were added, removed or moved during the read")
    yield '{"song":' + encode({**_song(objects), **sections}) + ',"tracks":[' + ",".join(texts) + "]}"


def _route(objects: Objects, track: Any, side: str) -> Optional[Json]:
    kind = attempt(lambda: getattr(track, side + "_routing_type"))
    if kind is None:
        return None
    # Reading channels just after a change of input has crashed Live. So their lists are never read,
    # nor is the one unnamed channel of Resampling, which a capture may have chosen in this very callback.
    channel = None if kind.category == facts.RESAMPLING else attempt(lambda: getattr(track, side + "_routing_channel"))
    attached = kind.attached_object
    return {
        "name": kind.display_name,
        "category": int(kind.category),
        "channel": channel.display_name if channel is not None else "",
        "trackId": objects.optional_id("track", attached) if isinstance(attached, Live.Track.Track) else None,
    }


def track(objects: Objects, body: Json) -> Iterator[Any]:
    """Everything on one track. Notes and parameters come only if their keys are not in `have`."""
    target = objects.find(body["id"])
    blobs = Blobs(body["have"])
    mixer, in_session = target.mixer_device, steady.in_session(target)
    found: Json = {"mixer": devices.mixer(mixer), "settings": settings.of_track(target, mixer)}
    for side in ("input", "output"):
        found[side] = _route(objects, target, side)
    found["devices"], found["devicesDigest"] = yield from devices.all_of(objects, target, blobs)
    found["inSession"] = in_session or steady.in_session(target)
    if body["holdsClips"]:
        found["clips"], found["clipsDigest"] = yield from clips.all_of(objects, target, blobs)
    found["unedited"] = not objects.song.can_undo
    yield '{"track":' + encode(found) + ',"blobs":' + blobs.text() + "}"
