"""The values that one lease has set for the time being, and owes back."""

from typing import Dict, List, Tuple

from . import facts, marks
from .objects import Objects, kind_of
from .values import Json


class Holds:
    def __init__(self, objects: Objects, lease_id: str) -> None:
        self._objects = objects
        self._lease_id = lease_id
        self._held: Dict[Tuple[str, str], Json] = {}
        self._let_go: List[Json] = []
        self._put_back: List[Json] = []
        self._tags: Dict[str, str] = {}

    def hold(self, of: str, fact: str, before: object, written: object) -> None:
        now = facts.read(self._objects, of, fact)
        back = self._held.get((of, fact), {"back": before})["back"]
        # Live rounds some values, and shows others only on a later tick.
        held = written if now == before else now
        self._held.pop((of, fact), None)
        if held != back:
            self.remember_tag(of)
            name = facts.read(self._objects, of, "name") if kind_of(of) == "track" else ""
            self._held[(of, fact)] = {
                "of": of, "fact": fact, "held": held, "back": back, "seen": now == held,
                "name": name, "tag": self._tags.get(of, ""),
            }  # fmt: skip
        self._mark()

    def drop(self, of: str, fact: str) -> None:
        if (of, fact) in self._held:
            self._let_go.append(self._held.pop((of, fact)))
            self._mark()

    def any_let_go(self) -> bool:
        return bool(self._let_go)

    def watch(self) -> None:
        """Lets go of each value that the producer has changed."""
        for (of, fact), hold in list(self._held.items()):
            now = facts.read(self._objects, self.successor(of), fact)
            if now == hold["held"]:
                hold["seen"] = True
            elif now is not None and (hold["seen"] or now != hold["back"]):  # a read that fails shows no change
                self.drop(of, fact)

    def latest_first(self) -> List[Json]:
        return list(self._held.values())[::-1]

    def recorded(self, hold: Json) -> bool:
        """Whether Live would write the putting back of a value into the song, as automation."""
        automatable = hold["fact"].partition(":")[0] in facts.AUTOMATABLE
        return automatable and facts.read(self._objects, "song", "records_automation") is True

    def any_recorded(self) -> bool:
        return any(self.recorded(hold) for hold in self._held.values())

    def put_back(self, hold: Json) -> None:
        """Raises, and goes on holding it, if it cannot."""
        of, fact = self.successor(hold["of"]), hold["fact"]
        now = facts.read(self._objects, of, fact)
        if now is None:
            raise RuntimeError("Live would not say what it is now")
        if self.recorded(hold):
            raise RuntimeError("Live is recording automation")
        if now == hold["held"] or not hold["seen"]:
            facts.write(self._objects, of, fact, hold["back"])
            # Live can ignore this, as on a track whose input has been deleted.
            if fact == "arm" and facts.read(self._objects, of, "arm") != hold["back"]:
                raise RuntimeError("Live ignored the change")
        self._put_back.append(self._held.pop((hold["of"], fact)))
        self._mark()

    def report(self) -> Json:
        return {
            "holds": [dict(each) for each in self._held.values()],
            "letGo": list(self._let_go),
            "putBack": list(self._put_back),
        }

    def remember_tag(self, of: str) -> None:
        if kind_of(of) == "track":
            value = facts.read(self._objects, of, "tag")
            if isinstance(value, str) and value and len(facts.read(self._objects, "song", "tagged:" + value)) == 1:
                self._tags[of] = value

    def successor(self, of: str) -> str:
        """Moving a track may make it a new object; its tag, if unique, still names it."""
        if of in self._tags and facts.read(self._objects, of, "exists") == facts.GONE:
            found = facts.read(self._objects, "song", "tagged:" + self._tags[of])
            if isinstance(found, list) and len(found) == 1:
                return str(found[0])
        return of

    def successors(self) -> Dict[str, str]:
        return {of: self.successor(of) for of in self._tags}

    def _mark(self) -> None:
        marks.put(self._objects.song, self._lease_id, self._held.values())
