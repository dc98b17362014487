"""Has Live display values that a parameter does not have, which is safe only on Live's own devices."""

from typing import Any, Iterator

from . import devices, facts
from .failures import Refused
from .objects import Objects, kind_of
from .values import Json, Sliced

MAX_VALUES = 1024


def _refuse_foreign(device: Any) -> Sliced[None]:
    """Formatting has crashed Live inside a plug-in, and a rack's macro shows the text of what it controls."""
    for each in devices.walk([device]):
        if each.class_name.endswith("PluginDevice") or each.class_name.startswith("MxDevice"):
            raise Refused("a plug-in or Max device is never asked to display a value that it does not have")
        yield


def texts(objects: Objects, body: Json) -> Iterator[Any]:
    if len(body["values"]) > MAX_VALUES:
        raise Refused("too many values to display at once")
    target = objects.find(body["of"])
    if kind_of(body["of"]) == "track":
        parameter = facts.mixer_control(objects, target, body["parameter"])
    else:
        yield from _refuse_foreign(target)
        parameter = devices.named(target, body["parameter"])
        if parameter is None:
            raise Refused("the device no longer has that parameter")
    found = []
    for value in body["values"]:
        found.append(parameter.str_for_value(float(min(max(value, parameter.min), parameter.max))))
        yield None
    yield {"texts": found}
