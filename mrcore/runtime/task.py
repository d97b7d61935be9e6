"""A task on a worker: a pure function from a description to files and counters."""

from __future__ import annotations

import itertools
import os
import secrets
import socket
import threading
import time
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import pyarrow as pa

from mrcore.base.attempt import Attempt, Tap, tally
from mrcore.base.errors import Error, JobError
from mrcore.base.sink import Sink
from mrcore.base.storage import Location
from mrcore.planner.fields import Seen
from mrcore.planner.nodes import only
from mrcore.planner.parts import Apply, Fetch, Part, Read, walk_parts
from mrcore.records.batches import Batch, Batches, batch_of, conform, empty, with_columns
from mrcore.records.types import as_schema
from mrcore.runtime.failures import Failure
from mrcore.runtime.signals import Signals, WatchedAttempt
from mrcore.shuffle.exchange import Exchange
from mrcore.shuffle.files import LostFile, Segment, Spool, write_file

_sides: dict[tuple[str, int, int], Any] = {}
_sides_lock = threading.RLock()


@dataclass(frozen=True)
class Target:
    """A part, and where it goes: to a sink, or else to a new file in a folder."""

    part: Part
    partition: int
    folder: Location
    exchange: Exchange | None
    sink: Sink | None


@dataclass(frozen=True)
class Assignment:
    """All that a worker needs for one attempt."""

    plan: str
    """Names the plan that the task is from."""
    targets: list[Target]
    fetched: dict[Fetch, tuple[list[Segment], pa.Schema]]
    memory: int
    max_counters: int
    signals: Signals


@dataclass
class Outcome:
    """What an attempt made. The driver commits all of it or none."""

    results: list[Any]
    counters: Counter[tuple[str, str]] = field(default_factory=Counter)
    built_in: Counter[str] = field(default_factory=Counter)
    notes: list[str] = field(default_factory=list)
    seen: Seen = field(default_factory=list)
    seconds: float = 0
    worker: str = ""


def run_task(assignment: Assignment, tap: Tap | None = None) -> Outcome | Failure:
    """Run one attempt. A failure is returned, not raised, so that no backend retries it."""
    started = time.monotonic()
    attempt = WatchedAttempt(assignment.memory, assignment.max_counters, assignment.signals)
    attempt.tap = tap or attempt.tap
    try:
        with attempt.running():
            attempt.tick()
            runner = _Runner(assignment, attempt)
            results = [runner.write(target) for target in assignment.targets]
    except LostFile as lost:
        inputs = (segment for segments, _ in assignment.fetched.values() for segment in segments)
        if any(segment.location.name == lost.name for segment in inputs):
            return Failure(lost)
        return Failure(JobError(f"a file that it spilled, {lost.name}, is gone or corrupt"))
    except (Exception, SystemExit) as error:
        return Failure.of(error)
    finally:
        attempt.close()
    worker = f"{socket.gethostname()}:{os.getpid()}:{threading.current_thread().name}"
    counts = attempt.counters, attempt.built_in, attempt.notes, runner.seen
    return Outcome(results, *counts, time.monotonic() - started, worker)


def forget_sides(keep: str = "") -> None:
    """Free the side inputs of every plan but one."""
    with _sides_lock:
        for key in [key for key in _sides if key[0] != keep]:
            del _sides[key]


