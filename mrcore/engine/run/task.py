"""A task on a worker: a pure function from a description to files and counters."""

from __future__ import annotations

import functools
import itertools
import os
import secrets
import shutil
import socket
import tempfile
import threading
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import IO, Any

import pyarrow as pa

from mrcore.arrays.batches import Batch, Batches, batch_of, conform, decoded, empty, with_columns
from mrcore.arrays.sizes import variable_bytes, width
from mrcore.arrays.types import as_schema, keeping_dictionaries
from mrcore.engine.attempt import Attempt, current
from mrcore.engine.heartbeat import Signals
from mrcore.engine.plan.fields import Seen
from mrcore.engine.plan.nodes import only
from mrcore.engine.plan.outputs import Output
from mrcore.engine.plan.steps import having
from mrcore.engine.plan.tasks import Apply, Fetch, Part, Read, TaskPlan
from mrcore.engine.run.failures import Stopped, as_failure
from mrcore.engine.run.settings import Settings
from mrcore.engine.run.side_inputs import side_input
from mrcore.engine.shuffle.files import (
    LostFile,
    Segment,
    Spool,
    Written,
    buffer_size,
    fetched_ahead,
    keep_in_memory,
    write_file,
)
from mrcore.errors import Error, JobError
from mrcore.stores.scratch import make_private
from mrcore.stores.storage import Location

MOST_NESTED = 32
"""The most steps that stream into each other. Each takes several frames of Python's stack."""


@dataclass
class Outcome:
    """What an attempt made. The driver commits all of it or none."""

    results: list[Any]
    """For each output, a file or a sink's receipt."""
    sizes: list[int]
    """For each output, what the records decode to."""
    counters: Counter[tuple[str, str]] = field(default_factory=Counter)
    built_in: Counter[str] = field(default_factory=Counter)
    notes: list[str] = field(default_factory=list)
    seen: Seen = field(default_factory=list)
    """The fields that batches had, where the plan could not know them."""
    worker: str = ""


class TaskAttempt(Attempt):
    """One attempt at a task: all that a backend is given, and that a worker needs."""

    def __init__(self, task: TaskPlan, settings: Settings, folder: Location, of_pass: int) -> None:
        super().__init__(settings.memory, settings.max_counters)
        self.task = task
        self.inputs: dict[Fetch, tuple[list[Segment], pa.Schema]] = {
            part: (part.output.segments(part.files, part.partition), part.output.schema)
            for part in task.parts
            if isinstance(part, Fetch)
        }
        """Where its earlier outputs are now. A file that was made again has a new name."""
        self.mappers = sum(part.mappers for part in self.inputs)
        self.folder, self.of_pass = folder, of_pass
        """The run's own folder, which may not have been made yet, and which pass this is in."""
        self.prefer: tuple[str, ...] = ()
        """The hosts that a cluster is asked to run it on, by the cluster's names for them."""
        self.avoid: frozenset[str] = frozenset()
        """The names of the hosts that must decline it."""
        self.signals: Signals | None = None
        """How it hears from the driver if it is in another process."""
        self.stopped = False
        self.cancel: threading.Event | None = None
        """These two are how it hears in the driver's own."""
        self.show_progress: Callable[[TaskAttempt], None] | None = None
        """If it runs in the scheduler's own thread, nothing else can show its progress."""
        self._spills: str | None = None

    def run(self) -> Outcome | Error:
        """A failure is returned, not raised, so that no backend retries it."""
        try:
            with self.running():
                self.tick()
                runner = _Runner(self)
                written = [runner.write(*each) for each in self.task.writes]
        except LostFile as lost:
            segments = (segment for segments, _ in self.inputs.values() for segment in segments)
            if any(segment.location.name == lost.name for segment in segments):
                return lost
            return JobError(f"a file that it spilled, {lost.name}, is gone or corrupt")
        except (Exception, SystemExit) as error:
            return as_failure(error)
        finally:
            if self._spills:
                shutil.rmtree(self._spills, ignore_errors=True)
        worker = f"{_host()}:{os.getpid()}:{threading.current_thread().name}"
        results, sizes = [result for result, _ in written], [size for _, size in written]
        return Outcome(
            results, sizes, self.counters, self.built_in, self.notes, runner.seen(), worker
        )

    def tick(self) -> None:
        if self.signals:
            self.signals.tick(self.passed)
            return
        self.listen()
        if self.show_progress:
            self.show_progress(self)

    def listen(self) -> None:
        if self.signals:
            self.signals.listen()
        elif self.stopped:
            raise Stopped("The task was stopped.")
        elif self.cancel and self.cancel.is_set():  # inline, no scheduler is watching
            raise Stopped("The run was cancelled.")

    def create(self, location: Location) -> IO[bytes]:
        if self.keeps_in_memory:  # so the driver has made no folder for it
            make_private(location.parent)
        return location.open("wb")

    def spill_folder(self) -> str:
        if self._spills is None:
            parent = self.folder.local_path
            if parent and not self.signals:
                make_private(self.folder)
            self._spills = tempfile.mkdtemp(prefix="mrcore-", dir=parent)
        return self._spills


