"""Taking turns at a folder on an object store that has no conditional write.

A writer leaves a marker and then lists the markers. If it sees only its own, it has the turn: of
two that try at once, at least one sees the other. A killed writer's marker would stay for ever, so
whoever has watched one for `SECONDS` deletes it. No two clocks are compared.
"""

from __future__ import annotations

import contextlib
import logging
import random
import time
from typing import Self

from mrcore.errors import Error
from mrcore.stores.store import Store, token
from mrcore.stores.url_secrets import shown_url

MARKERS = ".mrcore-turns"
SECONDS = 60.0


class Lease:
    """The turn at a folder, held inside `with`."""

    def __init__(self, store: Store, folder: str) -> None:
        self._store, self._markers = store, f"{folder}/{MARKERS}"
        self._shown = shown_url(store.url(folder))

    def __enter__(self) -> Self:
        self._store.make_folder(self._markers)
        began = time.monotonic()
        while True:
            self._marker = self._leave_marker()
            if not (others := self._all_markers() - {self._marker}):
                return self
            self._store.remove(self._marker)
            self._wait_for(others, began)

    def __exit__(self, *error: object) -> None:
        with contextlib.suppress(OSError):  # the output is as it should be, and the marker expires
            self._store.remove(self._marker)

    def renew(self) -> None:
        """Start a whole new term, for the write that commits. Raises if the turn was lost."""
        old, self._marker = self._marker, self._leave_marker()
        if not self._store.exists(old):
            raise Error(
                f"Committing to {self._shown} took so long that another job took over. "
                "Run this job again."
            )
        self._store.remove(old)

    def _leave_marker(self) -> str:
        marker = f"{self._markers}/{token()}"
        with self._store.open(marker, "wb") as file:
            file.write(b"")
        return marker

    def _all_markers(self) -> set[str]:
        try:
            names = self._store.walk(self._markers, (), set())
        except FileNotFoundError:
            return set()
        return {f"{self._markers}/{name}" for name in names}

    def _wait_for(self, others: set[str], began: float) -> None:
        start, warned = time.monotonic(), False
        while others:
            waited = time.monotonic() - start
            if waited > SECONDS:
                for marker in others:
                    self._store.remove(marker)
                if others & self._all_markers():
                    raise Error(f"Cannot write to {self._shown}: {MARKERS} cannot be emptied.")
                return
            if waited > 5 and not warned:
                message = "Waiting up to %d s for another job, perhaps killed, that writes to %s."
                logging.getLogger("mrcore").warning(message, SECONDS, self._shown)
                warned = True
            # At random and ever longer, so that two writers that met do not meet again.
            longest = min(0.1 + time.monotonic() - began, 2)
            time.sleep(random.SystemRandom().uniform(0, longest))
            others &= self._all_markers()
