"""Hints that point to a pattern. `mrcore` knows no pattern, so the catalog words them."""

from __future__ import annotations

import importlib


def catalog_hint(topic: str) -> str | None:
    """What `mrpatterns.hints` says on a topic. None if it says nothing, or is not installed."""
    try:
        hints: dict[str, str] = importlib.import_module("mrpatterns.hints").HINTS
    except ImportError:
        return None
    return hints.get(topic)
