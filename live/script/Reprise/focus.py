"""Puts back what Live changes by itself when a track or a device is added.

Live selects the new track, now or on a later tick, and unfolds its group. With some
preferences the arm follows the selection, and a first instrument arms its track and
disarms all others.
"""

import contextlib
from typing import Any, Iterator, List, NamedTuple, Optional, Tuple

import Live

from . import takes
from .facts import INSTRUMENT
from .objects import alive

SELECTION_TRIES = 3  # setting the selection has been seen to fail silently


def _groups_of(track: Any) -> List[Any]:
    """The groups that hold a track, the outermost first."""
    return [*_groups_of(track.group_track), track.group_track] if track.is_grouped else []


def reveal(track: Any) -> None:
    """Live refuses to select a track that a folded group hides. `Focus.put_back` folds it again."""
    for group in _groups_of(track):
        if group.fold_state:
            group.fold_state = 0


def select(song: Any, track: Any) -> bool:
    reveal(track)
    for _ in range(SELECTION_TRIES):
        if song.view.selected_track == track:
            break
        song.view.selected_track = track
    return bool(song.view.selected_track == track)


def _armed(track: Any) -> bool:
    return alive(track) and bool(track.can_be_armed and track.arm)


def would_not_arm(track: Any, arm: bool) -> str:
    return 'Live would not {} "{}"'.format("arm" if arm else "disarm", track.name)


def set_to_arm_on_selection() -> bool:
    return bool(Live.Application.get_application().has_option("EnableArmOnSelection"))


def _arm_follows_selection(song: Any) -> bool:
    """Tries it on the selected track, and leaves all as it was. The producer cannot come between, within a callback."""
    track = song.view.selected_track
    if not track.can_be_armed:
        return False
    if takes.recording(song):
        # A moment's disarming could end a take, so this goes by Live's word for the option.
        return set_to_arm_on_selection()
    arms = [(each, bool(each.arm)) for each in song.tracks if each.can_be_armed]
    try:
        if track.arm:
            track.arm = False
        select(song, song.master_track)
        select(song, track)
        return bool(track.arm)
    finally:
        for each, arm in arms:
            if bool(each.arm) != arm:
                each.arm = arm


def _arm_leads_selection(song: Any, armed_before: List[Any]) -> bool:
    """Whether Live arms a track, and says so, before it selects it.

    While Live records that cannot be tried, and all there is to go by is whether the selected track was armed first.
    """
    track, early = song.view.selected_track, []
    if not track.can_be_armed:
        return False
    if takes.recording(song):
        return track in armed_before and set_to_arm_on_selection()

    def heard() -> None:
        early.append(track.arm and song.view.selected_track != track)

    track.add_arm_listener(heard)
    try:
        return _arm_follows_selection(song) and any(early)
    finally:
        track.remove_arm_listener(heard)


def _bare(tracks: List[Any]) -> List[Any]:
    return [each for each in tracks if alive(each) and all(device.type != INSTRUMENT for device in each.devices)]


class Glimpse(NamedTuple):
    ours: List[Any]
    selected: Any
    # Arm and implicit arm, for each track that the focus knows.
    arms: List[Tuple[bool, bool]]
    # Those of our tracks that have no instrument.
    bare: List[Any]


