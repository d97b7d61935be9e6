"""One attempt at one task: what it is told, what it counts, and its signs of life.

Nothing gathered here counts until the attempt is committed, so a retry never counts twice.
"""

from __future__ import annotations

import operator
import tempfile
import threading
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from time import monotonic
from typing import IO, Any, NamedTuple

from mrcore.arrays.batches import Batch, Batches
from mrcore.arrays.progress import WATCHER
from mrcore.engine.heartbeat import Heartbeat, Stopped
from mrcore.errors import Error, InputError
from mrcore.hints import catalog_hint
from mrcore.stores.scratch import make_private
from mrcore.stores.storage import Location

BUILT_IN = "mrcore"
MAX_NOTES = 20

Tap = Callable[[object, Iterable[Any]], Iterable[Any]]
"""Given a place in a task and the stream that flows from it, passes the stream on."""


def _untapped(place: object, items: Iterable[Any]) -> Iterable[Any]:
    return items


def _unshown(owner: object, thing: object) -> None:
    pass


class LargestKey(NamedTuple):
    """The key with the most records in one reducer's partition, or some key if none is large."""

    key: object
    records: int
    keys: int
    """About how many keys the partition has."""


@dataclass
class Activity:
    """What an attempt reports for the run's history, besides its counters."""

    seconds: float = 0
    spills: list[int] = field(default_factory=list)
    """The records in each spill."""
    merges: list[int] = field(default_factory=list)
    """The runs that went into each merge."""
    largest_keys: list[LargestKey] = field(default_factory=list)


class Meter:
    """Counts the records that one of the user's functions gets, and so shows signs of life."""

    __slots__ = ("_due", "records")

    def __init__(self) -> None:
        self.records, self._due = 0, 0.0

    def tick(self, records: int = 1) -> None:
        """Called for every record, so most calls only count."""
        self.records += records
        if monotonic() >= self._due:
            current().tick()
            self._due = monotonic() + 0.002


class InputRange(NamedTuple):
    """The bytes of a file that a task is reading."""

    file: str
    start: int
    length: int


