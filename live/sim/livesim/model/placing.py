"""Putting clips and devices on tracks."""

from __future__ import annotations

import os
import wave

from ..process import process
from . import curve, stock
from .beats import LONGEST_BEATS
from .clip import Clip, Slot
from .device import AUDIO_EFFECT, INSTRUMENT, MIDI_EFFECT, Device, Strip
from .node import at, inserted, without
from .track import AUDIO, Track

_ORDER = {MIDI_EFFECT: 0, INSTRUMENT: 1, AUDIO_EFFECT: 2}


def _check_fits(track: Track, clip: Clip) -> None:
    track.check_not_frozen()
    if not track.holds_clips or clip.is_audio != (track.kind == AUDIO):
        raise RuntimeError(f"{'Audio' if clip.is_audio else 'MIDI'} clips cannot be put on this track")
    if not 0 < clip.loop_end - clip.loop_start <= LONGEST_BEATS:
        raise RuntimeError("Length must be greater than 0")


def fill_slot(slot: Slot, clip: Clip, replace: bool = False) -> Clip:
    _check_fits(slot.parent, clip)
    if slot.clip and not replace:
        raise RuntimeError("This clip slot already has a clip")
    slot.edit("clip", clip)
    return clip


def arrange(track: Track, clip: Clip, time: float) -> Clip:
    """A clip overwrites what lies under it, and splits a longer one."""
    _check_fits(track, clip)
    if not 0 <= time <= LONGEST_BEATS:
        raise RuntimeError("Invalid time")
    start, end = time, time + (clip.end_time - clip.start_time or clip.loop_end - clip.loop_start)
    clip.start_time, clip.end_time = start, end
    clips = [clip]
    for old in track.arrangement:
        loses_tail = old.start_time < start and process.quirks["arrangement-write-loses-tail"]
        if old.start_time < end < old.end_time and not loses_tail:
            rest = old.copy()
            rest.start_marker, rest.start_time = old.start_marker + end - old.start_time, end
            clips.append(rest)
        if old.start_time < start or old.start_time >= end:
            clips.append(old)
            if old.start_time < start < old.end_time:
                old.edit("end_time", start)
    track.edit("arrangement", tuple(sorted(clips, key=lambda each: each.start_time)))
    return clip


def turn_envelopes_into_lanes(clip: Clip) -> None:
    """What a Session clip automated, its copy in the Arrangement writes over the track's lanes."""
    for envelope in () if process.quirks["arranged-envelopes-vanish"] else clip.kept_envelopes:
        if envelope.parameter:
            drawn = curve.moved(envelope.points, clip.start_marker, clip.start_time, clip.end_time)
            lane = envelope.parameter.lane or curve.flat(envelope.parameter.value)[:1]
            envelope.parameter.edit("lane", curve.overwritten(lane, clip.start_time, clip.end_time, drawn))
    clip.edit("envelopes", tuple(each for each in clip.envelopes if not each.automates))


def audio_clip(path: str) -> Clip:
    try:
        with wave.open(path) as sound:
            frames, rate = sound.getnframes(), sound.getframerate()
    except (OSError, EOFError, wave.Error) as error:
        raise RuntimeError("The provided path does not appear to point to a valid audio file") from error
    beat, warped = 60 / process.song.tempo.value, not process.quirks["audio-imports-unwarped"]
    end = frames / rate / (beat if warped else 1)
    return Clip(
        name=os.path.splitext(os.path.basename(path))[0],
        is_audio=True,
        file_path=path,
        sample_length=frames,
        sample_rate=float(rate),
        warping=warped,
        looping=warped,
        loop_end=end,
        end_marker=end,
        warp_markers=((0.0, 0.0), (1.0, beat)),
    )


def _track_of(strip: Strip) -> Track:
    track = strip.ancestor(Track)
    assert track is not None
    track.check_not_frozen()
    return track


def position_for(strip: Strip, device: Device, index: int) -> int:
    """The nearest place that keeps MIDI effects, the instrument and audio effects in order."""
    others = without(strip.devices, device)
    if device.type != AUDIO_EFFECT and not strip.takes_midi:
        raise RuntimeError("Only audio effects can be inserted here")
    if device.type == INSTRUMENT and any(other.type == INSTRUMENT for other in others):
        raise RuntimeError("A device chain cannot have more than one instrument")
    ranks = [_ORDER.get(other.type, 2) - _ORDER.get(device.type, 2) for other in others]
    first, last = sum(rank < 0 for rank in ranks), sum(rank <= 0 for rank in ranks)
    return last if index < 0 else min(max(index, first), last)


def add_device(strip: Strip, device: Device, index: int = -1) -> Device:
    track, was_empty = _track_of(strip), not strip.devices
    strip.edit("devices", inserted(strip.devices, position_for(strip, device, index), device))
    if strip is track and was_empty and track.takes_midi:
        for each in track.parent.tracks:
            each.set_arm(each is track)
    device_arrived(track, device)
    return device


def device_arrived(track: Track, device: Device) -> None:
    track.view.put("selected_device", device)
    if device.type == INSTRUMENT:
        track.edit("automatic_text", "")
    track.parent.view.follow(track)


def insert_stock_device(strip: Strip, name: str, index: int) -> Device:
    missing = process.quirks["lite"] and name not in stock.LITE_INSTRUMENTS
    if name not in stock.KINDS or (missing and stock.KINDS[name].type == INSTRUMENT):
        raise ValueError(f"Device {name} not found.")
    if not -1 <= index <= len(strip.devices):
        raise RuntimeError("Invalid device index")
    return add_device(strip, stock.device(name), index)


def delete_device(strip: Strip, index: int) -> None:
    track, device = _track_of(strip), at(strip.devices, index)
    strip.edit("devices", without(strip.devices, device))
    if device.type == INSTRUMENT:
        track.edit("automatic_text", "")


def move_device(device: Device, target: Strip, index: int) -> int:
    source = device.parent
    _track_of(source)
    _track_of(target)
    if target in device.walk():
        raise RuntimeError("A rack cannot be moved into itself")
    position = position_for(target, device, index)
    target.edit("devices", inserted(without(target.devices, device), position, device))
    if source is not target:
        source.edit("devices", without(source.devices, device))
    return position
