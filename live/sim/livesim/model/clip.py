"""Clips, their notes, and the slots that hold them."""

from __future__ import annotations

from typing import Any, Iterable, NamedTuple, Sequence

from ..process import process
from .beats import LONGEST_BEATS, pulses
from .curve import Curve
from .device import Strip
from .node import Node, Part
from .parameter import Parameter


class Note(NamedTuple):
    pitch: int
    start: float
    duration: float
    velocity: float = 100.0
    mute: bool = False
    probability: float = 1.0
    deviation: float = 0.0
    release: float = 64.0
    id: int = 0

    def check(self) -> None:
        valid = (
            0 <= self.pitch <= 127
            and abs(self.start) <= LONGEST_BEATS
            and 0 < self.duration <= LONGEST_BEATS
            and 0 <= self.velocity <= 127
            and 0 <= self.probability <= 1
            and -127 <= self.deviation <= 127
            and 0 <= self.release <= 127
        )
        if not valid:
            raise ValueError("Invalid note: a value is out of range")


class ClipView(Part):
    grid: int = 8
    triplet: bool = False


class Envelope(Node):
    refers = ("parameter",)

    automates: bool = False  # otherwise it is modulation or a MIDI controller, which a script cannot read
    parameter: Parameter | None = None
    points: Curve = ()

    def awaken(self, parent: Node | None) -> None:
        super().awaken(parent)
        if self.parameter:
            self.parameter.enveloped = True
            process.automated[self.parameter] = None


class Clip(Node):
    owns = ("view", "envelopes")
    transient = ("recording", "selected_notes")

    name: str = ""
    color_index: int = 0
    is_audio: bool = False
    muted: bool = False
    looping: bool = True
    loop_start: float = 0.0
    loop_end: float = 4.0
    start_marker: float = 0.0
    end_marker: float = 4.0
    numerator: int = 4
    denominator: int = 4
    launch_mode: int = 0
    launch_quantization: int = 0
    legato: bool = False
    velocity_amount: float = 0.0
    envelopes: tuple[Envelope, ...] = ()
    # The clip's place, when it is in the Arrangement.
    start_time: float = 0.0
    end_time: float = 0.0

    notes: tuple[Note, ...] = ()
    next_note_id: int = 1
    selected_notes: frozenset[int] = frozenset()

    file_path: str = ""
    sample_length: int = -1
    sample_rate: float = 44100.0
    warping: bool = True
    warp_mode: int = 0
    warp_markers: tuple[tuple[float, float], ...] = ((0.0, 0.0), (1.0, 0.5))  # beats, seconds
    gain: float = 0.4000000059604645
    pitch_coarse: int = 0
    pitch_fine: float = 0.0
    ram_mode: bool = False
    recording: bool = False

    def __init__(self, **fields: Any) -> None:
        self.view = ClipView()
        super().__init__(**fields)

    @property
    def in_session(self) -> bool:
        return isinstance(self.parent, Slot)

    @property
    def kept_envelopes(self) -> tuple[Envelope, ...]:
        """An envelope is gone while its parameter is not on the clip's track."""
        return tuple(each for each in self.envelopes if not each.automates or self.reaches(each.parameter))

    def reaches(self, parameter: Parameter | None) -> bool:
        track = self.ancestor(Strip)
        return parameter is not None and bool(parameter.life) and track is not None and track.holds(parameter)

    def envelope_of(self, parameter: Parameter) -> Envelope | None:
        return next((each for each in self.envelopes if each.automates and each.parameter is parameter), None)

    def copy(self) -> Clip:
        clip = super().copy()
        if process.quirks["copy-renumbers-notes"]:
            clip.notes = tuple(note._replace(id=note.id + self.next_note_id) for note in self.notes)
            clip.next_note_id *= 2
        return clip

    def restore(self, field: str, value: Any) -> None:
        super().restore(field, value)
        if field == "warping" and self.life:
            self.renew()

    def add_notes(self, notes: Iterable[Note]) -> list[int]:
        added = [note._replace(id=self.next_note_id + n) for n, note in enumerate(notes)]
        self.write_notes(self.notes, added)
        self.next_note_id += len(added)
        return [note.id for note in added]

    def write_notes(self, kept: Iterable[Note], written: Sequence[Note] = ()) -> None:
        """At one pitch, a note replaces one that starts with it, and cuts one that runs into it."""
        for note in written:
            note.check()
        notes = sorted({(note.pitch, note.start): note for note in (*kept, *written)}.values())
        for index, (note, following) in enumerate(zip(notes, notes[1:])):
            if note.pitch == following.pitch and note.start + note.duration > following.start + 1e-9:
                notes[index] = note._replace(duration=following.start - note.start)
        self.edit("notes", tuple(notes))

    def seconds_at(self, beat: float) -> float:
        return _interpolate(self.warp_markers, beat)

    def beat_at(self, seconds: float) -> float:
        return _interpolate([(time, beat) for beat, time in self.warp_markers], seconds)


def _interpolate(points: Sequence[tuple[float, float]], x: float) -> float:
    index = next((n for n in range(1, len(points)) if x <= points[n][0]), len(points) - 1)
    (x0, y0), (x1, y1) = points[index - 1], points[index]
    return y0 + (x - x0) * (y1 - y0) / (x1 - x0)


def clip_position(clip: Clip, elapsed: int) -> int | None:
    """Where in the clip playback is after `elapsed` pulses, or None once it has run out."""
    position, start, end = pulses(clip.start_marker) + elapsed, pulses(clip.loop_start), pulses(clip.loop_end)
    if position < end:
        return position
    return start + (position - end) % (end - start) if clip.looping and end > start else None


def midi_clip(name: str, beats: float, notes: Iterable[Note] = ()) -> Clip:
    numbered = tuple(sorted(note._replace(id=n + 1) for n, note in enumerate(notes)))
    return Clip(name=name, loop_end=beats, end_marker=beats, notes=numbered, next_note_id=len(numbered) + 1)


class Slot(Node):
    owns = ("clip",)

    clip: Clip | None = None
    has_stop_button: bool = True

    @property
    def index(self) -> int:
        return int(self.parent.slots.index(self))

    @property
    def label(self) -> str:
        return str(self.parent.label)