class Attempt:
    """One try at a task. Code outside any task gets a blank one, which is never committed."""

    def __init__(self, memory: int = 256 << 20, max_counters: int = 120) -> None:
        # Set by the scheduler
        self.memory = memory
        self.max_counters = max_counters
        self.number = 0
        """How many attempts at the same task were started before this one."""
        self.inputs: dict[Any, Any] = {}
        """The result of `TaskPlan.locate_inputs`, as of the start of this attempt."""
        self.mappers = 0
        """For a reducer, how many tasks wrote the shuffle that it reads."""
        self.folder: Location | None = None
        """The run's own folder, which may not have been made yet."""
        self.of_pass = 0
        """The number of the run's pass that the task belongs to."""
        self.keeps_in_memory = False
        """Whether shuffle files may stay in memory, as they can in the driver's process."""

        # Placement, if the backend knows of hosts
        self.prefer: tuple[str, ...] = ()
        """The hosts to ask the backend for."""
        self.avoid: frozenset[str] = frozenset()
        """The names of the hosts that must decline the attempt."""
        self.host: frozenset[str] = frozenset()
        """The names of the host that runs the attempt, once they are known."""

        # Contact with the driver
        self.heartbeat: Heartbeat | None = None
        """For an attempt that runs in another process."""
        self.stopped = False
        self.cancel: threading.Event | None = None
        """`stopped` and `cancel` stop an attempt that runs in the driver's process."""
        self.on_tick: Callable[[Attempt], None] | None = None
        """Lets the scheduler show progress while the attempt holds the scheduler's thread."""
        self.tap: Tap = _untapped
        self.show: Callable[[object, Any], None] = _unshown
        """Through `tap` a trace sees the records, and through `show` each spill and bound."""

        # Gathered as the attempt runs
        self.counters: Counter[tuple[str, str]] = Counter()
        self.built_in: Counter[str] = Counter()
        self.notes: list[str] = []
        self.activity = Activity()
        self.input_range: InputRange | None = None
        """The part of a file being read, for a streaming program's environment."""
        self.spills: str | None = None
        """The folder for spill files, once it has been made."""
        self._meters: dict[int, Meter] = {}

    def meter(self, step: object) -> Meter:
        """The meter of a step that works record by record."""
        return self._meters.setdefault(id(step), Meter())

    def passed(self) -> int:
        """About how many records the attempt has dealt with so far.

        A whole batch is read before the user's functions get its first record. So where there
        are such functions, this is the mean of their counts, which moves whichever is slow.
        """
        if counts := [meter.records for meter in list(self._meters.values())]:
            return sum(counts) // len(counts)
        return self.built_in["MAP_INPUT_RECORDS"] + self.built_in["REDUCE_INPUT_RECORDS"]

    def spill_folder(self) -> str | None:
        """Where to put what does not fit in memory. None means the system's temporary folder."""
        if self.spills is None and self.folder:
            parent = self.folder.local_path
            if parent and not self.heartbeat:  # for a heartbeat, the driver has made the folder
                make_private(self.folder)
            self.spills = tempfile.mkdtemp(prefix="mrcore-", dir=parent)
        return self.spills

    def create(self, location: Location) -> IO[bytes]:
        """Open a new scratch file for writing."""
        if self.keeps_in_memory:  # so the driver has made no folder for the file
            make_private(location.parent)
        return location.open("wb")

    def tick(self) -> None:
        """Show that the attempt is making progress. Raises if it is no longer wanted."""
        if self.heartbeat:
            self.heartbeat.tick(self._status)
            return
        self.listen()
        if self.on_tick:
            self.on_tick(self)

    def _status(self) -> dict[str, Any]:
        return {"records": self.passed(), "host": sorted(self.host)}

    def listen(self) -> None:
        """Raise if the attempt is no longer wanted, without claiming any progress."""
        if self.heartbeat:
            self.heartbeat.listen()
        elif self.stopped:
            raise Stopped("The task was stopped.")
        elif self.cancel and self.cancel.is_set():  # inline, no scheduler is watching
            raise Stopped("The run was cancelled.")

    def note(self, message: str) -> None:
        """Have the driver log a warning, once however many tasks send the same words."""
        if len(self.notes) < MAX_NOTES and message not in self.notes:
            self.notes.append(message)

    @contextmanager
    def running(self) -> Iterator[None]:
        token, watching = _current.set(self), WATCHER.set(self)
        try:
            yield
        finally:
            _current.reset(token)
            WATCHER.reset(watching)


_current: ContextVar[Attempt | None] = ContextVar("attempt", default=None)


def current() -> Attempt:
    """The running attempt or, outside a task, a blank one."""
    return _current.get() or Attempt()


def increment(group: str, name: str, by: int = 1) -> None:
    """Add to a counter, from inside any function that a job calls.

    The totals are in `run.counters[group][name]`. Only the winning attempt of a task counts.
    Counting also shows that a slow task is alive. Outside a task, it does nothing.
    """
    attempt = current()
    attempt.counters[str(group), str(name)] += operator.index(by)
    check_counter_limit(len(attempt.counters), attempt.max_counters)
    attempt.tick()


def warn(message: str) -> None:
    """As `Task.warn`, for a function that is not given its task."""
    current().note(message)


def check_counter_limit(counters: int, limit: int) -> None:
    if counters > limit:
        summary = catalog_hint("many counts") or "a summary"
        raise Error(
            f"The job made more than {limit} counters. Counters are for a few known values: "
            f"use {summary} to count many, or raise Engine(max_counters=)."
        )


def tally(name: str, by: int = 1) -> None:
    """Add to a built-in counter."""
    current().built_in[name] += by


def counted(name: str, batches: Iterable[Batch]) -> Batches:
    """The batches, whose records are added to a built-in counter as they pass."""
    tally(name, 0)
    for batch in batches:
        tally(name, len(batch))
        yield batch


def bad_input(error: InputError, on_error: str, counter: str = "MALFORMED_RECORDS") -> None:
    """Raise the error or, under `on_error="skip"`, count it and log its place."""
    if on_error != "skip":
        raise error
    tally(counter)
    current().note(f"Skipped {error.place}: {error.cause}")