_host = functools.cache(socket.gethostname)


class _Runner:
    """Computes the parts of one attempt. A part that several others read is computed once."""

    def __init__(self, attempt: TaskAttempt) -> None:
        self.attempt, task = attempt, attempt.task
        self.unread = Counter(part for part, _, _ in task.writes)
        self.unread.update(child for part in task.parts for child in part.inputs)
        self.spools: dict[Part, Spool] = {}
        self.names: dict[tuple[int, int], dict[str, None]] = {}
        self.with_records: set[tuple[int, int]] = set()
        if len(task.parts) > MOST_NESTED:
            self._break_long_chains(task.parts)

    def _break_long_chains(self, parts: Sequence[Part]) -> None:
        """Compute a part ahead wherever more than `MOST_NESTED` would stream into each other."""
        depths: dict[Part, int] = {}
        for part in parts:
            depths[part] = 1 + max((depths[child] for child in part.inputs), default=0)
            if depths[part] > MOST_NESTED:
                self.spools[part], depths[part] = Spool(self._compute(part)), 0

    def seen(self) -> Seen:
        return [(*at, list(names), at in self.with_records) for at, names in self.names.items()]

    def write(self, part: Part, output: Output, partition: int) -> tuple[Any, int]:
        """The output format: to a shuffle, a sink or a plain file. Also gives the records' size."""
        batches = self.batches(part)
        if output.exchange:
            if not output.exchange.weight:  # else its mapper has counted the records in each row
                batches = self._counted("MAP_OUTPUT_RECORDS", batches)
            file = output.exchange.send(batches, output.folder / f"shuffle-{secrets.token_hex(8)}")
            self.attempt.built_in["SHUFFLED_BYTES"] += file.offsets[-1]
            return file, 0

        written: Counter[str] = Counter()
        batches = map(decoded, batches)
        batches = _measured(output.enough.of(batches) if output.enough else batches, written)
        if output.sink is None:
            result = self._store(batches, output.folder / f"store-{secrets.token_hex(8)}")
            schema = result.schema
        else:
            first = next(batches)
            schema = first.schema
            result = output.sink.write(itertools.chain([first], batches), schema, partition)
        counts, phase = self.attempt.built_in, "REDUCE" if self.attempt.task.reduces else "MAP"
        counts[f"{phase}_OUTPUT_RECORDS"] += written["records"]
        counts["RECORDS_WRITTEN"] += written["records"]
        size = written["records"] * width(schema) + written["variable bytes"]
        counts["BYTES_WRITTEN"] += size
        return result, size

    def _store(self, batches: Batches, location: Location) -> Written:
        """In memory if there is room. Not after the user's Python, which may reuse its arrays."""
        if self.attempt.keeps_in_memory and not self.attempt.task.python:
            held, room = [], buffer_size() // 2
            for batch in batches:
                held.append(batch)
                if (room := room - batch.nbytes) < 0:
                    return write_file(location, [itertools.chain(held, batches)])
            return keep_in_memory(location, [held]) or write_file(location, [held])
        return write_file(location, [batches])

    def batches(self, part: Part) -> Batches:
        self.unread[part] -= 1
        if part not in self.spools:
            if not self.unread[part]:
                return self._compute(part)
            self.spools[part] = Spool(self._compute(part))
        return iter(self.spools[part] if self.unread[part] else self.spools.pop(part))

    def _compute(self, part: Part) -> Batches:
        if isinstance(part, Read):
            batches = self._counted("MAP_INPUT_RECORDS", self._tidy(self._read(part), part))
        elif isinstance(part, Fetch):
            batches = self._fetch(part)
            if part.output.known is None:
                batches = self._noted(batches, part.node, part.partition or part.files[0])
        else:
            assert isinstance(part, Apply)
            batches = self._tidy(self._apply(part), part)
            if part.schema is None:
                batches = self._noted(batches, part.node, part.task.partition)
        return iter(self.attempt.tap(part, batches))

    def _read(self, part: Read) -> Batches:
        """The record reader."""
        if not part.skip:
            self.attempt.built_in["BYTES_READ"] += part.size
            fields = None if part.schema is None else part.schema.names
            read = _share if part.shares > 1 else _whole_split
            for batch in read(part, fields):
                as_asked = fields is None or batch.schema == part.schema
                yield batch if as_asked else having(batch, fields or ())

    def _fetch(self, part: Fetch) -> Batches:
        segments, schema = self.attempt.inputs[part]
        self.attempt.built_in["BYTES_READ"] += sum(segment.size for segment in segments)
        if part.exchange:
            yield from part.exchange.receive(segments, schema)
            return
        schema = only(schema, part.fields)
        if not segments:
            yield empty(schema)
        stored = (batch for segment in fetched_ahead(segments) for batch in segment.read())
        yield from self._counted("MAP_INPUT_RECORDS", (conform(batch, schema) for batch in stored))

    def _apply(self, part: Apply) -> Batches:
        """The mapper or the reducer."""
        main = len(part.inputs) - part.step.sides
        inputs = [
            self._input(part, index) if index < main else self._side(part, index)
            for index in range(len(part.inputs))
        ]
        yield from part.step.run(part.task, *inputs)

    def _side(self, part: Apply, index: int) -> Any:
        attempt = self.attempt

        def load() -> Any:
            counts = attempt.built_in.copy()
            side = (part.step.prepare or list)(self._input(part, index))
            # Only one task on each worker loads it, so counting it would vary with the workers.
            attempt.built_in.clear()
            attempt.built_in.update(counts)
            return side

        return side_input(attempt.folder, attempt.of_pass, (part.node, index), load)

    def _input(self, part: Apply, index: int) -> Batches:
        """An input of a step, with nulls for a field that the step reads and a batch lacks."""
        reads = part.step.reads[index] if part.unchecked[index] else None
        for batch in self.batches(part.inputs[index]):
            if reads and not (names := set(batch.schema.names)).issuperset(reads):
                nulls = {name: pa.nulls(len(batch)) for name in reads if name not in names}
                batch = with_columns(batch, nulls)
            yield batch if part.step.dictionaries and not part.step.python else decoded(batch)

    def _tidy(self, batches: Iterable[Batch], part: Read | Apply) -> Batches:
        """At least one batch, each in the plan's schema or, failing one, in plain types."""
        given = schema = part.schema
        batch = None
        for batch in batches:
            self.attempt.tick()
            if given is None or batch.schema != given:
                given = batch.schema
                schema = as_schema(given) if part.schema is None else _checked(given, part)
                if isinstance(part, Read) or part.step.dictionaries:
                    schema = keeping_dictionaries(schema, given)
            yield batch if given == schema else conform(batch, schema)
        if batch is None:
            yield batch_of({}) if schema is None else empty(schema)

    def _noted(self, batches: Batches, node: int, partition: int) -> Batches:
        """Note the fields that the batches have."""
        names, last = self.names.setdefault((node, partition), {}), None
        for batch in batches:
            if last is None or batch.schema != last:
                last = batch.schema
                names.update(dict.fromkeys(last.names))
            if len(batch):
                self.with_records.add((node, partition))
            yield batch

    def _counted(self, counter: str, batches: Iterable[Batch]) -> Batches:
        self.attempt.built_in[counter] += 0
        for batch in batches:
            self.attempt.built_in[counter] += len(batch)
            yield batch


