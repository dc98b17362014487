"""Undo and redo, shared by the producer and every script."""

from __future__ import annotations

from typing import Any, List, NamedTuple


class Edit(NamedTuple):
    node: Any
    field: str
    old: Any
    new: Any


Step = List[Edit]


class History:
    def __init__(self) -> None:
        self.done: list[Step] = []
        self.undone: list[Step] = []
        self.redoing = False
        self.changes = 0  # how often it has changed the Set
        self._structure: Step = []
        self._parameters: Step = []
        self._bracketed = False
        self._author: object = None

    @property
    def can_undo(self) -> bool:
        return bool(self.done or self._structure or self._parameters)

    def add(self, edit: Edit, author: object, is_parameter: bool) -> None:
        """Outside a bracket, edits share a step for as long as their author stays the same."""
        if author != self._author and not self._bracketed:
            self.end()
        self._author = author
        (self._parameters if is_parameter else self._structure).append(edit)
        self.undone = []
        self.changes += 1

    def begin(self) -> None:
        if not self._bracketed:
            self.end()
            self._bracketed = True

    def end(self) -> None:
        """Brackets do not nest, and parameter changes are a step of their own even within one."""
        self.done += [step for step in (self._structure, self._parameters) if step]
        self._structure, self._parameters, self._bracketed = [], [], False

    def undo(self) -> bool:
        self.end()
        if not self.done:
            return False
        self.undone.append(self.done.pop())
        self.changes += 1
        for edit in reversed(self.undone[-1]):
            edit.node.restore(edit.field, edit.old)
        return True

    def redo(self) -> bool:
        self.end()
        if not self.undone:
            return False
        self.done.append(self.undone.pop())
        self.redoing = True
        self.changes += 1
        for edit in self.done[-1]:
            edit.node.restore(edit.field, edit.new)
        self.redoing = False
        return True
