"""A graph of jobs whose outputs are stored, and reused while they are up to date."""

from __future__ import annotations

import contextvars
import os
import re
import threading
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass

import mrcore as mr
from mrcore import plan
from mrcore.tracebacks import hide_library_frames
from mrpatterns.meta._steps import SinkStep, Step, StoredStep, taking_over

_running: contextvars.ContextVar[tuple[_Running, ...]] = contextvars.ContextVar("runs", default=())


@dataclass(frozen=True)
class WorkflowRun:
    outputs: dict[str, mr.Dataset]
    ran: list[str]
    """The steps that were not up to date, in the order that they were added."""
    runs: dict[str, mr.Run]
    """The counters and stages of each step that ran."""


class Workflow:
    """Named steps, each stored under `folder` and run again only when it may have changed.

    A step is skipped only if its inputs, arguments and code are known to be unchanged, and it
    replaces only what it made. Steps that do not depend on each other run side by side. After a
    crash, a step resumes from its last committed task.

    >>> import tempfile
    >>> from mrpatterns.summarization import Average, Count
    >>> posts = mr.from_records([{"user": 1}, {"user": 1}, {"user": 2}])
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     flow = Workflow(folder)
    ...     counts = flow.step("counts", posts | Count(by="user"))
    ...     mean = flow.step("mean", counts | Average("count"))
    ...     flow.run().ran, flow.run().ran, mean.collect()
    (['counts', 'mean'], [], [{'mean': 1.5, 'count': 2}])

    Args:
        folder: A local or shared folder, or an `hdfs://` URL. It is made if it is absent. A
            second run on the same folder waits for the first.

    Cost: each step's output is written twice, as a checkpoint and then as Parquet.

    See also: `Chain` stores nothing, and `merge_jobs` shares one scan among jobs.

    SQL: `CREATE MATERIALIZED VIEW`, refreshed in order of dependency

    Pig: a script for each step, under a scheduler such as Oozie
    """

    def __init__(self, folder: str | os.PathLike[str]) -> None:
        self._folder = plan.Location.of(folder)
        self._folder.store.check_can_resume(self._folder.path, "A workflow")
        self._folder = self._folder.as_target()
        if self._folder.exists() and not self._folder.is_folder():
            raise ValueError(f"A workflow needs a folder, and {self._folder} is a file.")
        self._steps: dict[str, Step] = {}

    def step(
        self,
        name: str,
        dataset: mr.Dataset | plan.Write,
        priority: float = 0,
        *,
        version: str | int | None = None,
    ) -> mr.Dataset:
        """Add a step, and return its output for later steps to build on.

        A dataset is stored in the workflow's folder, and a `dataset.sink(...)` where it says.
        Steps that run at the same time share the workers evenly, or the highest `priority` first.
        With `version`, you vouch that the step's code, and all that it reads besides its datasets,
        change only when that does.
        """
        if not re.fullmatch(r"[^\W_][\w -]{0,59}", name):
            raise ValueError(
                f"A step's name is up to 60 letters, digits, spaces, _ or -: {name!r}."
            )
        if name.casefold() in map(str.casefold, self._steps):
            raise ValueError(f"The workflow already has a step called {name!r}.")
        vouched = None if version is None else str(version)
        like = None if isinstance(dataset, plan.Write) else dataset
        kind = SinkStep if isinstance(dataset, plan.Write) else StoredStep
        step = kind(self._folder, name, dataset, float(priority), vouched)
        output = plan.defer(_Output(step), like=like)
        self._steps[name] = step
        return output

    @hide_library_frames
    def run(self) -> WorkflowRun:
        """Bring every step up to date. A failure is raised once all that can go on has finished."""
        runs = _update(self._folder, list(self._steps.values()))
        # A sink of the user's own may have no way to be read, so it is not read until asked for.
        outputs = {
            name: plan.defer(step.read) if isinstance(step, SinkStep) else step.read()
            for name, step in self._steps.items()
        }
        return WorkflowRun(outputs, list(runs), runs)


@dataclass(frozen=True)
class _Output:
    """A step's output, in a later plan. Using the output brings the step up to date first."""

    step: Step

    def __call__(self) -> mr.Dataset:
        if running := [run for run in _running.get() if run.folder == self.step.folder]:
            running[0].start(self.step).result()
        else:
            _update(self.step.folder, [self.step])
        return self.step.read()

    def __fingerprint__(self) -> mr.Dataset:
        self.step.note_as_input()
        return self()


class _Running:
    """The steps under way. Each has a thread, in which it waits for the steps that it reads."""

    def __init__(self, folder: plan.Location, threads: ThreadPoolExecutor) -> None:
        self.folder, self.threads = folder, threads
        self.cancel, self._lock = threading.Event(), threading.Lock()
        self._started: dict[str, tuple[Step, Future[mr.Run | None]]] = {}

    def start(self, step: Step) -> Future[mr.Run | None]:
        with self._lock:
            if step.name not in self._started:
                context = contextvars.copy_context()
                future = self.threads.submit(context.run, step.update, self.cancel)
                self._started[step.name] = step, future
            first, future = self._started[step.name]
        if first is not step:
            raise mr.Error(f"Two workflows in {self.folder} each have a step {step.name!r}.")
        return future


def _update(folder: plan.Location, steps: Sequence[Step]) -> dict[str, mr.Run]:
    with taking_over(folder), ThreadPoolExecutor(max_workers=10_000) as threads:
        running = _Running(folder, threads)
        entered = _running.set((*_running.get(), running))
        try:
            futures = {step.name: running.start(step) for step in steps}
            errors = {name: error for name, f in futures.items() if (error := f.exception())}
        finally:
            running.cancel.set()  # after Ctrl-C, this ends the steps that are still going
            _running.reset(entered)
    if errors:
        first, *others = dict.fromkeys(errors.values())
        first.add_note(f"These steps did not finish: {', '.join(errors)}.")
        for other in others:
            first.add_note(f"Another step failed too: {other}")
        raise first
    return {name: run for name, future in futures.items() if (run := future.result())}
