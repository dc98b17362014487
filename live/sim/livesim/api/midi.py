"""Live.MidiMap: which messages a script has asked for."""

from __future__ import annotations

from .binding import reads

NOTE, CONTROL, PITCH_BEND = 0x90, 0xB0, 0xE0

# The maps being built, by handle. A handle is good only inside build_midi_map.
building: dict[int, set[tuple[int, int]]] = {}


def key(message: tuple[int, ...]) -> tuple[int, int]:
    """What a message is forwarded by. A note's end comes with its start."""
    status = message[0] | 0x10 if message[0] < NOTE else message[0]
    return status, 0 if status & 0xF0 == PITCH_BEND or len(message) < 2 else message[1]


def _forward(handle: int, status: int, channel: int, number: int) -> bool:
    if handle not in building or not 0 <= channel <= 15 or not 0 <= number <= 127:
        return False
    building[handle].add((status | channel, number))
    return True


@reads
def forward_midi_cc(arg1: int, arg2: int, arg3: int, arg4: int, ShouldConsumeEvent: bool = True) -> bool:
    return _forward(arg2, CONTROL, arg3, arg4)


@reads
def forward_midi_note(arg1: int, arg2: int, arg3: int, arg4: int, ShouldConsumeEvent: bool = True) -> bool:
    return _forward(arg2, NOTE, arg3, arg4)


@reads
def forward_midi_pitchbend(arg1: int, arg2: int, arg3: int) -> bool:
    return _forward(arg2, PITCH_BEND, arg3, 0)
