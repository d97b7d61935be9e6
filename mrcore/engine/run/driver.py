"""The driver: one run, from its goals to committed sinks."""

from __future__ import annotations

import contextlib
import threading
import weakref
from collections.abc import Hashable, Iterator, Sequence
from contextvars import ContextVar
from dataclasses import replace

from mrcore.engine.attempt import BUILT_IN
from mrcore.engine.plan.nodes import Node, Scan, Stored
from mrcore.engine.plan.origins import origins_of
from mrcore.engine.plan.outputs import ABSENT, Output
from mrcore.engine.plan.pending import Cache, Pending
from mrcore.engine.plan.planner import Runner
from mrcore.engine.plan.reuse import Reuse
from mrcore.engine.plan.stages import Goal, Stage
from mrcore.engine.run import inference
from mrcore.engine.run.backend import Backend
from mrcore.engine.run.collaborators import Collaborators, Faults, Journal
from mrcore.engine.run.failures import DiskFull, is_disk_full
from mrcore.engine.run.history import History
from mrcore.engine.run.input_watch import InputWatch
from mrcore.engine.run.scheduler import Scheduler
from mrcore.engine.run.settings import Settings
from mrcore.engine.run.worker_sharing import Slots
from mrcore.engine.shuffle.files import LostFile
from mrcore.engine.sink import CheckedSink
from mrcore.stores.scratch import Scratch
from mrcore.stores.storage import Location

_enclosing: ContextVar[weakref.ref[Driver] | None] = ContextVar("driver", default=None)
"""Weak, since Dask's event loop keeps copies of the context, which would keep the run's files."""


def enclosing() -> Driver | None:
    """The driver that is calling the current code, as it calls the function of a `Defer`."""
    reference = _enclosing.get()
    return reference() if reference else None


class Driver(Runner):
    """One run. Its `Planner` makes stages, and its `Scheduler` runs them.

    A run that starts inside another takes on the outer run's priority and `cancel`.
    """

    def __init__(
        self,
        backend: Backend,
        slots: Slots,
        settings: Settings,
        collaborators: Collaborators,
        priority: float = 0,
        cancel: threading.Event | None = None,
    ) -> None:
        self.backend, self.slots, self.settings = backend, slots, settings
        self._thread, checkpoint = threading.get_ident(), collaborators.journal.folder
        self._offer: tuple[Reuse, int] | None = None
        """What `adopting` was given, while its block runs."""

        self.history, reuse = History(), None
        if outer := enclosing():
            priority = priority or outer.scheduler.priority
            cancel = cancel or outer.scheduler.cancel
            same_place = outer._thread == self._thread and outer.backend is backend
            if outer._offer and same_place and checkpoint is None:
                reuse, round = outer._offer
                self.history = History(outer.history, round)
                progress, faults = outer.collaborators.progress, outer.collaborators.faults
                collaborators = replace(collaborators, progress=progress, faults=faults)
            else:  # a fault names a stage of the outer run, and this run's are not among those
                collaborators = replace(collaborators, faults=Faults())
        self.collaborators: Collaborators = collaborators

        self.planner = settings.planner(reuse)
        self.scratch = Scratch(settings.work_dir, checkpoint)
        self.scheduler: Scheduler = Scheduler(
            backend,
            slots,
            settings,
            collaborators,
            self.history,
            self.scratch.root,
            priority,
            cancel or threading.Event(),
        )
        self._inputs = InputWatch()
        self._shuffles: list[Location] = []
        collaborators.journal.open(settings.shape())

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
            self.collaborators.journal.close()
            for folder in [*self._shuffles, self.scheduler.folder]:
                with contextlib.suppress(OSError):
                    folder.remove()
        self._sum_counters()
        self.history.finish()
        return outputs

    def _run(self, goals: Sequence[Goal]) -> list[Output]:
        with contextlib.ExitStack() as undo:
            for goal in goals:
                if goal.sink is not None:
                    schema = None if goal.node.open else goal.node.schema
                    goal.sink.begin(schema, goal.node.layout, "")  # a `SinkOfRun` knows the id
                    undo.callback(goal.sink.abort)
            self.backend.preflight(self.scratch, goals, self.scheduler.check)
            outputs = self.planner.compute(goals, self)
            for goal, output in zip(goals, outputs, strict=True):
                output.origins = origins_of(goal.node, self.planner.known, self.history.missing)
            _commit(outputs)
            undo.pop_all()
        return outputs

    def _sum_counters(self) -> None:
        totals = self.history.counters
        for outcome in filter(None, (task.outcome for task in self.scheduler.tasks)):
            totals.update(outcome.counters)
            totals.update({(BUILT_IN, name): count for name, count in outcome.built_in.items()})

    def another(self) -> Driver:
        """A new run on the same engine, with no checkpoint."""
        collaborators = replace(self.collaborators, journal=Journal())
        return Driver(self.backend, self.slots, self.settings, collaborators)

    @contextlib.contextmanager
    def adopting(self, reuse: Reuse, round: int) -> Iterator[None]:
        """Runs that start in this block share `reuse`, and are reported as a round of this run."""
        self._offer = reuse, round
        try:
            yield
        finally:
            self._offer = None

    # What the planner asks for

    def reading(self, scans: Sequence[Scan]) -> contextlib.AbstractContextManager[None]:
        """A pass sees one version of each input file, in its inference and in its tasks."""
        return self._inputs.over(scan.source for scan in scans)

    def infer(self, scans: Sequence[Scan]) -> dict[Hashable, Node]:
        """In a run of its own, so that reports and journals are the same with or without it."""
        return inference.infer(scans, lambda goals: self.another().run(goals))

    def run_stages(self, stages: Sequence[Stage]) -> None:
        if not stages:
            return
        for output in dict.fromkeys(output for stage in stages for output in stage.writes):
            if not output.durable:
                output.folder = self.scratch.new_folder(output)
                output.durable = not self.scratch.temporary
            if output.exchange and not output.durable:
                self._shuffles.append(output.folder)
        self.scheduler.add(stages)
        self.scheduler.run()
        stages[0].fields.check()
        if self.history.parent:
            self.scratch.keeps = True  # later rounds may read what this round stored

    def expand(self, node: Pending, results: Sequence[Stored]) -> Node:
        if isinstance(node, Cache) and self.scratch.temporary and not self.history.missing:
            node.kept[:] = results
            self.scratch.keeps = True
        for _ in range(sum(result.output.partitions for result in results)):
            try:
                return node.expand(results)
            except LostFile as lost:  # the node's function reads the results here, on the driver
                self.scheduler.remake(lost)
                self.scheduler.run()
        return node.expand(results)


def _commit(outputs: Sequence[Output]) -> None:
    """Commit the sinks, once none of them has found anything to refuse."""
    ready = []
    for output in outputs:
        if output.sink is not None:
            receipts = (output.committed[at] for at in range(output.partitions))
            ready.append((output.sink, [receipt for receipt in receipts if receipt is not ABSENT]))
        if isinstance(output.sink, CheckedSink):
            output.sink.prepare(output.origins)
    for sink, written in ready[1:]:
        if isinstance(sink, CheckedSink):
            sink.rehearse(written)
    for sink, written in ready:
        sink.commit(written, None)
