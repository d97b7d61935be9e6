"""Signs of life from an attempt, and the word to stop, as two small files in the work folder.

Every backend shares that folder, so none needs a channel of its own.
"""

from __future__ import annotations

import contextlib
import shutil
import tempfile
import time
from dataclasses import dataclass

from mrcore.base.attempt import Attempt
from mrcore.base.errors import Error
from mrcore.base.storage import Location


class Stopped(Error):
    """The attempt is no longer wanted."""


@dataclass(frozen=True)
class Signals:
    """The files of one attempt."""

    folder: Location
    name: str
    timeout: float | None
    """Seconds that it may go without progress. With None, nobody listens for its heartbeat."""

    @property
    def interval(self) -> float:
        usual = 2.0 if self.folder.remote else 0.1
        return min(usual, self.timeout / 8) if self.timeout else usual

    def beat(self) -> None:
        """On the worker: say that the attempt is alive, and raise if it should stop."""
        gone = not self.folder.remote and not self.folder.exists()
        if gone or (self.folder / f"{self.name}.stop").exists():
            raise Stopped("The task was stopped, or the work folder is gone.")
        if self.timeout:
            (self.folder / f"{self.name}.alive").write(repr(time.monotonic()).encode())

    def last_beat(self) -> bytes | None:
        """On the driver: something that changes with every beat. None until the attempt starts."""
        try:
            return (self.folder / f"{self.name}.alive").read()
        except OSError:
            return None

    def stop(self) -> None:
        with contextlib.suppress(OSError):
            (self.folder / f"{self.name}.stop").write(b"")


class WatchedAttempt(Attempt):
    """An attempt that beats as it makes progress, and spills to a private folder."""

    def __init__(self, memory: int, max_counters: int, signals: Signals) -> None:
        super().__init__(memory, max_counters)
        self._signals, self._next_beat = signals, 0.0
        self._spills: str | None = None

    def tick(self) -> None:
        if time.monotonic() >= self._next_beat:
            self._signals.beat()
            self._next_beat = time.monotonic() + self._signals.interval

    def spill_folder(self) -> str:
        folder = self._signals.folder
        if self._spills is None:
            self._spills = tempfile.mkdtemp(
                prefix="mrcore-", dir=None if folder.remote else folder.path
            )
        return self._spills

    def close(self) -> None:
        if self._spills:
            shutil.rmtree(self._spills, ignore_errors=True)
