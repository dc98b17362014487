"""An .als while it is being written, and the counters that number what is in it.

What was read from a file is written from a copy of its own element, so whatever the simulator does not
model survives a save. Numbers are handed out as Live hands them out: an Id is one more than the highest in
its list, so a deleted track's can return, and a pointee's comes from a counter that the file keeps.
"""

from __future__ import annotations

import copy
from typing import Sequence
from xml.etree.ElementTree import Element, SubElement

from ..model.node import Node
from ..model.parameter import Parameter
from ..model.track import Track
from . import curves
from .als_devices import MACRO_CHANNEL
from .elements import fill, put, whole

DEVICE_DEFAULTS = """ModulationSourceCount=0 LastSelectedTimeableIndex=0 LastSelectedClipEnvelopeIndex=0
    LastPresetRef/Value LockedScripts IsFolded=false ShouldShowPresetName=true UserName= Annotation=
    SourceContext/Value"""


def is_pointee(element: Element) -> bool:
    tag = element.tag
    return "Id" in element.attrib and (tag.endswith("Target") or tag.startswith(("Pointee", "ControllerTargets")))


def list_ids(nodes: Sequence[Node]) -> list[str]:
    kept = [node.source.get("Id", "") if node.source is not None and not node.copied else "" for node in nodes]
    following = max((int(each) for each in kept if each.isdigit()), default=-1) + 1
    given: dict[str, None] = {}
    for each in kept:
        if not each.isdigit() or each in given:
            each, following = str(following), following + 1
        given[each] = None
    return list(given)


def replace_list(parent: Element, nodes: Sequence[Node], elements: Sequence[Element]) -> None:
    for element, number in zip(elements, list_ids(nodes)):
        element.set("Id", number)
    parent[:] = elements


class Draft:
    def __init__(self, next_pointee: int, save_number: int, track_ids: dict[Track, str]) -> None:
        self.next_pointee, self.save_number, self.track_ids = next_pointee, save_number, track_ids
        # Of the track that is being written:
        self.targets: dict[Parameter, str] = {}
        self.renumbered: dict[str, str] = {}  # what a copy's pointees have become

    def _number(self) -> str:
        self.next_pointee += 1
        return str(self.next_pointee - 1)

    def element(self, node: Node, tag: str, defaults: str = "") -> Element:
        if node.source is None:
            return fill(Element(tag, Id="0"), defaults)
        element: Element = copy.deepcopy(node.source)
        for pointee in filter(is_pointee, element.iter()) if node.copied else ():
            old = pointee.attrib["Id"]
            self.renumbered[old] = pointee.attrib["Id"] = self._number()
        return element

    def pointee(self, parent: Element, tag: str) -> str:
        found = next((each for each in parent if each.tag == tag), None)
        if found is None:
            found = SubElement(parent, tag, Id=self._number())
            if tag != "Pointee":
                SubElement(found, "LockEnvelope", Value="0")
        return found.get("Id", "")

    def parameter(self, element: Element, parameter: Parameter) -> None:
        if not len(element):
            SubElement(element, "LomId", Value="0")
            SubElement(element, "Manual")
            self.pointee(element, "AutomationTarget")
            if parameter.items == ("Off", "On"):
                fill(element, "MidiCCOnOffThresholds/Min=64 MidiCCOnOffThresholds/Max=127")
            elif not parameter.items:
                put(element, "MidiControllerRange/Min", curves.to_file(parameter, parameter.minimum))
                put(element, "MidiControllerRange/Max", curves.to_file(parameter, parameter.maximum))
                self.pointee(element, "ModulationTarget")
        put(element, "Manual", curves.to_file(parameter, parameter.value))
        self.targets[parameter] = self.pointee(element, "AutomationTarget")
        mapping = element.find("KeyMidi")
        if parameter.state == 2:
            put(element, "KeyMidi/Channel", MACRO_CHANNEL)
        elif mapping is not None and whole(mapping, "Channel") == MACRO_CHANNEL:
            element.remove(mapping)
