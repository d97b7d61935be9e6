"""Workers that are someone else's: any `Executor`, and what Dask and Spark have in common with it.

The cluster places attempts and replaces dead workers. It is never shut down from here.
"""

from __future__ import annotations

import os
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Executor, Future
from functools import partial
from typing import Any, TypeVar

from mrcore.clusters.hosts import Names, own_names
from mrcore.clusters.preflight import preflight
from mrcore.clusters.shared_paths import Need, file_needs, scratch_need
from mrcore.engine.plan.stages import Goal
from mrcore.engine.run.backend import Backend, Reply, pack, run_packed
from mrcore.engine.run.settings import cores
from mrcore.engine.run.task import TaskAttempt
from mrcore.errors import Error
from mrcore.stores.scratch import Scratch
from mrcore.stores.storage import redact

Call = Callable[[], Any]
T = TypeVar("T")

MOST_PROBES = 32
"""Where a call cannot be aimed at a worker, the preflight sends up to this many at once."""


class Cluster(Backend):
    """Runs attempts through an `Executor`. `limit` is the user's `workers`, if given."""

    shares_fate = True

    def __init__(self, executor: Executor, limit: int | None) -> None:
        self.executor, self._limit = executor, limit
        self._lock, self._process = threading.Lock(), os.getpid()
        self._size, self._sized = 0, float("-inf")
        self._hosts: dict[str, int] = {}
        self._hosts_due = float("-inf")
        self._passed: set[Need] = set()
        self._abandoned: dict[Future[Any], float] = {}

    def measure(self) -> int:
        """How many calls the cluster can run at once, now."""
        return getattr(self.executor, "_max_workers", None) or self._limit or cores()

    def measure_hosts(self) -> dict[str, int]:
        return {}

    def start(self, call: Call, prefer: Sequence[str] = ()) -> Future[Any]:
        return self.executor.submit(call)

    def start_everywhere(self, call: Call) -> list[Future[Any]]:
        return [self.start(call) for _ in range(min(self.workers, MOST_PROBES))]

    def interrupt(self, future: Future[Any]) -> None:
        future.cancel()

    def _refresh(self) -> int:
        """The cluster's size, as of a second ago at most."""
        if time.monotonic() - self._sized > 1:
            size = _reaching(self.measure)
            if size != self._size:
                self._passed = set()  # there may be workers that the preflight has not met
                self._hosts_due = float("-inf")
            self._size, self._sized = size, time.monotonic()
        return self._size

    def hosts(self) -> dict[str, int]:
        """Asked for again when the size changes, and else seldom, as that may take many calls."""
        self._refresh()
        if time.monotonic() > self._hosts_due:
            self._hosts, self._hosts_due = _reaching(self.measure_hosts), time.monotonic() + 10
        return self._hosts

    @property
    def workers(self) -> int:  # type: ignore[override]
        """At least one, since a waiting task is what makes an empty cluster grow."""
        return max((self._limit or self._refresh()) - len(self._abandoned), 1)

    def preflight(self, scratch: Scratch, goals: Sequence[Goal], poll: Callable[[], None]) -> None:
        """What has passed is not asked again, so most runs after the first cost nothing."""
        if os.getpid() != self._process:
            raise Error(
                "This engine's backend was made before this process was forked, and would never "
                "answer. Make a new backend and a new Engine here."
            )
        self._refresh()
        folder = scratch_need(scratch)
        files = [need for need in dict.fromkeys(file_needs(goals)) if need not in self._passed]
        if files or folder not in self._passed:
            preflight(partial(_reaching, self.start_everywhere), folder, files, poll)
            self._passed.update([folder, *files])

    def submit(self, attempt: TaskAttempt) -> Future[Any]:
        call = partial(_run_unless_avoided, pack(attempt), attempt.avoid)
        return _reaching(self.start, call, attempt.prefer)

    def kill(self, future: Future[Any]) -> None:
        """An attempt that is stuck never sees the word to stop, and so keeps its worker."""
        with self._lock:
            self._abandoned[future] = time.monotonic()
        future.add_done_callback(self._release)
        self.interrupt(future)

    def _release(self, future: Future[Any]) -> None:
        with self._lock:
            self._abandoned.pop(future, None)

    def check(self, timeout: float | None) -> None:
        with self._lock:
            ages = [time.monotonic() - when for when in self._abandoned.values()]
        if timeout and ages and 0 < self._refresh() <= sum(age > timeout for age in ages):
            raise Error(
                f"Every worker is held by an attempt that made no progress for {timeout:g} s, and "
                "this backend cannot kill one. Restart the workers, "
                "and raise Engine(timeout=) if one record can take so long."
            )


def _run_unless_avoided(packed: bytes, avoid: Names) -> Reply:
    """Spark cannot keep a task off a host. Dask can, but then waits for ever if the others go."""
    return Reply(own_names(), None if own_names() & avoid else run_packed(packed))


def _reaching(function: Callable[..., T], *arguments: Any) -> T:
    try:
        return function(*arguments)
    except Exception as error:  # each cluster has errors of its own for being closed or broken
        cause = redact(f"{type(error).__name__}: {error}")
        raise Error(f"The backend is closed, broken or out of reach ({cause})") from None
