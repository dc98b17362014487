"""Reads devices, the chains of racks, and mixers."""

import hashlib
import struct
from typing import Any, Iterable, Iterator, List, Tuple

from .blobs import Blobs
from .objects import Objects, alive
from .values import Json, Sliced, attempt, digest, encode, finite

PARAMETERS_PER_STEP = 64


def level(parameter: Any) -> Json:
    # Only ever the current value: asking a plug-in to format another has crashed Live.
    value = parameter.value
    return {
        "value": finite(value),
        "display": attempt(lambda: parameter.str_for_value(value)) or "",
        "automated": parameter.automation_state != 0,
        "enabled": bool(parameter.is_enabled),
    }


def named(device: Any, name: str) -> Any:
    """The device's one parameter of that name, or None."""
    found = [each for each in device.parameters if each.name == name]
    return found[0] if len(found) == 1 else None


def settled(reading: Json) -> Any:
    """A parameter's value, unless it moves by itself: automated, or driven by a macro."""
    return reading["value"] if reading["enabled"] and not reading["automated"] else None


def mixer(device: Any) -> Json:
    volume, panning = level(device.volume), level(device.panning)
    sends = [level(each) for each in attempt(lambda: device.sends) or ()]
    return {
        "volume": volume,
        "pan": panning,
        "sends": sends,
        "digest": digest([settled(each) for each in (volume, panning, *sends)]),
    }


def _digest(texts: List[str], values: List[float], flags: List[bool]) -> str:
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


def _parameters(device: Any, blobs: Blobs) -> Sliced[Tuple[str, str]]:
    """Returns the key under which the parameters are stored, and a digest of the settled ones."""
    every = list(device.parameters)
    names, values = [p.name for p in every], [p.value for p in every]
    automated, disabled = [p.automation_state != 0 for p in every], [not p.is_enabled for p in every]
    texts = [device.class_name, device.name, *names]
    key = _digest(texts, values, automated + disabled)
    if blobs.wants(key):
        rows = []
        for at, parameter in enumerate(every):
            if at and at % PARAMETERS_PER_STEP == 0:
                yield
            # After a pause the value may have moved on, and then it must not be formatted.
            described = _described(parameter, values[at], at < PARAMETERS_PER_STEP)
            rows.append((names[at], finite(values[at]), automated[at], not disabled[at], *described))
        blobs.add(key, encode(rows))
    moving = [one or other for one, other in zip(automated, disabled)]
    if not any(moving):
        return key, key
    return key, _digest(texts, [0.0 if moves else value for moves, value in zip(moving, values)], moving)


def _chains(device: Any) -> List[Tuple[bool, Any]]:
    """A rack's chains, each after whether it is a return. Its 128 drum_pads would be slow to walk."""
    if not device.can_have_chains:
        return []
    returns = attempt(lambda: device.return_chains) or ()
    return [(False, each) for each in device.chains] + [(True, each) for each in returns]


def _chain(objects: Objects, chain: Any, is_return: bool, blobs: Blobs) -> Sliced[Json]:
    inner, inner_digest = yield from all_of(objects, chain, blobs)
    # A chain that carries no audio has none of these.
    controls = attempt(lambda: chain.mixer_device.volume), attempt(lambda: chain.mixer_device.panning)
    volume, pan = (level(each) if alive(each) else None for each in controls)
    sends = [level(each) for each in attempt(lambda: chain.mixer_device.sends) or ()]
    mute, solo = bool(chain.mute), bool(chain.solo)
    return {
        "name": chain.name,
        "return": is_return,
        "mute": mute,
        "solo": solo,
        "volume": volume,
        "pan": pan,
        "sends": sends,
        "devices": inner,
        "digest": digest([mute, solo, [each and settled(each) for each in (volume, pan, *sends)], inner_digest]),
    }


def one(objects: Objects, device: Any, blobs: Blobs) -> Sliced[Json]:
    key, still = yield from _parameters(device, blobs)
    found = {
        "id": objects.id("device", device),
        "name": device.name,
        "className": device.class_name,
        "classDisplayName": device.class_display_name,
        "type": int(device.type),
        "active": bool(device.is_active),
        "parametersKey": key,
    }
    chains = []
    for is_return, chain in _chains(device):
        chains.append((yield from _chain(objects, chain, is_return, blobs)))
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
