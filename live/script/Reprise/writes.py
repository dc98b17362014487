"""Runs each write at most once, and can always say whether it ran."""

import collections
import contextlib
import time
from typing import Dict, Optional

from . import facts, steps
from .browser import Browser
from .leases import Leases
from .objects import Objects
from .receipts import ReceiptLog
from .scope import Scope, Unchanged, undo_step
from .values import Json, describe

LONGEST_DEADLINE_SECONDS = 5.5  # the daemon's 5 s, and some slack for the two clocks' grain
FULL_RECEIPTS = 256


def _refusal(write_id: str, code: str, message: str) -> Json:
    return {"write": write_id, "outcome": "not_executed", "done": 0, "code": code, "message": message}


class Writes:
    def __init__(self, objects: Objects, log: ReceiptLog, leases: Leases, browser: Browser, epoch: str) -> None:
        self._objects = objects
        self._log = log
        self._leases = leases
        self._browser = browser
        self._epoch = epoch
        # Every write of this epoch stays in _seen; old ones only lose their read-back values.
        self._seen: Dict[str, Json] = {}
        self._recent: collections.deque[str] = collections.deque()

    def run(self, write: Json) -> Json:
        write_id = write["id"]
        if write_id in self._seen:
            return self._seen[write_id]
        receipt = self._admit(write)
        if receipt is None:
            # Should anything below fail unforeseen, this is what settling will find.
            self._seen[write_id] = {"write": write_id, "outcome": "unknown", "done": 0, "code": "failed"}
            receipt = self._perform(write)
        return self._keep(receipt)

    def settle(self, body: Json) -> Json:
        """Gives the receipt, or bars the write for good so that "it did not run" stays true."""
        write_id = body["write"]
        if write_id in self._seen:
            return self._seen[write_id]
        return self._keep(_refusal(write_id, "barred", "the write never reached Live, and now it never can"))

    def _keep(self, receipt: Json) -> Json:
        self._seen[receipt["write"]] = receipt
        self._log.try_append("receipt", {"receipt": receipt})
        self._recent.append(receipt["write"])
        if len(self._recent) > FULL_RECEIPTS:
            self._seen[self._recent.popleft()].pop("values", None)
        return receipt

    def _admit(self, write: Json) -> Optional[Json]:
        """Returns a refusal, or None once the write is on record as begun."""
        write_id = write["id"]
        if write["epoch"] != self._epoch:
            return _refusal(write_id, "epoch", "the write was planned for another Set")
        if not 0 <= write["deadline"] - time.monotonic() <= LONGEST_DEADLINE_SECONDS:
            return _refusal(write_id, "late", "the write reached Live after its deadline")
        try:
            steps.validate(write["steps"])
            for at, guard in enumerate(write.get("guards", ())):
                found = facts.read(self._objects, guard["of"], guard["fact"])
                if not facts.satisfies(found, guard):
                    return dict(_refusal(write_id, "guard", "a guard does not hold"), guard=at, found=found)
            lost = self._leases.not_held(write.get("holding", ()))
        except Exception as error:
            return _refusal(write_id, "failed", describe(error))
        if lost:
            return _refusal(write_id, "lease", "the lease that this write depends on has ended: " + lost)
        try:
            self._log.began(write_id)
        except OSError as error:
            return _refusal(write_id, "log", "the receipt log cannot be written: " + describe(error))
        return None

    def _perform(self, write: Json) -> Json:
        receipt: Json = {"write": write["id"], "outcome": "applied", "done": 0}
        scope = Scope(self._objects, self._leases, self._browser)
        specs = write.get("leases", ())
        with undo_step(self._objects.song):
            try:
                self._leases.open(specs)
                for step in write["steps"]:
                    steps.run(scope, step)
                    if scope.replaced is not None:
                        receipt.setdefault("replaced", {})[str(receipt["done"])] = scope.replaced
                    receipt["done"] += 1
            except Exception as error:
                untouched = isinstance(error, Unchanged) and receipt["done"] == 0
                receipt.update(
                    outcome="not_executed" if untouched else "partial",
                    code=getattr(error, "code", "failed"),
                    message=describe(error),
                )
            self._leases.begin(specs, scope.bound, receipt["outcome"])
        receipt["bound"] = scope.bound
        receipt["leases"] = self._leases.states([spec["id"] for spec in specs] + list(write.get("holding", ())))
        with contextlib.suppress(Exception):  # the steps ran, whatever can be read of them
            receipt["values"] = [
                facts.read(self._objects, scope.bound.get(each["of"], each["of"]), each["fact"])
                for each in write.get("read", ())
            ]
        return receipt