class Focus:
    def __init__(self, song: Any) -> None:
        self._song = song
        self._track = song.view.selected_track
        self._arms: List[Tuple[Any, bool, bool]] = []
        self._folded: List[Any] = []
        self._clip: Any = None
        self._glimpse = Glimpse([], None, [], [])
        self._listened: List[Any] = []
        self._following = False
        # The last glimpse and the wishes, as they were before a listener changed them.
        self._before_heard: Optional[Tuple[Glimpse, List[Tuple[Any, bool, bool]]]] = None
        self._acting = False
        self.remember([])

    def remember(self, ours: List[Any]) -> None:
        """Takes the arms, folds and open clip as they are now to be the producer's wish."""
        tracks = list(self._song.tracks)
        self._arms = [(each, bool(each.arm), bool(each.implicit_arm)) for each in tracks if each.can_be_armed]
        self._folded = [each for each in tracks if each.is_foldable and each.fold_state]
        self._clip = self._song.view.detail_clip
        self.glimpse(ours)

    def glimpse(self, ours: List[Any]) -> None:
        """Notes how things are, so that `keep_producers_arms` can tell what has changed since."""
        arms = [(bool(t.arm), bool(t.implicit_arm)) if alive(t) else (False, False) for t, _, _ in self._arms]
        self._glimpse = Glimpse(ours, self._song.view.selected_track, arms, _bare(ours))
        self._before_heard = None

    def listen(self) -> None:
        """Only a listener can tell a click that comes just before Live's move from the same change by that move."""
        for track, _, _ in self._arms:
            if alive(track) and not track.arm_has_listener(self._arm_changed):
                track.add_arm_listener(self._arm_changed)
                self._listened.append(track)

    def follow(self) -> None:
        """From now on, a track that the producer selects is the one to go back to, even if Live moves on at once."""
        self._song.view.add_selected_track_listener(self._selection_changed)
        self._following = True
        self._selection_changed()

    def settle(self, ours: List[Any]) -> None:
        """Takes the selection too to be the producer's wish."""
        self._track = self._song.view.selected_track
        self.remember(ours)

    def _selection_changed(self) -> None:
        with contextlib.suppress(Exception):  # the next tick looks again
            if not (self._acting or self.at_home() or self.on(self._glimpse.ours)):
                self.settle(self._glimpse.ours)

    def stop_listening(self) -> None:
        while self._listened:
            with contextlib.suppress(RuntimeError, TypeError):  # a deleted track has no listeners
                self._listened.pop().remove_arm_listener(self._arm_changed)
        if self._following:
            self._following = False
            with contextlib.suppress(RuntimeError, TypeError):  # nor has a Set that is closed
                self._song.view.remove_selected_track_listener(self._selection_changed)

    def _arm_changed(self) -> None:
        # With no cause of Live's own arming in sight this only reads, as a listener must.
        # `keep_producers_arms` sees to a late cause.
        with contextlib.suppress(Exception):  # the next tick looks again
            last = self._glimpse
            if not self._acting and self._song.view.selected_track == last.selected and _bare(last.bare) == last.bare:
                before, armed = self._before_heard or (last, list(self._arms)), self._glimpsed_armed()
                self.keep_producers_arms(last.ours)
                # Live arms no track but ours, so any other arm is the producer's for certain.
                if all(each in armed or each in last.ours for each in self._glimpsed_armed()):
                    self._before_heard = before

    @contextlib.contextmanager
    def _unheard(self) -> Iterator[None]:
        self._acting = True
        try:
            yield
        finally:
            self._acting = False

    def keep_producers_arms(self, ours: List[Any]) -> bool:
        """Takes each arm that has changed since the last glimpse to be the producer's wish, unless it is Live's doing.

        Live arms one of our tracks, and disarms the rest, when that gets its first instrument, or when
        it is selected and the arm follows the selection. It changes no arm for any other reason,
        and selects no track but ours. Returns whether it has moved any.
        """
        if self._before_heard and self._song.view.selected_track != self._glimpse.selected and self.on(ours):
            with self._unheard():
                if _arm_leads_selection(self._song, self._glimpsed_armed()):  # so what the listener heard was Live
                    self._glimpse, self._arms = self._before_heard
        earlier = self._glimpse
        self.glimpse(ours)
        now = self._glimpse
        if now.selected != earlier.selected and not self.on(ours):
            self._track = now.selected
        if now.arms == earlier.arms:
            return False
        selected = now.selected != earlier.selected and self.on(ours)
        chosen = [each for each in earlier.bare if _armed(each) and each not in now.bare]
        # Whether it is armed now proves nothing: the default track may have disarmed it again.
        if selected and [arm for arm, _ in now.arms] != [arm for arm, _ in earlier.arms]:
            with self._unheard():
                chosen += [now.selected] if _arm_follows_selection(self._song) else []
        for at, ((was, was_implicit), (is_, is_implicit)) in enumerate(zip(earlier.arms, now.arms)):
            track, arm, implicit = self._arms[at]
            by_live = track in chosen if is_ else bool(chosen)
            if is_ != was and not by_live:
                arm = is_
            # Push's implicit arm follows the selection whatever the preference.
            if is_implicit != was_implicit and not selected and not chosen:
                implicit = is_implicit
            self._arms[at] = (track, arm, implicit)
        return bool(chosen)

    def _glimpsed_armed(self) -> List[Any]:
        return [track for (track, _, _), (arm, _) in zip(self._arms, self._glimpse.arms) if arm]

    def at_home(self) -> bool:
        return bool(self._song.view.selected_track == self._track)

    def on(self, ours: List[Any]) -> bool:
        return any(self._song.view.selected_track == each for each in ours if alive(each))

    def put_back(self, ours: List[Any]) -> None:
        """Call only when it is Live, not the producer, that has just moved things."""
        with self._unheard():
            self._put_back(ours)

    def put_arms_back(self) -> None:
        """Leaves the selection, and Push's implicit arm with it. It is `put_back` that tells of a stuck arm."""
        with self._unheard():
            for track, arm, _ in self._arms:
                if alive(track) and bool(track.arm) != arm:
                    track.arm = arm
        self.glimpse(self._glimpse.ours)

    def _put_back(self, ours: List[Any]) -> None:
        view = self._song.view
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
        in_view = _groups_of(view.selected_track)  # folding one of these would move the producer's selection
        for group in self._folded:
            if alive(group) and not group.fold_state and group not in in_view:
                group.fold_state = 1
        self._arms += added
        self.glimpse(ours)
        stuck = [would_not_arm(track, arm) for track, arm, _ in added + known if bool(track.arm) != arm]
        if stuck:
            raise RuntimeError("; ".join(stuck))
