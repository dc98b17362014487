"""Where a track can take its input from and send its output to."""

from __future__ import annotations

from typing import NamedTuple

from ..process import process
from .device import Rack
from .node import living
from .song import Song
from .track import AUDIO, GROUP, MAIN, MIDI, Track

_CATEGORIES = {"external": 0, "resampling": 2, "main": 3, "track": 4, "group": 5, "none": 6, "blank": 7}
TAPS = ("Pre FX", "Post FX", "Post Mixer")
PRE_FX, POST_FX, POST_MIXER = range(3)
_GERMAN = {
    "Ext. In": "Ext. Eingang",
    "Ext. Out": "Ext. Ausgang",
    "All Ins": "Alle Eingänge",
    "Resampling": "Neuabtastung",
    "No Input": "Kein Eingang",
    "No Output": "Kein Ausgang",
    "Sends Only": "Nur Sends",
    "Pre FX": "Vor Effekten",
    "Post FX": "Nach Effekten",
    "Post Mixer": "Nach Mixer",
}


class Route(NamedTuple):
    kind: str
    name: str
    track: Track | None = None

    @property
    def category(self) -> int:
        return _CATEGORIES[self.kind]


BLANK = Route("blank", "")


def _route(track: Track, side: str, kind: str, other: Track | None = None) -> Route:
    if kind == "main":
        return Route(kind, track.parent.main.label)
    if other:
        return Route(kind, other.label, other)
    if side == "input":
        names = {"external": "All Ins" if track.kind == MIDI else "Ext. In", "resampling": "Resampling"}
        name = names.get(kind, "No Input")
    else:
        name = "Ext. Out" if kind == "external" else "Sends Only" if track.has_audio_output else "No Output"
    return Route(kind, _GERMAN[name] if process.quirks["translated"] else name)


def current(track: Track, side: str) -> Route:
    kind = getattr(track, side)
    other = living({"track": getattr(track, side + "_track"), "group": track.group}.get(kind))
    if (kind in ("track", "group") and not other) or (kind in ("main", "group") and not track.has_audio_output):
        kind, other = "none", None
    return _route(track, side, kind, other)


def audio_sources(song: Song) -> list[Track]:
    groups = not process.quirks["groups-are-no-inputs"]
    return [each for each in song.tracks + song.returns if each.has_audio_output and (groups or each.kind != GROUP)]


def available(track: Track, side: str) -> list[Route]:
    if not track.routing_ready:
        return [BLANK]
    song = track.parent
    if track.kind == MAIN and side == "output":
        return [_route(track, side, "external")]
    if side == "input" and track.kind != MIDI:
        kinds, others = ["external", "resampling", "main"], audio_sources(song)
    elif side == "output" and track.has_audio_output:
        kinds, others = ["external", "main"], [t for t in song.tracks if t.kind == AUDIO]
    else:
        kinds, others = ["external"] if side == "input" else [], [t for t in song.tracks if t.kind == MIDI]
    routes = [_route(track, side, kind) for kind in kinds]
    if side == "output" and track.has_audio_output and living(track.group):
        routes.append(_route(track, side, "group", track.group))
    routes += [_route(track, side, "track", other) for other in others if other is not track]
    return [*routes, _route(track, side, "none")]


def choose(track: Track, side: str, route: Route) -> None:
    if route == BLANK or route not in available(track, side):
        raise ValueError("The given routing type is not available")
    if route != current(track, side):
        track.edit(side, route.kind)
        track.edit(side + "_track", route.track if route.kind == "track" else None)
        tap = PRE_FX if process.quirks["input-starts-pre-fx"] else POST_MIXER
        track.edit(side + "_channel", tap if (side, route.kind) == ("input", "track") else 0)
        if side == "input":
            track.rerouted = (process.tick, process.now)


def taps(source: Track) -> tuple[str, ...]:
    """Three for the track, then three for each chain of its racks, which are heard as the track's own."""
    names = tuple(_GERMAN[tap] for tap in TAPS) if process.quirks["translated-channels"] else TAPS
    chains = [(rack, chain) for rack in source.devices if isinstance(rack, Rack) for chain in rack.chains]
    return (*names, *(f"{rack.name} | {chain.name} | {name}" for rack, chain in chains for name in names))


def channels(track: Track, side: str) -> tuple[str, ...]:
    kind, _, other = current(track, side)
    if kind == "external":
        midi = side == "input" and track.kind == MIDI
        return ("All Channels", *(f"Ch. {n}" for n in range(1, 17))) if midi else ("1/2", "1", "2")
    if kind == "track" and other:
        return taps(other) if side == "input" else ("Track In",)
    return ("",)


def _listing_crashes(tick: int, time: float) -> bool:
    if process.quirks["channel-list-safe"]:
        return False
    still_fragile = process.quirks["channel-list-crashes-longer"] and process.now - time < 0.4
    return tick == process.tick or still_fragile or process.quirks["channel-list-always-crashes"]


def listed_channels(track: Track, side: str) -> tuple[str, ...]:
    if side == "input" and track.rerouted and _listing_crashes(*track.rerouted):
        process.crash("input channels were listed just after the input type changed")
    return channels(track, side)


def current_channel(track: Track, side: str) -> str:
    names = channels(track, side)
    return names[getattr(track, side + "_channel") % len(names)]
