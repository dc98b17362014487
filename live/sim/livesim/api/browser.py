"""Live.Browser."""

from __future__ import annotations

import weakref
from typing import Any, Iterator

from ..model import loading
from ..model.device import Device
from ..model.library import Item, Library, uri
from ..process import process
from .binding import LomObject, Vector, child, reads, stored, value, writes
from .enums import Relation

_FRAGILE_READS = 450


class BrowserItem:
    __slots__ = ("_item", "_library", "_parent_uri", "_position", "_vector")

    def __init__(self, library: Library, item: Item, parent_uri: str, position: int, vector: Any = None) -> None:
        self._library, self._item, self._parent_uri, self._position = library, item, parent_uri, position
        self._vector = vector

    def __repr__(self) -> str:
        return f"<BrowserItem {self._item.name}>"

    def _read(self) -> Item:
        if process.quirks["fragile-browser"]:
            process.in_this_callback["browser reads"] += 1
            if process.in_this_callback["browser reads"] > _FRAGILE_READS:
                process.crash("too many browser items were read in one callback")
            if self._vector and self._vector() is None:
                process.crash("a browser item was used after its vector was freed")
        return self._item

    name = property(lambda self: self._read().name)
    is_device = property(lambda self: self._read().is_device)
    is_folder = property(lambda self: self._read().is_folder)
    is_loadable = property(lambda self: self._read().make is not None)
    is_selected = property(lambda _: False)

    @property
    def uri(self) -> str:
        item = self._read()
        return uri(self._parent_uri, item, self._position) if self._vector else self._parent_uri

    @property
    def source(self) -> str:
        return "User Library" if self.uri.startswith("query:UserLibrary") else "Core Library"

    @property
    def children(self) -> Vector:
        """The vector is built whole, and filtered by what is being hot-swapped."""
        own_uri, target, vector = self.uri, self._library.target, Vector()
        held = weakref.ref(vector)
        vector.extend(
            BrowserItem(self._library, item, own_uri, position, held)
            for position, item in enumerate(self._item.children())
            if not target or item.offers(target.type)
        )
        return vector

    @property
    def iter_children(self) -> Iterator[BrowserItem]:
        vector = self.children
        return (vector[index] for index in range(len(vector)))


def _root(name: str) -> Any:
    query = "query:" + name.title().replace("_", "")
    return value(lambda library: BrowserItem(library, library.roots[name], query, 0))


def _hotswap(library: Library, device: Device | None) -> None:
    if device is library.target:
        raise RuntimeError("Couldn't set hotswap target")
    library.put("hotswap", device)


class Browser(LomObject[Library], wraps=Library):
    _listenable = "filter_type full_refresh hotswap_target"
    _signals = {"full_refresh": lambda _: None}

    sounds = _root("sounds")
    drums = _root("drums")
    instruments = _root("instruments")
    audio_effects = _root("audio_effects")
    midi_effects = _root("midi_effects")
    max_for_live = _root("max_for_live")
    plugins = _root("plugins")
    clips = _root("clips")
    samples = _root("samples")
    packs = _root("packs")
    user_library = _root("user_library")
    current_project = _root("current_project")
    user_folders = value(lambda _: (), show=Vector)
    colors = value(lambda _: (), show=Vector)
    legacy_libraries = value(lambda _: (), show=Vector)
    hotswap_target = child("target", "Device | None", _hotswap)
    filter_type = stored("filter_type", "int", (-1, 6), "now")

    @writes
    def load_item(self, arg2: BrowserItem) -> None:
        loading.load(self._node, arg2._read())

    @reads
    def relation_to_hotswap_target(self, arg2: BrowserItem) -> Any:
        target = self._node.target
        return Relation.equal if target and arg2._read().name.rsplit(".", 1)[0] == target.name else Relation.none
