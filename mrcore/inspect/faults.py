"""Failures staged on purpose. The engine is not told of them, and recovers as it always does."""

from __future__ import annotations

import logging
import os
import signal
import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, Literal

from mrcore.engine.attempt import Attempt, current
from mrcore.engine.plan.tasks import Part
from mrcore.engine.run.backend import Backend
from mrcore.engine.run.collaborators import Faults
from mrcore.engine.run.task_record import Outcome, TaskRecord
from mrcore.errors import Error, JobError

SLOW_SECONDS, LONGEST_WAIT = 3.0, 60.0
"""How long a slow attempt stalls: if no copy can overtake it, and at most if one can."""


@dataclass(frozen=True)
class Fault:
    """A failure to stage in the first attempt at one task, for `Engine(faults=[...])`.

    The engine recovers as it would from a real one, and the run's history tells how.

    >>> import mrcore as mr
    >>> engine = mr.Engine(backend="inline", faults=[mr.Fault("raise", stage=1, task=0)])
    >>> run = engine.run(mr.from_records([{"n": 1}]))
    >>> [attempt.outcome for attempt in run.stages[0].attempts], run.outputs[0].collect()
    (['failed', 'committed'], [{'n': 1}])

    Args:
        kind: The attempt will "raise" an error, have its worker "kill"ed, run "slow", or finish
            and then "lose" its output.
        stage: The stage's number in the run's history, from 1.
        task: The task's number in its stage, from 0.
    """

    kind: Literal["raise", "kill", "slow", "lose"]
    _: KW_ONLY
    stage: int = 1
    task: int = 0

    def __post_init__(self) -> None:
        if self.kind not in ("raise", "kill", "slow", "lose"):
            raise ValueError(f'A Fault is "raise", "kill", "slow" or "lose", not {self.kind!r}.')
        for name, number, first in ("stage", self.stage, 1), ("task", self.task, 0):
            if not isinstance(number, int) or number < first:
                raise ValueError(f"A Fault's {name} counts from {first}, so cannot be {number!r}.")


def checked(faults: Iterable[Fault]) -> tuple[Fault, ...]:
    listed = tuple(faults) if isinstance(faults, Iterable) else None
    if listed is None or not all(isinstance(fault, Fault) for fault in listed):
        raise TypeError(f'faults is a list such as [Fault("kill", stage=2)], not {faults!r}.')
    if len({(fault.stage, fault.task) for fault in listed}) < len(listed):
        raise ValueError("Two faults name the same task, which has only one first attempt.")
    return listed


class StagedFaults(Faults):
    """The faults of one run."""

    def __init__(self, faults: Sequence[Fault], backend: Backend, speculation: bool) -> None:
        self._faults = {(fault.stage, fault.task): fault for fault in faults}
        self._backend, self._speculation = backend, speculation
        self._staged: dict[TaskRecord, Fault] = {}
        self._to_lose: set[Attempt] = set()

    def arrange(self, task: TaskRecord, attempt: Attempt) -> None:
        fault = self._faults.get((task.report.number, task.index))
        never_got_to_work = "declined", "input lost"
        if fault is None or any(each.outcome not in never_got_to_work for each in task.attempts):
            return
        self._staged[task] = fault
        if fault.kind == "lose":
            attempt.keeps_in_memory = False  # so that there is a file to delete
            self._to_lose.add(attempt)
            return
        seconds = LONGEST_WAIT if self._can_be_overtaken(task) else SLOW_SECONDS
        driver = os.getpid() if self._backend.owns_workers else None
        attempt.tap = _Strike(fault.kind, task.plan.writes[0][0], seconds, driver)

    def _can_be_overtaken(self, task: TaskRecord) -> bool:
        """A copy needs a free worker, and another task of the stage to compare times with."""
        slow = sum(
            f.kind == "slow" and f.stage == task.report.number for f in self._faults.values()
        )
        return self._speculation and slow < min(self._backend.workers, task.report.tasks)

    def tamper(self, task: TaskRecord, attempt: Attempt, outcome: Outcome) -> Outcome | Error:
        """A reducer will miss a shuffle file. No task may read other output, so that fails now."""
        if attempt not in self._to_lose:
            return outcome
        written = zip(task.plan.outputs, outcome.results, strict=True)
        files = [file for output, file in written if output.exchange and file.records]
        for file in files:
            file.location.remove()
        return outcome if files else JobError("a Fault lost its output before the commit")

    def finish(self) -> None:
        for fault in self._faults.values():
            if fault not in self._staged.values():
                message = "%s did not happen, as the run started no such task. See print(run)."
                logging.getLogger("mrcore").warning(message, fault)


@dataclass(frozen=True)
class _Strike:
    """Strikes on the worker, once the task has computed its first batch of output."""

    kind: str
    part: Part
    seconds: float
    driver: int | None
    """The driver's process, if the engine owns the others and so may kill one."""

    def __call__(self, place: object, items: Iterable[Any]) -> Iterable[Any]:
        return self._after_first(iter(items)) if place is self.part else items

    def _after_first(self, batches: Iterator[Any]) -> Iterator[Any]:
        first = next(batches)
        if self.kind == "raise":
            raise JobError("a Fault made it raise this error")
        if self.kind == "kill":
            if self.driver not in (None, os.getpid()):
                os.kill(os.getpid(), getattr(signal, "SIGKILL", signal.SIGTERM))
            raise JobError("its worker died (a Fault ended the attempt)")
        end = time.monotonic() + self.seconds
        while time.monotonic() < end:
            current().tick()  # slow, but alive, and listening for the order to stop
            time.sleep(0.02)
        yield first
        yield from batches
