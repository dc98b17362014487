"""What makes a simulated device sound as it does, where an .als keeps what Live's API does not show.

A plug-in or Max device has it at the end of its stored state. Any other has an element for it, which
stands for the wavetable or sample of a real one.
"""

from __future__ import annotations

import re
import zlib
from xml.etree.ElementTree import Element

from ..model.device import Device, Plugin
from .elements import finite, put, text

_STATES = (
    "PluginDesc/*/Preset/Vst3Preset/ProcessorState",
    "PluginDesc/*/Preset/*/Buffer",
    "BlobSlot/Value/MxDBlob/Blob",
)
_MARK = b"voicing ".hex().upper()
_FIELDS = re.compile(r"(\d+) (\S+) (\d+)")


def _state(element: Element) -> Element | None:
    return next((found for path in _STATES for found in element.iterfind(path)), None)


def read(element: Element) -> tuple[int, float, int]:
    """A device's tone, level and preset. One from real Live gets a tone after its kind and preset file."""
    state, stored = _state(element), text(element, "Voicing")
    if state is not None and _MARK in (state.text or ""):
        stored = bytes.fromhex((state.text or "").rpartition(_MARK)[2].strip()).decode()
    fields = _FIELDS.match(stored)
    if fields:
        return int(fields.group(1)), finite(fields.group(2)), int(fields.group(3))
    return zlib.crc32((element.tag + text(element, "LastPresetRef//FileRef/Path")).encode()), 0.0, 0


def write(element: Element, device: Device, save_number: int) -> None:
    voicing = (device.tone, float(device.level_db), device.preset_index if isinstance(device, Plugin) else 0)
    restless = isinstance(device, Plugin) and device.rewrites_state
    if read(element) == voicing and not restless:
        return
    state, stored = _state(element), "{} {} {}".format(*voicing) + (f" save {save_number}" if restless else "")
    if state is None:
        put(element, "Voicing", stored)
    else:
        state.text = (state.text or "").partition(_MARK)[0].strip() + _MARK + stored.encode().hex().upper()
