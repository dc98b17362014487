"""The Sets that the simulator starts with."""

from __future__ import annotations

from . import stock
from .clip import Clip, Note, midi_clip
from .device import Device
from .layout import blank_track
from .presets import preset
from .song import Song
from .track import AUDIO, MIDI, RETURN, Scene, Track, send


def _frame() -> Song:
    song = Song(scenes=tuple(Scene() for _ in range(8)))
    song.returns = tuple(
        Track(kind=RETURN, devices=(stock.device(name),), sends=(send(0), send(1))) for name in ("Reverb", "Delay")
    )
    return song


def new_set() -> Song:
    song = _frame()
    song.tracks = tuple(blank_track(song, kind) for kind in (MIDI, MIDI, AUDIO, AUDIO))
    return song


def demo_set() -> Song:
    """Two bars in A minor, as a verse and a chorus."""
    song = _frame()
    song.root_note, song.scale_name, song.scale_mode = 9, "Minor", True
    song.scenes[0].name, song.scenes[1].name = "Verse", "Chorus"
    _add(song, "Drums", (preset("Drum Rack", "Tape Kit"),), _drums(1.0), _drums(0.5))
    bass = (preset("Drift", "Round Bass"), stock.device("Auto Filter"))
    _add(song, "Bass", bass, _bass("Verse Bass", 33, 29), _bass("Chorus Bass", 36, 31))
    verse, chorus = _chords((57, 60, 64), (57, 60, 65)), _chords((55, 60, 64), (55, 59, 62))
    _add(song, "Chords", (preset("Electric", "Evening Keys", -6),), verse, chorus)
    song.view.track = song.tracks[1]
    song.view.clip = song.tracks[1].slots[0].clip
    return song


def _add(song: Song, name: str, devices: tuple[Device, ...], *clips: Clip) -> None:
    track = blank_track(song, MIDI)
    track.name, track.devices = name, devices
    for slot, clip in zip(track.slots, clips):
        slot.clip, clip.color_index = clip, track.color_index
    song.tracks += (track,)


def _drums(hat_beats: float) -> Clip:
    kicks = [Note(36, beat, 0.25, 112.0) for beat in (0.0, 1.75, 2.5)]
    snares = [Note(38, beat, 0.25, 96.0) for beat in (1.0, 3.0)]
    hats = [Note(42, n * hat_beats, 0.25, 60.0 + n % 2 * 16) for n in range(int(4 / hat_beats))]
    return midi_clip("Beat", 4.0, kicks + snares + hats)


def _bass(name: str, *roots: int) -> Clip:
    figure = ((0.0, 0.75, 0), (1.0, 0.5, 0), (1.75, 0.5, 12), (2.5, 0.75, 0), (3.5, 0.5, 7))
    notes = [
        Note(root + interval, bar * 4 + start, duration, 96.0 if start else 110.0)
        for bar, root in enumerate(roots)
        for start, duration, interval in figure
    ]
    return midi_clip(name, 8.0, notes)


def _chords(*chords: tuple[int, ...]) -> Clip:
    notes = [Note(pitch, bar * 4.0, 3.75, 80.0) for bar, chord in enumerate(chords) for pitch in chord]
    return midi_clip("Chords", 8.0, notes)
