"""Reads Live's browser, a few hundred items to a callback, and keeps items ready for loading.

Live has crashed on many item reads in one call, and on items whose vector had been freed.
So all reads share one allowance per callback, and an item is kept only with its ancestors.
"""

import collections
import time
from typing import Any, Dict, Generator, Iterator, List, Optional, Set, Tuple, TypeVar

import Live

from .objects import alive
from .requests import NEXT_CALLBACK
from .values import Json, digest

READS_PER_CALLBACK = 360
PAGE_ROWS = 4000
PAGE_SECONDS = 0.25
MAX_DEPTH = 32
MAX_WALKS = 16
MAX_FOUND = 64
WALK_SECONDS = 15.0
FOUND_SECONDS = 120.0
ROOTS = ("sounds", "instruments", "drums", "plugins", "user_library")
# Files have no children, and not asking halves the reads.
FILES = (".adv", ".adg", ".alc", ".agr", ".mid", ".wav", ".aif", ".aiff", ".flac", ".mp3", ".ogg")
LOADABLE, DEVICE, FOLDER, CUT = 1, 2, 4, 8

T = TypeVar("T")
Paced = Generator[Any, None, T]


class OutOfTurn(Exception):
    code = "moved"


def application_browser() -> Any:
    return Live.Application.get_application().browser


def hot_swapping() -> bool:
    """While Live is hot-swapping, it hides whatever could not replace the target."""
    return alive(application_browser().hotswap_target)


def _root(name: str) -> Any:
    if name not in ROOTS:
        raise ValueError("unknown browser root " + name)
    return getattr(application_browser(), name)


def _label(name: str, taken: Set[str]) -> str:
    """Tells apart the items of one folder that share a name."""
    label, nth = name, 1
    while label in taken:
        nth += 1
        label = f"{name} [{nth}]"
    taken.add(label)
    return label


class _Walk:
    def __init__(self, rows: Iterator[Any]) -> None:
        self.rows = rows
        self.page = 0
        self.answer: Optional[Json] = None
        self.used = time.monotonic()


class _Folder:
    """The children of an item, named only as far as a search has needed."""

    def __init__(self, item: Any) -> None:
        self.item, self.children = item, item.children
        self.taken: Set[str] = set()
        self.named: Dict[str, Tuple[int, str]] = {}


