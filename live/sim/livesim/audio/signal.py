"""What reaches a point of the mixer: which tracks' clips, how loud, and in what tone."""

from __future__ import annotations

import math
from collections import defaultdict
from typing import NamedTuple

from ..model.device import AUDIO_EFFECT, Device
from ..model.node import living
from ..model.routing import POST_MIXER, PRE_FX, TAPS
from ..model.song import Song
from ..model.track import AUDIO, MIDI, Track
from ..process import process
from . import effects
from .synth import Tone

_MONITOR_IN, _MONITOR_AUTO, _MONITOR_OFF = range(3)


class Voice(NamedTuple):
    """The clips of one track, on one of their ways through the mixer."""

    track: Track
    tone: Tone | None  # None on an audio track
    left: float = 1.0
    right: float = 1.0
    drive: float = 1.0
    response: effects.Response = effects.DRY


def _tone(instrument: Device, after: list[Device]) -> Tone:
    """Filters set the brightness. Other parameters, taken together, move it a little."""
    parameters = (p for device in (instrument, *after) for p in device.parameters)
    knobs = [p for p in parameters if p.name not in effects.LEVELS and p.maximum > p.minimum]
    cutoff = min((p.value for p in knobs if p.unit == "Hz" and p.name in ("Filter Freq", "Frequency")), default=0.7)
    others = sum((p.value - p.minimum) / (p.maximum - p.minimum) for p in knobs) / max(1, len(knobs))
    drums = any(getattr(node, "class_name", "") == "DrumGroupDevice" for node in instrument.walk())
    return Tone(instrument.tone, round(cutoff * 11 + others * 4), drums)


def _scaled(voices: list[Voice], left: float, right: float) -> list[Voice]:
    return [each._replace(left=each.left * left, right=each.right * right) for each in voices if left or right]


def _through(voices: list[Voice], devices: list[Device], track: Track) -> list[Voice]:
    if not devices or not voices:
        return voices
    gain, drive, passed = effects.gain(devices), effects.drive(devices), []
    for voice in _scaled(voices, gain, gain):
        response = voice.response
        for device in devices:
            shaped = voice.tone is not None and voice.track is track
            response = effects.in_series(response, effects.response(device, filters=not shaped))
        passed.append(voice._replace(drive=voice.drive * drive, response=response))
    return passed


class Wiring:
    """The mixer as it is now, followed upstream from a track that records. That track itself is left out."""

    def __init__(self, song: Song, receiver: Track) -> None:
        self._song, self._receiver = song, receiver
        self._open = {receiver}  # the tracks downstream, which feedback would lead back to
        self._feeders: dict[Track | None, list[Track]] = defaultdict(list)
        for track in song.tracks:
            outputs = {"main": song.main, "group": track.group, "track": track.output_track}
            self._feeders[living(outputs.get(track.output))].append(track)

    def voices(self) -> list[Voice]:
        if self._receiver.input in ("resampling", "main"):
            return self._tap(self._song.main, POST_MIXER, soloed=False)
        return self._input(self._receiver)

    def _input(self, track: Track) -> list[Voice]:
        """A solo on the receiver spares Pre FX and Post FX, and not Post Mixer."""
        source, tap = living(track.input_track), track.input_channel % len(TAPS)
        if track.input != "track" or source is None:
            return []
        if tap != POST_MIXER and source.mute and process.quirks["muted-post-fx-silent"]:
            return []
        if tap != POST_MIXER and source.muted_via_solo and not track.solo and process.quirks["solo-silences-post-fx"]:
            return []
        return self._tap(source, tap, soloed=False)

    def _tap(self, track: Track, tap: int, soloed: bool) -> list[Voice]:
        """`soloed` says that a track downstream is, which keeps this one audible."""
        fader = effects.fader(track)
        if track in self._open or (tap == POST_MIXER and not fader):
            return []
        soloed = soloed or track.solo
        devices = [each for each in track.devices if each.type == AUDIO_EFFECT and each.active and tap != PRE_FX]
        self._open.add(track)
        voices = self._incoming(track, soloed)
        self._open.remove(track)
        if soloed or tap != POST_MIXER or not track.muted_via_solo:
            voices += self._own(track, devices)
        voices = _through(voices, devices, track)
        if tap != POST_MIXER:
            return voices
        # Live pans at constant power: 0 dB in the centre and +3 dB at either end.
        angle, size = (track.panning.value + 1) * math.pi / 4, fader * math.sqrt(2)
        if not track.panning.value:
            return _scaled(voices, fader, fader)
        return _scaled(voices, size * math.cos(angle), size * math.sin(angle))

    def _incoming(self, track: Track, soloed: bool) -> list[Voice]:
        if track.kind == MIDI or (track.kind == AUDIO and track.monitoring == _MONITOR_OFF):
            return []
        voices = [voice for feeder in self._feeders[track] for voice in self._tap(feeder, POST_MIXER, soloed)]
        listens = track.monitoring == _MONITOR_IN or (track.records and not _plays_back(track))
        if track.kind == AUDIO and listens and (soloed or not track.muted_via_solo):
            voices += self._input(track)
        return voices

    @staticmethod
    def _own(track: Track, devices: list[Device]) -> list[Voice]:
        if not (track.playing or track.arrangement):
            return []
        if track.kind == AUDIO:
            return [] if track.monitoring == _MONITOR_IN else [Voice(track, None)]
        instrument = track.instrument
        if not instrument or not instrument.active:
            return []
        gain = effects.gain([instrument])
        return _scaled([Voice(track, _tone(instrument, devices))], gain, gain)


def _plays_back(track: Track) -> bool:
    return track.playing is not None and not track.playing.clip.recording
