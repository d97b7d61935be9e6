"""The driver's record of tasks. Writing an attempt's outcome here is the commit."""

from __future__ import annotations

from collections import deque
from dataclasses import dataclass, field

from mrcore.planner.fields import SeenFields
from mrcore.planner.outputs import Output
from mrcore.planner.parts import Apply, Fetch, Read
from mrcore.planner.stages import Stage, Work
from mrcore.runtime.report import StageReport
from mrcore.runtime.task import Outcome
from mrcore.shuffle.files import Written


@dataclass(eq=False)
class TaskRecord:
    stage: StageRecord
    index: int
    work: Work
    outcome: Outcome | None = None
    failures: int = 0
    revocations: int = 0
    replaced_files: set[str] = field(default_factory=set)
    """Every file of its revoked commits. Readers that had started may still miss any of them."""
    speculated: bool = False
    suspect: bool = False
    """A shared worker died under it. It now runs alone, so that another death is its own."""

    @property
    def python(self) -> bool:
        """Whether anything in the task holds the GIL."""
        parts, outputs = self.work.parts, [output for _, output, _ in self.work.results]
        doers = [
            *(part.source for part in parts if isinstance(part, Read)),
            *(part.step for part in parts if isinstance(part, Apply)),
            *(part.exchange for part in parts if isinstance(part, Fetch)),
            *(output.exchange or output.sink for output in outputs),
        ]
        return any(doer is not None and doer.python for doer in doers)

    @property
    def splits(self) -> list[Read]:
        return [part for part in self.work.parts if isinstance(part, Read) and not part.skip]

    def __str__(self) -> str:
        where = f" ({', '.join(map(str, self.splits))})" if self.splits else ""
        return f"Task {self.index} of stage {self.stage.number}{where}"

    def commit(self, outcome: Outcome) -> None:
        self.outcome = outcome
        self.stage.fields.add(outcome.seen)
        for (_, output, partition), result in zip(self.work.results, outcome.results, strict=True):
            output.committed[partition] = result
            if output.complete and output.known is None:
                output.order = self.stage.fields.order(output.node)
        self._count(outcome, 1)

    def revoke(self) -> None:
        """Forget the commit, since one of its files is lost, and queue the task again."""
        if self.outcome:
            self.revocations += 1
            self.replaced_files.update(file.location.name for file in self.files())
            self._count(self.outcome, -1)
            for _, output, partition in self.work.results:
                del output.committed[partition]
            self.outcome, self.speculated = None, False
            self.stage.pending.appendleft(self)

    def _count(self, outcome: Outcome, sign: int) -> None:
        report, counts = self.stage.report, outcome.built_in
        report.loads[self.index] = counts["MAP_INPUT_RECORDS"] + counts["REDUCE_INPUT_RECORDS"]
        report.tasks_done += sign
        report.records_in += sign * report.loads[self.index]
        report.bytes_in += sign * counts["BYTES_READ"]
        report.records_shuffled += sign * counts["SHUFFLED_RECORDS"]
        report.bytes_shuffled += sign * counts["SHUFFLED_BYTES"]
        report.records_out += sign * counts["RECORDS_WRITTEN"]
        report.bytes_out += sign * counts["BYTES_WRITTEN"]

    def files(self) -> list[Written]:
        results = self.outcome.results if self.outcome else []
        return [result for result in results if isinstance(result, Written)]


@dataclass(eq=False)
class StageRecord:
    number: int
    plan: str
    fields: SeenFields
    needs: dict[int, Output]
    report: StageReport
    tasks: list[TaskRecord] = field(default_factory=list)
    pending: deque[TaskRecord] = field(default_factory=deque)
    given_up: int = 0

    @classmethod
    def of(cls, stage: Stage, number: int, plan: str, fields: SeenFields) -> StageRecord:
        works = list(stage.tasks.values())
        reduces = any(isinstance(part, Fetch) and part.exchange for part in works[0].parts)
        report = StageReport("; ".join(stage.flows), len(works), reduces, loads=[0] * len(works))
        record = cls(number, plan, fields, stage.needs, report)
        record.tasks = [TaskRecord(record, index, work) for index, work in enumerate(works)]
        record.pending.extend(record.tasks)
        return record

    @property
    def ready(self) -> bool:
        return all(output.complete for output in self.needs.values())

    @property
    def done(self) -> bool:
        return self.report.tasks_done == len(self.tasks)
