"""Reprise's Remote Script: the half of the link that runs inside Live."""

from typing import Any

from .surface import Surface


def create_instance(c_instance: Any) -> Surface:
    """Live calls this at launch, and again for each Set that it opens."""
    return Surface(c_instance)
