"""Listeners. Each watches one value, and fires when a change to the Set leaves it different."""

from __future__ import annotations

from typing import Any, Callable

from ..model.node import Node
from ..process import process

_IN_LISTENER = "Changes cannot be triggered by notifications. You will need to defer your response."
_IN_UNDO = "Changes cannot be triggered during undo or redo. You will need to defer your response."
_MOVING = ("current_song_time", "playing_position")


class Watch:
    def __init__(self, node: Node, name: str, read: Callable[[Any], Any]) -> None:
        self.node, self.life, self.read = node, node.life, read
        self.moves = name in _MOVING
        self.seen = read(node)
        self.listeners: list[tuple[str, Callable[[], object]]] = []


class Watches:
    def __init__(self) -> None:
        self.clear()

    def clear(self) -> None:
        self._watches: dict[tuple[int, str], Watch] = {}
        self._moving: list[Watch] = []
        self._revision = -1

    def has(self, node: Node, name: str, callback: object) -> bool:
        watch = self._watches.get((node.life, name))
        return watch is not None and any(each == callback for _, each in watch.listeners)

    def add(self, node: Node, name: str, read: Callable[[Any], Any], callback: Callable[[], object]) -> None:
        if self.has(node, name, callback):
            raise RuntimeError("Listener already connected")
        if (node.life, name) not in self._watches:
            self._watches[node.life, name] = Watch(node, name, read)
            self._revision = -1
        self._watches[node.life, name].listeners.append((process.script, callback))

    def remove(self, node: Node, name: str, callback: object) -> None:
        if not self.has(node, name, callback):
            raise RuntimeError("Observer not connected")
        watch = self._watches[node.life, name]
        watch.listeners = [entry for entry in watch.listeners if entry[1] != callback]
        if not watch.listeners:
            del self._watches[node.life, name]

    def count(self, script: str) -> int:
        alive = [watch for watch in self._watches.values() if watch.node.life == watch.life]
        return sum(owner == script for watch in alive for owner, _ in watch.listeners)

    def after_write(self, undoing: bool) -> None:
        if not process.quirks["listeners-deferred"]:
            self.notify(_IN_UNDO if undoing else _IN_LISTENER)

    def notify(self, refusal: str = _IN_LISTENER) -> None:
        due = self._moving
        if self._revision != process.revision:
            self._revision = process.revision
            self._watches = {key: watch for key, watch in self._watches.items() if watch.node.life == watch.life}
            due = list(self._watches.values())
            self._moving = [watch for watch in due if watch.moves]
        for watch in due:
            now = watch.read(watch.node)
            if now != watch.seen:
                watch.seen = now
                if not process.quirks["listeners-silent"]:
                    self._fire(watch, refusal)

    @staticmethod
    def _fire(watch: Watch, refusal: str) -> None:
        caller, process.refusal = process.script, refusal
        for script, callback in list(watch.listeners):
            process.script = script
            try:
                callback()
            except Exception:
                process.log_exception(script)
        process.script, process.refusal = caller, ""


watches = Watches()
