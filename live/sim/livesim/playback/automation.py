"""Which lane or envelope moves a parameter now, and what writing to that parameter does to it."""

from __future__ import annotations

from ..model import curve
from ..model.beats import PULSES
from ..model.clip import Envelope, clip_position
from ..model.parameter import Parameter, float32
from ..model.song import Song
from ..model.track import Track
from ..process import TICKS_PER_DISPLAY, process

NONE, PLAYING, OVERRIDDEN = 0, 1, 2


def _playing_envelope(track: Track | None, parameter: Parameter) -> Envelope | None:
    if track and track.playing and track.playing.clip.envelopes and process.song.transport.playing:
        return track.playing.clip.envelope_of(parameter)
    return None


def state(parameter: Parameter) -> int:
    """A Session clip's envelope counts only while it plays, and a lane only while its track follows the Arrangement."""
    if not parameter.lane and not parameter.enveloped:
        return NONE
    track = parameter.ancestor(Track)
    if track and _playing_envelope(track, parameter):
        return OVERRIDDEN if parameter.overridden_launch is track.playing else PLAYING
    if parameter.lane and (track is None or track.follows_arrangement):
        return OVERRIDDEN if parameter.lane_overridden else PLAYING
    return NONE


def set_value(parameter: Parameter, value: float) -> None:
    """Sets a parameter as a script does."""
    before, song = parameter.value, process.song
    parameter.assign(value)
    if song.automation_record and song.transport.records:
        lane = parameter.lane or curve.flat(before)[:1]
        parameter.edit("lane", curve.held_from(lane, song.transport.position / PULSES, parameter.value))
        parameter.put("lane_overridden", False)
    elif state(parameter) == PLAYING:
        _override(parameter)


def _override(parameter: Parameter) -> None:
    track = parameter.ancestor(Track)
    if process.quirks["writes-keep-automation"]:
        parameter.displaced = True
    elif track and _playing_envelope(track, parameter):
        parameter.overridden_launch = track.playing
        process.revision += 1
    else:
        parameter.put("lane_overridden", True)


def re_enable(*parameters: Parameter) -> None:
    for parameter in parameters:
        parameter.put("lane_overridden", False)
        parameter.overridden_launch = None
        parameter.followed = None


def overridden() -> list[Parameter]:
    return [parameter for parameter in process.automated if parameter.life and state(parameter) == OVERRIDDEN]


class Follower:
    """Moves automated parameters. Where nothing plays any more, a value stays where it was."""

    def __init__(self, song: Song) -> None:
        self._song = song
        self._seen = (-1, -1)
        self._swept = False

    def follow(self) -> None:
        transport = self._song.transport
        if self._swept and process.tick % TICKS_PER_DISPLAY == 0:
            self._swept = False
            process.revision += 1
        if self._seen == (process.revision, transport.elapsed):
            return
        for parameter in process.automated:
            if not parameter.life or state(parameter) != PLAYING:
                parameter.followed = None
                continue
            value = float32(min(max(self._value(parameter), parameter.minimum), parameter.maximum))
            if parameter.followed is None or (parameter.displaced and transport.playing):
                parameter.put("value", value)
                parameter.displaced = False
            elif value != parameter.followed:
                # A sweep stays out of the record, and is heard by listeners and the mix at the display's rate.
                parameter.value, self._swept = value, True
            parameter.followed = value
        self._seen = (process.revision, transport.elapsed)

    def _value(self, parameter: Parameter) -> float:
        track, transport = parameter.ancestor(Track), self._song.transport
        envelope, points, position = _playing_envelope(track, parameter), parameter.lane, transport.position
        if envelope and track and track.playing:
            points = envelope.points
            position = clip_position(track.playing.clip, transport.elapsed - track.playing.since) or 0
        return curve.value_at(points, position / PULSES, stepped=bool(parameter.items))
