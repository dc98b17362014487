"""Puts back what Live changes by itself when a track or a device is added.

Live selects the new track, now or on a later tick, and unfolds its group. With some
preferences the arm follows the selection, and a first instrument arms its track and
disarms all others.
"""

from typing import Any, List, Tuple

from .objects import alive

SELECTION_TRIES = 3  # setting the selection has been seen to fail silently


def select(song: Any, track: Any) -> bool:
    for _ in range(SELECTION_TRIES):
        if song.view.selected_track == track:
            break
        song.view.selected_track = track
    return bool(song.view.selected_track == track)


class Focus:
    def __init__(self, song: Any) -> None:
        self._song = song
        self._track = song.view.selected_track
        self._arms: List[Tuple[Any, bool, bool]] = []
        self._folded: List[Any] = []
        self._clip: Any = None
        self._live_arms = False
        self._glimpse: Tuple[Any, List[Tuple[bool, bool]]] = (None, [])
        self.remember()

    def remember(self) -> None:
        """Takes the arms, folds and open clip as they are now to be the producer's wish."""
        tracks = list(self._song.tracks)
        self._arms = [(each, bool(each.arm), bool(each.implicit_arm)) for each in tracks if each.can_be_armed]
        self._folded = [each for each in tracks if each.is_foldable and each.fold_state]
        self._clip = self._song.view.detail_clip
        self.glimpse()

    def glimpse(self) -> None:
        """Notes the arms as they are, so that `heed` can tell what has changed since."""
        now = [(bool(t.arm), bool(t.implicit_arm)) if alive(t) else (False, False) for t, _, _ in self._arms]
        self._glimpse = (self._song.view.selected_track, now)

    def heed(self, ours: List[Any], loaded: bool = False) -> None:
        """Takes each arm that has changed since the last glimpse to be the producer's wish, unless it may be Live's.

        When Live selects one of our tracks or has `loaded` a sound, it may arm that track and disarm the rest.
        It arms no other, and disarms none without arming ours. But the default track may have disarmed ours
        again by now, so it is enough that Live has been seen to arm it before.
        """
        earlier = self._glimpse
        self.glimpse()
        stirred = loaded or (earlier[0] != self._glimpse[0] and self.on(ours))
        armed = [each for each in ours if stirred and alive(each) and each.can_be_armed and each.arm]
        for at, (then, now) in enumerate(zip(earlier[1], self._glimpse[1])):
            track, arm, implicit = self._arms[at]
            by_live = any(track == each for each in armed) if now[0] else bool(armed) or (stirred and self._live_arms)
            if now[0] != then[0] and not by_live:
                arm = now[0]
            if now[1] != then[1] and not stirred:
                implicit = now[1]
            self._arms[at] = (track, arm, implicit)

    def heed_late_move(self, ours: List[Any]) -> None:
        """Is `heed` for when Live has just selected one of our tracks, and goes back home.

        If that does not arm the track there, arms do not follow the selection, so all changes were the producer's.
        """
        home, before = self._track, self._glimpse[1]
        telling = not self._live_arms and alive(home) and home.can_be_armed and not home.arm
        self.heed(ours)
        if telling and select(self._song, home) and not home.arm:
            # Push's implicit arm follows the selection whatever the preference, so the first verdict on it stands.
            self._arms = [
                (track, bool(track.arm) if alive(track) and bool(track.arm) != was else arm, implicit)
                for (track, arm, implicit), (was, _) in zip(self._arms, before)
            ]

    def at_home(self) -> bool:
        return bool(self._song.view.selected_track == self._track)

    def on(self, ours: List[Any]) -> bool:
        return any(self._song.view.selected_track == each for each in ours if alive(each))

    def put_back(self, ours: List[Any]) -> None:
        """Call only when it is Live, not the producer, that has just moved things."""
        view = self._song.view
        self._live_arms |= any(alive(each) and each.can_be_armed and each.arm for each in ours)
        if alive(self._track) and self.on(ours) and not select(self._song, self._track):
            raise RuntimeError("Live would not select the track that was selected before")
        if alive(self._clip) and view.detail_clip != self._clip and self.at_home():
            view.detail_clip = self._clip
        known = [each for each in self._arms if alive(each[0])]
        added = [(t, False, False) for t in ours if alive(t) and t.can_be_armed and all(t != k[0] for k in known)]
        for track, arm, implicit in added + known:
            if bool(track.arm) != arm:
                track.arm = arm
            if bool(track.implicit_arm) != implicit:
                track.implicit_arm = implicit
        for group in self._folded:
            if alive(group) and not group.fold_state:
                group.fold_state = 1
        self._arms += added
        self.glimpse()
