"""What a person at Live can do and see, but a script cannot. It is for tests.

A track is given by its name or as a script's wrapper. Anything else is a wrapper.
"""

from __future__ import annotations

from typing import Any, Iterable

from .api.binding import wrap
from .api.watches import watches
from .host import Host
from .model import curve, layout, presets, stock
from .model.clip import Envelope, Note, midi_clip
from .model.node import without
from .model.parameter import Parameter, float32, knob
from .model.song import CuePoint
from .model.track import MIDI, Track
from .process import process
from .scripts import Script


def _track(track: Any) -> Track:
    song = process.song
    if isinstance(track, str):
        return {each.script_name: each for each in reversed((*song.tracks, *song.returns, song.main))}[track]
    node: Track = track._node
    return node


def _script(name: str) -> Script:
    return {script.name: script for script in Host.running.scripts}[name]


def serial(thing: Any) -> int:
    """The number by which the record knows an object."""
    return _track(thing).serial


def move_track(track: Any, index: int) -> None:
    layout.move_track(process.song, _track(track), index)


def group(*tracks: Any) -> Any:
    return wrap(layout.group_tracks(process.song, [_track(each) for each in tracks]))


def freeze(track: Any, frozen: bool = True) -> None:
    _track(track).edit("frozen", frozen)
    _track(track).put("arm", False)


def _curve(parameter: Parameter, points: Iterable[tuple[float, float]]) -> curve.Curve:
    drawn = tuple((float(time), float32(value)) for time, value in points)
    return ((curve.BEFORE_TIME, drawn[0][1]), *drawn) if drawn else curve.flat(parameter.value)


def automate(parameter: Any, automated: bool = True, points: Iterable[tuple[float, float]] = ()) -> None:
    """Draws a parameter's lane in the Arrangement through `points` of beats and value, or flat, or deletes it."""
    node = parameter._node
    node.edit("lane", _curve(node, points) if automated else ())
    node.put("lane_overridden", False)
    node.followed = node.value


def disable(parameter: Any, disabled: bool = True) -> None:
    """As mapping it to a macro does."""
    parameter._node.edit("state", 2 if disabled else 0)


def drift(parameter: Any, value: float) -> None:
    """Moves a parameter as automation or a macro does, with no undo step."""
    parameter._node.put("value", float32(value))


def draw_envelope(clip: Any, parameter: Any = None, points: Iterable[tuple[float, float]] = ()) -> None:
    """Draws a clip's envelope for a parameter. With none it is a MIDI controller's, which a script cannot read."""
    node, target = clip._node, parameter._node if parameter else None
    envelope = Envelope(automates=bool(target), parameter=target, points=_curve(target or Parameter(), points))
    replaced = node.envelope_of(target) if target else None
    node.edit("envelopes", (*without(node.envelopes, replaced), envelope))


def sidechain(device: Any, track: Any) -> None:
    """Makes a device listen to a track, or to None. A script can see this only on a Compressor."""
    device._node.edit("sidechain", None if track is None else _track(track))


def add_locator(name: str, beats: float) -> Any:
    cue = CuePoint(name=name, time=float(beats))
    process.song.edit("cue_points", (*process.song.cue_points, cue))
    return wrap(cue)


def change_hidden_state(device: Any, level_db: float = 0.0) -> None:
    """Changes how a device sounds and nothing that the API shows, as inside a plug-in's window."""
    device._node.put("tone", device._node.tone + 1)
    device._node.put("level_db", device._node.level_db + level_db)


def save_preset(browser: Any, file: str, kind: str = "Drift") -> None:
    """Puts a preset of a stock device at the top of the User Library."""
    browser._node.save_preset(file, kind)


def unheard(action: Any) -> None:
    """Calls `action`, and lets no listener hear what it changes."""
    silent, process.quirks["listeners-silent"] = process.quirks["listeners-silent"], True
    try:
        action()
        watches.notify()
    finally:
        process.quirks["listeners-silent"] = silent


def set_quirk(name: str, on: bool = True) -> None:
    """Switches a quirk while Live runs. Version, browser and audio format quirks are read only at the start."""
    if name not in process.quirks:
        raise KeyError(name)
    process.quirks[name] = on


def open_dialog(message: str = "", seconds: float | None = None) -> None:
    """With no message, it is the Save panel."""
    process.open_dialog(message, seconds)


def close_dialog() -> None:
    process.close_dialog()


def crash_at(nth: int = 1, member: str = "") -> None:
    """Crashes Live just after the nth changing call from now by any script but the hand.

    With `member`, such as "Browser.load_item", only those calls count.
    """
    left = [nth]

    def count(script: str, called: str) -> None:
        if script not in process.hands and member in ("", called):
            left[0] -= 1
            if not left[0]:
                process.crash(f"asked for, after {called}")

    process.after_write = count


def add_tracks(count: int, notes: int = 512, parameters: int = 96) -> None:
    """Appends MIDI tracks for a benchmark, each with one clip and that many device parameters."""
    song, added = process.song, []
    for number in range(len(song.tracks), len(song.tracks) + count):
        track = layout.blank_track(song, MIDI)
        track.name = f"Track {number + 1}"
        devices = [presets.preset("Drift", track.name), stock.device("Auto Filter")]
        extra = parameters - sum(len(device.parameters) for device in devices)
        devices[0].parameters += tuple(knob(f"Mod {n + 1}", (n + number) % 97 / 97) for n in range(extra))
        track.devices = tuple(devices)
        played = (Note(36 + (n * 7 + number) % 48, n / 4, 0.25, float(64 + n % 60)) for n in range(notes))
        track.slots[0].clip = midi_clip(track.name, max(4.0, notes / 4), played)
        added.append(track)
    song.edit("tracks", (*song.tracks, *added))


def sent_midi(script: str = "Reprise") -> list[tuple[int, ...]]:
    """What a script has sent to its output port since the last call."""
    sent = list(_script(script).sent_midi)
    _script(script).sent_midi.clear()
    return sent


def forwarded_midi(script: str = "Reprise") -> list[tuple[int, int]]:
    """The status bytes and numbers that a script takes from Live."""
    return sorted(_script(script).forwarded)


def timing(script: str = "Reprise") -> dict[str, float]:
    """A script's callbacks, longest_seconds, longest_cpu_seconds and cpu_seconds since `reset_timing`."""
    return dict(vars(process.timings[script]))


def reset_timing() -> None:
    process.timings.clear()
