"""Waits for Live's late moves of the selection onto what a lease has added, and puts each one back."""

import time
from typing import Any, Callable, List, Tuple

from .focus import Focus

LINGER_SECONDS = 1.0  # the latest move on record came after 0.6 s

# A track that Live may yet select by itself, and the time until which it may.
Move = Tuple[Any, float]


class LateMoves:
    def __init__(self, song: Any, own: Callable[[], List[Any]]) -> None:
        self._focus = Focus(song)
        self._own = own
        self._expected: List[Move] = []
        self._added_to: List[Move] = []
        self._deadline = 0.0

    def begin(self) -> None:
        """After a write's steps, whose changes are not the producer's."""
        self._focus.glimpse(self._ours())

    def listen(self) -> None:
        self._focus.listen()

    def follow(self) -> None:
        self._focus.follow()

    def keep_producers_arms(self) -> bool:
        return self._focus.keep_producers_arms(self._ours())

    def put_back(self) -> None:
        self._focus.put_back(self._ours())

    def put_arms_back(self) -> None:
        self._focus.put_arms_back()

    def take_over(self, earlier: "LateMoves") -> None:
        self._expected += earlier._expected

    def added_to(self, track: Any) -> None:
        """Live makes a late move for each thing added. `expect` counts one for each track, so this notes the rest."""
        self._expected += [each for each in self._added_to if each[0] == track]
        self._added_to = [each for each in self._added_to if each[0] != track]
        self._added_to.append((track, time.monotonic() + LINGER_SECONDS))

    def expect(self) -> None:
        """Starts the wait, once the selection is back."""
        now = time.monotonic()
        self._deadline = now + LINGER_SECONDS
        moves = self._expected + [(track, self._deadline) for track in self._own()]
        # Even a move onto the track that is selected is awaited, as the producer may select another first.
        self._expected = [each for each in moves if each[1] > now]

    def awaited(self) -> bool:
        return bool(self._expected)

    def made(self) -> bool:
        """Whether Live has just made one. Any other move is the producer's. None is awaited once time is up."""
        if not self._focus.at_home() and self._focus.on([track for track, _ in self._expected]):
            return True
        if time.monotonic() >= self._deadline:
            self._expected = []
        else:
            self._focus.settle(self._ours())
        return False

    def take_back(self) -> None:
        """Puts back the move that was made, which is then no longer awaited even if that fails."""
        made = next((at for at, (track, _) in enumerate(self._expected) if self._focus.on([track])), 0)
        try:
            self.keep_producers_arms()
            self.put_back()
        finally:
            del self._expected[made]

    def end(self) -> None:
        self._focus.stop_listening()

    def _ours(self) -> List[Any]:
        return self._own() + [track for track, _ in self._expected]
