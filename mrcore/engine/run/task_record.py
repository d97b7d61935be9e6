"""The driver's record of a task. Writing an attempt's outcome here is the commit."""

from __future__ import annotations

from dataclasses import dataclass, field

from mrcore.engine.plan.stages import Stage
from mrcore.engine.plan.tasks import TaskPlan
from mrcore.engine.run.history import StageReport
from mrcore.engine.run.task import Outcome
from mrcore.engine.shuffle.files import Written


@dataclass(eq=False)
class TaskRecord:
    stage: Stage
    index: int
    report: StageReport
    """Its stage's."""
    of_pass: int
    outcome: Outcome | None = None
    started: int = 0
    """How many attempts at it have begun."""
    failures: int = 0
    revocations: int = 0
    replaced_files: set[str] = field(default_factory=set)
    """Every file of its revoked commits. Readers that had started may still miss any of them."""
    speculated: bool = False
    suspect: bool = False
    """A shared worker died under it. It now runs alone, so that another death is its own."""

    @property
    def plan(self) -> TaskPlan:
        return self.stage.tasks[self.index]

    def __lt__(self, other: TaskRecord) -> bool:
        """The order in which tasks start."""
        return (self.stage.number, self.index) < (other.stage.number, other.index)

    def __str__(self) -> str:
        where = f" ({', '.join(map(str, self.plan.splits))})" if self.plan.splits else ""
        return f"Task {self.index} of stage {self.stage.number}{where}"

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
        report.loads[self.index] = counts["MAP_INPUT_RECORDS"] + counts["REDUCE_INPUT_RECORDS"]
        report.tasks_done += sign
        report.records_in += sign * report.loads[self.index]
        report.bytes_in += sign * counts["BYTES_READ"]
        report.records_shuffled += sign * counts["SHUFFLED_RECORDS"]
        report.bytes_shuffled += sign * counts["SHUFFLED_BYTES"]
        report.records_out += sign * counts["RECORDS_WRITTEN"]
        report.bytes_out += sign * counts["BYTES_WRITTEN"]
