"""Sharing an engine's workers among runs that go on at the same time."""

from __future__ import annotations

import os
import threading
import weakref
from collections import Counter
from collections.abc import Callable


class Slots:
    """A free worker goes to the waiting run of highest priority, then to the one with fewest."""

    def __init__(self) -> None:
        self.clear()
        _all.add(self)

    def clear(self) -> None:
        self._lock = threading.Lock()
        self._held: Counter[object] = Counter()
        self._waiting: dict[object, tuple[float, Callable[[], None]]] = {}

    def take(self, run: object, total: int, priority: float, wake: Callable[[], None]) -> bool:
        """Take one of `total` workers, or else wait in line: `wake` says when to ask again."""
        with self._lock:
            self._waiting[run] = priority, wake
            if self._held.total() >= total:
                return False
            first = min(self._waiting, key=lambda r: (-self._waiting[r][0], self._held[r]))
            if first is run:
                self._held[run] += 1
            else:
                self._waiting[first][1]()
            return first is run

    def give_back(self, run: object) -> None:
        with self._lock:
            self._held -= Counter([run])
            self._wake()

    def leave_line(self, run: object) -> None:
        with self._lock:
            if self._waiting.pop(run, None):
                self._wake()

    def _wake(self) -> None:
        for _, wake in self._waiting.values():
            wake()


def _after_fork() -> None:
    """The runs that held workers went on in threads, which a forked child does not have."""
    for slots in _all:
        slots.clear()


_all: weakref.WeakSet[Slots] = weakref.WeakSet()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_after_fork)
