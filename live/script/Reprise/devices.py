"""Reads devices, the chains of racks, and mixers."""

from typing import Any, Iterator, List, Tuple

from .clips import Blobs
from .objects import Objects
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


def _parameters(device: Any, blobs: Blobs) -> Sliced[Tuple[str, str]]:
    """Returns the key under which the parameters are stored, and a digest of the settled ones."""
    every = list(device.parameters)
    # In one go, so that the display text below can be checked against these very values.
    rows = [(p.name, p.value, p.automation_state != 0, bool(p.is_enabled)) for p in every]
    key = digest([device.class_name, device.name, rows])
    if blobs.wants(key):
        described = []
        for at, (p, (name, value, automated, enabled)) in enumerate(zip(every, rows)):
            quantized = bool(p.is_quantized)
            try:
                display = p.str_for_value(value) if p.value == value else ""
                choices = list(p.value_items) if quantized else None
            except RuntimeError:
                display, choices = "", None
            described.append(
                [name, finite(value), display, finite(p.min), finite(p.max), automated, enabled, quantized, choices]
            )
            if at % PARAMETERS_PER_STEP == PARAMETERS_PER_STEP - 1 and len(every) > 2 * PARAMETERS_PER_STEP:
                yield
        blobs.add(key, encode(described))
    if all(enabled and not automated for _, _, automated, enabled in rows):
        return key, key
    still = [(name, value if enabled and not automated else None) for name, value, automated, enabled in rows]
    return key, digest([device.class_name, device.name, still])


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
    # Through chains, not drum_pads, whose 128 entries are slow to walk.
    if device.can_have_chains:
        for is_return, vector in ((False, device.chains), (True, attempt(lambda: device.return_chains) or ())):
            for chain in list(vector):
                inner, inner_digest = yield from all_of(objects, chain, blobs)
                volume = attempt(lambda chain=chain: chain.mixer_device.volume)  # type: ignore[misc]
                reading = level(volume) if volume is not None else None
                chains.append(
                    {
                        "name": chain.name,
                        "return": is_return,
                        "mute": bool(chain.mute),
                        "volume": reading,
                        "devices": inner,
                        "digest": digest([bool(chain.mute), reading and settled(reading), inner_digest]),
                    }
                )
    found.update(chains=chains, digest=digest([still, [each["digest"] for each in chains]]))
    return found


def all_of(objects: Objects, container: Any, blobs: Blobs) -> Sliced[Tuple[List[Json], str]]:
    found = []
    for device in list(container.devices):
        found.append((yield from one(objects, device, blobs)))
        yield
    return found, digest([each["digest"] for each in found])


def walk(container: Any) -> Iterator[Any]:
    """Every device, each rack before what it holds, in the order of `all_of`."""
    for device in list(container.devices):
        yield device
        if device.can_have_chains:
            for chain in (*device.chains, *(attempt(lambda rack=device: rack.return_chains) or ())):  # type: ignore[misc]
                yield from walk(chain)
