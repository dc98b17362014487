"""How a script holds an object: a fresh wrapper per read, strict about types, dead once it is deleted."""

from __future__ import annotations

import functools
import operator
from typing import Any, Callable, ClassVar, Generic, Iterable, Iterator, TypeVar, cast

from ..model.node import Node
from ..process import process
from ..quirks import Version
from .writes import write

N = TypeVar("N", bound=Node)
F = TypeVar("F", bound=Callable[..., Any])
Getter = Callable[[Any], Any]
Setter = Callable[[Any, Any], object]

_wrappers: dict[type, type[LomObject[Any]]] = {}


class ArgumentError(TypeError):
    __module__ = "Boost.Python"


def mismatch(member: str) -> ArgumentError:
    return ArgumentError(f"Python argument types in\n    {member}\ndid not match C++ signature")


def _live_name(member: str) -> str:
    """A member's name as Live nests its classes, such as Song.View.selected_track."""
    return member.replace("View.", ".View.")


class LomObject(Generic[N]):
    __slots__ = ("__weakref__", "_life", "_node", "_pointer")
    _since: ClassVar[dict[str, Version]] = {}
    _missing_in: ClassVar[dict[str, Version]] = {}  # one version that lacks what older ones have
    _listenable: ClassVar[str] = ""
    # What a listener watches, where that is not simply the property of its name.
    _signals: ClassVar[dict[str, Getter]] = {}

    def __init_subclass__(cls, wraps: type | None = None) -> None:
        super().__init_subclass__()
        if wraps:
            _wrappers[wraps] = cls

    def __init__(self, node: N) -> None:
        self._node = node
        self._life = node.life or -1
        self._pointer = node.pointer

    def __eq__(self, other: object) -> bool:
        dead = self._life != self._node.life
        if not isinstance(other, LomObject):
            return dead and other is None
        if dead and other._life != other._node.life and not process.quirks["dead-objects-differ"]:
            return True
        return self._life == other._life and self._node is other._node

    def __hash__(self) -> int:
        return self._pointer

    @property
    def _live_ptr(self) -> int:
        if self._life != self._node.life and not process.quirks["dead-pointer-readable"]:
            raise mismatch("_live_ptr")
        return self._pointer


def wrap(node: Node | None) -> Any:
    return _wrappers[type(node)](node) if node is not None and node.life else None


def _wrap_member(node: Node) -> Any:
    return _wrappers[type(node)](node)


class Vector:
    """A sequence with no `index` and no `count`."""

    __slots__ = ("__weakref__", "_items", "_make")

    def __init__(self, items: Iterable[Any] = (), make: Getter | None = None) -> None:
        self._items = tuple(items)
        self._make = make

    def __len__(self) -> int:
        return len(self._items)

    def __iter__(self) -> Iterator[Any]:
        return map(self._make, self._items) if self._make else iter(self._items)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return type(self)(self._items[index], self._make)
        if not -len(self._items) <= index < len(self._items):
            raise IndexError("Index out of range")
        return self._make(self._items[index]) if self._make else self._items[index]

    def append(self, arg2: object) -> None:
        self.extend((arg2,))

    def extend(self, arg2: Iterable[Any]) -> None:
        self._items, self._make = (*self, *arg2), None


def convert(kind: str, value: Any, member: str) -> Any:
    """Checks a value against the name of a type, as Boost does: an int is a float, but not the reverse."""
    if kind in ("Any", "object"):
        return value
    if kind.endswith(" | None"):
        return None if value is None else convert(kind[: -len(" | None")], value, member)
    if kind in ("int", "bool") and isinstance(value, int):
        if abs(value) > 2**31:
            raise OverflowError("bad numeric conversion")
        return int(value) if kind == "int" else bool(value)
    if kind == "float" and isinstance(value, (int, float)):
        return float(value)
    wanted = kind.split("[")[0]
    dead = isinstance(value, LomObject) and value._life != value._node.life
    if dead or not any(each.__name__ == wanted for each in type(value).__mro__):
        raise mismatch(member)
    return value


