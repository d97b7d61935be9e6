"""The engine, which runs plans, and the record of a run."""

from __future__ import annotations

import functools
import hashlib
import itertools
import logging
import os
import secrets
import threading
from collections.abc import Callable, Hashable, Mapping, Sequence
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, Self

import pyarrow as pa

from mrcore.api.backends import choose_backend
from mrcore.engine.plan.nodes import Node, substitute
from mrcore.engine.plan.outputs import Output
from mrcore.engine.plan.pending import stand_ins
from mrcore.engine.plan.schemas import infer_schemas
from mrcore.engine.plan.stages import Goal
from mrcore.engine.run.backend import Backend
from mrcore.engine.run.collaborators import Collaborators, Faults, Journal
from mrcore.engine.run.driver import Driver
from mrcore.engine.run.history import StageReport
from mrcore.engine.run.inference import infer
from mrcore.engine.run.settings import Settings
from mrcore.engine.run.worker_sharing import Slots
from mrcore.engine.sink import Incomplete, SinkOfRun
from mrcore.inspect.error_text import DetailedErrors
from mrcore.inspect.progress import ProgressBars
from mrcore.stores.storage import Location
from mrcore.stores.termination import cleaning_up_on_sigterm
from mrcore.tracebacks import hide_library_frames
from mrcore.units import check_counts, parse_size

if TYPE_CHECKING:
    from mrcore.api.dataset import Dataset, Write
    from mrcore.inspect.faults import Fault
    from mrcore.inspect.report import Report

_entered: ContextVar[tuple[Engine, ...]] = ContextVar("engines", default=())
_default: list[Engine] = []


class _Counts(dict[str, int]):
    def __missing__(self, name: str) -> int:
        return 0


class _Groups(dict[str, dict[str, int]]):
    def __missing__(self, group: str) -> _Counts:
        return _Counts()


@dataclass(repr=False)
class Run:
    """What `Engine.run` made and measured. Printed, or shown in Jupyter, it is the history."""

    outputs: list[Dataset]
    """One for each argument, readable for as long as it is held."""
    counters: dict[str, dict[str, int]]
    """By group, then name. The engine's own are in the group "mrcore". One never raised is 0."""
    stages: list[StageReport]
    missing: list[str] = field(default_factory=list)
    """The splits that were left out under `max_failed_maps`."""

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the run's history as one HTML page, which needs no network."""
        self._report().save(path)

    def __repr__(self) -> str:
        return self._report().text()

    def _repr_html_(self) -> str:
        return self._report().html()

    def _report(self) -> Report:
        from mrcore.inspect.report import Report

        return Report(self.stages, self.counters, self.missing)


