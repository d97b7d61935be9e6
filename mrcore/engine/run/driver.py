"""The driver: one run, from its goals to committed sinks."""

from __future__ import annotations

import contextlib
import os
import threading
import time
import weakref
from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from contextvars import ContextVar

from mrcore.engine.attempt import BUILT_IN
from mrcore.engine.plan.nodes import Node, Scan, Stored, walk
from mrcore.engine.plan.outputs import ABSENT, Output
from mrcore.engine.plan.pending import Cache, Pending
from mrcore.engine.plan.planner import Planner
from mrcore.engine.plan.reuse import Reuse
from mrcore.engine.plan.stages import Goal, Stage
from mrcore.engine.run import inference
from mrcore.engine.run.backend import Backend
from mrcore.engine.run.failures import DiskFull, is_disk_full
from mrcore.engine.run.history import StageReport
from mrcore.engine.run.input_watch import InputWatch
from mrcore.engine.run.scheduler import Scheduler
from mrcore.engine.run.settings import Settings
from mrcore.engine.run.worker_sharing import Slots
from mrcore.engine.shuffle.files import LostFile
from mrcore.resume.journal import Journal
from mrcore.stores.scratch import Scratch
from mrcore.stores.storage import Location

ShowProgress = Callable[[Sequence[StageReport], Callable[[], None]], None]
"""Gets the stages, and a function to call for their latest figures."""

_enclosing: ContextVar[weakref.ref[Driver] | None] = ContextVar("driver", default=None)
"""Weak, since Dask's event loop keeps copies of the context, which would keep the run's files."""


def enclosing() -> Driver | None:
    """The run whose code is running: a run that it starts takes on its priority and `cancel`."""
    reference = _enclosing.get()
    return reference() if reference else None


class Driver(Planner):
    """One run. If it starts in a round of another run's loop, it is reported as part of that."""

    def __init__(
        self,
        backend: Backend,
        slots: Slots,
        settings: Settings,
        show_progress: ShowProgress,
        priority: float = 0,
        checkpoint: str | os.PathLike[str] | None = None,
        cancel: threading.Event | None = None,
    ) -> None:
        self._thread, self._parent = threading.get_ident(), None
        if outer := enclosing():
            priority = priority or outer.scheduler.priority
            cancel = cancel or outer.scheduler.cancel
            same_place = outer._thread == self._thread and outer.scheduler.backend is backend
            if outer.loop and same_place and checkpoint is None:
                self._parent = outer
        parent = self._parent
        workers = backend.workers  # as of now: a cluster may grow, but a journal has one shape
        super().__init__(
            lambda size: settings.split_size_for(size, workers),
            settings.sharers(workers),
            settings.partitions,
            settings.rewrite,
            parent.loop if parent else None,
        )
        self.loop: Reuse | None = None
        self.round: int | None = None
        """While it runs a loop: what the rounds share, and which round this is."""
        self.loops = 0
        self.reports: list[StageReport] = []
        self.loop_counters: Counter[tuple[str, str]] = Counter()

        self._show_progress = show_progress
        self._inputs = InputWatch()
        self._shuffles: list[Location] = []
        self.scratch = Scratch(settings.work_dir, Location.of(checkpoint) if checkpoint else None)
        self.scheduler: Scheduler = Scheduler(
            backend,
            slots,
            settings,
            self.scratch.root,
            Journal(self.scratch.root, settings.shape(workers)) if checkpoint else None,
            priority,
            cancel or threading.Event(),
            parent.scheduler.started if parent else time.monotonic(),
        )

    def run(self, goals: Sequence[Goal]) -> list[Output]:
        """The output of each goal. Sinks are committed, or else aborted."""
        entered = _enclosing.set(weakref.ref(self))
        try:
            outputs = self._run(goals)
        except BaseException as error:
            self.scratch.discard()
            if isinstance(error, OSError) and is_disk_full(error):
                raise DiskFull(error) from None
            raise
        finally:
            _enclosing.reset(entered)
            if self.scheduler.journal:
                self.scheduler.journal.close()
            for folder in [*self._shuffles, self.scheduler.folder]:
                with contextlib.suppress(OSError):
                    folder.remove()
        if self._parent:
            self._parent.loop_counters.update(self.counters())
            self._parent.scheduler.missing += self.scheduler.missing
        return outputs

    def another(self) -> Driver:
        """A new run on the same engine."""
        scheduler = self.scheduler
        return Driver(scheduler.backend, scheduler.slots, scheduler.settings, self._show_progress)

    def counters(self) -> Counter[tuple[str, str]]:
        """The sums over the committed attempts, by group and name."""
        totals = self.loop_counters.copy()
        for outcome in filter(None, (task.outcome for task in self.scheduler.tasks)):
            totals.update(outcome.counters)
            totals.update({(BUILT_IN, name): count for name, count in outcome.built_in.items()})
        return totals

    def _run(self, goals: Sequence[Goal]) -> list[Output]:
        with contextlib.ExitStack() as undo:
            for goal in goals:
                if goal.sink is not None:
                    goal.sink.begin(None if goal.node.open else goal.node.schema, goal.node.layout)
                    undo.callback(goal.sink.abort)
            self.scheduler.backend.preflight(self.scratch, goals, self.scheduler.check)
            outputs = self.compute(goals)
            for output in outputs:
                if output.sink is not None:
                    receipts = (output.committed[at] for at in range(output.partitions))
                    output.sink.commit([receipt for receipt in receipts if receipt is not ABSENT])
            undo.pop_all()
        return outputs

    def one_pass(self, goals: Sequence[Goal]) -> list[Output]:
        """A pass sees one version of each input file, in its inference and in its tasks."""
        nodes = walk(goal.node for goal in goals)
        with self._inputs.over(node.source for node in nodes if isinstance(node, Scan)):
            return super().one_pass(goals)

    def infer(self, scans: Sequence[Scan]) -> dict[Hashable, Node]:
        """In a run of its own, so that reports and journals are the same if it is not needed."""
        inferred = inference.infer(scans, lambda goals: self.another().run(goals))
        for scan in scans:
            if scan.fields is None:
                self.replace(scan, inferred[scan.token])
        return inferred

    def run_stages(self, stages: Sequence[Stage]) -> None:
        if not stages:
            return
        for output in dict.fromkeys(output for stage in stages for output in stage.writes):
            if not output.durable:
                output.folder = self.scratch.new_folder(output)
                output.durable = not self.scratch.temporary
            if output.exchange and not output.durable:
                self._shuffles.append(output.folder)
        self._report(self.scheduler.add(stages))
        if any(stage.tasks[0].python for stage in stages):
            self.scheduler.backend.prepare_for_python()
        self.scheduler.run(self._show)
        stages[0].fields.check()
        if self._parent:
            self.scratch.keeps = True  # later rounds may read what this stored

    def expand(self, node: Pending, results: Sequence[Stored]) -> Node:
        if isinstance(node, Cache) and self.scratch.temporary and not self.scheduler.missing:
            node.kept[:] = results
            self.scratch.keeps = True
        for _ in range(sum(result.output.partitions for result in results)):
            try:
                return node.expand(results)
            except LostFile as lost:  # its function reads the results here, on the driver
                self.scheduler.remake(lost)
                self.scheduler.run(self._show)
        return node.expand(results)

    def _report(self, reports: Sequence[StageReport]) -> None:
        self.reports += reports
        if self._parent:
            for report in reports:
                report.round = self._parent.round
            self._parent._report(reports)

    def _show(self, update: Callable[[], None]) -> None:
        if self._parent:
            self._parent._show(update)
        else:
            self._show_progress(self.reports, update)
