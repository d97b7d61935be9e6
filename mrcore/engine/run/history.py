"""What a run did, stage by stage and attempt by attempt."""

from __future__ import annotations

import time
from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from mrcore.engine.attempt import Activity


@dataclass
class AttemptReport:
    """One attempt at a task. Times are seconds from the start of the run."""

    task: int
    start: float
    end: float | None = None
    outcome: str = "running"
    """Then "committed", "failed", "timed out", "input lost", "stopped" or "declined"."""
    speculative: bool = False
    worker: str = ""
    error: str = ""
    """Why the attempt failed or, if it was committed, why the commit was revoked."""
    activity: Activity = field(default_factory=Activity, repr=False)


@dataclass
class StageReport:
    """The record of a stage. Only the committed attempt of each task counts in its figures."""

    name: str
    tasks: int
    reduces: bool = False
    """Whether the stage reads a shuffle."""
    tasks_done: int = 0
    tasks_resumed: int = 0
    """The tasks that an earlier run had committed."""
    records_in: int = 0
    bytes_in: int = 0
    records_shuffled: int = 0
    bytes_shuffled: int = 0
    records_out: int = 0
    bytes_out: int = 0
    """The size of the decoded records, and not of the files that a sink makes."""
    seconds: float = 0.0
    loads: list[int] = field(default_factory=list, repr=False)
    """The records that each task read."""
    attempts: list[AttemptReport] = field(default_factory=list, repr=False)
    number: int = 0
    """The stage's place in the outermost run, from 1."""
    loop: int | None = None
    round: int | None = None
    """In a loop, the numbers of that loop and of the stage's round, both from 1."""
    records_so_far: int = field(default=0, repr=False, compare=False)
    """While progress is shown: about how many records have passed, in running tasks too."""


class History:
    """The record of one run. A run in a `round` of a loop is also part of its `parent`."""

    def __init__(self, parent: History | None = None, round: int | None = None) -> None:
        self.parent, self._round = parent, round
        self._started: float = parent._started if parent else time.monotonic()
        self.stages: list[StageReport] = []
        self.loops = 0
        """How many loops have begun."""
        self.missing: list[Any] = []
        """The splits that were given up."""
        self.counters: Counter[tuple[str, str]] = Counter()
        """The totals of the finished rounds and, once the run is over, of its own tasks too."""

    def now(self) -> float:
        """Seconds from the start of the outermost run."""
        return time.monotonic() - self._started

    def outermost(self) -> History:
        return self.parent.outermost() if self.parent else self

    def add(self, stage: StageReport) -> None:
        self.stages.append(stage)
        stage.number = len(self.stages)
        if self.parent:
            stage.loop, stage.round = self.parent.loops, self._round
            self.parent.add(stage)

    def finish(self) -> None:
        """The run has succeeded, so it counts toward its parent."""
        if self.parent:
            self.parent.counters.update(self.counters)
            self.parent.missing += self.missing
