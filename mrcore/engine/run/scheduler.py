"""The scheduler: it starts attempts, commits, retries, remakes lost files and speculates."""

from __future__ import annotations

import bisect
import contextlib
import functools
import logging
import queue
import secrets
import threading
from collections import Counter
from collections.abc import Sequence
from concurrent import futures
from dataclasses import dataclass
from typing import Any

from mrcore.engine.attempt import Attempt, check_counter_limit
from mrcore.engine.heartbeat import Heartbeat, StopList, Stopped
from mrcore.engine.plan.outputs import Output
from mrcore.engine.plan.stages import Stage
from mrcore.engine.run.backend import Backend
from mrcore.engine.run.collaborators import Collaborators
from mrcore.engine.run.failures import DiskFull
from mrcore.engine.run.history import History, StageReport
from mrcore.engine.run.settings import Settings
from mrcore.engine.run.side_inputs import forget_sides
from mrcore.engine.run.task_queue import TaskQueue
from mrcore.engine.run.task_record import Outcome, TaskRecord
from mrcore.engine.run.worker_sharing import Slots
from mrcore.engine.shuffle.files import LostFile
from mrcore.errors import Error, HostFault, JobError
from mrcore.stores.scratch import make_private
from mrcore.stores.storage import Location, redact

log = logging.getLogger("mrcore")

STRAGGLER_FACTOR, STRAGGLER_SECONDS = 3, 2.0
"""An attempt straggles once it has run this many times its stage's median, and this long."""