class _Runner:
    """Computes the parts of one attempt. A part that several others read is computed once."""

    def __init__(self, assignment: Assignment, attempt: Attempt) -> None:
        self.assignment, self.attempt = assignment, attempt
        roots = [target.part for target in assignment.targets]
        parts = walk_parts(roots)
        self.readers = Counter([*roots, *(child for part in parts for child in part.inputs)])
        self.reduces = any(isinstance(part, Fetch) and part.exchange for part in parts)
        self.spools: dict[Part, Spool] = {}
        self.seen: Seen = []

    def write(self, target: Target) -> Any:
        """The output format: to a shuffle, a sink or a plain file."""
        batches = self.batches(target.part)
        if target.exchange:
            if not target.exchange.weight:  # else its mapper has counted the records in each row
                batches = _tallied("MAP_OUTPUT_RECORDS", batches)
            file = target.exchange.send(batches, target.folder / f"shuffle-{secrets.token_hex(8)}")
            tally("SHUFFLED_BYTES", file.offsets[-1])
            return file
        phase = "REDUCE" if self.reduces else "MAP"
        batches = _tallied("RECORDS_WRITTEN", _tallied(f"{phase}_OUTPUT_RECORDS", batches))
        batches = _tallied("BYTES_WRITTEN", batches, in_bytes=True)
        if target.sink is None:
            return write_file(target.folder / f"store-{secrets.token_hex(8)}", [batches])
        first = next(batches)
        return target.sink.write(itertools.chain([first], batches), first.schema, target.partition)

    def batches(self, part: Part) -> Batches:
        if part not in self.spools:
            batches = iter(self.attempt.tap(part, self._compute(part)))
            if self.readers[part] == 1:
                return batches
            self.spools[part] = Spool(batches)
        return iter(self.spools[part])

    def _compute(self, part: Part) -> Batches:
        if isinstance(part, Fetch):
            return self._noted(part.node, part.partition or part.files[0], self._fetch(part))
        if isinstance(part, Read):
            return _tallied("MAP_INPUT_RECORDS", self._tidy(self._read(part), part.schema))
        assert isinstance(part, Apply)
        batches = self._tidy(self._apply(part), part.schema)
        if part.schema is None:
            return self._noted(part.node, part.task.partition, batches)
        return batches

    def _noted(self, node: int, partition: int, batches: Batches) -> Batches:
        at, names, had_records = len(self.seen), dict[str, None](), False
        self.seen.append((node, partition, [], False))
        for batch in batches:
            names.update(dict.fromkeys(batch.schema.names))
            had_records |= len(batch) > 0
            self.seen[at] = node, partition, list(names), had_records
            yield batch

    def _read(self, part: Read) -> Batches:
        """The record reader."""
        if not part.skip:
            tally("BYTES_READ", part.size)
            fields = None if part.schema is None else part.schema.names
            for batch in part.source.read(part.split, fields):
                names = batch.schema.names
                yield batch if fields is None else batch.select([n for n in fields if n in names])

    def _fetch(self, part: Fetch) -> Batches:
        segments, schema = self.assignment.fetched[part]
        tally("BYTES_READ", sum(segment.size for segment in segments))
        if part.exchange:
            yield from part.exchange.receive(segments, schema)
            return
        schema = only(schema, part.fields)
        yield empty(schema)
        for segment in segments:
            yield from _tallied("MAP_INPUT_RECORDS", (conform(b, schema) for b in segment.read()))

    def _apply(self, part: Apply) -> Batches:
        """The mapper or the reducer."""
        count = len(part.inputs)
        inputs = [
            self._input(part, index) if index < count - part.step.sides else self._side(part, index)
            for index in range(count)
        ]
        yield from part.step.run(part.task, *inputs)

    def _side(self, part: Apply, index: int) -> Any:
        """A side input, loaded and prepared once on each worker."""
        key = (self.assignment.plan, part.node, index)
        with _sides_lock:
            if key not in _sides:
                forget_sides(keep=self.assignment.plan)
                counts = self.attempt.built_in.copy()
                _sides[key] = (part.step.prepare or list)(self._input(part, index))
                self.attempt.built_in = counts  # or the totals would vary with the workers
            return _sides[key]

    def _input(self, part: Apply, index: int) -> Batches:
        """An input of a step, with nulls for a field that the step reads and a batch lacks."""
        reads = part.step.reads[index]
        for batch in self.batches(part.inputs[index]):
            if reads and part.unchecked and part.unchecked[index]:
                names = batch.schema.names
                batch = with_columns(
                    batch, {n: pa.nulls(len(batch)) for n in reads if n not in names}
                )
            yield batch

    def _tidy(self, batches: Iterable[Batch], schema: pa.Schema | None) -> Batches:
        """At least one batch, each in the plan's schema or, failing one, in plain types."""
        none = True
        for batch in batches:
            self.attempt.tick()
            if schema is not None and (extra := set(batch.schema.names).difference(schema.names)):
                raise Error(f"A step made field {extra.pop()!r}, which it did not on no records.")
            yield conform(batch, as_schema(batch.schema) if schema is None else schema)
            none = False
        if none:
            yield batch_of({}) if schema is None else empty(schema)


def _tallied(counter: str, batches: Iterable[Batch], in_bytes: bool = False) -> Batches:
    for batch in batches:
        tally(counter, batch.nbytes if in_bytes else len(batch))
        yield batch
