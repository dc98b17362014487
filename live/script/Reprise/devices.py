"""Reads devices, the chains of racks, and mixers."""

import hashlib
import struct
from typing import Any, Iterable, Iterator, List, Optional, Tuple

from . import settings, steady
from .blobs import Blobs
from .objects import Objects, alive
from .values import Json, Sliced, attempt, digest, encode, finite

PARAMETERS_PER_STEP = 64
OVERRIDDEN = 2  # Live.DeviceParameter.AutomationState


def level(parameter: Any) -> Json:
    # Only ever the current value: asking a plug-in to format another has crashed Live.
    value, state = parameter.value, parameter.automation_state
    return {
        "value": finite(value),
        "display": attempt(lambda: parameter.str_for_value(value)) or "",
        "automated": state != 0,
        "overridden": state == OVERRIDDEN,
        "enabled": bool(parameter.is_enabled),
    }


def named(device: Any, name: str) -> Any:
    """The device's one parameter of that name, or None."""
    found = [each for each in device.parameters if each.name == name]
    return found[0] if len(found) == 1 else None


def _standing(owner: Any, levels: List[Json]) -> List[Optional[float]]:
    values, automated = [each["value"] for each in levels], [each["automated"] for each in levels]
    return steady.standing(owner, values, automated, [not each["enabled"] for each in levels])


def mixer(device: Any) -> Json:
    volume, panning = level(device.volume), level(device.panning)
    sends = [level(each) for each in attempt(lambda: device.sends) or ()]
    still = _standing(device, [volume, panning, *sends])
    return {"volume": volume, "pan": panning, "sends": sends, "digest": digest(still)}


def _digest(texts: List[str], values: List[float], flags: Iterable[int]) -> str:
    packed = encode(texts).encode("ascii") + struct.pack(f"<{len(values)}d", *values) + bytes(flags)
    return hashlib.md5(packed).hexdigest()


def _described(parameter: Any, value: float, current: bool) -> Tuple[str, float, float, bool, Any]:
    quantized = bool(parameter.is_quantized)
    try:
        display = parameter.str_for_value(value) if current or parameter.value == value else ""
        choices = list(parameter.value_items) if quantized else None
    except RuntimeError:
        display, choices = "", None
    return display, finite(parameter.min), finite(parameter.max), quantized, choices


def _parameters(device: Any, found: Json, blobs: Blobs) -> Sliced[str]:
    """Adds to a device's reading where its parameters are stored, and returns a digest that only an edit changes."""
    every = list(device.parameters)
    names, values = [p.name for p in every], [p.value for p in every]
    states, disabled = [p.automation_state for p in every], [not p.is_enabled for p in every]
    automated = [state != 0 for state in states] if any(states) else [False] * len(states)
    texts = [found["className"], found["name"], *names]
    key = found["parametersKey"] = _digest(texts, values, [*states, *disabled])
    if any(states):
        found["automated"] = [name for name, state in zip(names, states) if state]
    still = steady.standing(device, values, automated, disabled)
    if blobs.wants(key):
        rows = []
        for at, parameter in enumerate(every):
            if at and at % PARAMETERS_PER_STEP == 0:
                yield
            # After a pause the value may have moved on, and then it must not be formatted.
            described = _described(parameter, values[at], at < PARAMETERS_PER_STEP)
            rows.append(
                (names[at], finite(values[at]), automated[at], not disabled[at], *described, states[at] == OVERRIDDEN)
            )
        blobs.add(key, encode(rows))
    if None in still:
        return _digest(texts, [each or 0.0 for each in still], [each is None for each in still])
    if still == values and not any(states):
        return key
    return _digest(texts, [each or 0.0 for each in still], bytes(2 * len(still)))


def _chains(device: Any) -> List[Tuple[bool, Any]]:
    """A rack's chains, each after whether it is a return. Its 128 drum_pads would be slow to walk."""
    if not device.can_have_chains:
        return []
    returns = attempt(lambda: device.return_chains) or ()
    return [(False, each) for each in device.chains] + [(True, each) for each in returns]


def _chain(objects: Objects, chain: Any, is_return: bool, drums: bool, blobs: Blobs) -> Sliced[Json]:
    inner, inner_digest = yield from all_of(objects, chain, blobs)
    # A chain that carries no audio has none of these.
    strip = chain.mixer_device
    controls = attempt(lambda: strip.volume), attempt(lambda: strip.panning)
    volume, pan = (level(each) if alive(each) else None for each in controls)
    sends = [level(each) for each in attempt(lambda: strip.sends) or ()]
    mute, solo = bool(chain.mute), bool(chain.solo)
    still = _standing(chain, [each for each in (volume, pan, *sends) if each])
    return {
        "name": chain.name,
        "return": is_return,
        "mute": mute,
        "solo": solo,
        "volume": volume,
        "pan": pan,
        "sends": sends,
        "devices": inner,
        "settings": settings.of_chain(chain, drums),
        "digest": digest([mute, solo, [None for each in (volume, pan) if not each] + still, inner_digest]),
    }


def one(objects: Objects, device: Any, blobs: Blobs) -> Sliced[Json]:
    found: Json = {
        "id": objects.id("device", device),
        "name": device.name,
        "className": device.class_name,
        "classDisplayName": device.class_display_name,
        "type": int(device.type),
        "active": bool(device.is_active),
    }
    found.update(settings.of_device(device, found["className"]))
    still = yield from _parameters(device, found, blobs)
    drums = found["className"] == "DrumGroupDevice"
    chains = []
    for is_return, chain in _chains(device):
        chains.append((yield from _chain(objects, chain, is_return, drums and not is_return, blobs)))
    found.update(chains=chains, digest=digest([still, [each["digest"] for each in chains]]))
    return found


def all_of(objects: Objects, container: Any, blobs: Blobs) -> Sliced[Tuple[List[Json], str]]:
    found = []
    for device in list(container.devices):
        found.append((yield from one(objects, device, blobs)))
        yield
    return found, digest([each["digest"] for each in found])


def walk(devices: Iterable[Any]) -> Iterator[Any]:
    """These devices, each rack followed by what it holds, in the order of `all_of`."""
    for device in list(devices):
        yield device
        for _, chain in _chains(device):
            yield from walk(chain.devices)


def _digested(track: Any) -> Iterator[Any]:
    yield track.mixer_device
    for device in walk(track.devices):
        yield device
        yield from (chain for _, chain in _chains(device))


def copied(source: Any, copy: Any) -> None:
    """Must be told of a track's copy at once, for the two to have the same digests."""
    for original, twin in zip(_digested(source), _digested(copy)):
        steady.inherit(original, twin)