class Member(property):
    """A property of a wrapper. `source` reads the model, for listeners and the record."""

    source: Getter
    name: str

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = _live_name(f"{owner.__name__}.{name}")


def value(source: str | Getter, kind: str = "", assign: Setter | None = None, show: Getter | None = None) -> Any:
    """A property that reads the model through `source`. With `assign` it takes values of type `kind`."""
    read: Getter = operator.attrgetter(source) if isinstance(source, str) else source

    def get(self: LomObject[Any]) -> Any:
        node = self._node
        if node.life != self._life:
            raise mismatch(member.name)
        return show(read(node)) if show else read(node)

    def put(self: LomObject[Any], new: Any) -> None:
        node = self._node
        if node.life != self._life or assign is None:
            raise mismatch(member.name)
        new = convert(kind, new, member.name)
        plain = new._node if isinstance(new, LomObject) else new
        write(node, member.name, [new], lambda: assign(node, plain), read)

    member = Member(get, put if assign else None)
    member.source = read
    return member


def stored(field: str, kind: str, within: tuple[float, float] | None = None, when: str = "undoable") -> Any:
    """A field that a script can set. `when` is "undoable", "now" (no undo step) or "later" (a later tick)."""

    def assign(node: Node, new: Any) -> None:
        if within and not within[0] <= new <= within[1]:
            raise RuntimeError(f"Invalid value for {field}")
        if when == "later":
            process.later(lambda: node.put(field, new))
        else:
            (node.edit if when == "undoable" else node.put)(field, new)

    return value(field, kind, assign)


def only(applies: Callable[[Any], object], message: str, inner: Member) -> Any:
    """Makes a property raise RuntimeError where it does not apply, which hasattr does not catch."""

    def check(self: LomObject[Any]) -> None:
        if self._node.life == self._life and not applies(self._node):
            raise RuntimeError(message)

    def get(self: LomObject[Any]) -> Any:
        check(self)
        return inner.__get__(self)

    def put(self: LomObject[Any], new: Any) -> None:
        check(self)
        inner.__set__(self, new)

    return _Guarded(get, put if inner.fset else None, inner)


class _Guarded(Member):
    def __init__(self, get: Getter, put: Any, inner: Member) -> None:
        super().__init__(get, put)
        self.source, self._inner = inner.source, inner

    def __set_name__(self, owner: type, name: str) -> None:
        self._inner.__set_name__(owner, name)


def constant(result: object) -> Any:
    return value(lambda _: result)


def child(source: str | Getter, kind: str = "", assign: Setter | None = None) -> Any:
    return value(source, kind, assign, wrap)


def children(source: str | Getter) -> Any:
    return value(source, show=lambda nodes: Vector(nodes, _wrap_member))


def _shaped(function: F, is_write: bool) -> F:
    """Enforces the annotated call shape. Arguments named argN are positional only."""
    code, member = function.__code__, _live_name(function.__qualname__)
    names = code.co_varnames[: code.co_argcount]
    kinds = [function.__annotations__.get(name, "Any") for name in names]
    required = names[: len(names) - len(function.__defaults__ or ())]

    @functools.wraps(function)
    def call(*args: Any, **keywords: Any) -> Any:
        rest = names[len(args) :]
        if len(args) > len(names) or any(key not in rest or key.startswith("arg") for key in keywords):
            raise mismatch(member)
        owner = args[0] if args and isinstance(args[0], LomObject) else None
        if any(name not in keywords for name in required[len(args) :]) or (owner and owner._life != owner._node.life):
            raise mismatch(member)
        given = [convert(kind, arg, member) for kind, arg in zip(kinds, args)]
        named = {key: convert(kinds[names.index(key)], arg, member) for key, arg in keywords.items()}
        if is_write and owner:
            called = _live_name(f"{type(owner).__name__}.{function.__name__}")  # not the mixin that defines it
            return write(owner._node, called, given[1:] + ([named] if named else []), lambda: function(*given, **named))
        return function(*given, **named)

    return cast(F, call)


def reads(function: F) -> F:
    return _shaped(function, is_write=False)


def writes(function: F) -> F:
    return _shaped(function, is_write=True)