class Engine:
    """Runs datasets. Actions use the engine of the enclosing `with`, or else a default one.

    Args:
        workers: Tasks at a time. By default, one a core, or as many as the cluster has.
        split_size: Input bytes for each map task. By default, from 1 to 64 MB by the size of the
            input, or up to 256 MB for one of over 256 GB.
        partitions: Reducers in each shuffle. By default, one for each 64 MB of the sources, or
            for each 256 MB in a summary by one field. A sort of 16 MB or more gets several.
        memory: The buffer budget of one worker. What does not fit is spilled.
        work_dir: A folder or URL for scratch files. By default, the system's temporary folder.
        backend: "local", "inline", a Dask `Client`, a `SparkSession` or any `Executor`.
        attempts: How often a task may fail before the run does.
        timeout: Seconds that a task in a worker process may go without progress, or None.
        progress: Whether to show progress. By default, in a terminal and in Jupyter.
        speculation: Whether a straggler gets a second copy. Turn it off for side effects.
        max_failed_maps: The share of a stage's map tasks, from 0 to 1, that may be left out.
        max_counters: The most counters that a run may make.
        rewrite: Whether filters and projections move toward the sources.
        storage_options: fsspec's options for `work_dir`.
        faults: Failures to stage in each run, to watch the engine recover.
    """

    def __init__(
        self,
        workers: int | None = None,
        split_size: int | str | None = None,
        partitions: int | None = None,
        memory: int | str | None = None,
        work_dir: str | os.PathLike[str] | None = None,
        backend: Any = "local",
        attempts: int = 4,
        timeout: float | None = 600,
        progress: bool | None = None,
        *,
        speculation: bool = True,
        max_failed_maps: float = 0,
        max_counters: int = 120,
        rewrite: bool = True,
        storage_options: Mapping[str, Any] | None = None,
        faults: Sequence[Fault] = (),
    ) -> None:
        check_counts(workers=workers, partitions=partitions, optional=True)
        check_counts(attempts=attempts, max_counters=max_counters)
        if timeout is not None and not timeout > 0:
            raise ValueError(f"timeout must be a number of seconds or None, not {timeout!r}.")
        if not 0 <= max_failed_maps <= 1:
            raise ValueError(f"max_failed_maps is a share from 0 to 1, not {max_failed_maps!r}.")
        self._settings = Settings(
            split_size=None if split_size is None else parse_size(split_size),
            partitions=partitions,
            memory=parse_size("512MB" if memory is None else memory),
            work_dir=None if work_dir is None else Location.of(work_dir, storage_options),
            attempts=attempts,
            timeout=timeout,
            speculation=speculation,
            max_failed_maps=max_failed_maps,
            max_counters=max_counters,
            rewrite=rewrite,
        )
        self._backend = choose_backend(backend, workers)
        # Inline attempts run in their caller's thread, so runs have no workers to share.
        self._slots = None if backend == "inline" else Slots()
        self._progress = progress
        self._faults = faults
        if faults:
            from mrcore.inspect.faults import checked

            self._faults = checked(faults)

    @classmethod
    def current(cls) -> Engine:
        """The engine that actions use here and now."""
        if not _entered.get() and not _default:
            _default.append(cls())
        return (_entered.get() or _default)[-1]

    @hide_library_frames
    def run(
        self,
        *outputs: Dataset | Write,
        priority: float = 0,
        checkpoint: str | os.PathLike[str] | None = None,
        cancel: threading.Event | None = None,
        run_id: str | None = None,
    ) -> Run:
        """Compute datasets and sinks together. A step that several of them share runs once.

        Runs in several threads share the workers evenly, or by `priority`, the highest first.
        Setting `cancel` from another thread ends the run with an `Error`.

        With `checkpoint`, a folder on a disk or on HDFS, the run keeps its files and a journal
        there, and a later run of the same plan takes up the committed tasks. Another plan starts
        afresh, and so does a finished one whose code may read files or the clock. The folder must
        be one that only you can write to. The caller removes it.

        An append is made only once for each `run_id`. By default the id is new, unless the run
        has the checkpoint, the inputs and the steps of an earlier one.
        """
        for output in outputs:
            if not hasattr(output, "_goal"):
                raise TypeError(f"run takes datasets and sinks, not a {type(output).__name__}.")
        goals = [output._goal() for output in outputs]
        _check_apart(goals)
        loads = (getattr(output, "_load", None) for output in outputs)
        swaps = {token: node for load in loads if load for token, node in load.swaps.items()}
        claimed, journal, finish = _resume_from(checkpoint, goals, list(swaps.values()))
        if run_id is None:
            run_id = claimed
        else:
            run_id = hashlib.sha256(str(run_id).encode()).hexdigest()[:32]
        missing: list[str] = []
        while True:
            goals = [_in_run(goal, run_id) for goal in goals]
            try:
                with cleaning_up_on_sigterm():
                    driver, results = self._drive(goals, priority, journal, cancel, swaps)
                break
            except Incomplete as refusal:
                swaps |= _without_files_left_out(refusal, swaps)
                missing += map(str, refusal.origins.left_out)
                goals, journal = [output._goal() for output in outputs], Journal()
        missing += map(str, driver.history.missing)
        if driver.history.stages and not driver.history.parent:
            driver.collaborators.faults.finish()
        if not missing:  # or the next run tries just the splits left out
            finish()
        counters = _Groups()
        for (group, name), count in sorted(driver.history.counters.items()):
            counters.setdefault(group, _Counts())[name] = count
        return Run(
            [output._result(result) for output, result in zip(outputs, results, strict=True)],
            counters,
            driver.history.stages,
            missing,
        )

    def close(self) -> None:
        """End the worker processes. Outputs stay readable, and the engine usable."""
        self._backend.close()

    def __enter__(self) -> Self:
        _entered.set((*_entered.get(), self))
        return self

    def __exit__(self, *error: object) -> None:
        _entered.set(_entered.get()[:-1])
        if self not in _entered.get():
            self.close()

    def __repr__(self) -> str:
        names = ["split_size", "partitions", "memory"]
        shown = ", ".join(f"{name}={getattr(self._settings, name)}" for name in names)
        return f"Engine({type(self._backend).__name__.lower()}, {shown})"

    def _drive(
        self,
        goals: Sequence[Goal],
        priority: float = 0,
        journal: Journal | None = None,
        cancel: threading.Event | None = None,
        swaps: Mapping[Hashable, Node] | None = None,
    ) -> tuple[Driver, list[Output]]:
        """One run, in which this is the current engine. It reads `swaps` in place of some nodes."""
        progress = ProgressBars(self._progress)
        collaborators = Collaborators(
            journal or Journal(), progress, DetailedErrors(), _digest, self._staged_faults()
        )
        entered = _entered.set((*_entered.get(), self))
        try:
            slots = self._slots or Slots()
            driver = Driver(self._backend, slots, self._settings, collaborators, priority, cancel)
            driver.planner.known |= swaps or {}
            return driver, driver.run(goals)
        except KeyboardInterrupt as error:
            error.add_note(" ".join(["The run was interrupted.", *_outcomes(goals)]))
            self.close()
            raise
        except Exception as error:
            if any(getattr(goal.sink, "published", False) is not False for goal in goals):
                error.add_note(" ".join(_outcomes(goals)))
            raise
        finally:
            progress.close()
            _entered.reset(entered)

    def _staged_faults(self) -> Faults:
        if not self._faults:
            return Faults()
        from mrcore.inspect.faults import StagedFaults

        return StagedFaults(self._faults, self._backend, self._settings.speculation)

    def _infer_schema(self, node: Node) -> pa.Schema | None:
        """A plan's fields, after reading any source that could add to them. No step is run."""
        if node.schema is not None and not node.open:
            return node.schema
        read = functools.partial(infer, run=lambda goals: self._drive(goals)[1])
        return infer_schemas(substitute([node], stand_ins(node)), read)[0].schema

    def _run_on(self, backend: Backend, node: Node) -> Output:
        """The records that this engine would give, from a backend that watches them."""
        return self._inline(backend, self._settings.partitions)._drive([Goal(node)])[1][0]

    @staticmethod
    def _inline(backend: Backend, partitions: int | None, memory: int | None = None) -> Engine:
        engine = Engine(
            backend="inline", partitions=partitions, memory=memory, attempts=1, progress=False
        )
        engine._backend = backend
        return engine


