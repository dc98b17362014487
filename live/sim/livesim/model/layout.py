"""Adding, copying, moving and deleting tracks and scenes."""

from __future__ import annotations

from ..process import process
from . import stock
from .clip import Slot
from .node import at, copy_together, inserted, living, without
from .song import Song
from .track import AUDIO, GROUP, MIDI, RETURN, Scene, Track, send

_LIMITS = {
    "Suite": {"returns": 12},
    "Intro": {"tracks": 16, "scenes": 16, "returns": 2},
    "Lite": {"tracks": 8, "scenes": 16, "returns": 2},
}


class LimitationError(Exception):
    """Not a RuntimeError, unlike most of what Live raises."""


def _check_room(what: str, count: int) -> None:
    if count > _LIMITS[process.quirks.edition].get(what, count):
        message = f"This edition of Live allows no more {what}"
        if process.quirks["limit-opens-dialog"]:
            process.open_dialog(message, 1.0)
        raise LimitationError(message)


def _place(index: int, count: int) -> int:
    if not -1 <= index <= count:
        raise LimitationError("Invalid index")
    return count if index == -1 else index


def blank_track(song: Song, kind: str) -> Track:
    slots = () if kind == RETURN else tuple(Slot() for _ in song.scenes)
    sends = tuple(send(index) for index in range(len(song.returns)))
    return Track(kind=kind, slots=slots, sends=sends, color_index=len(song.tracks) * 7 % 70)


def _arrive(song: Song, index: int, *tracks: Track) -> None:
    _check_room("tracks", len(song.tracks) + len(tracks))
    song.edit("tracks", inserted(song.tracks, index, *tracks))
    for track in tracks:
        _withhold_routing(track)
    for group in tracks[0].groups():
        group.put("folded", False)
    song.view.follow(tracks[0])


def _withhold_routing(track: Track) -> None:
    track.routing_ready = False
    process.later(lambda: _offer_routing(track), 5.5 if process.quirks["slow-routing"] else 0)


def _offer_routing(track: Track) -> None:
    if process.save_panel_open:
        process.later(lambda: _offer_routing(track))
    else:
        track.put("routing_ready", True)


def create_track(song: Song, kind: str, index: int | None) -> Track:
    track, selected = blank_track(song, kind), song.view.selected_track
    if index is None and selected in song.tracks:
        place, track.group = song.tracks.index(selected.family()[-1]) + 1, selected.group
    else:
        place = _place(-1 if index is None else index, len(song.tracks))
        track.group = song.tracks[place].group if place < len(song.tracks) else None
    track.output = "group" if track.group else "main"
    track.arm = track.created_armed = kind == MIDI and process.quirks["new-tracks-armed"]
    if process.quirks["track-template"]:
        track.devices = (stock.device("Utility" if kind == AUDIO else "Velocity"),)
    _arrive(song, place, track)
    if process.quirks["track-template"]:
        process.later(lambda: _apply_template(track))
    return track


def _apply_template(track: Track) -> None:
    for field, value in (("input", "external"), ("arm", False), ("monitoring", 1)):
        track.put(field, value)


def duplicate_track(song: Song, index: int) -> None:
    source = at(song.tracks, index)
    copies = copy_together(source.family())
    for copy in copies:
        if process.quirks["copy-drops-arm-solo"]:
            copy.arm = copy.solo = False
        if copy.kind == AUDIO and process.quirks["copy-stops-monitoring"]:
            copy.input, copy.input_track, copy.input_channel, copy.monitoring = "external", None, 0, 2
        if process.quirks["copy-drops-data"]:
            copy.data = "{}"
    _arrive(song, index + len(copies), *copies)
    if process.quirks["duplicate-disarms-source"]:
        source.put("arm", False)


def fold(group: Track, folded: bool) -> None:
    """A hidden track cannot stay selected."""
    group.put("folded", folded)
    view = group.parent.view
    if not view.selected_track.visible:
        view.select(next(each for each in view.selected_track.groups() if each.visible))


