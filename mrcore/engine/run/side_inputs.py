"""Side inputs, loaded and prepared once in each process, and kept for as long as their run."""

from __future__ import annotations

import contextlib
import threading
from collections.abc import Callable, Hashable
from typing import Any

from mrcore.engine.heartbeat import stop_list
from mrcore.stores.storage import Location

_passes: dict[tuple[Location, int], tuple[threading.RLock, dict[Hashable, Any]]] = {}
"""By a run's own folder and the number of its pass: a lock, and the side inputs."""


def side_input(run: Location, of_pass: int, key: Hashable, load: Callable[[], Any]) -> Any:
    """What `load` gives. Tasks of one run wait for each other to load, but not for other runs."""
    lock, sides = _passes.setdefault((run, of_pass), (threading.RLock(), {}))
    with lock:
        if key not in sides:
            sides[key] = load()
        return sides[key]


def forget_sides(run: Location) -> None:
    """On the driver, when a pass is over."""
    for other, of_pass in list(_passes):
        if other == run:
            _passes.pop((other, of_pass), None)


def forget_finished_sides(run: Location, of_pass: int) -> None:
    """On a worker, which is not told when a pass or a run is over, before each attempt."""
    for other, other_pass in list(_passes):
        with contextlib.suppress(OSError):
            finished = other_pass != of_pass if other == run else not stop_list(other).exists()
            if finished:
                _passes.pop((other, other_pass), None)
