"""What the scheduler asks of a backend."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from typing import Any

from mrcore.engine.attempt import Attempt
from mrcore.engine.plan.stages import Goal
from mrcore.engine.plan.tasks import TaskPlan
from mrcore.engine.run.collaborators import ErrorText, Placement
from mrcore.engine.run.task_record import Outcome
from mrcore.errors import Error
from mrcore.stores.scratch import Scratch


class Backend(ABC):
    workers: int = 1
    """How many attempts can run at once."""

    blocks: bool = False
    """Whether `submit` runs the attempt before it returns."""

    shares_fate: bool = False
    """Whether one death can end several attempts, so we cannot tell which killed the worker."""

    owns_workers: bool = False
    """Whether the backend starts its own processes, and replaces any that die."""

    def placement(self) -> Placement:
        """A new placement, for one run."""
        return Placement()

    def preflight(  # noqa: B027
        self, scratch: Scratch, goals: Sequence[Goal], poll: Callable[[], None]
    ) -> None:
        """Once, before a run: raise if the workers are unfit for it. Call `poll` while waiting."""

    def check(self, timeout: float | None) -> None:  # noqa: B027
        """Often, during a run: raise if no attempt can be expected to start."""

    @abstractmethod
    def submit(self, task: TaskPlan, attempt: Attempt, error_text: ErrorText) -> Future[Any]:
        """Start `run_task` with these arguments on a worker."""

    def result(self, future: Future[Any], attempt: Attempt) -> Outcome | Error | None:
        """What a finished attempt gave, or None if it was declined. Raises if the worker died."""
        result: Outcome | Error = future.result()
        return result

    def in_process(self, task: TaskPlan) -> bool:
        """Whether the task runs in the driver's process, unpickled. No timeout applies there."""
        return False

    def kill(self, future: Future[Any]) -> None:
        """End an attempt that has been told to stop, if there is a way."""
        future.cancel()

    def close(self) -> None:  # noqa: B027
        """End whatever workers the backend started."""
