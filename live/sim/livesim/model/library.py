"""What the browser holds. Everything with "bass" in its path is an instrument that loads and sounds."""

from __future__ import annotations

import zlib
from functools import partial
from typing import Callable, Sequence

from ..process import process
from . import stock
from .clip import Clip, Note, midi_clip
from .device import AUDIO_EFFECT, INSTRUMENT, MIDI_EFFECT, Device
from .node import Node, living
from .presets import max_instrument, plugin, preset

_GERMAN = {"Instruments": "Instrumente", "Audio Effects": "Audio-Effekte", "User Library": "Benutzer-Library"}
_SOUNDS = {
    "Bass": [
        ("Acid Bass.adv", "Drift", 3.0),
        ("Deep Sub Bass.adv", "Operator", -1.0),
        ("Finger Bass.adg", "Instrument Rack", -4.0),
        ("Growl Bass.adv", "Wavetable", 5.0),
        ("Rubber Bass.adv", "Drift", -3.0),
        ("Warm Bass.adv", "Analog", 1.5),
        ("Wire Bass.adv", "Operator", -6.0),
    ],
    "Pad": [("Glass Pad.adv", "Wavetable", -5.0), ("Slow Strings.adv", "Analog", -4.0)],
    "Piano & Keys": [("Tine Piano.adv", "Electric", -3.0), ("Toy Organ.adv", "Drift", -2.0)],
    "Synth Lead": [("Square Lead.adv", "Analog", 0.0), ("Thin Lead.adv", "Operator", -2.0)],
}


class Item:
    """`type` is the type of device that the item loads as, and 0 for a clip or a folder."""

    __slots__ = ("contents", "is_device", "is_folder", "make", "name", "type")

    def __init__(
        self,
        name: str,
        contents: Sequence[Item] | Callable[[], Sequence[Item]] = (),
        make: Callable[[], Device | Clip | None] | None = None,
        kind: int = 0,
    ) -> None:
        self.name, self.contents, self.make, self.type = name, contents, make, kind
        self.is_folder, self.is_device = make is None, False

    def children(self) -> Sequence[Item]:
        return self.contents() if callable(self.contents) else self.contents

    def offers(self, kind: int) -> bool:
        if callable(self.contents):
            return kind == INSTRUMENT
        return self.type == kind or any(child.offers(kind) for child in self.contents)


def _preset(file: str, kind: str, level_db: float = 0.0) -> Item:
    return Item(file, (), partial(preset, kind, file[: file.rindex(".")], level_db), stock.KINDS[kind].type)


def _plugin(name: str, class_name: str, kind: int, level_db: float = 0.0, parameter_count: int = 8) -> Item:
    return Item(name, (), partial(plugin, name, class_name, kind, level_db, parameter_count), kind)


def _container(name: str, *contents: Item) -> Item:
    """Roots and packs have children although they are not folders."""
    item = Item(_GERMAN.get(name, name) if process.quirks["translated"] else name, contents)
    item.is_folder = False
    return item


def _sounds(only: str = "") -> list[Item]:
    folders = [Item(name, [_preset(*row) for row in rows if only in ("", row[1])]) for name, rows in _SOUNDS.items()]
    return [folder for folder in folders if folder.contents]


def _devices(kind: int) -> list[Item]:
    extra = {
        "Reverb": [_preset("Large Hall.adv", "Reverb", 2), _preset("Small Room.adv", "Reverb")],
        "Auto Filter": [_preset("Dull.adv", "Auto Filter")],
        "Delay": [_preset("Slapback.adv", "Delay")],
    }
    items = []
    for name in (name for name, each in stock.KINDS.items() if each.type == kind):
        if kind != INSTRUMENT or name in stock.LITE_INSTRUMENTS or not process.quirks["lite"]:
            items.append(Item(name, extra.get(name) or _sounds(name), partial(stock.device, name), kind))
            items[-1].is_device = True
    return items


def _archive(first: int, count: int) -> list[Item]:
    words = ("Pad", "Lead", "Pluck", "Keys")
    return [_preset(f"{words[n % 4]} {n:06}.adv", "Drift") for n in range(first, first + count)]


def _user_library() -> Item:
    mine = [
        _preset("Café Crème.adv", "Drift", -2),
        _preset("Lo/Fi Keys.adv", "Electric", -3),
        _preset("My Bass.adv", "Wavetable", 2),
        Item("Patchwork.amxd", (), partial(max_instrument, "Patchwork"), INSTRUMENT),
        _preset("Silence.adv", "Drift", -200),
        _preset("Twin.adv", "Analog", -1),
        _preset("Twin.adv", "Operator", -5),
        _preset("Whisper.adv", "Drift", -36),
    ]
    effects = [_preset("Crunch.adv", "Saturator")]
    contents = [Item("Presets", [Item("Audio Effects", effects), Item("Instruments", mine)]), Item("Empty")]
    if process.quirks["huge-browser"]:
        boxes = [Item(f"Box {n:03}", partial(_archive, n * 1000, 1000)) for n in range(100)]
        contents.append(Item("Archive", [*boxes, Item("Unsorted", partial(_archive, 100_000, 100_000))]))
    return _container("User Library", *contents)


def _plugins() -> Item:
    vst = [
        Item("Broken Synth", (), lambda: None, INSTRUMENT),
        _plugin("Monolith Bass", "PluginDevice", INSTRUMENT, 4),
        _plugin("Nebula", "PluginDevice", INSTRUMENT, -2, parameter_count=300),
        _plugin("Tape Glue", "PluginDevice", AUDIO_EFFECT, 1.5),
    ]
    units = [_plugin("Nebula", "AuPluginDevice", INSTRUMENT, -2, parameter_count=300)]
    return _container(
        "Plug-Ins", Item("AUv2", [Item("Example Audio", units)]), Item("VST3", [Item("Example Audio", vst)])
    )


def _roots() -> dict[str, Item]:
    kits = [_preset("Dust Kit.adg", "Drum Rack", -2), _preset("Tape Kit.adg", "Drum Rack")]
    groove = Item(
        "Four Kicks.alc", (), lambda: midi_clip("Four Kicks", 4.0, (Note(36, float(n), 0.25) for n in range(4)))
    )
    return {
        "sounds": _container("Sounds", *_sounds()),
        "drums": _container("Drums", *kits),
        "instruments": _container("Instruments", *_devices(INSTRUMENT)),
        "audio_effects": _container("Audio Effects", *_devices(AUDIO_EFFECT)),
        "midi_effects": _container("MIDI Effects", *_devices(MIDI_EFFECT)),
        "max_for_live": _container("Max for Live"),
        "plugins": _plugins(),
        "clips": _container("Clips", groove),
        "samples": _container("Samples", _preset("Rim Shot.wav", "Simpler", -3)),
        "packs": _container("Packs", _container("Core Library", Item("Drums", kits))),
        "user_library": _user_library(),
        "current_project": _container("Current Project"),
    }


def uri(parent: str, item: Item, position: int) -> str:
    if item.make and "." in item.name:
        return f"{parent}{':' if '#' in parent else '#'}FileId_{zlib.crc32(parent.encode()) % 50000 + position}"
    return f"{parent}{':' if '#' in parent else '#'}{item.name.replace(' ', '%20')}"


class Library(Node):
    hotswap: Device | None = None
    filter_type: int = -1

    def __init__(self) -> None:
        super().__init__()
        self.roots = _roots()

    def save_preset(self, file: str, kind: str) -> None:
        root = self.roots["user_library"]
        root.contents = [_preset(file, kind), *root.children()]

    @property
    def target(self) -> Device | None:
        return living(self.hotswap)
