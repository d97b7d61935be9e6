"""The driver's record of a task. Writing an attempt's outcome here is the commit."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from mrcore.engine.attempt import Activity
from mrcore.engine.plan.fields import Seen
from mrcore.engine.plan.outputs import ABSENT, Output
from mrcore.engine.plan.stages import Stage
from mrcore.engine.plan.tasks import TaskPlan
from mrcore.engine.run.history import AttemptReport, StageReport
from mrcore.engine.shuffle.files import Written


@dataclass
class Outcome:
    """What an attempt made. The driver commits all of it or none."""

    results: list[Any]
    """For each output, a file or a sink's receipt."""
    sizes: list[int]
    """For each output, the bytes that the records decode to."""
    counters: Counter[tuple[str, str]] = field(default_factory=Counter)
    built_in: Counter[str] = field(default_factory=Counter)
    notes: list[str] = field(default_factory=list)
    seen: Seen = field(default_factory=list)
    """The fields that batches had, where the plan could not know them."""
    worker: str = ""
    activity: Activity = field(default_factory=Activity)

    @classmethod
    def empty(cls, task: TaskPlan) -> Outcome:
        """For a task that was given up, or was not needed."""
        return cls([ABSENT] * len(task.writes), [0] * len(task.writes))


@dataclass(eq=False)
class TaskRecord:
    stage: Stage
    index: int
    report: StageReport
    """The report of this task's stage."""
    of_pass: int
    outcome: Outcome | None = None
    """Set while the task is committed."""
    attempts: list[AttemptReport] = field(default_factory=list)
    """Every attempt at the task, by its number."""
    failures: int = 0
    revocations: int = 0
    replaced_files: set[str] = field(default_factory=set)
    """The files of revoked commits. A reader that had already started may report one as lost."""
    speculated: bool = False
    suspect: bool = False
    """A shared worker died during the task. It now runs alone, to show whether it was the cause."""

    @property
    def plan(self) -> TaskPlan:
        return self.stage.tasks[self.index]

    def __lt__(self, other: TaskRecord) -> bool:
        """The order in which tasks start."""
        return (self.stage.number, self.index) < (other.stage.number, other.index)

    def __str__(self) -> str:
        where = f" ({', '.join(map(str, self.plan.splits))})" if self.plan.splits else ""
        return f"Task {self.index} of stage {self.report.number}{where}"

    def incomplete_input(self) -> Output | None:
        return next((output for output in self.stage.needs if not output.complete), None)

    def start_attempt(self, now: float, speculative: bool) -> None:
        self.attempts.append(AttemptReport(self.index, now, speculative=speculative))
        self.report.attempts.append(self.attempts[-1])
        self.speculated |= speculative

    def end_attempt(self, number: int, now: float, outcome: str) -> None:
        self.attempts[number].end, self.attempts[number].outcome = now, outcome
        self.report.seconds = now - self.report.attempts[0].start

    def commit(self, outcome: Outcome) -> None:
        self.outcome = outcome
        self.stage.fields.add(outcome.seen)
        for at, (_, output, partition) in enumerate(self.plan.writes):
            output.committed[partition] = outcome.results[at]
            output.sizes[partition] = outcome.sizes[at]
            if output.complete and output.known is None:
                output.order = self.stage.fields.order(output.node)
        self._count(outcome, 1)

    def revoke(self) -> None:
        """Forget the commit, since one of its files is lost."""
        assert self.outcome
        self.revocations += 1
        for attempt in self.attempts:
            if attempt.outcome == "committed":
                attempt.error = "its output was lost"
        self.replaced_files.update(file.location.name for file in self.files())
        self._count(self.outcome, -1)
        for _, output, partition in self.plan.writes:
            output.revoke(partition)
        self.outcome, self.speculated = None, False

    def files(self) -> list[Written]:
        results = self.outcome.results if self.outcome else []
        return [result for result in results if isinstance(result, Written)]

    def _count(self, outcome: Outcome, sign: int) -> None:
        report, counts = self.report, outcome.built_in
        report.loads[self.index] = (
            counts["REDUCE_INPUT_RECORDS"]
            or counts["MAP_INPUT_RECORDS"]
            or counts["RECORDS_WRITTEN"]  # by a task that only copies
        )
        report.tasks_done += sign
        report.records_in += sign * report.loads[self.index]
        report.bytes_in += sign * counts["BYTES_READ"]
        report.records_shuffled += sign * counts["SHUFFLED_RECORDS"]
        report.bytes_shuffled += sign * counts["SHUFFLED_BYTES"]
        report.records_out += sign * counts["RECORDS_WRITTEN"]
        report.bytes_out += sign * counts["BYTES_WRITTEN"]
