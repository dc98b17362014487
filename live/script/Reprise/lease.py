"""One lease: clean-up that the script owes, whether or not a daemon is there.

holding    until its deadline, a condition that stops holding, `end_lease` or disconnect
stopping   `cleanup` has run; waits for `quiet` to read back, then runs `after` and puts values back,
           but none that Live would record as automation until that recording ends
lingering  waits for Live's own late move of the selection, to put that back too
ended
"""

import contextlib
import time
from typing import Any, Callable, Dict, Iterator, List, Optional, Set, Tuple

from . import facts
from .focus import set_to_arm_on_selection
from .holds import Holds
from .lingering import LateMoves
from .objects import Objects, Stale
from .scope import Unchanged, undo_step
from .values import Json, describe

QUIET_SECONDS = 3.0
DELETION_GAP_SECONDS = 0.05  # deleting several tracks in one tick has crashed Live
LONGEST_TICK_SECONDS = 0.25  # a longer gap is a stall, during which no daemon could be heard


def _rebound(value: Any, bound: Dict[str, str]) -> Any:
    """A copy of a spec with each `of` that names a new object replaced by its id."""
    if isinstance(value, list):
        return [_rebound(each, bound) for each in value]
    if not isinstance(value, dict):
        return value
    return {key: bound.get(each, each) if key == "of" else _rebound(each, bound) for key, each in value.items()}


