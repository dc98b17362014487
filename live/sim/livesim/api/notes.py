"""The note calls of Live.Clip.Clip, and the types that they take and return."""

from __future__ import annotations

from typing import Any, Iterable

from ..model import clip as model
from ..model.clip import Note
from ..model.parameter import float32
from ..model.track import Track
from .binding import LomObject, Vector, convert, reads, writes

_GRIDS = {1: 1, 2: 1 / 2, 3: 1 / 3, 4: 1 / 6, 5: 1 / 4, 6: 1 / 6, 7: 1 / 12, 8: 1 / 8}


def _note(pitch: Any, start: Any, duration: Any, velocity: Any, mute: Any, *rest: Any) -> Note:
    times = [convert("float", each, "MidiNote") for each in (start, duration)]
    velocity, chance, deviation, release = (float32(convert("float", each, "MidiNote")) for each in (velocity, *rest))
    pitch, mute = convert("int", pitch, "MidiNote"), convert("bool", mute, "MidiNote")
    return Note(pitch, times[0], times[1], velocity, mute, chance, deviation, release)


class MidiNoteSpecification:
    __slots__ = ("_note",)

    def __init__(
        self,
        pitch: int,
        start_time: float,
        duration: float,
        velocity: float = 100.0,
        mute: bool = False,
        probability: float = 1.0,
        velocity_deviation: float = 0.0,
        release_velocity: float = 64.0,
    ) -> None:
        self._note = _note(
            pitch, start_time, duration, velocity, mute, probability, velocity_deviation, release_velocity
        )


class MidiNote:
    """A copy of a note. Changing it changes nothing until apply_note_modifications."""

    __slots__ = (
        "_id",
        "duration",
        "mute",
        "pitch",
        "probability",
        "release_velocity",
        "start_time",
        "velocity",
        "velocity_deviation",
    )

    def __init__(self, note: Note) -> None:
        (
            self.pitch,
            self.start_time,
            self.duration,
            self.velocity,
            self.mute,
            self.probability,
            self.velocity_deviation,
            self.release_velocity,
            self._id,
        ) = note

    @property
    def note_id(self) -> int:
        return self._id

    def _as_note(self) -> Note:
        rest = (self.probability, self.velocity_deviation, self.release_velocity)
        return _note(self.pitch, self.start_time, self.duration, self.velocity, self.mute, *rest)._replace(id=self._id)


class MidiNoteVector(Vector):
    __slots__ = ()


def _vector(notes: Iterable[Note]) -> MidiNoteVector:
    return MidiNoteVector(map(MidiNote, notes))


def _tuples(notes: Iterable[Note]) -> tuple[Any, ...]:
    return tuple(note[:5] for note in notes)


def _from_tuples(notes: tuple[Any, ...]) -> list[Note]:
    return [MidiNoteSpecification(*convert("tuple", note, "Clip.set_notes"))._note for note in notes]


