"""How the driver and an attempt in another process hear from each other: through small files.

The files are in the work folder. Every backend shares that, so none needs a channel of its own.
"""

from __future__ import annotations

import contextlib
import json
import secrets
import threading
import time
from collections.abc import Callable, Sequence
from typing import Any

from mrcore.errors import HostFault
from mrcore.stores.scratch import make_private
from mrcore.stores.staging import explained
from mrcore.stores.storage import Location

LONGEST_START = 30.0
"""An attempt that has shown no sign of life for so many seconds may count as a straggler."""


class Stopped(HostFault):
    """The attempt is no longer wanted."""


class Heartbeat:
    """One attempt's signs of life. The worker's copy writes them, and the driver's reads them."""

    def __init__(self, folder: Location, timeout: float | None) -> None:
        self.folder, self.name, self.timeout = folder, secrets.token_hex(8), timeout
        self._next_listen = float("-inf")
        self._next_beat: float | None = None

        self.heard: dict[str, Any] = {}
        """What the latest beat said."""
        self.read_at = self._checked_at = self._changed_at = time.monotonic()
        self._first_seen_at: float | None = None
        self._beat: bytes | None = None
        self._checked_beat: bytes | None = None
        self._reader: threading.Thread | None = None

    @property
    def listen_interval(self) -> float:
        usual = 2.0 if self.folder.store.distant else 0.1
        return min(usual, self.timeout / 8) if self.timeout else usual

    @property
    def beat_interval(self) -> float:
        """A write costs more than a read, and on an object store it costs money."""
        usual = 5.0 if self.folder.store.distant else 0.2
        return min(usual, self.timeout / 64) if self.timeout else usual

    # On the worker

    def tick(self, status: Callable[[], dict[str, Any]]) -> None:
        """Now and then, read the stop list and write a beat."""
        if (now := time.monotonic()) >= self._next_listen:
            self.listen()
            if self._next_beat is None:  # a timeout counts from the first beat
                self._next_beat = now if self.timeout else now + self.beat_interval
            if now >= self._next_beat:
                beat = json.dumps({"time": now, **status()})
                (self.folder / f"{self.name}.alive").write(beat.encode())
                self._next_beat = now + self.beat_interval
            self._next_listen = time.monotonic() + self.listen_interval

    def listen(self) -> None:
        """Raise if the attempt is on the stop list."""
        try:
            # Asking for a range spares an object store the request for the file's size.
            stopped = self.name.encode() in StopList(self.folder).file.read(0, 1 << 18)
        except FileNotFoundError:
            raise Stopped(
                f"The work folder {self.folder.parent} is gone, or this worker does not share it."
            ) from None
        if stopped:
            raise Stopped("The task was stopped.")

    # On the driver

    def last_beat(self, wait: float = 0) -> bytes | None:
        """Bytes that change with every beat. None until the attempt starts.

        A store is asked in the background, since one lost host can hold a read up for a minute.
        Unless the store answers within `wait` seconds, this gives the previous answer.
        """
        self.read_at = time.monotonic()
        if not self.folder.store.distant:
            self._read_beat()
        elif not (self._reader and self._reader.is_alive()):
            self._reader = threading.Thread(target=self._read_beat, name="mrcore-beat", daemon=True)
            self._reader.start()
            self._reader.join(wait)
        return self._beat

    def _read_beat(self) -> None:
        """A half-written beat is a sign of life, and an unreadable one is not."""
        with contextlib.suppress(OSError, ValueError):
            self._beat = (self.folder / f"{self.name}.alive").read()
            self._first_seen_at = self._first_seen_at or time.monotonic()
            self.heard = json.loads(self._beat)

    def has_timed_out(self) -> bool:
        """Whether the beat has not changed for the whole timeout."""
        now = time.monotonic()
        if not self.timeout or now - self._checked_at <= self.timeout / 8:
            return False
        beat, self._checked_at = self.last_beat(), now
        if beat is None or beat != self._checked_beat:
            self._checked_beat, self._changed_at = beat, now
        return now - self._changed_at > self.timeout

    def watch_for_start(self) -> None:
        """Until the first beat comes, look for it now and then: `time_at_work` counts from it."""
        is_due = time.monotonic() - self.read_at >= self.listen_interval
        if self.timeout and self._first_seen_at is None and is_due:
            self.last_beat()

    def time_at_work(self, age: float) -> float:
        """The attempt's age, less the time that its worker took to start.

        On a busy machine, every new worker would otherwise lose to a copy and be killed.
        """
        if not self.timeout or age > LONGEST_START:
            return age
        return 0 if self._first_seen_at is None else time.monotonic() - self._first_seen_at


class StopList:
    """The file that names the attempts to stop. It exists for as long as its run goes on."""

    def __init__(self, folder: Location) -> None:
        self.folder, self.file = folder, folder / "stopped"
        self._names: list[str] = []
        self._created = False

    def create(self) -> None:
        if not self._created:
            make_private(self.folder)
            with explained(self.folder.parent.parent):
                self._write()
            self._created = True

    def add(self, heartbeats: Sequence[Heartbeat]) -> None:
        if heartbeats:
            self._names += [heartbeat.name for heartbeat in heartbeats]
            with contextlib.suppress(OSError):
                self._write()

    def _write(self) -> None:
        """The newest names go first, as workers read only the start."""
        self.file.write("\n".join(reversed(self._names)).encode() + b"\n")