def _in_run(goal: Goal, run_id: str) -> Goal:
    return goal if goal.sink is None else replace(goal, sink=SinkOfRun(goal.sink, run_id))


def _resume_from(
    checkpoint: str | os.PathLike[str] | None, goals: Sequence[Goal], swapped: list[Node]
) -> tuple[str, Journal, Callable[[], None]]:
    """The id of a run, its journal if it has a checkpoint, and what to call when it is done."""
    if checkpoint is None:
        return secrets.token_hex(16), Journal(), lambda: None
    from mrcore.api.loads import inputs_digest
    from mrcore.resume.checkpoint import claim
    from mrcore.resume.journal import FileJournal

    plan = [(goal.node, str(goal.sink)) for goal in goals], swapped
    inputs = inputs_digest([*(goal.node for goal in goals), *swapped], steps=True)
    claimed = claim(checkpoint, plan, inputs)
    return claimed.run_id, FileJournal(Location.of(checkpoint)), claimed.finish


def _without_files_left_out(
    refusal: Incomplete, swaps: Mapping[Hashable, Node]
) -> dict[Hashable, Node]:
    """A new file is added whole or not at all, so the run starts again without those cut short."""
    from mrcore.api.loads import without_files_left_out

    more = without_files_left_out(refusal.origins)
    if more is None or more.keys() <= swaps.keys():  # then an earlier run has stored the records
        raise refusal
    logging.getLogger("mrcore").warning("The run starts again without the files of those splits.")
    return more


def _outcomes(goals: Sequence[Goal]) -> list[str]:
    """What has become of each output of a run that did not reach its end."""
    words = {
        True: "{} was published.",
        False: "{} was not published.",
        None: "{} may have been published: look there before you add the records again.",
    }
    sinks = (goal.sink for goal in goals if isinstance(goal.sink, SinkOfRun))
    return [words[sink.published].format(sink) for sink in sinks]


def _digest(step: object) -> str | None:
    from mrcore.resume.fingerprint import Fingerprint

    found = Fingerprint(step)
    return None if found.doubts else found.digest


def _check_apart(goals: Sequence[Goal]) -> None:
    """Refuse two sinks of which one would replace the other."""
    targets = [getattr(goal.sink, "target", None) for goal in goals]
    paths = sorted(str(target).rstrip("/") + "/" for target in targets if type(target) is Location)
    for outer, inner in itertools.pairwise(paths):
        if inner.startswith(outer):
            raise ValueError(f"Two outputs of one run go to {outer[:-1]}. Give each its own path.")