@dataclass(eq=False)
class Scheduler:
    """Runs the stages of one run. It remembers every task, so that any lost file can be remade."""

    backend: Backend
    slots: Slots
    settings: Settings
    collaborators: Collaborators
    history: History
    scratch: Location
    priority: float
    cancel: threading.Event

    def __post_init__(self) -> None:
        self.tasks: list[TaskRecord] = []
        self.folder = self.scratch / f"signals-{secrets.token_hex(4)}"
        """For spills, heartbeats and the stop list. It is made only if there are some."""
        self._placement = self.backend.placement()
        self._stop_list = StopList(self.folder)
        self._queue = TaskQueue()
        self._passes = self._uncommitted = 0
        self._running: dict[futures.Future[Any], tuple[TaskRecord, Attempt]] = {}
        self._stopping: list[futures.Future[Any]] = []
        self._events: queue.SimpleQueue[futures.Future[Any] | None] = queue.SimpleQueue()
        """Each future as it finishes, and None when another run has freed a worker."""
        self._durations: dict[Stage, list[float]] = {}
        """The seconds that each stage's committed attempts took, sorted."""
        self._given_up: Counter[Stage] = Counter()
        self._have_folders: set[Output] = set()
        self._notes: set[str] = set()
        self._counters: set[tuple[str, str]] = set()

    def add(self, stages: Sequence[Stage]) -> None:
        """Queue the tasks of a pass, except those that an earlier run committed."""
        if self.scratch.store.distant:  # only a file shows that the place is writable
            self._stop_list.create()
        self._passes += 1
        tasks = []
        for stage in stages:
            count = len(stage.tasks)
            report = StageReport(stage.name, count, stage.tasks[0].reduces, loads=[0] * count)
            self.history.add(report)
            tasks += [TaskRecord(stage, index, report, self._passes) for index in range(count)]
        self.tasks += tasks
        self._uncommitted += len(tasks)
        for task in tasks:
            if task.outcome:  # a limit had enough records without this task
                continue
            if outcome := self.collaborators.journal.recall(task):
                task.report.tasks_resumed += 1
                self._commit(task, outcome)
            else:
                self._queue.add(task)
        self._placement.add([task for task in tasks if not task.outcome])

    def run(self) -> None:
        """Return when every task is committed. No attempt outlives the call."""
        try:
            while self._uncommitted:
                self.check()
                self._launch()
                with contextlib.suppress(queue.Empty):
                    if (future := self._events.get(timeout=0.1)) in self._running:
                        self._finished(future)
                self._time_out()
                self._watch_for_starts()
                self.collaborators.progress.show(self.history, self._running.values())
        finally:
            self.slots.leave_line(self)
            self._stop(list(self._running), "stopped")
            # A stopped attempt may be writing in a folder that will be published or removed.
            if stopping := [future for future in self._stopping if not future.done()]:
                futures.wait(stopping, timeout=3)
            self._stopping.clear()
            forget_sides(self.folder)

    def check(self) -> None:
        """Raise if the run was cancelled, or if the backend can start nothing."""
        if self.cancel.is_set():
            raise Error("The run was cancelled.")
        self.backend.check(self.settings.timeout)

    # Start

    def _launch(self) -> None:
        """Give each free worker a ready task or, if there is none, a copy of a straggler."""
        while task := (ready := self._queue.first_ready()) or self._straggler():
            oldest, _ = next(iter(self._running.values()), (None, None))
            if oldest and (task.suspect or oldest.suspect):
                break
            workers = self._placement.usable(self.backend.workers)
            if not self.slots.take(self, workers, self.priority, self._wake):
                return
            try:
                if ready and not task.suspect:
                    task = self._placement.choose(task, self._queue.ready_after(task))
                self._start(task, speculative=not ready)
            except BaseException:
                self.slots.give_back(self)
                raise
        self.slots.leave_line(self)

    def _start(self, task: TaskRecord, speculative: bool) -> None:
        attempt = self._new_attempt(task)
        originals = [each for owner, each in self._running.values() if owner is task]
        self._placement.place(task, attempt, originals)
        task.start_attempt(self.history.now(), speculative)
        future = self.backend.submit(task.plan, attempt, self.collaborators.error_text)
        self._running[future] = task, attempt
        if not speculative:
            self._queue.remove(task)
        future.add_done_callback(self._events.put)

    def _new_attempt(self, task: TaskRecord) -> Attempt:
        """All that a worker is told, besides the task's plan."""
        attempt = Attempt(self.settings.memory, self.settings.max_counters)
        attempt.number, attempt.inputs = len(task.attempts), task.plan.locate_inputs()
        attempt.mappers = sum(part.mappers for part in attempt.inputs)
        attempt.folder, attempt.of_pass = self.folder, task.of_pass
        if self.backend.in_process(task.plan):
            attempt.cancel = self.cancel
            durable = any(output.durable for output in task.plan.outputs)
            attempt.keeps_in_memory = not durable and self.settings.work_dir is None
        else:
            self._stop_list.create()
            attempt.heartbeat = Heartbeat(self.folder, self.settings.timeout)
        if self.backend.blocks:
            attempt.on_tick = functools.partial(self._show_progress, task)
        self.collaborators.faults.arrange(task, attempt)
        if not attempt.keeps_in_memory:
            self._make_folders(task.plan.outputs)
        return attempt

    def _make_folders(self, outputs: Sequence[Output]) -> None:
        for output in outputs:
            if output.sink is None and output not in self._have_folders:
                make_private(output.folder)
                self._have_folders.add(output)

    def _show_progress(self, task: TaskRecord, attempt: Attempt) -> None:
        self.collaborators.progress.show(self.history, [(task, attempt)])

    def _wake(self) -> None:
        self._events.put(None)

    # Commit

    def _finished(self, future: futures.Future[Any]) -> None:
        task, attempt = self._running[future]
        try:
            result = self.backend.result(future, attempt)
        except (Exception, futures.CancelledError) as error:
            result = self._worker_died(task, error)
        if isinstance(result, Outcome):
            result = self.collaborators.faults.tamper(task, attempt, result)
        if result is None:
            self._end(future, "declined")
            self._queue_again(task)
        elif isinstance(result, Error):
            self._end(future, "input lost" if isinstance(result, LostFile) else "failed")
            self._failed(task, attempt, result)
        else:
            self._end(future, "committed")
            self._succeeded(task, attempt, result)

    def _succeeded(self, task: TaskRecord, attempt: Attempt, outcome: Outcome) -> None:
        report = task.attempts[attempt.number]
        report.worker, report.activity = outcome.worker, outcome.activity
        bisect.insort(self._durations.setdefault(task.stage, []), self.history.now() - report.start)
        self._placement.succeeded(task, attempt, outcome)
        self._commit(task, outcome)
        if not self.history.missing:  # or a later run would take a partial result for the whole
            self.collaborators.journal.record(task, outcome)

    def _commit(self, task: TaskRecord, outcome: Outcome) -> None:
        self._record(task, outcome)
        for note in outcome.notes:
            if note not in self._notes:
                self._notes.add(note)
                log.warning("%s", note)
        self._counters.update(outcome.counters)
        check_counter_limit(len(self._counters), self.settings.max_counters)
        if (output := task.plan.outputs[0]).has_enough():
            self._skip_the_rest_of(output)

    def _skip_the_rest_of(self, output: Output) -> None:
        for task in reversed(self.tasks):
            if output.complete:
                break
            if not task.outcome and task.plan.outputs[0] is output:
                self._record(task, Outcome.empty(task.plan))

    def _record(self, task: TaskRecord, outcome: Outcome) -> None:
        """Commit, stop the task's other attempts, and queue the tasks that waited for it."""
        task.commit(outcome)
        self._uncommitted -= 1
        self._stop([f for f, (owner, _) in self._running.items() if owner is task], "stopped")
        for output in task.plan.outputs:
            if output.complete:
                self._queue.unblock(output)

    # Retry

    def _worker_died(self, task: TaskRecord, error: BaseException) -> JobError:
        cause = redact(" ".join(f"{type(error).__name__}: {error}".split()))
        failure = JobError(f"its worker died ({cause})")
        if self.backend.shares_fate and not task.suspect:
            log.info("%s will run again alone, as %s.", task, failure)
            task.suspect = True
            task.failures -= 1  # another task may have killed the worker
        return failure

    def _time_out(self) -> None:
        """Kill each attempt whose heartbeat has not changed for the whole timeout."""
        for future, (task, attempt) in list(self._running.items()):
            if future in self._running and attempt.heartbeat and attempt.heartbeat.has_timed_out():
                self._stop([future], "timed out")
                cause = f"it made no progress for {self.settings.timeout:g} s"
                advice = "Raise Engine(timeout=) if one record can take so long"
                self._failed(task, attempt, JobError(f"{cause}. {advice}"))

    def _failed(self, task: TaskRecord, attempt: Attempt, error: Error) -> None:
        """Try the task again, do without it, or end the run. A lost input counts as no failure."""
        report = task.attempts[attempt.number]
        if isinstance(error, LostFile):
            report.error = f"the output of {self.remake(error)} was gone or corrupt"
        else:
            report.error = str(error)
            task.failures += 1
            self.collaborators.error_text.add_origin(error, str(task))
            if isinstance(error, JobError | HostFault):
                self._placement.failed(task, attempt, error)
            may_pass = isinstance(error, JobError) or (
                isinstance(error, HostFault) and self._placement.has_untried_host(task)
            )
            if not may_pass or task.failures >= self.settings.attempts:
                self._give_up(task, error)
                return
            log.info("A task will be tried again. %s", error)
        self._queue_again(task)

    def _queue_again(self, task: TaskRecord) -> None:
        if not any(owner is task for owner, _ in self._running.values()):
            self._queue.add(task)

    def _give_up(self, task: TaskRecord, error: Error) -> None:
        self._given_up[task.stage] += 1
        allowed = self.settings.max_failed_maps * len(task.stage.tasks)
        may_be_left_out = task.plan.splits and self._given_up[task.stage] <= allowed
        if not may_be_left_out or isinstance(error, DiskFull | Stopped):
            raise error
        log.warning("The result is INCOMPLETE. %s", error)
        self.history.missing += task.plan.splits
        self._commit(task, Outcome.empty(task.plan))

    # Remake

    def remake(self, lost: LostFile) -> str:
        """Queue the task that wrote a lost file, and name it. Raises if no task can remake it."""
        for task in self.tasks:
            name = f"task {task.index} of stage {task.report.number}"
            if lost.name in task.replaced_files:
                return name  # the task has run again, or will, since the reader started
            if any(file.location.name == lost.name for file in task.files()):
                if task.revocations >= 4 * self.settings.attempts:
                    break
                log.info("%s will run again, as a file that it wrote is gone or corrupt.", task)
                task.revoke()
                self._uncommitted += 1
                self._queue.add(task)
                return name
        raise lost

    # Speculate

    def _watch_for_starts(self) -> None:
        for _, attempt in self._running.values():
            if attempt.heartbeat and self.settings.speculation:
                attempt.heartbeat.watch_for_start()

    def _straggler(self) -> TaskRecord | None:
        """A running task that is far slower than its stage's median, and has no copy yet."""
        if not self.settings.speculation:
            return None
        for task, attempt in self._running.values():
            times = self._durations.get(task.stage)
            if times and not task.speculated and not task.incomplete_input():
                median = (times[(len(times) - 1) // 2] + times[len(times) // 2]) / 2
                limit = max(STRAGGLER_FACTOR * median, STRAGGLER_SECONDS)
                age = self.history.now() - task.attempts[attempt.number].start
                if age > limit and attempt.heartbeat:
                    age = attempt.heartbeat.time_at_work(age)
                if age > limit:
                    return task
        return None

    # Every attempt ends here

    def _stop(self, unwanted: Sequence[futures.Future[Any]], outcome: str) -> None:
        attempts = [self._running[future][1] for future in unwanted]
        for attempt in attempts:
            attempt.stopped = True
        self._stop_list.add([attempt.heartbeat for attempt in attempts if attempt.heartbeat])
        for future in unwanted:
            self.backend.kill(future)
            self._stopping.append(future)
            self._end(future, outcome)

    def _end(self, future: futures.Future[Any], outcome: str) -> None:
        task, attempt = self._running.pop(future)
        task.end_attempt(attempt.number, self.history.now(), outcome)
        self._placement.ended(attempt)
        self.slots.give_back(self)
