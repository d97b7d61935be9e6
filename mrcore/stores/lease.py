"""Taking turns at a folder on a store, which has no locks.

A writer leaves a marker and then lists the markers. If it sees only its own, it has the turn: of
two that try at once, at least one sees the other. A killed writer's marker would stay for ever, so
whoever has watched one for `SECONDS` deletes it. No two clocks are compared.
"""

from __future__ import annotations

import contextlib
import logging
import random
import time
from types import TracebackType
from typing import Self

from mrcore.errors import Error
from mrcore.formats.files.staging import token
from mrcore.stores.storage import Location

MARKERS = ".mrcore-turns"
SECONDS = 60.0


class Lease:
    """The turn at a folder, held inside `with`."""

    def __init__(self, folder: Location) -> None:
        self.folder, self._markers = folder, folder / MARKERS

    def __enter__(self) -> Self:
        self._markers.make_folder()
        began = time.monotonic()
        while True:
            self._marker = self._leave_marker()
            if not (others := self._names() - {self._marker.name}):
                return self
            self._marker.remove()
            self._wait_for(others, began)

    def __exit__(
        self, kind: type | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        with contextlib.suppress(OSError):  # the output is as it should be, and the marker expires
            self._marker.remove()

    def renew(self) -> None:
        """Start a whole new term, for the write that commits. Raises if the turn was lost."""
        old, self._marker = self._marker, self._leave_marker()
        if not old.exists():
            raise Error(
                f"Committing to {self.folder} took so long that another job took over. "
                "Nothing was changed: run this job again."
            )
        old.remove()

    def _leave_marker(self) -> Location:
        marker = self._markers / token()
        marker.write(b"")
        return marker

    def _names(self) -> set[str]:
        try:
            return set(self._markers.walk())
        except FileNotFoundError:
            return set()

    def _wait_for(self, others: set[str], began: float) -> None:
        start, warned = time.monotonic(), False
        while others:
            waited = time.monotonic() - start
            if waited > SECONDS:
                for name in others:
                    (self._markers / name).remove()
                if others & self._names():
                    raise Error(f"Cannot write to {self.folder}: {MARKERS} cannot be emptied.")
                return
            if waited > 5 and not warned:
                message = "Waiting up to %d s for another job, perhaps killed, that writes to %s."
                logging.getLogger("mrcore").warning(message, SECONDS, self.folder)
                warned = True
            # At random and ever longer, so that two writers that met do not meet again.
            longest = min(0.1 + time.monotonic() - began, 2)
            time.sleep(random.SystemRandom().uniform(0, longest))
            others &= self._names()
