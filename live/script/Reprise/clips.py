"""Reads clips: their place, their timing and their notes."""

import hashlib
import itertools
import struct
import time
import zlib
from typing import Any, List, Optional, Tuple

from . import settings
from .blobs import Blobs
from .objects import Objects, alive
from .values import Json, Sliced, attempt, digest

NOTES_PER_STEP = 256
MAX_NOTES = 100000
POINTS_PER_STEP = 512
LAST_BEAT = 1576800.0  # the end of Live's time
# Live counts notes only by copying them all in one call. So a clip with too many is left alone
# for this many times as long as that call took, up to a minute.
RECOUNT_PAUSE = 100
LONGEST_PAUSE_SECONDS = 60.0

_pack_note = struct.Struct("<8d").pack

# Each clip that had too many notes, with their number and when to count again.
_oversized: List[Tuple[Any, int, float]] = []


def placed(track: Any) -> List[Tuple[Optional[int], Any]]:
    """A track's Session clips with their slots, then its Arrangement clips by time."""
    found: List[Tuple[Optional[int], Any]] = [
        (at, slot.clip) for at, slot in enumerate(track.clip_slots) if slot.has_clip
    ]
    return found + [(None, clip) for clip in attempt(lambda: track.arrangement_clips) or ()]


def shell(objects: Objects, slot: Optional[int], clip: Any) -> Json:
    found = {"id": objects.id("clip", clip), "name": clip.name, "slot": slot, "midi": clip.is_midi_clip}
    if slot is None:
        found.update(startBeats=clip.start_time, endBeats=clip.end_time)
    else:
        found.update(playing=clip.is_playing, triggered=clip.is_triggered, recording=clip.is_recording)
    return found


def timing(clip: Any) -> Json:
    return {
        "looping": bool(clip.looping),
        "loopStart": clip.loop_start,
        "loopEnd": clip.loop_end,
        "startMarker": clip.start_marker,
        "endMarker": clip.end_marker,
        "numerator": clip.signature_numerator,
        "denominator": clip.signature_denominator,
        "muted": bool(clip.muted),
    }


def audio(clip: Any) -> Json:
    warping = bool(clip.warping)
    return {
        "path": clip.file_path or "",
        "frames": clip.sample_length,
        "sampleRate": attempt(lambda: clip.sample_rate) or 0,
        "warping": warping,
        "warpMode": int(clip.warp_mode),
        "warpMarkers": [(each.beat_time, each.sample_time) for each in clip.warp_markers] if warping else [],
        "gain": clip.gain,
        "gainDisplay": clip.gain_display_string,
        "pitchCoarse": clip.pitch_coarse,
        "pitchFine": clip.pitch_fine,
    }


def _fetch(clip: Any) -> Tuple[Any, int]:
    """A clip's notes and their number. Of a clip that had too many just now, only the number."""
    began = time.perf_counter()  # on Windows, monotonic() may not move in so short a time
    _oversized[:] = [each for each in _oversized if began < each[2] and alive(each[0])]
    for known, count, _ in _oversized:
        if known == clip:
            return (), count
    vector = clip.get_all_notes_extended()
    if len(vector) > MAX_NOTES:
        now = time.perf_counter()
        _oversized.append((clip, len(vector), now + min((now - began) * RECOUNT_PAUSE, LONGEST_PAUSE_SECONDS)))
    return vector, len(vector)


def notes(clip: Any, blobs: Blobs) -> Sliced[Json]:
    """Digests every note twice: without its id, to compare clips, and with it, to store them."""
    vector, count = _fetch(clip)
    if count > MAX_NOTES:
        # The rest of the track stays readable. This digest proves only that the count is the same.
        return {"noteCount": count, "notesDigest": digest(["unread", count]), "notesUnread": True}
    every = iter(vector)
    content, identity = hashlib.md5(), hashlib.md5()
    chunks = []
    for _ in range(0, count, NOTES_PER_STEP):
        some = list(itertools.islice(every, NOTES_PER_STEP))
        packed_ids = struct.pack(f"<{len(some)}d", *[n.note_id for n in some])
        packed = b"".join([
            _pack_note(
                n.pitch, n.start_time, n.duration, n.velocity,
                n.mute, n.probability, n.velocity_deviation, n.release_velocity,
            )
            for n in some
        ])  # fmt: skip
        content.update(packed)
        identity.update(packed_ids)
        chunks.append(packed_ids + packed)
        yield
    identity.update(content.digest())
    key = identity.hexdigest()
    if blobs.wants(key):
        texts = []
        for chunk in chunks:
            # Spelling the numbers out as JSON would cost as much as reading them.
            texts.append('"' + zlib.compress(chunk, 1).hex() + '"')
            yield
        blobs.add(key, "[" + ",".join(texts) + "]")
    return {"noteCount": count, "notesDigest": content.hexdigest(), "notesKey": key}


def _envelopes(clip: Any) -> Sliced[str]:
    """A digest of a Session clip's automation. It is empty before Live 12.2, which cannot list the envelopes."""
    digests = []
    try:
        for envelope in list(clip.automation_envelopes):
            events, points = iter(envelope.events_in_range(-LAST_BEAT, LAST_BEAT)), hashlib.md5()
            while True:
                some = [number for e in itertools.islice(events, POINTS_PER_STEP) for number in (e.time, e.value)]
                points.update(struct.pack(f"<{len(some)}d", *some))
                yield
                if len(some) < 2 * POINTS_PER_STEP:
                    break
            digests.append(points.hexdigest())
    except (AttributeError, RuntimeError):
        return ""
    return digest(sorted(digests))


def content(clip: Any, blobs: Blobs, known: Optional[Json] = None) -> Sliced[Json]:
    """What a clip holds, with a digest that leaves out its name and its slot. `known` is its shell, if just read."""
    found: Json = {"timing": timing(clip), "lengthBeats": clip.length, "hasEnvelopes": bool(clip.has_envelopes)}
    if known["midi"] if known else clip.is_midi_clip:
        found.update((yield from notes(clip, blobs)))
        body = found["notesDigest"]
    else:
        body = found["audio"] = audio(clip)
    if known:
        place = [known["startBeats"], known["endBeats"]] if known["slot"] is None else None
    else:
        place = [clip.start_time, clip.end_time] if clip.is_arrangement_clip else None
    found["digest"] = digest([found["timing"], body, place, found["hasEnvelopes"]])
    return found


def all_of(objects: Objects, track: Any, blobs: Blobs) -> Sliced[Tuple[List[Json], str]]:
    found = []
    for slot, clip in placed(track):
        one = shell(objects, slot, clip)
        one.update((yield from content(clip, blobs, one)))
        # A guard asks only for the digest, which covers neither of these.
        if blobs.wanted:
            one["settings"] = settings.of_clip(clip, slot is not None)
            if one["hasEnvelopes"] and slot is not None:
                one["envelopesDigest"] = yield from _envelopes(clip)
        found.append(one)
        yield
    return found, digest([each["digest"] for each in found])
