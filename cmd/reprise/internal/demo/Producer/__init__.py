"""Stands in for the producer in the demo: on a cue, it plays a clip into the simulated Live."""

import os
from typing import Any

import Live

CUE = os.path.join(os.path.dirname(__file__), "cue")
NAME = "Late-night hook"
PITCHES = (48, 48, 55, 51, 53, 48, 58, 55)


class Producer:
    def __init__(self, c_instance: Any) -> None:
        self._song = c_instance.song()

    def update_display(self) -> None:
        if not os.path.exists(CUE):
            return
        os.remove(CUE)
        song = self._song
        track = next(each for each in song.tracks if each.has_midi_input and not each.is_frozen and not each.mute)
        if all(each.has_clip for each in track.clip_slots):
            song.create_scene(-1)
        slot = next(each for each in track.clip_slots if not each.has_clip)
        song.view.selected_track = track
        slot.create_clip(4.0)
        slot.clip.name = NAME
        slot.clip.add_new_notes(
            tuple(Live.Clip.MidiNoteSpecification(pitch, at / 2, 0.5) for at, pitch in enumerate(PITCHES))
        )

    def __getattr__(self, _callback: str) -> Any:
        """Live calls much else on a script, and this one needs none of it."""
        return lambda *_arguments: None


def create_instance(c_instance: Any) -> Producer:
    return Producer(c_instance)
