"""The simulator inside a Python test, with a clock that moves only by hand.

Put the folder that holds `livesim` on the path, then:

    from livesim import producer
    from livesim.stepped import Stepped

    with Stepped(scripts=[folder], quirks=["slow-ticks"]) as live:
        live.song.tracks[1].clip_slots[0].fire()  # the test itself is the hand; `import Live` works
        live.tick()                               # 10 ms: Timers, and update_display on every tenth
        live.advance(2.0)                         # 200 ticks
        live.stall(5.0)                           # time passes with no tick
        live.instance("Reprise")                  # what create_instance returned
        live.host.reload()                        # also open(path), save(path), new() and midi(bytes)
        producer.freeze("Bass")

`live.now` is the simulated time in seconds; patch a script's own clock with it. `live.log` holds
what would be in Log.txt, a script's exceptions included. A crash of Live raises `Crashed`.
An interpreter runs one at a time.
"""

from __future__ import annotations

from typing import Any, Iterable, NoReturn

from .api.binding import wrap
from .host import Host
from .process import TICK_SECONDS, process


class Crashed(BaseException):
    """No `except Exception` in a script can survive it."""


def _crash() -> NoReturn:
    raise Crashed


class Stepped:
    def __init__(
        self,
        scripts: Iterable[str] = (),
        quirks: Iterable[str] = (),
        path: str | None = None,
        record: str | None = None,
        recovery: str | None = None,
    ) -> None:
        self.host = Host(scripts, quirks, record)
        self.log: list[str] = []
        self.now = 0.0
        process.block, process.die, process.log = self.stall, _crash, self.log.append
        process.hands.add("")
        self.host.start(path, recovery)

    @property
    def song(self) -> Any:
        return wrap(process.song)

    def instance(self, script: str) -> Any:
        return next(each.instance for each in self.host.scripts if each.name == script)

    def tick(self, count: int = 1) -> None:
        for _ in range(count):
            self.now += TICK_SECONDS
            self.host.tick(self.now)
        process.callback += 1
        process.in_this_callback.clear()

    def advance(self, seconds: float) -> None:
        self.tick(round(seconds / TICK_SECONDS))

    def stall(self, seconds: float) -> None:
        self.now += seconds

    def close(self) -> None:
        self.host.quit()
        process.record.close()

    def __enter__(self) -> Stepped:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