class Lease:
    def __init__(self, objects: Objects, spec: Json, run: Callable[[Json], None]) -> None:
        self.id = spec["id"]
        self.state = "holding"
        self._objects = objects
        self._run = run
        self._spec: Json = {}
        self._moves = LateMoves(objects.song, self._own) if spec.get("focus") else None
        self.holds = Holds(objects, self.id)
        # What the clean-up has already failed to change. It stays held, and is reported once.
        self._stuck: List[Tuple[str, str]] = []
        self._notes: List[Any] = []
        # The id of the first clip seen on each track whose take is noted, and the notes whose take has been replaced.
        self._takes: Dict[str, str] = {}
        self._replaced: Set[int] = set()
        self._errors: List[str] = []
        self._reason = ""
        # The steps of `after` that are left, once they have begun.
        self._after: Optional[List[Json]] = None
        self._next_deletion = 0.0
        # Whether only values that Live would record as automation are left to put back.
        self._postponed = False
        self._deadline = 0.0
        self._looked = 0.0
        self._alone = 0.0
        self._started_at: Optional[float] = None
        self._ended_at: Optional[float] = None

    def begin(self, spec: Json, bound: Dict[str, str]) -> None:
        """Takes on the terms of a write whose steps have just run. A later write replaces them."""
        self._spec = _rebound(spec, bound)
        self._started_at = None if "start" in spec else time.time()
        self._deadline = time.monotonic() + spec["startWithin" if "start" in spec else "seconds"]
        self.attend()
        self._forget_notes()
        conditions = [check for step in self._spec.get("after", ()) for check in step.get("if", ())]
        for check in (*self._spec.get("while", ()), *conditions):
            if check.get("stays"):
                check["is"] = facts.read(self._objects, check["of"], check["fact"])
        for step in (*self._spec.get("cleanup", ()), *self._spec.get("after", ())):
            self.holds.remember_tag(step.get("of", ""))
        if self._moves is not None:
            self._moves.begin()
            if spec.get("keepArms"):
                self._moves.listen()

    def first_look(self) -> str:
        """Returns the reason to end in the write's own callback, if there is one.

        Live's late move can be counted only once the selection is back, so a load that shows at once ends
        its lease at once. One that does not needs its track selected for seconds, but not armed.
        """
        if not self._spec["seconds"]:
            return "done"
        reason = ""
        if self._spec.get("keepArms"):
            with self._noting("read the Set"):
                reason = self._broken()
            if not reason:
                self._put_arms_back()
        return reason

    def attend(self) -> None:
        """Notes that the operation that took out the lease is still running."""
        self._looked, self._alone = time.monotonic(), 0.0

    def take_over(self, earlier: "Lease") -> None:
        """A lingering lease would take this one's selecting for Live's late move, so this one watches for both."""
        if self._moves is not None and earlier._moves is not None and earlier.state == "lingering":
            self._moves.take_over(earlier._moves)
            earlier.end()

    def added_to(self, track: Any) -> None:
        if self._moves is not None and self.state == "holding":
            self._moves.added_to(track)

    def report(self) -> Json:
        return {
            "id": self.id,
            "state": self.state,
            "reason": self._reason,
            "errors": list(self._errors),
            **self.holds.report(),
            "notes": list(self._notes),
            "startedAt": self._started_at,
            "endedAt": self._ended_at,
        }

    def due(self) -> str:
        """Looks at Live and returns the reason to end now, if there is one."""
        self._watch()
        spec = self._spec
        if self._started_at is None and facts.holds(self._objects, spec["start"]):
            self._started_at, self._deadline = time.time(), time.monotonic() + spec["seconds"]
            self._forget_notes()  # what held only during the wait is no part of the take
            self._watch()
        reason = self._broken()
        if reason:
            return reason
        if self._keep_producers_arms():
            with undo_step(self._objects.song):
                self._put_arms_back()
        if spec.get("strict") and self.holds.any_let_go():
            return "changed"
        now = time.monotonic()
        if now >= self._deadline:
            return "never_started" if self._started_at is None else "deadline"
        self._looked, self._alone = now, self._alone + min(now - self._looked, LONGEST_TICK_SECONDS)
        return "unattended" if 0 < spec.get("attended", 0) <= self._alone else ""

    def stop(self, reason: str) -> None:
        self.state, self._reason = "stopping", reason
        self._deadline = time.monotonic() + QUIET_SECONDS
        with self._noting("read the Set"):
            self._watch()
            self._keep_producers_arms()
        for step in self._spec.get("cleanup", ()):
            self._clean_up(step)

    def quiet(self) -> bool:
        """Whether the clean-up has read back, or has had all the time that it gets."""
        self._watch()
        if self._after is not None:
            return not (self._postponed and self.holds.any_recorded())
        waiting = [each for each in self._spec.get("quiet", ()) if not self._settled(each)]
        if waiting and time.monotonic() < self._deadline:
            return False
        self._errors += [each["reason"] for each in waiting]
        self._stuck = [(each["of"], each["fact"]) for each in waiting]
        return True

    def finish(self, last_chance: bool = False) -> None:
        """Stays `stopping` while a track waits its turn to be deleted, or a value for a recording to end.

        With no later tick to come, they are left.
        """
        if not self._run_after(last_chance):
            return
        for hold in self.holds.latest_first():
            if (hold["of"], hold["fact"]) not in self._stuck and (last_chance or not self.holds.recorded(hold)):
                with self._noting("put back the {} of '{}'".format(hold["fact"], hold["name"] or "the Set")):
                    self.holds.put_back(hold)
        self._postponed = not last_chance and self.holds.any_recorded()
        if self._postponed:
            return
        self.state = "lingering"
        if self._moves is not None:
            with self._noting("put the selection and the arms back"):
                self._moves.put_back()
            with self._noting("watch the selection and the arms"):
                self._moves.listen()
                self._moves.follow()
            self._moves.expect()
        self._end_unless_awaiting()

    def linger(self) -> None:
        """Puts back a late move if Live has just made one. Ends the lease once there is none to wait for."""
        if self._moves is not None and self._moves.made():
            with undo_step(self._objects.song), self._noting("put the selection and the arms back"):
                self._moves.take_back()
        self._end_unless_awaiting()

    def abandon(self) -> None:
        """No one will be there for a late move. A selection does no harm, but an arm must be told of."""
        if self.state == "lingering" and set_to_arm_on_selection():
            self._errors.append("the script stopped before Live had selected the new track, which may now be armed")

    def end(self, error: str = "") -> None:
        self.state, self._ended_at = "ended", time.time()
        if error:
            self._errors.append(error)
        if self._moves is not None:
            self._moves.end()

    def _broken(self) -> str:
        for check in self._spec.get("while", ()):
            if (self._started_at is not None or not check.get("onceStarted")) and not facts.holds(self._objects, check):
                return str(check["reason"])
        return ""

    def _end_unless_awaiting(self) -> None:
        if self._moves is None or not self._moves.awaited():
            self.end()

    def _keep_producers_arms(self) -> bool:
        return self._moves is not None and bool(self._spec.get("keepArms")) and self._moves.keep_producers_arms()

    def _put_arms_back(self) -> None:
        if self._moves is not None:
            with self._noting("put the arms back"):
                self._moves.put_arms_back()

    def _own(self) -> List[Any]:
        found = []
        for each in self._spec.get("focus", ()):
            with contextlib.suppress(Stale):
                found.append(self._objects.find(each["of"]))
        return found

    def _forget_notes(self) -> None:
        self._notes, self._takes, self._replaced = [None] * len(self._spec.get("notes", ())), {}, set()

    def _watch(self) -> None:
        """Lets go of each value that the producer has changed, and keeps the notes fresh."""
        self.holds.watch()
        for at, note in enumerate(self._spec.get("notes", ())):
            of = self.holds.successor(note["of"])
            now = facts.read(self._objects, of, note["fact"])
            if now is None or now == facts.GONE:
                continue
            # A clip that the producer puts in a take's place is not the take. A moved track may give it a new id.
            if note["fact"] == "take" and self._takes.setdefault(of, now["clipId"]) != now["clipId"]:
                self._replaced.add(at)
            if at not in self._replaced:
                self._notes[at] = now

    def _settled(self, check: Json) -> bool:
        found = facts.read(self._objects, self.holds.successor(check["of"]), check["fact"])
        return found == facts.GONE or facts.satisfies(found, check)

    def _run_after(self, last_chance: bool) -> bool:
        if self._after is None:
            self._after = list(self._spec.get("after", ()))
        while self._after:
            early = self._after[0]["verb"] == "delete_track" and time.monotonic() < self._next_deletion
            if early and not last_chance:
                return False
            step, tracks = self._after.pop(0), facts.read(self._objects, "song", "track_count")
            if not early:
                self._clean_up(step)
            if facts.read(self._objects, "song", "track_count") != tracks:
                self._next_deletion = time.monotonic() + DELETION_GAP_SECONDS
        return True

    def _clean_up(self, step: Json) -> None:
        with self._noting(step.get("purpose") or step["verb"]):
            try:
                self._run(_rebound(step, self.holds.successors()))
            except Unchanged as refusal:
                if refusal.code != "stale":  # a deleted track needs no clean-up
                    raise

    @contextlib.contextmanager
    def _noting(self, purpose: str) -> Iterator[None]:
        """One failure must not keep the rest of the clean-up from running."""
        try:
            yield
        except Exception as error:
            failure = f"could not {purpose}: {describe(error)}"
            if failure not in self._errors:
                self._errors.append(failure)
