"""What each track really holds, read from the simulator's own model and not through Live's API."""

from __future__ import annotations

import json
from typing import Any

from livesim.process import process

KNOB = "Filter Freq"

_last: dict[int, dict[str, str]] = {}


def _values(track: Any) -> dict[str, str]:
    """Each value is JSON, under the name that the judge has for it. The notes are words, one for each."""
    plain = {
        "name": track.script_name, "typed name": track.name, "mute": track.mute, "solo": track.solo,
        "volume": track.volume.value, "pan": track.panning.value,
    }  # fmt: skip
    plain.update({send.name: send.value for send in track.sends})
    knobs = [each.value for device in track.devices for each in device.parameters if each.name == KNOB]
    if knobs:
        plain[KNOB] = knobs[0]
    values = {what: json.dumps(value) for what, value in plain.items()}
    clips = [(row, slot.clip) for row, slot in enumerate(track.slots) if slot.clip]
    notes = (f"{row}:{n.pitch}@{n.start:g}+{n.duration:g}" for row, clip in clips for n in getattr(clip, "notes", ()))
    values["notes"] = " ".join(sorted(notes))
    return values


def news() -> dict[int, dict[str, str] | None]:
    """The tracks that differ since the last call, by serial. One that has gone has None."""
    now = {track.serial: _values(track) for track in process.song.tracks}
    changed = {serial: now.get(serial) for serial in {*_last, *now} if _last.get(serial) != now.get(serial)}
    _last.clear()
    _last.update(now)
    return changed
