"""The scheduler: it starts attempts, commits the first of each task to finish, and mends faults."""

from __future__ import annotations

import contextlib
import logging
import queue
import secrets
import statistics
import threading
import time
import weakref
from collections import deque
from collections.abc import Callable, Sequence
from concurrent import futures
from dataclasses import dataclass
from typing import Any

from mrcore.base.attempt import check_counter_limit
from mrcore.base.errors import Error, JobError
from mrcore.base.storage import Location, redact
from mrcore.planner.fields import SeenFields
from mrcore.planner.outputs import ABSENT
from mrcore.planner.parts import Fetch
from mrcore.planner.stages import Stage
from mrcore.runtime.backends.base import Backend, unpack
from mrcore.runtime.failures import DiskFull, Failure
from mrcore.runtime.journal import Journal
from mrcore.runtime.ledger import StageRecord, TaskRecord
from mrcore.runtime.report import AttemptReport, StageReport
from mrcore.runtime.settings import Settings
from mrcore.runtime.signals import Signals, StopList, Stopped
from mrcore.runtime.slots import Slots
from mrcore.runtime.task import Assignment, Outcome, Target
from mrcore.shuffle.files import LostFile

log = logging.getLogger("mrcore")

STRAGGLER_FACTOR, STRAGGLER_SECONDS = 3, 2.0
"""An attempt straggles once it has run this many times its stage's median, and this long."""


@dataclass(eq=False)
class _Running:
    task: TaskRecord
    signals: Signals
    report: AttemptReport
    checked: float
    beat: bytes | None = None
    progressed: float = 0.0


def _let_go(stages: Sequence[StageRecord]) -> None:
    """Tasks and stages refer to each other, which would keep their files until a collection."""
    for stage in stages:
        stage.tasks, stage.pending = [], deque()


