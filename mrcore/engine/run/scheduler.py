"""The scheduler: it starts attempts, commits the first of each task to finish, and mends faults."""

from __future__ import annotations

import bisect
import contextlib
import functools
import logging
import queue
import secrets
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from concurrent import futures
from dataclasses import dataclass
from typing import Any

from mrcore.clusters.placement import Placement
from mrcore.engine.attempt import check_counter_limit
from mrcore.engine.heartbeat import Signals, write_stop_list
from mrcore.engine.plan.outputs import ABSENT, Output
from mrcore.engine.plan.stages import Stage
from mrcore.engine.run.backend import Backend, Inline, Reply, unpack
from mrcore.engine.run.failures import DiskFull, Stopped, add_origin
from mrcore.engine.run.history import AttemptReport, StageReport
from mrcore.engine.run.running import Running
from mrcore.engine.run.settings import Settings
from mrcore.engine.run.side_inputs import forget_sides
from mrcore.engine.run.task import Outcome, TaskAttempt
from mrcore.engine.run.task_record import TaskRecord
from mrcore.engine.run.underway import update_reports
from mrcore.engine.run.worker_sharing import Slots
from mrcore.engine.shuffle.files import LostFile
from mrcore.errors import Error, HostFault, JobError
from mrcore.resume.journal import Journal
from mrcore.stores.scratch import make_private
from mrcore.stores.staging import explained
from mrcore.stores.storage import Location, redact

log = logging.getLogger("mrcore")

LOOK_AHEAD = 256
"""A worker that is free gets the first of this many waiting tasks whose split is on its host."""

STRAGGLER_FACTOR, STRAGGLER_SECONDS = 3, 2.0
"""An attempt straggles once it has run this many times its stage's median, and this long."""

Show = Callable[[Callable[[], None]], None]
"""Shows progress if that is due, after calling a function that brings the reports up to date."""


