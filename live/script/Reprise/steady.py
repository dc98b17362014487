"""Keeps a digest of parameters still while nobody edits them.

A value that automation or a macro moves is left out of a digest. But Live flags a lane only while the
track follows the Arrangement, and a clip's envelope only while that clip plays, so the flags come and go
with playback. Each device and mixer therefore keeps what stood for a parameter until it is really edited.
"""

from typing import Any, Dict, List, NamedTuple, Optional

import Live

from .objects import alive
from .values import attempt

FOLLOWS_ARRANGEMENT = -1  # Track.playing_slot_index
FIRST_SWEEP = 4096


class _Look(NamedTuple):
    owner: Any
    in_session: bool
    values: List[float]
    automated: List[bool]
    disabled: List[bool]
    standing: List[Optional[float]]


_looks: Dict[int, _Look] = {}
_sweep_at = FIRST_SWEEP


def in_session(owner: Any) -> bool:
    """Whether the track that something is on has left the Arrangement."""
    while not isinstance(owner, Live.Track.Track):
        owner = owner.canonical_parent
    return attempt(lambda: owner.playing_slot_index) not in (None, FOLLOWS_ARRANGEMENT)


def _last(owner: Any) -> Optional[_Look]:
    look = _looks.get(owner._live_ptr)
    return look if look is not None and alive(look.owner) and look.owner == owner else None


def _remember(look: _Look) -> None:
    global _sweep_at
    if len(_looks) >= _sweep_at:
        for pointer in [key for key, each in _looks.items() if not alive(each.owner)]:
            del _looks[pointer]
        _sweep_at = max(FIRST_SWEEP, 2 * len(_looks))
    _looks[look.owner._live_ptr] = look


def standing(owner: Any, values: List[float], automated: List[bool], disabled: List[bool]) -> List[Optional[float]]:
    """What stands for each of an object's parameters in a digest: a value, or None for one that moves by itself."""
    last = _last(owner)
    if last is not None and (values, automated, disabled) == (last.values, last.automated, last.disabled):
        if last.in_session and not in_session(owner):
            _remember(last._replace(in_session=False))
        return last.standing
    session = in_session(owner)
    if last is None or len(last.values) != len(values):
        found = [None if flag or off else value for value, flag, off in zip(values, automated, disabled)]
    else:
        found = list(last.standing)
        lanes_shown = not session and not last.in_session
        for at, (value, flag, off) in enumerate(zip(values, automated, disabled)):
            rewired = off != last.disabled[at] or (lanes_shown and flag != last.automated[at])
            turned = value != last.values[at] and not (flag or off or last.automated[at])
            if rewired or turned:
                found[at] = None if flag or off else value
    _remember(_Look(owner, session, values, automated, disabled, found))
    return found


def inherit(source: Any, copy: Any) -> None:
    """Gives a fresh copy its source's digest, though no clip plays on it and so Live flags other parameters."""
    last = _last(source)
    if last is not None:
        _remember(last._replace(owner=copy))
