"""What a producer does to the Set while agents work on it."""

from __future__ import annotations

import contextlib
import random
import sys
from typing import Any

from livesim import producer as ui

Live: Any = sys.modules["Live"]

TEMPO = 600  # so that a take lasts a fraction of a second
_CROWDED = 9
_EDITS = {
    "rename": 3, "move": 2, "insert": 1, "delete": 1, "duplicate": 1, "group": 1, "note": 5, "mute": 4,
    "fader": 3, "knob": 2, "solo": 2, "arm": 3, "undo": 2, "play": 2,
    "freeze": 1, "thaw": 2, "launch": 2, "stop": 1, "select": 3, "pan": 1, "send": 1,
}  # fmt: skip


def _clip(track: Any) -> Any:
    clip = track.clip_slots[0].clip
    return clip if clip is not None and clip.is_midi_clip else None


def _plain(song: Any) -> list[int]:
    """The places of the tracks that are not groups."""
    return [at for at, each in enumerate(song.tracks) if not each.is_foldable]


def _delete(song: Any, chance: random.Random) -> None:
    """Spares the last two parts, so that there is always something to compare."""
    parts = sum(_clip(each) is not None for each in song.tracks)
    spare = [at for at in _plain(song) if parts > 2 or _clip(song.tracks[at]) is None]
    if spare:
        song.delete_track(chance.choice(spare))


def _measuring(song: Any) -> bool:
    return any(each.name.startswith("Reprise level check") for each in song.tracks)


def _add_note(song: Any, chance: random.Random) -> None:
    clips = [_clip(each) for each in song.tracks if not each.is_frozen and _clip(each) is not None]
    if clips:
        note = Live.Clip.MidiNoteSpecification(
            pitch=chance.randrange(72, 120), start_time=chance.randrange(16) / 4, duration=0.25
        )
        chance.choice(clips).add_new_notes((note,))


def _perform(song: Any, track: Any, what: str) -> None:
    if what == "play" and not song.is_playing:
        song.continue_playing()
    elif what == "launch" and track.clip_slots[0].has_clip:
        track.clip_slots[0].fire()
    elif what == "stop":
        track.stop_all_clips()
    elif what == "select":
        song.view.selected_track = track


def edit(song: Any, seed: int, habit: str = "") -> None:
    """Makes one edit, chosen by the seed.

    A producer who is "composing" mostly writes notes. One who is "listening" mostly lets a level match be.
    """
    chance = random.Random(seed)
    if habit == "listening" and _measuring(song) and chance.random() < 0.8:
        return
    count = len(song.tracks)
    at = chance.choice(_plain(song))
    track = song.tracks[at]
    what = chance.choices(list(_EDITS), list(_EDITS.values()))[0]
    if habit == "composing" and chance.random() < 0.7:
        what = "note"
    if what == "delete" or (count >= _CROWDED and chance.random() < 0.4):
        _delete(song, chance)
    elif what == "rename":
        # A namesake is what tempts a program that goes by names.
        track.name = chance.choice((chance.choice(list(song.tracks)).name, f"Mine {seed % 1000}"))
    elif what == "move":
        ui.move_track(track, chance.randrange(count))
    elif what in ("insert", "duplicate"):
        try:
            (song.create_midi_track if what == "insert" else song.duplicate_track)(at)
        except Live.Base.LimitationError:
            _delete(song, chance)
    elif what == "group" and not track.is_grouped:
        with contextlib.suppress(Live.Base.LimitationError):
            ui.group(track)
    elif what == "note":
        _add_note(song, chance)
    elif what == "freeze":
        ui.freeze(track)
    elif what == "thaw":
        for frozen in [each for each in song.tracks if each.is_frozen][:1]:
            ui.freeze(frozen, False)
    elif what == "mute":
        track.mute = not track.mute
    elif what == "fader":
        track.mixer_device.volume.value = chance.uniform(0.5, 0.9)
    elif what == "pan":
        track.mixer_device.panning.value = chance.uniform(-1, 1)
    elif what == "send":
        chance.choice(list(track.mixer_device.sends)).value = chance.uniform(0.2, 0.9)
    elif what == "knob" and not track.is_frozen:
        for knob in (each for device in track.devices for each in device.parameters if each.name == "Filter Freq"):
            knob.value = chance.uniform(0.4, 0.9)
    elif what in ("solo", "arm"):
        on = [each for each in song.tracks if not each.is_foldable and getattr(each, what)]
        track = chance.choice(on) if on and chance.random() < 0.7 else track
        if what == "solo" or not track.is_frozen:
            setattr(track, what, not getattr(track, what))
    elif what == "undo" and song.can_undo:
        song.undo()
    else:
        _perform(song, track, what)
    song.tempo = TEMPO  # undo may have taken it back


def switches(song: Any) -> dict[int, dict[str, bool]]:
    """How each track is left, by its serial."""
    return {
        ui.serial(each): {"arm": each.can_be_armed and each.arm, "solo": each.solo, "mute": each.mute}
        for each in song.tracks
    }
