"""Signs of life from an attempt, and the word to stop, as small files in the work folder.

Every backend shares that folder, so none needs a channel of its own.
"""

from __future__ import annotations

import contextlib
import shutil
import tempfile
import threading
import time
from collections.abc import Sequence
from contextvars import ContextVar
from dataclasses import dataclass

from mrcore.base.attempt import Attempt
from mrcore.base.errors import Error
from mrcore.base.storage import Location
from mrcore.writers.staging import explained

under_way: ContextVar[tuple[float, threading.Event | None]] = ContextVar("run", default=(0, None))
"""The priority and `cancel` of this thread's run, for its inner runs and its inline attempts."""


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

    def listen(self) -> None:
        """On the worker: raise if the attempt should stop."""
        if (cancel := under_way.get()[1]) and cancel.is_set():  # inline, no scheduler is watching
            raise Stopped("The run was cancelled.")
        try:
            # Asking for a range spares an object store the request for the file's size.
            stopped = self.name.encode() in (self.folder / "stopped").read(0, 1 << 18)
        except FileNotFoundError:
            raise Stopped(
                f"The work folder {self.folder.parent} is gone, or this worker does not share it."
            ) from None
        if stopped:
            raise Stopped("The task was stopped.")

    def beat(self) -> None:
        """On the worker: say that the attempt is alive."""
        if self.timeout:
            (self.folder / f"{self.name}.alive").write(repr(time.monotonic()).encode())

    def last_beat(self) -> bytes | None:
        """On the driver: something that changes with every beat. None until the attempt starts."""
        try:
            return (self.folder / f"{self.name}.alive").read()
        except OSError:
            return None


class StopList:
    """The attempts of a run that are to stop. Once the file is gone, so are all that start late."""

    def __init__(self, folder: Location) -> None:
        self._file = folder / "stopped"
        self._names: list[str] = []
        with explained(folder.parent.parent):
            self._file.write(b"\n")

    def add(self, names: Sequence[str]) -> None:
        if names:
            self._names[:0] = names  # the newest first, as only the start is read
            with contextlib.suppress(OSError):
                self._file.write("\n".join(self._names).encode())


class WatchedAttempt(Attempt):
    """An attempt that beats as it makes progress, and spills to a private folder."""

    def __init__(self, memory: int, max_counters: int, signals: Signals) -> None:
        super().__init__(memory, max_counters)
        self._signals, self._next_listen, self._next_beat = signals, 0.0, 0.0
        self._spills: str | None = None

    def tick(self) -> None:
        if (now := time.monotonic()) >= self._next_listen:
            self._signals.listen()
            if now >= self._next_beat:  # a write costs more, and matters only near the timeout
                self._signals.beat()
                self._next_beat = now + (self._signals.timeout or 0) / 64
            self._next_listen = time.monotonic() + self._signals.interval

    def listen(self) -> None:
        self._signals.listen()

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