@dataclass(eq=False)
class Scheduler:
    """Runs the stages of one run. It remembers them all, so that any lost file can be remade."""

    backend: Backend
    slots: Slots
    settings: Settings
    scratch: Location
    journal: Journal | None
    priority: float
    cancel: threading.Event
    started: float
    """The moment that attempts are timed from."""

    def __post_init__(self) -> None:
        self.tasks: list[TaskRecord] = []
        self.missing: list[str] = []
        self.folder = self.scratch / f"signals-{secrets.token_hex(4)}"
        """For spills and signals. It is made only if there are some."""
        self._passes = self._uncommitted = 0
        self._queue: list[TaskRecord] = []
        """The tasks to start, in order, but for those that are known to be waiting."""
        self._waiting: dict[Output, list[TaskRecord]] = {}
        self._running: dict[futures.Future[Any], Running] = {}
        self._placement = Placement(self.backend)
        self._durations: dict[Stage, list[float]] = {}
        """Of each stage's committed attempts, in order of length."""
        self._stopping: list[futures.Future[Any]] = []
        self._stopped: list[str] | None = None
        """The names on the stop list, once there is one."""
        self._events: queue.SimpleQueue[futures.Future[Any] | None] = queue.SimpleQueue()
        self._have_folders: set[Output] = set()
        self._given_up: Counter[Stage] = Counter()
        self._notes: set[str] = set()
        self._counters: set[tuple[str, str]] = set()
        self._show: Show | None = None

    def add(self, stages: Sequence[Stage]) -> list[StageReport]:
        """Take on the stages of a pass, less the tasks that the journal shows to be done."""
        if self.scratch.store.distant:  # only a file shows that the place is writable
            self._make_stop_list()
        self._passes += 1
        reports, first = [], len(self.tasks)
        for stage in stages:
            count = len(stage.tasks)
            report = StageReport(stage.name, count, stage.tasks[0].reduces, loads=[0] * count)
            reports.append(report)
            self.tasks += [TaskRecord(stage, at, report, self._passes) for at in range(count)]
            self._uncommitted += count
        for task in self.tasks[first:]:
            if task.outcome:  # a limit had enough without it
                continue
            if self.journal and (outcome := self.journal.recall(task)):
                task.report.tasks_resumed += 1
                self._commit(task, outcome)
            else:
                bisect.insort(self._queue, task)
        self._placement.add([task for task in self.tasks[first:] if not task.outcome])
        return reports

    def run(self, show: Show) -> None:
        """Return when every task is committed. No attempt outlives the call."""
        self._show = show
        try:
            while self._uncommitted:
                self.check()
                self._launch()
                with contextlib.suppress(queue.Empty):
                    if (future := self._events.get(timeout=0.1)) in self._running:
                        self._finished(future)
                self._watch()
                show(self._update_reports)
        finally:
            self._show = None  # it holds the driver, which would then outlive the run
            self.slots.leave_line(self)
            self._stop(list(self._running), "stopped")
            # They may be writing into a folder that is about to be published or removed.
            if stopping := [future for future in self._stopping if not future.done()]:
                futures.wait(stopping, timeout=3)
            self._stopping.clear()
            forget_sides(self.folder)

    def check(self) -> None:
        """Raise if there is no point in waiting any longer."""
        if self.cancel.is_set():
            raise Error("The run was cancelled.")
        self.backend.check(self.settings.timeout)

    def remake(self, lost: LostFile) -> None:
        """Queue the task that wrote a lost file. Raises if that was no task of this run."""
        for task in self.tasks:
            if lost.name in task.replaced_files:
                return  # the task has run again, or will, since the reader started
            if any(file.location.name == lost.name for file in task.files()):
                if task.revocations >= 4 * self.settings.attempts:
                    break
                log.info("%s will run again, as a file that it wrote is gone or corrupt.", task)
                task.revoke()
                self._uncommitted += 1
                bisect.insort(self._queue, task)
                return
        raise lost

    def _launch(self) -> None:
        while task := self._next_task() or self._straggler():
            oldest = next(iter(self._running.values()), None)
            if oldest and (task.suspect or oldest.task.suspect):
                break
            if not self.slots.take(self, self._placement.workers, self.priority, self._wake):
                return
            try:
                self._start(task)
            except BaseException:
                self.slots.give_back(self)
                raise
        self.slots.leave_line(self)

    def _next_task(self) -> TaskRecord | None:
        """The first task that can start. It stays in the queue until it does."""
        while self._queue:
            task = self._queue[0]
            if task.outcome:
                del self._queue[0]
            elif awaited := _incomplete_input(task):
                self._waiting.setdefault(awaited, []).append(self._queue.pop(0))
            else:
                return task
        return None

    def _straggler(self) -> TaskRecord | None:
        if not self.settings.speculation:
            return None
        for running in self._running.values():
            task, age = running.task, self._now() - running.report.start
            times = self._durations.get(task.stage)
            if times and not task.speculated and not _incomplete_input(task):
                median = (times[(len(times) - 1) // 2] + times[len(times) // 2]) / 2
                limit = max(STRAGGLER_FACTOR * median, STRAGGLER_SECONDS)
                if age > limit and running.time_at_work(self._now()) > limit:
                    return task
        return None

    def _start(self, task: TaskRecord) -> None:
        is_copy = not (self._queue and self._queue[0] is task)
        if not (is_copy or task.suspect):
            task = self._placement.choose(task, self._others_ready(task))
        attempt = TaskAttempt(task.plan, self.settings, self.folder, task.of_pass)
        attempt.number = task.started
        task.started += 1
        if self.backend.in_process(task.plan):
            attempt.cancel = self.cancel
            durable = any(output.durable for output in task.plan.outputs)
            attempt.keeps_in_memory = not durable and self.settings.work_dir is None
        else:
            self._make_stop_list()
            attempt.signals = Signals(self.folder, self.settings.timeout)
        if not attempt.keeps_in_memory:
            self._make_folders(task.plan.outputs)
        originals = [r for r in self._running.values() if r.task is task] if is_copy else []
        self._placement.place(task, attempt, originals)
        report = AttemptReport(task.index, self._now(), speculative=is_copy)
        if isinstance(self.backend, Inline):
            attempt.show_progress = functools.partial(self._show_inline, task, report.start)
        future = self.backend.submit(attempt)
        self._running[future] = Running(task, attempt, report, checked=report.start)
        task.report.attempts.append(report)
        if is_copy:
            task.speculated = True
        else:
            self._queue.remove(task)
        future.add_done_callback(self._events.put)

    def _others_ready(self, first: TaskRecord) -> Iterator[TaskRecord]:
        """The next tasks of the same stage, which can start if its first can."""
        for task in self._queue[1:LOOK_AHEAD]:
            if task.stage is first.stage and not (task.outcome or task.suspect):
                yield task

    def _make_folders(self, outputs: Sequence[Output]) -> None:
        for output in outputs:
            if output.sink is None and output not in self._have_folders:
                make_private(output.folder)
                self._have_folders.add(output)

    def _make_stop_list(self) -> None:
        if self._stopped is None:
            make_private(self.folder)
            with explained(self.scratch.parent):
                write_stop_list(self.folder, [])
            self._stopped = []

    def _finished(self, future: futures.Future[Any]) -> None:
        running = self._running[future]
        task = running.task
        try:
            result = future.result()
            if isinstance(result, Reply):
                running.answered_from, result = result
            result = None if result is None else unpack(result)
        except (Exception, futures.CancelledError) as error:
            cause = redact(" ".join(f"{type(error).__name__}: {error}".split()))
            result = JobError(f"its worker died ({cause})")
            if self.backend.shares_fate and not task.suspect:
                log.info("%s will run again alone, as %s.", task, result)
                task.suspect = True
                task.failures -= 1  # another task may be the killer
        if result is None:
            self._end(future, "declined")
            self._queue_again(task)
        elif isinstance(result, Error):
            self._end(future, "input lost" if isinstance(result, LostFile) else "failed")
            self._failed(running, result)
        else:
            self._end(future, "committed")
            self._succeeded(running, result)

    def _succeeded(self, running: Running, outcome: Outcome) -> None:
        task, report = running.task, running.report
        report.worker = outcome.worker
        bisect.insort(self._durations.setdefault(task.stage, []), self._now() - report.start)
        self._placement.succeeded(running, outcome)
        self._commit(task, outcome)
        if self.journal and not self.missing:  # or a later run would take the part for the whole
            self.journal.record(task, outcome)

    def _commit(self, task: TaskRecord, outcome: Outcome) -> None:
        self._record(task, outcome)
        for note in outcome.notes:
            if note not in self._notes:
                self._notes.add(note)
                log.warning("%s", note)
        self._counters.update(outcome.counters)
        check_counter_limit(len(self._counters), self.settings.max_counters)
        output = task.plan.outputs[0]
        if output.has_enough():
            for other in reversed(self.tasks):
                if output.complete:
                    break
                if not other.outcome and other.plan.outputs[0] is output:
                    self._record(other, _nothing_from(other))

    def _record(self, task: TaskRecord, outcome: Outcome) -> None:
        """Commit, stop the task's other attempts, and queue the tasks that waited for this."""
        task.commit(outcome)
        self._uncommitted -= 1
        self._stop([f for f, running in self._running.items() if running.task is task], "stopped")
        for output in task.plan.outputs:
            if output.complete:
                for waiting in self._waiting.pop(output, ()):
                    bisect.insort(self._queue, waiting)

    def _failed(self, running: Running, error: Error) -> None:
        """Try the task again, do without it, or end the run. A lost input costs it no attempt."""
        task = running.task
        if isinstance(error, LostFile):
            self.remake(error)
        else:
            task.failures += 1
            add_origin(error, str(task))
            if isinstance(error, JobError | HostFault):
                self._placement.failed(running, error)
            may_pass = isinstance(error, JobError) or (
                isinstance(error, HostFault) and self._placement.has_untried_host(task)
            )
            if not may_pass or task.failures >= self.settings.attempts:
                self._give_up(task, error)
                return
            log.info("A task will be tried again. %s", error)
        self._queue_again(task)

    def _queue_again(self, task: TaskRecord) -> None:
        if not any(running.task is task for running in self._running.values()):
            bisect.insort(self._queue, task)

    def _give_up(self, task: TaskRecord, error: Error) -> None:
        self._given_up[task.stage] += 1
        allowed = self.settings.max_failed_maps * len(task.stage.tasks)
        may_be_left_out = task.plan.splits and self._given_up[task.stage] <= allowed
        if not may_be_left_out or isinstance(error, DiskFull | Stopped):
            raise error
        log.warning("The result is INCOMPLETE. %s", error)
        self.missing += map(str, task.plan.splits)
        self._commit(task, _nothing_from(task))

    def _watch(self) -> None:
        """Kill each attempt whose heartbeat has not changed for the whole timeout."""
        for future, running in list(self._running.items()):
            if future in self._running and running.has_timed_out(self._now()):
                self._stop([future], "timed out")
                timeout = self.settings.timeout
                advice = "Raise Engine(timeout=) if one record can take so long"
                self._failed(running, JobError(f"it made no progress for {timeout:g} s. " + advice))

    def _stop(self, unwanted: Sequence[futures.Future[Any]], outcome: str) -> None:
        attempts = [self._running[future].attempt for future in unwanted]
        for attempt in attempts:
            attempt.stopped = True
        if names := [attempt.signals.name for attempt in attempts if attempt.signals]:
            self._stopped = [*(self._stopped or ()), *names]
            with contextlib.suppress(OSError):
                write_stop_list(self.folder, self._stopped)
        for future in unwanted:
            self.backend.kill(future)
            self._stopping.append(future)
            self._end(future, outcome)

    def _end(self, future: futures.Future[Any], outcome: str) -> None:
        running = self._running.pop(future)
        self._placement.ended(running.attempt)
        running.report.end, running.report.outcome = self._now(), outcome
        stage = running.task.report
        stage.seconds = self._now() - stage.attempts[0].start
        self.slots.give_back(self)

    def _update_reports(self) -> None:
        running = self._running.values()
        update_reports([(r.task, r.attempt, r.report.start) for r in running], self._now())

    def _show_inline(self, task: TaskRecord, start: float, attempt: TaskAttempt) -> None:
        if self._show:
            self._show(lambda: update_reports([(task, attempt, start)], self._now()))

    def _wake(self) -> None:
        self._events.put(None)

    def _now(self) -> float:
        return time.monotonic() - self.started


def _incomplete_input(task: TaskRecord) -> Output | None:
    return next((output for output in task.stage.needs if not output.complete), None)


def _nothing_from(task: TaskRecord) -> Outcome:
    return Outcome([ABSENT] * len(task.plan.writes), [0] * len(task.plan.writes))
