"""The life of an object in a Set: born, edited, copied, deleted, and brought back by undo."""

from __future__ import annotations

import itertools
import time
from collections import defaultdict
from typing import Any, ClassVar, Iterator, Sequence, TypeVar

from ..history import Edit
from ..process import process

T = TypeVar("T")
N = TypeVar("N", bound="Node")

# Making a node takes over a microsecond, so serials from different runs never meet in one record.
_serials = itertools.count(int((time.time() - 1.7e9) * 1e6))
_lives = itertools.count(1)
_addresses = itertools.count(0x600000000000, 0x140)
_freed: dict[type, list[int]] = defaultdict(list)


class Node:
    """Fields are class attributes with immutable defaults, so an edit replaces a value whole.

    `serial` names the node for good, through undo and saving. `life` is new each time the
    node enters the Set and 0 while it is out, which is how old wrappers stay dead.
    """

    owns: ClassVar[tuple[str, ...]] = ()
    refers: ClassVar[tuple[str, ...]] = ()
    transient: ClassVar[tuple[str, ...]] = ()

    life = 0
    pointer = 0
    parent: Any = None
    # The element of an .als that it was last read from or saved as. A copy has its original's.
    source: Any = None
    copied = False

    def __init__(self, **fields: Any) -> None:
        self.serial: int = next(_serials)
        self.__dict__.update(fields)

    @property
    def label(self) -> str:
        return str(getattr(self, "name", ""))

    def fields(self) -> dict[str, Any]:
        """What a copy or a saved Set keeps."""
        skipped = ("serial", "life", "pointer", "parent", "source", "copied", *self.transient)
        return {name: value for name, value in vars(self).items() if name not in skipped}

    def children(self) -> Iterator[Node]:
        for field in self.owns:
            yield from members(getattr(self, field))

    def walk(self) -> Iterator[Node]:
        yield self
        for child in self.children():
            yield from child.walk()

    def ancestor(self, kind: type[N]) -> N | None:
        node = self
        while node is not None and not isinstance(node, kind):
            node = node.parent
        return node

    def awaken(self, parent: Node | None) -> None:
        self.parent = parent
        if self.life:
            return
        self.life = next(_lives)
        freed = _freed[type(self)]
        reusable = freed and freed[-1] != self.pointer and not process.quirks["unique-pointers"]
        self.pointer = freed.pop() if reusable else next(_addresses)
        for child in self.children():
            child.awaken(self)

    def bury(self) -> None:
        if self.life:
            self.life = 0
            _freed[type(self)].append(self.pointer)
            for child in self.children():
                child.bury()

    def renew(self) -> None:
        """Replaces the object by an equal one, as far as a script can tell."""
        self.bury()
        self.awaken(self.parent)
        process.revision += 1

    def put(self, field: str, value: Any) -> None:
        """Changes a field without an undo step."""
        old = getattr(self, field)
        setattr(self, field, value)
        process.revision += 1
        if process.record.kept and old != value:
            process.changes.append((self, field, old, value))
        if field in self.owns and self.life:
            kept = set(members(value))
            for child in members(old):
                if child not in kept and child.parent is self:
                    child.bury()
            for child in members(value):
                child.awaken(self)

    def edit(self, field: str, value: Any, is_parameter: bool = False) -> None:
        """Changes a field so that undo takes it back."""
        old = getattr(self, field)
        if old != value:
            author = "timer" if process.in_timer else process.callback
            process.history.add(Edit(self, field, old, value), author, is_parameter)
            self.put(field, value)

    def restore(self, field: str, value: Any) -> None:
        self.put(field, value)

    def copy(self: N) -> N:
        fields = self.fields()
        for name in self.owns:
            value = fields.get(name)
            if value:
                fields[name] = value.copy() if isinstance(value, Node) else tuple(each.copy() for each in value)
        if self.source is not None:
            fields.update(source=self.source, copied=True)
        return type(self)(**fields)


class Part(Node):
    """A view or mixer: an object with its own identity, whose values its parent holds."""


def members(value: Any) -> Sequence[Node]:
    if isinstance(value, Node):
        return (value,)
    return value or ()


def inserted(items: tuple[T, ...], index: int, *new: T) -> tuple[T, ...]:
    return items[:index] + new + items[index:]


def without(items: tuple[T, ...], *gone: T) -> tuple[T, ...]:
    return tuple(item for item in items if item not in gone)


def at(items: Sequence[T], index: int) -> T:
    if not 0 <= index < len(items):
        raise IndexError("Index out of range")
    return items[index]


def living(node: N | None) -> N | None:
    return node if node is not None and node.life else None


def copy_together(nodes: Sequence[N]) -> list[N]:
    """Copies in which a reference to any of the originals, or into one, leads to its copy."""
    copies = [node.copy() for node in nodes]
    twins = {old: new for node, copy in zip(nodes, copies) for old, new in zip(node.walk(), copy.walk())}
    for new in twins.values():
        for field in new.refers:
            if getattr(new, field) in twins:
                setattr(new, field, twins[getattr(new, field)])
    return copies
