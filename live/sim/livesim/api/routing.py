"""A track's routing, as objects and as the older strings."""

from __future__ import annotations

from typing import Any

from ..model import routing
from ..model.track import Track
from .binding import Vector, value, wrap
from .enums import RoutingChannelLayout


class _Choice:
    __slots__ = ("_value",)

    def __init__(self, chosen: Any) -> None:
        self._value = chosen

    def __eq__(self, other: object) -> bool:
        return isinstance(other, type(self)) and self._value == other._value

    def __hash__(self) -> int:
        return hash(self._value)


class RoutingType(_Choice):
    __slots__ = ()
    display_name = property(lambda self: self._value.name)
    category = property(lambda self: self._value.category)
    attached_object = property(lambda self: wrap(self._value.track))

    def __repr__(self) -> str:
        return f"<RoutingType {self._value.name}>"


class RoutingChannel(_Choice):
    __slots__ = ()
    display_name = property(lambda self: self._value)

    @property
    def layout(self) -> Any:
        if "Ch" in self._value:
            return RoutingChannelLayout.midi
        return RoutingChannelLayout.mono if self._value.isdigit() else RoutingChannelLayout.stereo


def types(side: str) -> Any:
    return value(lambda track: routing.available(track, side), show=lambda routes: Vector(routes, RoutingType))


def type_names(side: str) -> Any:
    return value(lambda track: [route.name for route in routing.available(track, side)], show=Vector)


def chosen_type(side: str) -> Any:
    def choose(track: Track, new: RoutingType) -> None:
        routing.choose(track, side, new._value)

    return value(lambda track: routing.current(track, side), "RoutingType", choose, RoutingType)


def chosen_type_name(side: str) -> Any:
    """The string setter silently does nothing."""
    return value(lambda track: routing.current(track, side).name, "str", lambda *_: None)


def channels(side: str) -> Any:
    return value(lambda track: routing.listed_channels(track, side), show=lambda names: Vector(names, RoutingChannel))


def channel_names(side: str) -> Any:
    return value(lambda track: routing.listed_channels(track, side), show=Vector)


def chosen_channel(side: str) -> Any:
    def choose(track: Track, new: RoutingChannel) -> None:
        track.edit(side + "_channel", routing.channels(track, side).index(new._value))

    return value(lambda track: routing.current_channel(track, side), "RoutingChannel", choose, RoutingChannel)


def chosen_channel_name(side: str) -> Any:
    return value(lambda track: routing.current_channel(track, side), "str", lambda *_: None)


def signal(track: Track) -> object:
    """A rename or a device change fires all of a track's routing listeners."""
    sides = [(routing.current(track, side), routing.current_channel(track, side)) for side in ("input", "output")]
    return sides, track.label, track.devices, track.routing_ready, len(track.parent.tracks)


LISTENABLE = [
    pattern.format(side)
    for side in ("input", "output")
    for pattern in (
        "available_{}_routing_channels",
        "available_{}_routing_types",
        "current_{}_routing",
        "current_{}_sub_routing",
        "{}_routing_channel",
        "{}_routing_type",
        "{}_routings",
        "{}_sub_routings",
    )
]
