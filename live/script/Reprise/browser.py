"""Reads Live's browser, a few hundred items to a callback, and keeps items ready for loading.

Live has crashed on many item reads in one call, and on items whose vector had been freed.
So all reads share one allowance per callback, and an item is kept only with its ancestors.
"""

import collections
import time
from typing import Any, Dict, Generator, Iterator, List, Optional, Set, Tuple, TypeVar

import Live

from .failures import Moved
from .listing import ListingFile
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
# Live lists a folder in one call, which for one this large is a pause. So its list is kept for looking paths up.
LARGE_FOLDER = 5000
MAX_LARGE = 4
LARGE_SECONDS = 900.0
ROOTS = ("sounds", "instruments", "drums", "audio_effects", "midi_effects", "plugins", "user_library")
# Files have no children, and not asking halves the reads.
FILES = (".adv", ".adg", ".alc", ".agr", ".mid", ".wav", ".aif", ".aiff", ".flac", ".mp3", ".ogg")
LOADABLE, DEVICE, FOLDER, CUT = 1, 2, 4, 8

T = TypeVar("T")
Paced = Generator[Any, None, T]
Path = Tuple[str, ...]


def application_browser() -> Any:
    return Live.Application.get_application().browser


def hot_swapping() -> bool:
    """While Live is hot-swapping, it hides whatever could not replace the target."""
    return alive(application_browser().hotswap_target)


class _Walk:
    def __init__(self, rows: Iterator[Any]) -> None:
        self.rows = rows
        self.page = 0
        self.answer: Optional[Json] = None
        self.used = time.monotonic()


class _Folder:
    """The children of an item, named only as far as has been needed. It keeps its ancestors alive."""

    def __init__(self, item: Any, parent: Optional["_Folder"]) -> None:
        self.item, self.parent, self.children = item, parent, item.children
        self.whole: bool = not hot_swapping() and (parent is None or parent.whole)
        self.listed = time.monotonic()
        self.names: List[str] = []
        self.labels: List[str] = []
        self.places: Dict[str, int] = {}

    def name_next(self) -> None:
        """A label tells apart the items of one folder that share a name."""
        if len(self.names) == len(self.children):  # a walk and a look-up may both have waited to name the last
            return
        name = self.children[len(self.names)].name
        label, nth = name, 1
        while label in self.places:
            nth += 1
            label = f"{name} [{nth}]"
        self.places[label] = len(self.names)
        self.names.append(name)
        self.labels.append(label)


