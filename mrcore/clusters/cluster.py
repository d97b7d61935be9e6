"""Workers that are someone else's: any `Executor`. `Dask` and `Spark` build on this.

The cluster places attempts and replaces dead workers. We never shut it down.
"""

from __future__ import annotations

import os
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Executor, Future
from functools import partial
from typing import Any, NamedTuple, TypeVar

from mrcore.clusters.hosts import Names, own_names
from mrcore.clusters.placement import HostPlacement
from mrcore.clusters.preflight import preflight
from mrcore.clusters.shared_paths import SharedPath, shared_files, shared_scratch
from mrcore.engine.attempt import Attempt
from mrcore.engine.plan.stages import Goal
from mrcore.engine.plan.tasks import TaskPlan
from mrcore.engine.run.backend import Backend
from mrcore.engine.run.collaborators import ErrorText, Placement
from mrcore.engine.run.settings import cores
from mrcore.engine.run.task_record import Outcome
from mrcore.errors import Error
from mrcore.stores.scratch import Scratch
from mrcore.stores.storage import redact
from mrcore.workers.packing import pack, run_packed, unpack

Call = Callable[[], Any]
T = TypeVar("T")

MOST_PROBES = 32
"""Where a call cannot be aimed at a worker, the preflight sends up to this many at once."""


class Reply(NamedTuple):
    """What a worker answers."""

    host: Names
    packed: bytes | None
    """What `run_packed` gave, or None if the attempt was to avoid this host and did not run."""


class Cluster(Backend):
    """Runs attempts through an `Executor`. `limit` is the user's `workers`, if given."""

    shares_fate = True

    has_hosts = False
    """Whether the cluster can be asked to run an attempt on certain hosts."""

    def __init__(self, executor: Executor, limit: int | None) -> None:
        self.executor, self._limit = executor, limit
        self._lock, self._process = threading.Lock(), os.getpid()
        self._size, self._sized = 0, float("-inf")
        self._hosts: dict[str, int] = {}
        self._hosts_due = float("-inf")
        self._passed: set[SharedPath] = set()
        self._abandoned: dict[Future[Any], float] = {}

    def measure(self) -> int:
        """How many calls the cluster can run at once, now."""
        return getattr(self.executor, "_max_workers", None) or self._limit or cores()

    def measure_hosts(self) -> dict[str, int]:
        """How many calls each host can run at once, now."""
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
        """`measure_hosts` may take many calls, so it is repeated seldom, or on a new size."""
        self._refresh()
        if time.monotonic() > self._hosts_due:
            self._hosts, self._hosts_due = _reaching(self.measure_hosts), time.monotonic() + 10
        return self._hosts

    @property
    def workers(self) -> int:  # type: ignore[override]
        """At least one, since a waiting task is what makes an empty cluster grow."""
        return max((self._limit or self._refresh()) - len(self._abandoned), 1)

    def placement(self) -> Placement:
        return HostPlacement(self.hosts) if self.has_hosts else Placement()

    def preflight(self, scratch: Scratch, goals: Sequence[Goal], poll: Callable[[], None]) -> None:
        """A path that has passed is not checked again, so most later runs cost nothing."""
        if os.getpid() != self._process:
            raise Error(
                "This engine's backend was made before this process was forked, and would never "
                "answer. Make a new backend and a new Engine here."
            )
        self._refresh()
        folder = shared_scratch(scratch)
        files = [path for path in dict.fromkeys(shared_files(goals)) if path not in self._passed]
        if files or folder not in self._passed:
            preflight(partial(_reaching, self.start_everywhere), folder, files, poll)
            self._passed.update([folder, *files])

    def submit(self, task: TaskPlan, attempt: Attempt, error_text: ErrorText) -> Future[Any]:
        call = partial(_run_unless_avoided, pack(task, attempt, error_text), attempt.avoid)
        return _reaching(self.start, call, attempt.prefer)

    def result(self, future: Future[Any], attempt: Attempt) -> Outcome | Error | None:
        attempt.host, packed = future.result()
        return None if packed is None else unpack(packed)

    def kill(self, future: Future[Any]) -> None:
        """An attempt that is stuck never reads the stop list, and so keeps its worker."""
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
    host = own_names()
    return Reply(host, None if host & avoid else run_packed(packed, host))


def _reaching(function: Callable[..., T], *arguments: Any) -> T:
    try:
        return function(*arguments)
    except Exception as error:  # each cluster has errors of its own for being closed or broken
        cause = redact(f"{type(error).__name__}: {error}")
        raise Error(f"The backend is closed, broken or out of reach ({cause})") from None
