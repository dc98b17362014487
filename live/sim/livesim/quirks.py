"""The readings of facts about Live that are unknown or disputed. The table is quirks.json."""

import json
from pathlib import Path
from typing import Dict, Iterable, Tuple

Version = Tuple[int, int, int]
NAMES = tuple(row["name"] for row in json.loads(Path(__file__).with_name("quirks.json").read_bytes()))


class Quirks(Dict[str, bool]):
    """Says for each quirk whether it is on, so that a misspelt name raises."""

    def __init__(self, chosen: Iterable[str] = ()) -> None:
        super().__init__(dict.fromkeys(NAMES, False))
        for name in chosen:
            if name not in self:
                raise ValueError(f"unknown quirk {name!r}")
            self[name] = True

    @property
    def version(self) -> Version:
        if self["live-too-old"]:
            return (11, 3, 20)
        if self["live-12-0"]:
            return (12, 0, 0)
        return (11, 3, 25) if self["live-11"] else (12, 3, 6)

    @property
    def edition(self) -> str:
        if self["lite"]:
            return "Lite"
        return "Intro" if self["intro"] else "Suite"
