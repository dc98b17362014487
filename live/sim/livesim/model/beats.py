"""Musical time. It is counted in whole pulses, so that it never depends on how ticks fall."""

PULSES = 705_600_000  # to a beat; divisible by every grid
LONGEST_BEATS = 1576800


def pulses(beats: float) -> int:
    return round(beats * PULSES)