class Browser:
    def __init__(self) -> None:
        self._reads_left = READS_PER_CALLBACK
        self._walks: collections.OrderedDict[str, _Walk] = collections.OrderedDict()
        # By key: when it was found, its description, and the item after the ancestors that keep it valid.
        self._found: collections.OrderedDict[str, Tuple[float, Json, List[Any]]] = collections.OrderedDict()

    def tick(self) -> None:
        self._reads_left = READS_PER_CALLBACK
        now = time.monotonic()
        for key in [key for key, walk in self._walks.items() if now - walk.used > WALK_SECONDS]:
            del self._walks[key]
        while self._found and now - next(iter(self._found.values()))[0] > FOUND_SECONDS:
            self._found.popitem(last=False)

    def item(self, key: str) -> Any:
        """An item that `find` has found lately, or None."""
        return self._found[key][2][-1] if key in self._found else None

    def walk(self, body: Json) -> Iterator[Any]:
        """One page of a depth-first walk. Asking again gives the same page, until the next is asked for."""
        key, page = body["walk"], body["page"]
        if page == 1 and key not in self._walks:
            self._walks[key] = _Walk(self._rows(_root(body["root"]), 0))
            if len(self._walks) > MAX_WALKS:
                self._walks.popitem(last=False)
        walk = self._walks.get(key)
        if walk is None:
            raise OutOfTurn("that walk of the browser has lapsed")
        self._walks.move_to_end(key)
        walk.used = time.monotonic()
        if page == walk.page + 1 and (walk.answer is not None or page == 1):
            walk.page, walk.answer = page, None
            walk.answer = yield from self._page(walk)
        if page != walk.page or walk.answer is None:
            raise OutOfTurn("that page of the browser is not the next")
        yield walk.answer

    def find(self, body: Json) -> Iterator[Any]:
        """Looks up paths of labels. With `recent`, an item found lately will do."""
        folders: Dict[Tuple[str, ...], _Folder] = {}
        filtered = hot_swapping()
        items = []
        for path in body["paths"]:
            key = digest(path)
            if not (body.get("recent") and key in self._found):
                self._found.pop(key, None)
                found, lineage = yield from self._descend(path, folders)
                filtered = filtered or hot_swapping()
                if filtered or not lineage:  # hidden namesakes shift the labels, so such an item is not kept
                    items.append(found)
                    continue
                self._found[key] = (time.monotonic(), dict(found, key=key), lineage)
            _, found, lineage = self._found.pop(key)
            self._found[key] = (time.monotonic(), found, lineage)
            items.append(found)
            if len(self._found) > MAX_FOUND:
                self._found.popitem(last=False)
        yield {"items": items, "filtered": filtered}

    def _allow(self, reads: int) -> Paced[None]:
        while self._reads_left < reads:
            yield NEXT_CALLBACK
        self._reads_left -= reads

    def _page(self, walk: _Walk) -> Paced[Json]:
        rows: List[Any] = []
        filtered, until = hot_swapping(), time.monotonic() + PAGE_SECONDS
        for row in walk.rows:
            if isinstance(row, list):
                rows.append(row)
                if len(rows) >= PAGE_ROWS or time.monotonic() >= until:
                    return {"rows": rows, "done": False, "filtered": filtered or hot_swapping()}
                row = None
            yield row
            if row is NEXT_CALLBACK:
                filtered = filtered or hot_swapping()
        return {"rows": rows, "done": True, "filtered": filtered or hot_swapping()}

    def _rows(self, parent: Any, depth: int) -> Iterator[Any]:
        yield from self._allow(1)
        children = parent.children
        taken: Set[str] = set()
        for at in range(len(children)):
            item = children[at]
            yield from self._allow(1)
            name = item.name
            flags = yield from self._flags(item, name)
            opens = not (flags & LOADABLE and name.lower().endswith(FILES))
            label = _label(name, taken)
            yield [depth, flags | (CUT if opens and depth >= MAX_DEPTH else 0), name, label[len(name) :]]
            if opens and depth < MAX_DEPTH:
                yield from self._rows(item, depth + 1)

    def _flags(self, item: Any, name: str) -> Paced[int]:
        yield from self._allow(1)
        flags = LOADABLE if item.is_loadable else 0
        if flags and name.lower().endswith(FILES):
            return flags
        yield from self._allow(2)
        return flags | (DEVICE if item.is_device else 0) | (FOLDER if item.is_folder else 0)

    def _descend(self, path: List[str], folders: Dict[Tuple[str, ...], _Folder]) -> Paced[Tuple[Json, List[Any]]]:
        item, name = _root(path[0]), ""
        lineage: List[Any] = []
        for depth in range(1, len(path)):
            above = tuple(path[:depth])
            if above not in folders:
                yield from self._allow(1)
                folders[above] = _Folder(item)
            folder = folders[above]
            while path[depth] not in folder.named and len(folder.named) < len(folder.children):
                yield from self._allow(1)
                at = len(folder.named)
                each = folder.children[at].name
                folder.named[_label(each, folder.taken)] = (at, each)
                yield None
            if path[depth] not in folder.named:
                return {"missingAt": depth}, []
            at, name = folder.named[path[depth]]
            item = folder.children[at]
            lineage += (folder.item, folder.children)
        flags = yield from self._flags(item, name)
        return {"name": name, "flags": flags}, [*lineage, item]


def end_hot_swap() -> None:
    # Clearing a target that is not set raises.
    if hot_swapping():
        application_browser().hotswap_target = None