def _whole_split(part: Read, fields: Sequence[str] | None) -> Iterable[Batch]:
    return part.source.read(part.split, fields)


def _share(part: Read, fields: Sequence[str] | None) -> Iterable[Batch]:
    """One of the even runs of a split's records. Only the first sharer counts what is malformed."""
    with (current() if part.share == 0 else Attempt(current().memory)).running():
        batches = Spool(_whole_split(part, fields))
    total = len(batches)
    start, stop = (total * share // part.shares for share in (part.share, part.share + 1))
    for batch in batches:
        yield batch[max(start, 0) : max(stop, 0)]
        start, stop = start - len(batch), stop - len(batch)


def _checked(given: pa.Schema, part: Read | Apply) -> pa.Schema:
    """The schema that the plan has for a part, if a batch has no field beyond it."""
    assert part.schema is not None
    planned = set(part.schema.names)
    if isinstance(part, Apply) and (extra := [n for n in given.names if n not in planned]):
        raise Error(
            f"Step {part.step.name} returned field {extra[0]!r}, but not when it was tried on an "
            "empty batch. Pass infer=False."
        )
    return part.schema


def _measured(batches: Batches, totals: Counter[str]) -> Batches:
    for batch in batches:
        totals["records"] += len(batch)
        totals["variable bytes"] += variable_bytes(batch)
        yield batch
