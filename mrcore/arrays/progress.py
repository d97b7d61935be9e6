"""How an expression that calls the user's Python shows that it is making progress."""

from __future__ import annotations

from contextvars import ContextVar
from typing import Protocol


class Ticker(Protocol):
    def tick(self) -> None: ...


class Watcher(Ticker, Protocol):
    """Gets a `tick` for each batch. A step that works record by record ticks its own meter."""

    def meter(self, step: object) -> Ticker: ...


class _Nobody:
    def tick(self) -> None:
        """Outside a task, there is no one to tell."""

    def meter(self, step: object) -> Ticker:
        return self


_NOBODY = _Nobody()
WATCHER: ContextVar[Watcher] = ContextVar("watcher", default=_NOBODY)
"""The engine sets this to the attempt that is running."""
