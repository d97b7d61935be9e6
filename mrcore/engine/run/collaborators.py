"""What plugs into a run. Each class here does nothing, and a folder above the engine overrides it.

The backend gives the placement, and `Engine` chooses the others.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from mrcore.engine.attempt import Attempt
from mrcore.engine.plan.outputs import Output
from mrcore.engine.plan.reuse import Digest
from mrcore.engine.run.history import History
from mrcore.engine.run.task_record import Outcome, TaskRecord
from mrcore.errors import Error, JobError
from mrcore.stores.storage import Location


@dataclass
class Round:
    """How far a loop has come."""

    number: int
    output: Output
    finished: bool
    counters: Counter[tuple[str, str]] = field(default_factory=Counter)
    """The totals of all the run's rounds so far."""


class Journal:
    """Remembers commits, so that a later run of the same plan can resume."""

    folder: Location | None = None
    """Where the run must keep its files, for a later run to find them."""

    def open(self, shape: object) -> None:
        """Before a run. `shape` is all that decides, besides the plan, how it is cut into tasks."""

    def close(self) -> None:
        """After a run, however it ended."""

    def record(self, task: TaskRecord, outcome: Outcome) -> None:
        """A task has been committed."""

    def recall(self, task: TaskRecord) -> Outcome | None:
        """The task's outcome in an earlier run, if its files are still there."""
        return None

    def record_round(self, loop: str, done: Round) -> None:
        """A round of a loop has finished."""

    def recall_round(self, loop: str) -> Round | None:
        """The last round that an earlier run finished, if its files are still there."""
        return None


class Placement:
    """Decides on which hosts attempts should run."""

    def add(self, tasks: Sequence[TaskRecord]) -> None:
        """These tasks are going to run."""

    def usable(self, workers: int) -> int:
        """How many of the backend's workers the run may use."""
        return workers

    def choose(self, first: TaskRecord, others: Iterable[TaskRecord]) -> TaskRecord:
        """Which of some ready tasks to start now."""
        return first

    def place(self, task: TaskRecord, attempt: Attempt, originals: Sequence[Attempt]) -> None:
        """Set `attempt.prefer` and `attempt.avoid`. A speculative copy comes with `originals`."""

    def ended(self, attempt: Attempt) -> None:
        """An attempt has given up its worker, for whatever reason."""

    def succeeded(self, task: TaskRecord, attempt: Attempt, outcome: Outcome) -> None:
        """An attempt is about to be committed."""

    def failed(self, task: TaskRecord, attempt: Attempt, error: Error) -> None:
        """An attempt has failed in a way that its host may be to blame for."""

    def has_untried_host(self, task: TaskRecord) -> bool:
        """Whether the task has failed on some hosts, and there is another."""
        return False


class Progress:
    """Shows a run as it goes."""

    def show(self, history: History, running: Iterable[tuple[TaskRecord, Attempt]]) -> None:
        """Called very often, in the scheduler's thread."""


class ErrorText:
    """Words a failure for the user. It is pickled and sent with each attempt."""

    def describe(self, error: BaseException) -> Error:
        """On the worker, while the frames are alive: an error that can be pickled."""
        return error if isinstance(error, Error) else JobError(f"{type(error).__name__}: {error}")

    def add_origin(self, error: Error, task: str) -> None:
        """On the driver: say in the error where the task failed."""


class Faults:
    """Stages failures on purpose."""

    def arrange(self, task: TaskRecord, attempt: Attempt) -> None:
        """An attempt is about to start."""

    def tamper(self, task: TaskRecord, attempt: Attempt, outcome: Outcome) -> Outcome | Error:
        """An attempt has succeeded. Returns what the scheduler is to hear of it."""
        return outcome

    def finish(self) -> None:
        """The run has succeeded."""


@dataclass(frozen=True)
class Collaborators:
    journal: Journal = field(default_factory=Journal)
    progress: Progress = field(default_factory=Progress)
    error_text: ErrorText = field(default_factory=ErrorText)
    digest: Digest = lambda step: None
    """Lets a loop recognize a step of an earlier round."""
    faults: Faults = field(default_factory=Faults)
