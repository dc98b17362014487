"""One epoch: everything that lives from create_instance to disconnect."""

import contextlib
import json
import os
import time
from typing import Any, Callable, Dict, Iterator, Optional

import Live

from . import facts, formatting, observe, watching
from .browser import Browser
from .glance import Glance
from .leases import Leases
from .listing import ListingFile
from .midi import Midi
from .objects import Objects
from .receipts import ReceiptLog
from .requests import Read, Requests
from .values import Json
from .version import VERSION
from .wire import Wire
from .writes import Writes

LONGEST_REST_SECONDS = 1.0  # with nothing to do but forget what has grown old


class Instance:
    def __init__(self, host: Any, folder: str, config: Json) -> None:
        self._epoch = os.urandom(6).hex()
        self._song = host.song()
        self._objects = Objects(self._song, self._epoch)
        directory = os.path.join(config["home"], "live")
        os.makedirs(config["home"], mode=0o700, exist_ok=True)
        os.makedirs(directory, mode=0o700, exist_ok=True)
        self._announcement_path = os.path.join(directory, self._epoch + ".json")
        self._log = ReceiptLog(os.path.join(directory, self._epoch + ".log"))
        self._wire = Wire(os.urandom(16).hex())
        self._leases = Leases(self._objects, self._log, lambda: self._wire.notify("lease", None))
        self._listing = ListingFile(os.path.join(directory, self._epoch + ".listing"))
        self._watch_trace = ListingFile(os.path.join(directory, self._epoch + ".watching"))
        self._browser = Browser(self._listing)
        self._writes = Writes(self._objects, self._log, self._leases, self._browser, self._epoch)
        self.midi = Midi(host, self._wire.notify)
        reads: Dict[str, Callable[[Json], Read]] = {
            "outline": lambda body: observe.outline(self._objects, body),
            "track": lambda body: observe.track(self._objects, body),
        }
        self._requests = Requests(
            self._wire,
            at_once={
                "ping": Glance(self._song).answer,
                "write": self._writes.run,
                "settle": self._writes.settle,
                "leases": self._leases.report,
                "midi": self.midi.set_up,
            },
            sliced={
                **reads,
                "watch": lambda body: watching.metered(reads, self._watch_trace, body),
                "facts": self._facts,
                "format": lambda body: formatting.texts(self._objects, body),
                "browse": self._browser.walk,
                "find": self._browser.find,
            },
        )
        application = Live.Application.get_application()
        self._announcement: Dict[str, Any] = {
            "epoch": self._epoch,
            "pid": os.getpid(),
            "announcedAt": time.time(),
            "secret": self._wire.secret,
            "version": VERSION,
            "scriptPath": folder,
            "label": config.get("label", ""),
            "liveVersion": [
                application.get_major_version(),
                application.get_minor_version(),
                application.get_bugfix_version(),
            ],
            "edition": application.get_variant() if hasattr(application, "get_variant") else "",
        }
        self._announced_port: Optional[int] = None
        self._path = facts.file_path(self._song)
        self._next_tick = 0.0

    def idle(self) -> bool:
        """Whether this tick can be left out."""
        now = time.monotonic()
        self.midi.tick(now)
        return now < self._next_tick and self._song.file_path == self._path and self._requests.none_waiting(now)

    def tick(self) -> None:
        self._next_tick = 0.0
        # Leases go first, so that no request can starve the clean-up.
        try:
            self._leases.tick()
            self._leases.review_marks()
        finally:
            self._follow_path()
            self._announce()
            self._browser.tick()
            self._requests.tick()
            self._listing.clear()
            self._watch_trace.clear()
        self._leases.review_marks()  # a write may just have put a value right
        if not self._leases.any_open() and not self._requests.any_unanswered():
            self._next_tick = time.monotonic() + LONGEST_REST_SECONDS

    def close(self) -> None:
        try:
            self._follow_path()
            self._leases.close()
        finally:
            self.midi.close()
            self._wire.close()
            self._log.close()
            self._listing.remove()
            self._watch_trace.remove()
            with contextlib.suppress(OSError):
                os.remove(self._announcement_path)

    def _announce(self) -> None:
        port = self._wire.bind()
        if port == self._announced_port:
            return
        draft = self._announcement_path + ".tmp"
        descriptor = os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600)
        with open(descriptor, "w", encoding="utf-8") as file:
            json.dump(dict(self._announcement, port=port), file)
        os.replace(draft, self._announcement_path)
        self._announced_port = port

    def _follow_path(self) -> None:
        # file_path has no listener, and a Save As must be on record even with no daemon.
        # Reads fail while the Save panel is open, and once the Set has closed.
        try:
            path = facts.file_path(self._song)
            if path == self._path:
                return
            move = {"from": self._path, "to": path, "tag": facts.tag(self._song)}
        except (RuntimeError, TypeError):
            return
        if self._log.try_append("path", move):
            self._path = path

    def _facts(self, body: Json) -> Iterator[Any]:
        values = []
        for each in body["facts"]:
            values.append(facts.read(self._objects, each["of"], each["fact"]))
            yield None
        yield {"values": values}