class Browser:
    def __init__(self, listing: ListingFile) -> None:
        self._listing = listing
        self._reads_left = READS_PER_CALLBACK
        self._walks: collections.OrderedDict[str, _Walk] = collections.OrderedDict()
        # By key: when it was found, its description, and the item after the folder that keeps it valid.
        self._found: collections.OrderedDict[str, Tuple[float, Json, List[Any]]] = collections.OrderedDict()
        self._large: Dict[Path, _Folder] = {}

    def tick(self) -> None:
        self._reads_left = READS_PER_CALLBACK
        if not (self._walks or self._found or self._large):
            return
        now = time.monotonic()
        for key in [key for key, walk in self._walks.items() if now - walk.used > WALK_SECONDS]:
            del self._walks[key]
        while self._found and now - next(iter(self._found.values()))[0] > FOUND_SECONDS:
            self._found.popitem(last=False)
        for path in [path for path, folder in self._large.items() if now - folder.listed > LARGE_SECONDS]:
            del self._large[path]

    def item(self, key: str) -> Any:
        """An item that `find` has found lately, or None."""
        return self._found[key][2][-1] if key in self._found else None

    def walk(self, body: Json) -> Iterator[Any]:
        """One page of a depth-first walk. Asking again gives the same page, until the next is asked for."""
        key, page = body["walk"], body["page"]
        if page == 1 and key not in self._walks:
            skip = {tuple(path) for path in body.get("skip", ())}
            self._walks[key] = _Walk(self._rows(self._root(body["root"]), None, (body["root"],), skip))
            if len(self._walks) > MAX_WALKS:
                self._walks.popitem(last=False)
        walk = self._walks.get(key)
        if walk is None:
            raise Moved("that walk of the browser has lapsed")
        self._walks.move_to_end(key)
        walk.used = time.monotonic()
        if page == walk.page + 1 and (walk.answer is not None or page == 1):
            walk.page, walk.answer = page, None
            walk.answer = yield from self._page(walk)
        if page != walk.page or walk.answer is None:
            raise Moved("that page of the browser is not the next")
        yield walk.answer

    def find(self, body: Json) -> Iterator[Any]:
        """Looks up paths of labels, each in any of its `spellings`. With `recent`, an item found lately will do."""
        folders: Dict[Path, _Folder] = {}
        filtered = hot_swapping()
        items = []
        for path in body["paths"]:
            key = digest(path)
            if not (body.get("recent") and key in self._found):
                self._found.pop(key, None)
                found, lineage = yield from self._descend(path, body.get("spellings", {}), folders)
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

    def _root(self, name: str) -> Any:
        if name not in ROOTS:
            raise ValueError("unknown browser root " + name)
        self._listing.name((name,))
        return getattr(application_browser(), name)

    def _allow(self, reads: int, folder: Path) -> Paced[None]:
        while self._reads_left < reads:
            yield NEXT_CALLBACK
        self._reads_left -= reads
        self._listing.name(folder)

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

    def _list(self, item: Any, parent: Optional[_Folder], path: Path) -> Paced[_Folder]:
        yield from self._allow(1, path)
        folder = _Folder(item, parent)
        if folder.whole:
            self._large.pop(path, None)
            if len(folder.children) >= LARGE_FOLDER:
                self._large[path] = folder
            if len(self._large) > MAX_LARGE:
                del self._large[min(self._large, key=lambda each: len(self._large[each].children))]
        return folder

    def _rows(self, above: Any, parent: Optional[_Folder], path: Path, skip: Set[Path]) -> Iterator[Any]:
        folder, depth = (yield from self._list(above, parent, path)), len(path) - 1
        for at in range(len(folder.children)):
            yield from self._allow(1, path)
            if at == len(folder.names):
                folder.name_next()
            item, name, label = folder.children[at], folder.names[at], folder.labels[at]
            flags = yield from self._flags(item, name, path)
            opens = not (flags & LOADABLE and name.lower().endswith(FILES)) and (*path, label) not in skip
            yield [depth, flags | (CUT if opens and depth >= MAX_DEPTH else 0), name, label[len(name) :]]
            if opens and depth < MAX_DEPTH:
                yield from self._rows(item, folder, (*path, label), skip)

    def _flags(self, item: Any, name: str, folder: Path) -> Paced[int]:
        yield from self._allow(1, folder)
        flags = LOADABLE if item.is_loadable else 0
        if flags and name.lower().endswith(FILES):
            return flags
        yield from self._allow(2, folder)
        return flags | (DEVICE if item.is_device else 0) | (FOLDER if item.is_folder else 0)

    def _descend(
        self, path: List[str], spellings: Dict[str, List[str]], folders: Dict[Path, _Folder]
    ) -> Paced[Tuple[Json, List[Any]]]:
        item, name = self._root(path[0]), ""
        above: Path = (path[0],)
        folder: Optional[_Folder] = None
        for depth in range(1, len(path)):
            wanted, parent = spellings.get(path[depth], [path[depth]]), folder
            folder, label = self._large.get(above), None
            if folder is not None:
                label = yield from self._first_of(wanted, folder, above)
            if folder is None or label is None:
                if above not in folders:
                    folders[above] = yield from self._list(item, parent, above)
                folder = folders[above]
                label = yield from self._first_of(wanted, folder, above)
                if label is None:
                    return {"missingAt": depth}, []
            at = folder.places[label]
            item, name, above = folder.children[at], folder.names[at], (*above, label)
        flags = yield from self._flags(item, name, above[:-1])
        return {"name": name, "flags": flags, "labels": list(above[1:])}, [folder, item]

    def _first_of(self, labels: List[str], folder: _Folder, path: Path) -> Paced[Optional[str]]:
        while labels[0] not in folder.places and len(folder.names) < len(folder.children):
            yield from self._allow(1, path)
            folder.name_next()
            yield None
        return next((label for label in labels if label in folder.places), None)


def end_hot_swap() -> None:
    # Clearing a target that is not set raises.
    if hot_swapping():
        application_browser().hotswap_target = None
