"""A running Live: one open Set, its scripts, and the tick. It never looks at a clock itself."""

from __future__ import annotations

import os
from contextlib import contextmanager
from functools import partial
from typing import ClassVar, Iterable, Iterator

from . import api, framework
from .api.timer import run_timers
from .api.watches import watches
from .api.writes import record_own_changes
from .formats import files, recovery
from .formats.errors import SetError
from .model import templates
from .model.song import Song
from .playback.launcher import Launcher
from .playback.transport import Transport
from .process import TICKS_PER_DISPLAY, process
from .scripts import Script


@contextmanager
def _explained(verb: str, path: str) -> Iterator[str]:
    try:
        yield os.path.abspath(path)
    except (SetError, OSError, ValueError) as error:
        raise SetError(f"{verb} {path}: {getattr(error, 'strerror', None) or error}") from error


def _read(path: str) -> Song:
    with _explained("open", path) as absolute:
        return files.read_set(absolute)


class Host:
    running: ClassVar[Host]

    def __init__(self, scripts: Iterable[str], quirks: Iterable[str], record: str | None = None) -> None:
        process.record.close()
        process.start(quirks, record)
        process.notify_midway = lambda: watches.after_write(undoing=False)
        self.program = api.install()
        framework.install()
        self.scripts = [Script(folder) for folder in scripts]
        self._recovery: recovery.Recovery | None = None
        self._replaying = False
        Host.running = self

    def start(self, path: str | None, recovery_file: str | None = None) -> None:
        """If a crash has left `recovery_file`, its Set is recovered and `path` is not opened."""
        found = None
        if recovery_file:
            with _explained("recover", recovery_file) as absolute:
                self._recovery = recovery.Recovery(absolute)
                found = self._recovery.found()
        if found:
            self._enter(found[0], "start", replayed=found[1])
        else:
            self._enter(_read(path) if path else templates.demo_set(), "start")

    def open(self, path: str) -> None:
        self._switch(_read(path), "open")

    def new(self) -> None:
        self._switch(templates.new_set(), "new")

    def reload(self) -> None:
        self._disconnect()
        if process.quirks["unload-stops-recording"]:
            process.song.launcher.end_recordings()
        self._note("reload")
        self._connect()

    def save(self, path: str) -> None:
        song = process.song
        with _explained("save", path) as absolute:
            files.check_target(absolute)
            with song.launcher.takes.collected(absolute):
                files.save_set(song, absolute)
        song.file_path, song.foreign = absolute, False
        self._begin_recovery()
        self._note("save")

    def quit(self) -> None:
        self._leave()
        if self._recovery:
            self._recovery.end()
        self._note("quit")

    def midi(self, message: tuple[int, ...]) -> None:
        for script in self.scripts:
            if script.wants_midi_map:
                script.build_midi_map()
            script.receive_midi(message)

    def tick(self, now: float, display: bool = False) -> None:
        """Moves time on to `now`, in seconds, then gives scripts their turn."""
        seconds, process.now = now - process.now, now
        process.tick += 1
        if display:
            process.tick += -process.tick % TICKS_PER_DISPLAY
        song = process.song
        song.transport.advance(seconds)
        process.run_due_tasks()
        song.launcher.settle()
        song.launcher.takes.drop_spares()
        record_own_changes()
        watches.notify()
        run_timers(lambda name: name in process.hands or not (self._held_up(name) or process.quirks["timer-dead"]))
        for script in self.scripts:
            if not self._held_up(script.name):
                if script.wants_midi_map:
                    script.build_midi_map()
                if process.tick % TICKS_PER_DISPLAY == 0:
                    script.call("update_display")
        if self._recovery and not self._replaying:
            self._recovery.update(song)

    def _begin_recovery(self) -> None:
        self._replaying = False
        if self._recovery:
            self._recovery.begin(process.song)

    def _replay(self, last: Song) -> None:
        recovery.replay(process.song, last)
        self._replaying = False

    @staticmethod
    def _held_up(script: str) -> bool:
        return process.dialog is not None and process.quirks["dialogs-block"] and script not in process.hands

    def _switch(self, song: Song, event: str) -> None:
        self._leave()
        if process.quirks["slow-open"]:
            process.block(3.0)
        self._enter(song, event)

    def _leave(self) -> None:
        self._disconnect()
        process.song.launcher.takes.close()
        record_own_changes()
        process.song.bury()
        process.forget_set()

    def _enter(self, song: Song, event: str, replayed: Song | None = None) -> None:
        process.song = song
        song.transport, song.launcher = Transport(song), Launcher(song)
        song.awaken(None)
        process.revision += 1
        self._begin_recovery()
        if replayed and process.quirks["scripts-load-before-recovery"]:
            self._replaying = True
            process.later(partial(self._replay, replayed), 1.0)
        elif replayed:
            self._replay(replayed)
        self._note(event)
        self._connect()

    @staticmethod
    def _note(event: str) -> None:
        record_own_changes()
        tracks = [{"serial": track.serial, "name": track.label} for track in process.song.tracks]
        process.record.write(event, path=process.song.file_path, tracks=tracks)

    def _connect(self) -> None:
        for script in self.scripts:
            script.connect()
        for script in self.scripts:
            script.call("connect_script_instances", [each.instance for each in self.scripts if each.instance])
            script.call("refresh_state")

    def _disconnect(self) -> None:
        for script in self.scripts:
            script.disconnect()
