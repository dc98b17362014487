"""The verbs that load an item of the browser onto a track."""

import contextlib
from typing import Any, Callable

from . import browser, facts
from .focus import Focus, select
from .objects import index_in
from .scope import Scope, Unchanged
from .values import Json, describe

AT_THE_END = 0  # Live.Track.DeviceInsertMode


def end_hot_swap(_scope: Scope, _step: Json) -> None:
    with contextlib.suppress(RuntimeError):
        browser.end_hot_swap()
    if browser.hot_swapping():
        raise Unchanged("Live would not leave Hot-Swap, which sends a load to another device")


def load_item(scope: Scope, step: Json) -> None:
    track = scope.find(step["of"])
    if not track.has_midi_input:
        raise Unchanged("an instrument can be loaded only onto a MIDI track")
    _load(scope, step, track, lambda: None)


def load_effect(scope: Scope, step: Json) -> None:
    track = scope.find(step["of"])

    def aim_at_the_end() -> None:
        # Whatever the mode is called, Live puts an effect after the device that holds the selection.
        if len(track.devices):
            scope.song.view.select_device(track.devices[-1])
        if not track.view.device_insert_mode:  # it reads True for AT_THE_END
            track.view.device_insert_mode = AT_THE_END

    _load(scope, step, track, aim_at_the_end)


def _load(scope: Scope, step: Json, track: Any, aim: Callable[[], None]) -> None:
    """Live loads onto whatever is selected or being hot-swapped, and may do so on a later tick.

    So the track is left selected and its groups unfolded, for the write's lease to put back.
    """
    item = scope.items.item(step["item"]) if scope.items else None
    if item is None:
        raise Unchanged("the browser item has to be looked up again")
    if track.is_foldable or track.is_frozen:
        raise Unchanged("nothing can be loaded onto a group or a frozen track")
    focus, before = Focus(scope.song), facts.instrument(scope.objects, track)
    tracks = {each._live_ptr for each in scope.song.tracks}
    try:
        if not select(scope.song, track):
            raise Unchanged("Live would not select the track, so the sound would have gone to another")
        end_hot_swap(scope, step)
        aim()
        if scope.song.view.selected_track != track:
            raise Unchanged("Live moved the selection, so the sound would have gone to another track")
        browser.application_browser().load_item(item)
        # Live answers an instrument on an audio track, which a plug-in may turn out to be, with a new track.
        for stray in [each for each in scope.song.tracks if each._live_ptr not in tracks]:
            scope.song.delete_track(index_in(scope.song.tracks, stray))
            select(scope.song, track)
            raise Unchanged("it is not an audio effect, so it cannot go on an audio track")
        scope.leases.added_to(track)
    except Exception as error:
        if facts.instrument(scope.objects, track) != before:
            raise
        focus.put_back([track])
        raise Unchanged(describe(error)) from error