def _count_delete() -> None:
    process.in_this_callback["deletes"] += 1
    if process.in_this_callback["deletes"] >= 3 and process.quirks["many-deletes-crash"]:
        process.crash("too many tracks were deleted in one callback")


def delete_track(song: Song, index: int) -> None:
    track = at(song.tracks, index)
    left = without(song.tracks, *track.family())
    for group in track.groups():
        if not any(each.group is group for each in left):
            left = without(left, group)
    if not left:
        raise RuntimeError("Couldn't delete track. A Set needs at least one.")
    _count_delete()
    song.edit("tracks", left)
    if not living(song.view.track):
        song.view.select(left[min(index, len(left) - 1)])


def move_track(song: Song, track: Track, index: int) -> None:
    """Puts a track before the one at `index` among the others, and in that one's group."""
    family = track.family()
    others = without(song.tracks, *family)
    place = _place(index, len(others))
    song.edit("tracks", inserted(others, place, *family))
    _regroup(track, others[place].group if place < len(others) else None)


def group_tracks(song: Song, tracks: list[Track]) -> Track:
    tracks = sorted(tracks, key=song.tracks.index)
    moved = [member for track in tracks for member in track.family()]
    group = blank_track(song, GROUP)
    group.group, group.output = tracks[0].group, tracks[0].output
    _check_room("tracks", len(song.tracks) + 1)
    song.edit("tracks", inserted(without(song.tracks, *moved), song.tracks.index(tracks[0]), group, *moved))
    for track in tracks:
        _regroup(track, group)
    return group


def _regroup(track: Track, group: Track | None) -> None:
    track.edit("group", group)
    if track.output in ("main", "group"):
        track.edit("output", "group" if group else "main")
    for member in track.family() if process.quirks["moved-track-is-new"] else ():
        member.renew()


def create_return(song: Song) -> Track:
    _check_room("returns", len(song.returns) + 1)
    track = blank_track(song, RETURN)
    song.edit("returns", (*song.returns, track))
    for each in song.tracks + song.returns:
        each.edit("sends", (*each.sends, send(len(each.sends))))
    song.view.follow(track)
    return track


def delete_return(song: Song, index: int) -> None:
    track = at(song.returns, index)
    _count_delete()
    song.edit("returns", without(song.returns, track))
    for each in song.tracks + song.returns:
        each.edit("sends", each.sends[:index] + each.sends[index + 1 :])


def create_scene(song: Song, index: int) -> Scene:
    """It gets the tempo and signature of the scene above it, and the selection."""
    place = _place(index, len(song.scenes))
    above = song.scenes[place - 1].fields() if place else {}
    scene = Scene(**{name: value for name, value in above.items() if name not in ("name", "color_index")})
    song.view.put("scene", _add_scene(song, place, scene, [Slot() for _ in song.tracks]))
    return scene


def duplicate_scene(song: Song, index: int) -> None:
    scene = at(song.scenes, index)
    song.view.put("scene", _add_scene(song, index + 1, scene.copy(), [slot.copy() for slot in scene.slots]))


def capture_scene(song: Song, left_out: Track | None) -> Scene:
    """Copies the playing clips into a new scene."""
    playing = [track.playing if track is not left_out else None for track in song.tracks]
    slots = [Slot(clip=each.clip.copy() if each else None, has_stop_button=bool(each)) for each in playing]
    scene = _add_scene(song, song.scenes.index(song.view.selected_scene) + 1, Scene(), slots)
    song.view.put("scene", scene)
    return scene


def _add_scene(song: Song, index: int, scene: Scene, slots: list[Slot]) -> Scene:
    _check_room("scenes", len(song.scenes) + 1)
    song.edit("scenes", inserted(song.scenes, index, scene))
    for track, slot in zip(song.tracks, slots):
        track.edit("slots", inserted(track.slots, index, slot))
    return scene


def delete_scene(song: Song, index: int) -> None:
    scene = at(song.scenes, index)
    if len(song.scenes) == 1:
        raise RuntimeError("Couldn't delete scene. A Set needs at least one.")
    song.edit("scenes", without(song.scenes, scene))
    for track in song.tracks:
        track.edit("slots", without(track.slots, track.slots[index]))
