"""A run's attempts, numbered for the reports: each with its stage and its task's other attempts."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from mrcore.engine.run.history import AttemptReport, StageReport


@dataclass(frozen=True, eq=False)
class Numbered:
    """An attempt in its run."""

    report: AttemptReport
    stage: StageReport
    stage_number: int
    number: int
    """Which of its task's attempts this is, from 1."""
    of_task: Sequence[AttemptReport]

    @property
    def outcome(self) -> str:
        lost = self.report.outcome == "committed" and self.report.error
        return "output lost" if lost else self.report.outcome

    @property
    def is_ordinary(self) -> bool:
        """Whether the task needed no other attempt."""
        return self.outcome == "committed" and len(self.of_task) == 1

    @property
    def end(self) -> float:
        return self.report.end or self.report.start

    @property
    def seconds(self) -> float:
        """If the worker has timed the attempt, this leaves out the start of the worker itself."""
        return self.report.activity.seconds or self.end - self.report.start

    @property
    def winner(self) -> int | None:
        """The number of the attempt whose result the run used, if any."""
        numbers = (n for n, each in enumerate(self.of_task, 1) if each.outcome == "committed")
        return max(numbers, default=None)

    @property
    def task_name(self) -> str:
        in_round = "" if self.stage.round is None else f" (round {self.stage.round})"
        return f"task {self.report.task} of stage {self.stage_number}{in_round}"


def attempts_of(stages: Sequence[StageReport]) -> list[Numbered]:
    """In the order that they started. One that a host declined never ran, and is left out."""
    found = []
    for stage_number, stage in enumerate(stages, 1):
        by_task: dict[int, list[AttemptReport]] = defaultdict(list)
        for report in stage.attempts:
            if report.outcome != "declined":
                of_task = by_task[report.task]
                of_task.append(report)
                found.append(Numbered(report, stage, stage_number, len(of_task), of_task))
    return sorted(found, key=lambda attempt: attempt.report.start)
