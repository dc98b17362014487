"""Live.Song.Song.View."""

from __future__ import annotations

from ..model import song as model
from ..model.clip import Slot
from ..model.node import living
from ..model.track import Track
from ..process import process
from .binding import LomObject, child, constant, stored, writes
from .device import Device


def _visible(track: Track) -> Track:
    if not track.visible:
        raise RuntimeError("The given Track is invisible")
    return track


def _select_track(view: model.Selection, track: Track) -> None:
    _visible(track)
    fails = process.quirks["selection-set-fails"] and process.script not in process.failed_selections | process.hands
    if fails and track is not view.selected_track:
        process.failed_selections.add(process.script)
    else:
        view.select(track)


def _highlighted_slot(view: model.Selection) -> Slot | None:
    slots = view.selected_track.slots
    return slots[view.parent.scenes.index(view.selected_scene)] if slots else None


def _highlight(view: model.Selection, slot: Slot) -> None:
    view.select(_visible(slot.parent))
    view.put("scene", view.parent.scenes[slot.index])
    view.put("clip", slot.clip)


class SongView(LomObject[model.Selection], wraps=model.Selection):
    _listenable = "detail_clip draw_mode follow_song selected_chain selected_parameter selected_scene selected_track"

    canonical_parent = child("parent")
    selected_track = child("selected_track", "Track", _select_track)
    selected_scene = child("selected_scene", "Scene", lambda view, scene: view.put("scene", scene))
    detail_clip = child(lambda view: living(view.clip), "Clip | None", lambda view, clip: view.put("clip", clip))
    highlighted_clip_slot = child(_highlighted_slot, "ClipSlot", _highlight)
    selected_chain = constant(None)
    selected_parameter = constant(None)
    draw_mode = stored("draw_mode", "bool", when="now")
    follow_song = stored("follow_song", "bool", when="now")

    @writes
    def select_device(self, arg2: Device, ShouldAppointDevice: bool = True) -> None:
        track = arg2._node.ancestor(Track)
        if track:
            self._node.select(_visible(track))
            track.view.put("selected_device", arg2._node)
