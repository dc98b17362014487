"""Notes and parameters are large, so they travel only when the daemon lacks them."""

from typing import List, Optional


class Blobs:
    """Collects them as JSON text by digest. With no `have` it wants none, as when only a digest is asked for."""

    def __init__(self, have: Optional[List[str]] = None) -> None:
        self.wanted = have is not None
        self._known = set(have or ())
        self._texts: List[str] = []

    def wants(self, key: str) -> bool:
        return self.wanted and key not in self._known

    def add(self, key: str, text: str) -> None:
        self._known.add(key)
        self._texts.append('"' + key + '":' + text)

    def text(self) -> str:
        return "{" + ",".join(self._texts) + "}"
