"""Makes one clip, or one track, play what another does."""

import contextlib
from typing import Any, Iterator, Tuple

import Live

from .objects import index_in

NOTE_FIELDS = (
    "pitch", "start_time", "duration", "velocity", "mute", "probability", "velocity_deviation", "release_velocity",
)  # fmt: skip


def _fields(note: Any) -> Tuple[Any, ...]:
    return tuple(getattr(note, name) for name in NOTE_FIELDS)


def copy_notes(source: Any, target: Any) -> None:
    """Notes that already agree are left alone, and so keep the expression that the API cannot copy."""
    theirs, ours = source.get_all_notes_extended(), target.get_all_notes_extended()
    wanted = dict.fromkeys(_fields(note) for note in theirs)
    present = {note.note_id: _fields(note) for note in ours}
    kept = set(present.values())
    surplus = tuple(note_id for note_id, fields in present.items() if fields not in wanted)
    lacking = tuple(
        Live.Clip.MidiNoteSpecification(**dict(zip(NOTE_FIELDS, fields))) for fields in wanted if fields not in kept
    )
    if surplus:
        target.remove_notes_by_id(surplus)
    if lacking:
        target.add_new_notes(lacking)


def copy_timing(source: Any, target: Any) -> None:
    _copy(source, target, "looping", "signature_numerator", "signature_denominator")
    for start, end in (("loop_start", "loop_end"), ("start_marker", "end_marker")):
        # Live refuses a start that is behind the end, even for a moment.
        if getattr(source, start) < getattr(target, end):
            _copy(source, target, start, end)
        else:
            _copy(source, target, end, start)


def _slot_beside(track: Any, source: Any) -> Any:
    slot = source.canonical_parent
    return track.clip_slots[index_in(slot.canonical_parent.clip_slots, slot)]


def has_room(track: Any, source: Any) -> bool:
    """Whether a clip's place is free on another track. Copying onto a taken part of the Arrangement crashes Live."""
    if source.is_arrangement_clip:
        return not any(
            each.start_time < source.end_time and source.start_time < each.end_time for each in track.arrangement_clips
        )
    return not _slot_beside(track, source).has_clip


def copy_clip(song: Any, source: Any, track: Any) -> None:
    """Copies a clip to the same place on another track, with its envelopes and expression."""
    if not source.is_arrangement_clip:
        source.canonical_parent.duplicate_clip_to(_slot_beside(track, source))
        return
    with playhead_kept(song):
        track.duplicate_clip_to_arrangement(source, source.start_time)


@contextlib.contextmanager
def playhead_kept(song: Any) -> Iterator[None]:
    """Live moves the playhead to whatever is written to the Arrangement."""
    position = song.current_song_time
    yield
    if not song.is_playing:  # the move shows only on a later tick, so it cannot be looked for
        song.current_song_time = position


def copy_position(source: Any, target: Any) -> None:
    if source.is_playing and target.is_playing:
        ahead = source.playing_position - target.playing_position
        if ahead:
            target.move_playing_pos(ahead)


def _copy(source: Any, target: Any, *names: str) -> None:
    for name in names:
        if getattr(target, name) != getattr(source, name):
            setattr(target, name, getattr(source, name))