class NoteCalls(LomObject[model.Clip]):
    def _notes(self) -> tuple[Note, ...]:
        if self._node.is_audio:
            raise RuntimeError("Cannot get or change notes of an audio clip")
        return self._node.notes

    def _editable(self) -> model.Clip:
        self._notes()
        track = self._node.ancestor(Track)
        if track:
            track.check_not_frozen()
        return self._node

    def _within(self, pitch: int, pitches: int, time: float, span: float) -> list[Note]:
        return [
            note for note in self._notes() if pitch <= note.pitch < pitch + pitches and time <= note.start < time + span
        ]

    def _with_ids(self, ids: Iterable[int]) -> list[Note]:
        wanted = set(ids)
        found = [note for note in self._notes() if note.id in wanted]
        if len(found) != len(wanted):
            raise ValueError("All given IDs must be present in clip")
        return found

    def _selected(self) -> list[Note]:
        return [note for note in self._notes() if note.id in self._node.selected_notes]

    def _replace(self, old: Iterable[Note], new: Iterable[Note] = ()) -> None:
        gone = {note.id for note in old}
        self._editable().write_notes((note for note in self._notes() if note.id not in gone), list(new))

    def _copy(self, notes: list[Note], beats: float, semitones: int) -> list[int]:
        return self._editable().add_notes(n._replace(start=n.start + beats, pitch=n.pitch + semitones) for n in notes)

    def _snap(self, notes: list[Note], grid: int, amount: float) -> None:
        if grid not in _GRIDS or not 0 <= amount <= 1:
            raise RuntimeError("Invalid quantization")
        size = _GRIDS[grid]
        self._replace(
            notes, (n._replace(start=n.start + (round(n.start / size) * size - n.start) * amount) for n in notes)
        )

    @reads
    def get_all_notes_extended(self) -> MidiNoteVector:
        return _vector(self._notes())

    @reads
    def get_notes_extended(
        self, from_pitch: int, pitch_span: int, from_time: float, time_span: float
    ) -> MidiNoteVector:
        return _vector(self._within(from_pitch, pitch_span, from_time, time_span))

    @reads
    def get_notes_by_id(self, note_ids: Any) -> MidiNoteVector:
        return _vector(self._with_ids(note_ids))

    @reads
    def get_notes(self, from_time: float, from_pitch: int, time_span: float, pitch_span: int) -> tuple[Any, ...]:
        return _tuples(self._within(from_pitch, pitch_span, from_time, time_span))

    @reads
    def get_selected_notes(self) -> tuple[Any, ...]:
        return _tuples(self._selected())

    @reads
    def get_selected_notes_extended(self) -> MidiNoteVector:
        return _vector(self._selected())

    @writes
    def add_new_notes(self, arg2: Any) -> Vector:
        notes = [convert("MidiNoteSpecification", each, "Clip.add_new_notes")._note for each in arg2]
        return Vector(self._editable().add_notes(notes))

    @writes
    def set_notes(self, arg2: tuple[Any, ...]) -> None:
        self._editable().add_notes(_from_tuples(arg2))

    @writes
    def replace_selected_notes(self, arg2: tuple[Any, ...]) -> None:
        notes = _from_tuples(arg2)
        self._replace(self._selected())
        self._editable().add_notes(notes)

    @writes
    def apply_note_modifications(self, arg2: MidiNoteVector) -> None:
        notes = [note._as_note() for note in arg2]
        self._replace(self._with_ids(note.id for note in notes), notes)

    @writes
    def remove_notes_extended(self, from_pitch: int, pitch_span: int, from_time: float, time_span: float) -> None:
        self._replace(self._within(from_pitch, pitch_span, from_time, time_span))

    @writes
    def remove_notes(self, arg2: float, arg3: int, arg4: float, arg5: int) -> None:
        self._replace(self._within(arg3, arg5, arg2, arg4))

    @writes
    def remove_notes_by_id(self, arg2: Any) -> None:
        self._replace(self._with_ids(arg2))

    @writes
    def duplicate_notes_by_id(
        self, note_ids: Any, destination_time: Any = None, transposition_amount: int = 0
    ) -> Vector:
        notes = self._with_ids(note_ids)
        first, end = min((n.start for n in notes), default=0), max((n.start + n.duration for n in notes), default=0)
        return Vector(
            self._copy(notes, (end if destination_time is None else destination_time) - first, transposition_amount)
        )

    @writes
    def duplicate_region(
        self,
        region_start: float,
        region_length: float,
        destination_time: float,
        pitch: int = -1,
        transposition_amount: int = 0,
    ) -> None:
        notes = self._within(max(pitch, 0), 128 if pitch < 0 else 1, region_start, region_length)
        self._copy(notes, destination_time - region_start, transposition_amount)

    @writes
    def duplicate_loop(self) -> None:
        clip = self._editable()
        length = clip.loop_end - clip.loop_start
        later = [note for note in clip.notes if note.start >= clip.loop_end]
        self._replace(later, (note._replace(start=note.start + length) for note in later))
        self._copy(self._within(0, 128, clip.loop_start, length), length, 0)
        clip.edit("loop_end", clip.loop_end + length)
        clip.edit("end_marker", max(clip.end_marker, clip.loop_end))

    @writes
    def crop(self) -> None:
        clip = self._editable()
        start = min(clip.loop_start, clip.start_marker)
        kept = self._within(0, 128, start, clip.loop_end - start)
        self._replace(clip.notes, (note._replace(start=note.start - start) for note in kept))
        clip.edit("end_marker", clip.loop_end - start)
        for field in ("loop_start", "loop_end", "start_marker"):
            clip.edit(field, getattr(clip, field) - start)

    @writes
    def quantize(self, arg2: int, arg3: float) -> None:
        self._snap(list(self._notes()), arg2, arg3)

    @writes
    def quantize_pitch(self, arg2: int, arg3: int, arg4: float) -> None:
        self._snap([note for note in self._notes() if note.pitch == arg2], arg3, arg4)

    @writes
    def select_all_notes(self) -> None:
        self._node.selected_notes = frozenset(note.id for note in self._notes())

    @writes
    def select_notes_by_id(self, arg2: Any) -> None:
        self._node.selected_notes = frozenset(note.id for note in self._with_ids(arg2))

    @writes
    def deselect_all_notes(self) -> None:
        self._node.selected_notes = frozenset()
