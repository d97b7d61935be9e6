"""Signs of life from an attempt in another process, and the word to stop, as small files.

They are in the work folder. Every backend shares that, so none needs a channel of its own.
"""

from __future__ import annotations

import contextlib
import json
import secrets
import threading
import time
from collections.abc import Callable, Sequence
from typing import Any

from mrcore.clusters.hosts import own_names
from mrcore.engine.run.failures import Stopped
from mrcore.stores.storage import Location


class Signals:
    """The files of one attempt. Its heartbeat also tells how many records have passed."""

    def __init__(self, folder: Location, timeout: float | None) -> None:
        self.folder, self.name, self.timeout = folder, secrets.token_hex(8), timeout
        self._next_listen = float("-inf")
        self._next_beat: float | None = None
        self.heard: dict[str, Any] = {}
        self.read_at = time.monotonic()
        """On the driver: what the latest heartbeat said, and when it was last looked for."""
        self._beat: bytes | None = None
        self._reader: threading.Thread | None = None

    @property
    def interval(self) -> float:
        usual = 2.0 if self.folder.store.distant else 0.1
        return min(usual, self.timeout / 8) if self.timeout else usual

    @property
    def beat_interval(self) -> float:
        """A write costs more than a read, and on an object store it costs money."""
        usual = 5.0 if self.folder.store.distant else 0.2
        return min(usual, self.timeout / 64) if self.timeout else usual

    def tick(self, passed: Callable[[], int]) -> None:
        """On the worker: now and then, listen, and say that the attempt is alive."""
        if (now := time.monotonic()) >= self._next_listen:
            self.listen()
            if self._next_beat is None:  # a timeout counts from the first beat
                self._next_beat = now if self.timeout else now + self.beat_interval
            if now >= self._next_beat:
                beat = {"time": now, "records": passed(), "host": sorted(own_names())}
                (self.folder / f"{self.name}.alive").write(json.dumps(beat).encode())
                self._next_beat = now + self.beat_interval
            self._next_listen = time.monotonic() + self.interval

    def listen(self) -> None:
        """On the worker: raise if the attempt should stop."""
        try:
            # Asking for a range spares an object store the request for the file's size.
            stopped = self.name.encode() in stop_list(self.folder).read(0, 1 << 18)
        except FileNotFoundError:
            raise Stopped(
                f"The work folder {self.folder.parent} is gone, or this worker does not share it."
            ) from None
        if stopped:
            raise Stopped("The task was stopped.")

    def last_beat(self, wait: float = 0) -> bytes | None:
        """On the driver: something that changes with every beat. None until the attempt starts.

        A store is asked in the background, since one lost host can hold a read up for a minute.
        Unless it answers within `wait` seconds, this gives its previous answer.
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
        """A beat that cannot be read is no sign of life. One that is half written is."""
        with contextlib.suppress(OSError, ValueError):
            self._beat = (self.folder / f"{self.name}.alive").read()
            self.heard = json.loads(self._beat)

    def may_have_news(self) -> bool:
        """On the driver: whether a beat is due since the last look."""
        return time.monotonic() - self.read_at >= self.beat_interval


def stop_list(folder: Location) -> Location:
    """The file that names the attempts to stop. It is there for as long as its run goes on."""
    return folder / "stopped"


def write_stop_list(folder: Location, names: Sequence[str]) -> None:
    """The newest go first, as only the start is read."""
    stop_list(folder).write("\n".join(reversed(names)).encode() + b"\n")