@dataclass(eq=False)
class Scheduler:
    """Runs the stages of one run. It remembers them all, so that any lost file can be remade."""

    backend: Backend
    slots: Slots
    settings: Settings
    signal_folder: Location
    journal: Journal | None
    priority: float
    cancel: threading.Event
    show_progress: Callable[[Sequence[StageReport]], None]

    def __post_init__(self) -> None:
        self.stages: list[StageRecord] = []
        self.missing: list[str] = []
        self._running: dict[futures.Future[Any], _Running] = {}
        self._stopping: list[futures.Future[Any]] = []
        self._events: queue.SimpleQueue[futures.Future[Any] | None] = queue.SimpleQueue()
        self._stop_list = StopList(self.signal_folder)
        self._notes: set[str] = set()
        self._counters: set[tuple[str, str]] = set()
        self._started = time.monotonic()
        weakref.finalize(self, _let_go, self.stages)

    def add(self, stages: Sequence[Stage], fields: SeenFields) -> list[StageRecord]:
        """Take on the stages of a plan, less the tasks that the journal shows to be done."""
        plan, first = secrets.token_hex(8), len(self.stages) + 1
        added = [StageRecord.of(stage, n, plan, fields) for n, stage in enumerate(stages, first)]
        self.stages += added
        for task in (task for stage in added for task in stage.tasks):
            # A limit that has enough commits its later tasks, as not needed.
            if self.journal and not task.outcome and (outcome := self.journal.recall(task)):
                task.stage.pending.remove(task)
                task.stage.report.tasks_resumed += 1
                self._commit(task, outcome)
        return added

    def run(self) -> None:
        """Return when every task is committed. No attempt outlives the call."""
        try:
            while not all(stage.done for stage in self.stages):
                self.check()
                self._launch()
                with contextlib.suppress(queue.Empty):
                    if (future := self._events.get(timeout=0.1)) in self._running:
                        self._finished(future)
                self._watch()
                self.show_progress([stage.report for stage in self.stages])
        finally:
            self.slots.leave_line(self)
            self._stop(list(self._running), "stopped")
            # They may be writing into a folder that is about to be published or removed.
            futures.wait([future for future in self._stopping if not future.done()], timeout=3)
            self._stopping.clear()

    def check(self) -> None:
        """Raise if there is no point in waiting any longer."""
        if self.cancel.is_set():
            raise Error("The run was cancelled.")
        self.backend.check(self.settings.timeout)

    def _launch(self) -> None:
        while task := self._next_task() or self._straggler():
            if (oldest := next(iter(self._running.values()), None)) and (
                task.suspect or oldest.task.suspect
            ):
                break
            if not self.slots.take(self, self.backend.workers, self.priority, self._wake):
                return
            try:
                self._start(task)
            except BaseException:
                self.slots.give_back(self)
                raise
        self.slots.leave_line(self)

    def _next_task(self) -> TaskRecord | None:
        return next((s.pending[0] for s in self.stages if s.pending and s.ready), None)

    def _straggler(self) -> TaskRecord | None:
        for running in self._running.values() if self.settings.speculation else ():
            task, age = running.task, self._now() - running.report.start
            if age > STRAGGLER_SECONDS and not task.speculated and task.stage.ready:
                attempts = task.stage.report.attempts
                times = [(a.end or 0) - a.start for a in attempts if a.outcome == "committed"]
                if times and age > STRAGGLER_FACTOR * statistics.median(times):
                    return task
        return None

    def _start(self, task: TaskRecord) -> None:
        stage, settings, python = task.stage, self.settings, task.python
        copy = not (stage.pending and stage.pending[0] is task)
        timeout = settings.timeout if self.backend.watches(python) else None
        signals = Signals(self.signal_folder, secrets.token_hex(8), timeout)
        targets = [
            Target(part, partition, output.folder, output.exchange, output.sink)
            for part, output, partition in task.work.results
        ]
        fetched = {
            part: (output.segments(part.files, part.partition), output.schema)
            for part in task.work.parts
            if isinstance(part, Fetch) and (output := stage.needs[part.output])
        }
        limits = settings.memory, settings.max_counters
        report = AttemptReport(task.index, self._now(), speculative=copy)
        future = self.backend.submit(
            Assignment(stage.plan, targets, fetched, *limits, signals), python
        )
        self._running[future] = _Running(task, signals, report, checked=report.start)
        stage.report.attempts.append(report)
        task.speculated |= copy
        if not copy:
            stage.pending.popleft()
        future.add_done_callback(self._events.put)

    def _finished(self, future: futures.Future[Any]) -> None:
        try:
            result = unpack(future.result())
        except (Exception, futures.CancelledError) as error:
            cause = redact(" ".join(f"{type(error).__name__}: {error}".split()))
            result = Failure(JobError(f"its worker died ({cause})"))
            task = self._running[future].task
            if self.backend.shares_fate and not task.suspect:
                log.info("%s will run again alone, as %s.", task, result.error)
                task.suspect = True
                task.failures -= 1  # another task may be the killer
        if isinstance(result, Failure):
            lost = isinstance(result.error, LostFile)
            self._failed(self._end(future, "input lost" if lost else "failed").task, result.error)
            return
        running = self._end(future, "committed")
        running.report.worker = result.worker
        self._commit(running.task, result)
        if self.journal and not self.missing:  # or a later run would take the part for the whole
            self.journal.record(running.task, result)

    def _commit(self, task: TaskRecord, outcome: Outcome) -> None:
        task.commit(outcome)
        self._stop_all(task)
        for note in outcome.notes:
            if note not in self._notes:
                self._notes.add(note)
                log.warning("%s", note)
        self._counters.update(outcome.counters)
        check_counter_limit(len(self._counters), self.settings.max_counters)
        output = task.work.results[0][1]
        if output.has_enough():
            for other in (
                t for s in self.stages for t in s.tasks if t.work.results[0][1] is output
            ):
                if not other.outcome:
                    self._stop_all(other)
                    other.stage.pending.clear()
                    other.commit(Outcome([ABSENT] * len(other.work.results)))

    def _failed(self, task: TaskRecord, error: Error) -> None:
        """Try the task again, do without it, or end the run."""
        if isinstance(error, LostFile):
            self._remake(error)
        else:
            task.failures += 1
            if isinstance(error, JobError):
                error.args = (f"{task} failed: {error}",)
            if not isinstance(error, JobError) or task.failures >= self.settings.attempts:
                self._give_up(task, error)
                return
            log.info("%s. It will be tried again.", error)
        if not any(running.task is task for running in self._running.values()):
            task.stage.pending.appendleft(task)

    def _remake(self, lost: LostFile) -> None:
        """Run again the task that wrote a lost file. Its reader is not charged an attempt."""
        for task in (task for stage in self.stages for task in stage.tasks):
            if lost.name in task.replaced_files:
                return  # the task has run again, or will, since the reader started
            if any(file.location.name == lost.name for file in task.files()):
                if task.revocations >= 4 * self.settings.attempts:
                    break
                log.info("%s will run again, as a file that it wrote is gone or corrupt.", task)
                task.revoke()
                return
        raise lost

    def _give_up(self, task: TaskRecord, error: Error) -> None:
        stage = task.stage
        stage.given_up += 1
        allowed = stage.given_up <= self.settings.max_failed_maps * len(stage.tasks)
        if not (allowed and task.splits) or isinstance(error, DiskFull | Stopped):
            raise error
        log.warning("The result is INCOMPLETE. %s", error)
        self.missing += map(str, task.splits)
        self._commit(task, Outcome([ABSENT] * len(task.work.results)))

    def _watch(self) -> None:
        """Kill each attempt whose heartbeat has not changed for the whole timeout."""
        for future, running in list(self._running.items()):
            timeout, now = running.signals.timeout, self._now()
            if timeout and now - running.checked > timeout / 8 and future in self._running:
                beat, running.checked = running.signals.last_beat(), now
                if beat != running.beat or beat is None:
                    running.beat, running.progressed = beat, now
                elif now - running.progressed > timeout:
                    self._stop([future], "timed out")
                    cause = f"it made no progress for {timeout:g} s. Raise Engine(timeout=)"
                    self._failed(running.task, JobError(f"{cause} if one record can take so long"))

    def _stop_all(self, task: TaskRecord) -> None:
        self._stop([f for f, running in self._running.items() if running.task is task], "stopped")

    def _stop(self, unwanted: Sequence[futures.Future[Any]], outcome: str) -> None:
        self._stop_list.add([self._running[future].signals.name for future in unwanted])
        for future in unwanted:
            self.backend.kill(future)
            self._stopping.append(future)
            self._end(future, outcome)

    def _end(self, future: futures.Future[Any], outcome: str) -> _Running:
        running = self._running.pop(future)
        running.report.end, running.report.outcome = self._now(), outcome
        report = running.task.stage.report
        report.seconds = self._now() - report.attempts[0].start
        self.slots.give_back(self)
        return running

    def _wake(self) -> None:
        self._events.put(None)

    def _now(self) -> float:
        return time.monotonic() - self._started
