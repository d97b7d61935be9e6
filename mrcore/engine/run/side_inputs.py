"""Side inputs, loaded and prepared once in each process, and kept for as long as their run."""

from __future__ import annotations

import contextlib
import threading
from collections.abc import Callable, Hashable
from typing import Any

from mrcore.engine.attempt import Attempt
from mrcore.engine.heartbeat import StopList
from mrcore.stores.storage import Location

_passes: dict[tuple[Location, int], tuple[threading.RLock, dict[Hashable, Any]]] = {}
"""A lock and the loaded side inputs for each pass, keyed by run folder and pass number."""


def side_input(attempt: Attempt, key: Hashable, load: Callable[[], Any]) -> Any:
    """What `load` gives. Tasks of one run wait for each other to load, but not for other runs."""
    assert attempt.folder
    lock, sides = _passes.setdefault((attempt.folder, attempt.of_pass), (threading.RLock(), {}))
    with lock:
        if key not in sides:
            sides[key] = load()
        return sides[key]


def forget_sides(run: Location) -> None:
    """On the driver, when a pass is over."""
    for other, of_pass in list(_passes):
        if other == run:
            _passes.pop((other, of_pass), None)


def forget_finished_sides(attempt: Attempt) -> None:
    """On a worker, before each attempt, since a worker is not told when a pass or a run ends."""
    for run, of_pass in list(_passes):
        with contextlib.suppress(OSError):
            if run == attempt.folder:
                finished = of_pass != attempt.of_pass
            else:
                finished = not StopList(run).file.exists()
            if finished:
                _passes.pop((run, of_pass), None)
