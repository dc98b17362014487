"""What load_item does, which depends on what is selected and what is being hot-swapped."""

from __future__ import annotations

from ..process import process
from . import layout, placing
from .clip import Clip
from .device import AUDIO_EFFECT, INSTRUMENT, Device, Plugin, Rack, Strip
from .library import Item, Library
from .node import inserted, without
from .track import MIDI, Track


def load(library: Library, item: Item) -> None:
    if item.make is None:
        raise RuntimeError("The item is not loadable")
    target = library.target
    track = (target.ancestor(Track) if target else None) or process.song.view.selected_track
    made = item.make()
    if process.quirks["slow-load"]:
        process.block(3.5)
    if made is None or track.frozen:
        if process.quirks["failed-load-raises"]:
            raise RuntimeError(f"{item.name} could not be loaded")
    elif process.quirks["late-load"]:
        process.later(lambda: _place_late(library, track, made), 0.3)
    else:
        _place(library, track, made)


def _place_late(library: Library, track: Track, made: Device | Clip) -> None:
    try:
        if track.life:
            _place(library, track, made)
    except (RuntimeError, layout.LimitationError) as error:
        process.log(f"load_item failed: {error}")


def _place(library: Library, track: Track, made: Device | Clip) -> None:
    song, target = process.song, library.target
    if isinstance(made, Clip):
        placing.fill_slot(layout.create_track(song, MIDI, None).slots[0], made)
    elif target:
        if target.type == made.type:
            library.put("hotswap", _replace(track, target, made))
    elif made.type != AUDIO_EFFECT and track.kind != MIDI:
        placing.add_device(layout.create_track(song, MIDI, None), made)
    elif made.type == INSTRUMENT and track.instrument:
        _replace(track, track.instrument, made)
    elif track.holds_clips or not process.quirks["load-skips-groups"]:
        strip, index = _landing(track, made)
        placing.add_device(strip, made, index)


def _landing(track: Track, made: Device) -> tuple[Strip, int]:
    """Modes 1 and 2 are beside the selected device, even in a rack. Mode 0 is after whatever holds it."""
    selected, mode = track.view.selected, track.view.insert_mode
    if selected is None or (mode not in (1, 2) and process.quirks["effects-load-at-end"]):
        return track, -1
    if mode in (1, 2) and made.type != INSTRUMENT and (made.type == AUDIO_EFFECT or selected.parent.takes_midi):
        return selected.parent, selected.parent.devices.index(selected) + mode - 1
    outermost = next(index for index, each in enumerate(track.devices) if selected in each.walk())
    return track, outermost + 1


def _replace(track: Track, old: Device, new: Device) -> Device:
    """A preset for the same class of device keeps the device and its parameter objects."""
    if (old.class_name, old.class_display_name) != (new.class_name, new.class_display_name):
        strip = old.parent
        strip.edit("devices", inserted(without(strip.devices, old), strip.devices.index(old), new))
        placing.device_arrived(track, new)
        return new
    if isinstance(old, Plugin) and process.quirks["same-plugin-ignored"]:
        return old
    if [each.name for each in old.parameters] != [each.name for each in new.parameters]:
        old.edit("parameters", new.parameters)
        old.source = None
    for parameter, loaded in zip(old.parameters, new.parameters):
        parameter.edit("value", loaded.value)
    own = ("chains", "return_chains") if isinstance(old, Rack) else ("preset_index",) if isinstance(old, Plugin) else ()
    for field in ("name", "tone", "level_db", *own):
        old.edit(field, getattr(new, field))
    old.edit("loads", old.loads + 1)
    placing.device_arrived(track, old)
    return old
