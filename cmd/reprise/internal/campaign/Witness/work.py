"""What a producer does between crashes. No two notes are alike, so each can be followed wherever it comes back."""

from __future__ import annotations

import random
import sys
from typing import Any

from livesim.process import process

from .truth import KNOB

Live: Any = sys.modules["Live"]

_PARTS = 3  # the demo Set's tracks, which come first
_ROWS = 4
_OWN_ROWS = 2  # those in which the demo Set has clips
_MIXING = {"volume": 2, "pan": 1, "send": 1, "knob": 1, "mute": 1}
_WORK = {**_MIXING, "notes": 6, "name": 1, "track": 1}


def _write_notes(track: Any, chance: random.Random, number: int) -> None:
    slot = track.clip_slots[chance.randrange(_ROWS)]
    if not slot.has_clip:
        slot.create_clip(8.0)
    notes = [
        Live.Clip.MidiNoteSpecification(
            pitch=72 + number % 48, start_time=number // 48 % 4 * 2 + nth / 2, duration=(1 + number // 192) / 64
        )
        for nth in range(chance.randint(1, 4))
    ]
    slot.clip.add_new_notes(tuple(notes))


def edit(song: Any, seed: int, number: int, habit: str) -> None:
    """Makes one edit, chosen by the seed. Each edit of a round has its own number.

    A producer who is "mixing" only moves values.
    """
    chance = random.Random(seed)
    weights = _MIXING if habit == "mixing" else _WORK
    what = chance.choices(list(weights), list(weights.values()))[0]
    track = chance.choice(list(song.tracks))
    mixer = track.mixer_device
    if what == "track" and len(song.tracks) == _PARTS:  # one at most, so that all of it fits in Live Lite
        song.create_midi_track(-1)
        track = song.tracks[_PARTS]
        track.name = f"Idea {number}"
        _write_notes(track, chance, number)
    elif what == "volume":
        mixer.volume.value = chance.uniform(0.5, 0.9)
    elif what == "pan":
        mixer.panning.value = chance.uniform(-1, 1)
    elif what == "send":
        chance.choice(list(mixer.sends)).value = chance.uniform(0.2, 0.9)
    elif what == "knob":
        for knob in [each for device in track.devices for each in device.parameters if each.name == KNOB][:1]:
            knob.value = chance.uniform(0.4, 0.9)
    elif what == "mute":
        track.mute = not track.mute
    elif what == "name":
        track.name = f"Mine {number}"
    else:
        _write_notes(track, chance, number)


def parts() -> list[int]:
    return [track.serial for track in process.song.tracks]


def tidy(song: Any, kept: list[int]) -> bool:
    """Deletes one track that is not among those kept, or else every added clip. Returns whether it is done."""
    extra = [at for at, serial in enumerate(parts()) if serial not in kept]
    if extra:
        song.delete_track(extra[0])
        return False
    for track in song.tracks:
        for slot in list(track.clip_slots)[_OWN_ROWS:]:
            if slot.has_clip:
                slot.delete_clip()
    return True


def spare() -> None:
    """Takes back a crash that was asked for and has not come."""
    process.after_write = None
