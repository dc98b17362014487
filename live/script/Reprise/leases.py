"""The leases of this epoch: moves each along, and puts every change on record."""

import collections
import contextlib
from typing import Any, Callable, Dict, Iterable, List, Optional

from . import facts, marks, steps
from .lease import Lease
from .objects import Objects
from .receipts import ReceiptLog
from .scope import Leaseholder, Scope, undo_step
from .values import Json, describe

ENDED_KEPT = 256


class Leases(Leaseholder):
    def __init__(self, objects: Objects, log: ReceiptLog, changed: Callable[[], None]) -> None:
        self._objects = objects
        self._log = log
        self._changed = changed
        self._open: Dict[str, Lease] = {}
        self._reports: collections.OrderedDict[str, Json] = collections.OrderedDict()
        self._serial = 0
        self._marks_left = True

    def any_open(self) -> bool:
        return bool(self._open)

    def not_held(self, ids: Iterable[str]) -> str:
        """Why the first of these leases is no longer held, or nothing if they all are."""
        for each in ids:
            if each not in self._open or self._open[each].state != "holding":
                return str(self._reports.get(each, {}).get("reason") or "unknown")
        return ""

    def open(self, specs: Iterable[Json]) -> None:
        """Before a write's steps, so that whatever part of them runs is cleaned up."""
        for spec in specs:
            if spec["id"] not in self._open:
                self._open[spec["id"]] = Lease(self._objects, spec, self._run)

    def wrote(self, lease_id: Optional[str], of: str, fact: str, before: Any, value: Any) -> None:
        """A value written under a lease is owed back. Any other lease on it lets go, unless Live ignores the write."""
        for lease in self._open.values():
            if lease.id == lease_id:
                lease.holds.hold(of, fact, before, value)
            elif before == value or facts.read(self._objects, of, fact) != before:
                lease.holds.drop(of, fact)

    def added_to(self, track: Any) -> None:
        for lease in self._open.values():
            lease.added_to(track)

    def begin(self, specs: Iterable[Json], bound: Dict[str, str], outcome: str) -> None:
        """After a write's steps, and inside its undo bracket."""
        for spec in specs:
            lease = self._open.get(spec["id"])
            if lease is None:
                continue
            if outcome == "not_executed":
                if lease.id not in self._reports:
                    del self._open[lease.id]
                continue
            for earlier in self._open.values():
                lease.take_over(earlier)
            lease.begin(spec, bound)
            reason = lease.first_look() if outcome == "applied" else "failed"
            if reason:
                self._stop(lease, reason)
        for lease in list(self._open.values()):
            self._record(lease)

    def end(self, lease_id: str, reason: str) -> None:
        if lease_id in self._open:
            self._stop(self._open[lease_id], reason)

    def tick(self) -> None:
        for lease in list(self._open.values()):
            try:
                self._advance(lease)
            except Exception as error:
                # What cannot be watched cannot be held.
                with undo_step(self._objects.song):
                    self._wind_up(lease, "failed", "could not watch the Set: " + describe(error))
            self._record(lease)

    def review_marks(self) -> None:
        if self._marks_left:
            with contextlib.suppress(RuntimeError, TypeError):  # the next tick tries again
                self._marks_left = marks.review(self._objects, self._open)

    def close(self) -> None:
        """There is no later tick, so nothing is waited for."""
        for lease in list(self._open.values()):
            with undo_step(self._objects.song):
                self._wind_up(lease, "unloaded", "")
            self._record(lease)

    def report(self, body: Json) -> Json:
        for each in body["ids"]:
            if body.get("attending") and each in self._open:
                self._open[each].attend()
        return {"leases": self.states(body["ids"])}

    def states(self, ids: Iterable[str]) -> List[Json]:
        return [self._reports[each] for each in dict.fromkeys(ids) if each in self._reports]

    def _advance(self, lease: Lease) -> None:
        song = self._objects.song
        if lease.state == "holding":
            reason = lease.due()
            if reason:
                with undo_step(song):
                    self._stop(lease, reason)
        elif lease.state == "stopping":
            if lease.quiet():
                with undo_step(song):
                    lease.finish()
        elif lease.state == "lingering":
            lease.linger()

    def _stop(self, lease: Lease, reason: str) -> None:
        if lease.state == "holding":
            lease.stop(reason)
            self._record(lease)
            if lease.quiet():
                lease.finish()

    def _wind_up(self, lease: Lease, reason: str, error: str) -> None:
        try:
            if lease.state == "holding":
                lease.stop(reason)
            if lease.state == "stopping":
                lease.finish(last_chance=True)
            lease.abandon()
        except Exception as failure:
            error = "could not clean up: " + describe(failure)
        lease.end(error)

    def _run(self, step: Json) -> None:
        steps.run(Scope(self._objects, self), step)

    def _record(self, lease: Lease) -> None:
        report = lease.report()
        last = self._reports.get(lease.id, {})
        if dict(report, serial=last.get("serial")) != last:
            self._serial += 1
            report["serial"] = self._serial
            self._reports[lease.id] = report
            self._reports.move_to_end(lease.id)
            self._log.try_append("lease", {"lease": report})
            self._changed()
        if lease.state == "ended":
            self._open.pop(lease.id, None)
            self._marks_left |= bool(report["holds"])
            if len(self._reports) > ENDED_KEPT + len(self._open):
                del self._reports[next(each for each in self._reports if each not in self._open)]
