"""A task on a worker: a pure function from a description to files and counters."""

from __future__ import annotations

import functools
import itertools
import os
import secrets
import shutil
import socket
import threading
import time
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

import pyarrow as pa

from mrcore.arrays.batches import Batch, Batches, batch_of, conform, decoded, empty
from mrcore.arrays.objects import OWN_FIELDS, is_irregular
from mrcore.arrays.python import to_batches, with_fields
from mrcore.arrays.sizes import variable_bytes, width
from mrcore.arrays.types import as_schema, keeping_dictionaries
from mrcore.arrays.values.casts import cast_batch
from mrcore.engine.attempt import Attempt, counted, current
from mrcore.engine.plan.fields import Seen
from mrcore.engine.plan.nodes import only
from mrcore.engine.plan.outputs import Output
from mrcore.engine.plan.steps import having
from mrcore.engine.plan.tasks import Apply, Fetch, Part, Read, TaskPlan
from mrcore.engine.run.collaborators import ErrorText
from mrcore.engine.run.failures import as_failure
from mrcore.engine.run.side_inputs import side_input
from mrcore.engine.run.task_record import Outcome
from mrcore.engine.shuffle.files import (
    LostFile,
    Spool,
    Written,
    buffer_size,
    fetched_ahead,
    keep_in_memory,
    write_file,
)
from mrcore.errors import Error, JobError
from mrcore.stores.storage import Location

MOST_NESTED = 32
"""The most steps that stream into each other. Each takes several frames of Python's stack."""


def run_task(task: TaskPlan, attempt: Attempt, error_text: ErrorText) -> Outcome | Error:
    """Make one attempt. A failure is returned, not raised, so that no backend retries it."""
    started = time.monotonic()
    try:
        with attempt.running():
            attempt.tick()
            pipeline = _Pipeline(task, attempt)
            written = [pipeline.write(*each) for each in task.writes]
    except LostFile as lost:
        segments = (segment for segments, _ in attempt.inputs.values() for segment in segments)
        if any(segment.location.name == lost.name for segment in segments):
            return lost
        return JobError(f"a file that it spilled, {lost.name}, is gone or corrupt")
    except (Exception, SystemExit) as error:
        return as_failure(error, error_text)
    finally:
        if attempt.spills:
            shutil.rmtree(attempt.spills, ignore_errors=True)
    attempt.activity.seconds = time.monotonic() - started
    return Outcome(
        results=[result for result, _ in written],
        sizes=[size for _, size in written],
        counters=attempt.counters,
        built_in=attempt.built_in,
        notes=attempt.notes,
        seen=pipeline.seen(),
        activity=attempt.activity,
        worker=f"{_host()}:{os.getpid()}:{threading.current_thread().name}",
    )


_host = functools.cache(socket.gethostname)


class _Pipeline:
    """Computes the parts of one attempt. A part that several others read is computed once."""

    def __init__(self, task: TaskPlan, attempt: Attempt) -> None:
        self.task, self.attempt = task, attempt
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
            if not output.exchange.weight:  # with a weight, the mapper has counted the records
                batches = counted("MAP_OUTPUT_RECORDS", batches)
            file = output.exchange.send(batches, output.folder / f"shuffle-{secrets.token_hex(8)}")
            self.attempt.built_in["SHUFFLED_BYTES"] += file.offsets[-1]
            return file, 0

        written: Counter[str] = Counter()
        batches = map(decoded, batches)
        batches = _measured(output.enough.of(batches) if output.enough else batches, written)
        if output.sink is None:
            location = output.folder / f"store-{secrets.token_hex(8)}"
            if output.from_python and output.known is None:
                result = write_file(location, [batches], exact=True)
            else:
                result = self._store(batches, location)
            schema = result.schema
        else:
            first = next(batches)
            schema = first.schema
            result = output.sink.write(itertools.chain([first], batches), schema, partition)
        counts = self.attempt.built_in
        if counter := self.task.output_counter:
            counts[counter] += written["records"]
        counts["RECORDS_WRITTEN"] += written["records"]
        size = written["records"] * width(schema) + written["variable bytes"]
        counts["BYTES_WRITTEN"] += size
        return result, size

    def _store(self, batches: Batches, location: Location) -> Written:
        """Keep the batches in memory if they fit, unless the user's Python may reuse them."""
        if self.attempt.keeps_in_memory and not self.task.python:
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
            batches = counted("MAP_INPUT_RECORDS", self._tidy(self._read(part), part))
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
        irregular, schema = is_irregular(schema), only(schema, part.fields)
        if irregular:  # the fields of records that were filtered out are in no batch
            yield batch_of({name: pa.nulls(0) for name in schema.names if name != OWN_FIELDS})
        elif not segments:
            yield empty(schema)
        stored = (batch for segment in fetched_ahead(segments) for batch in segment.read())
        if not irregular:
            stored = (conform(batch, schema) for batch in stored)
        elif part.fields is not None:
            stored = (batch.select(only(batch.schema, part.fields).names) for batch in stored)
        if not self.task.only_copies:
            yield from counted("MAP_INPUT_RECORDS", stored)
            return
        for batch in stored:
            self.attempt.meter(part).tick(len(batch))
            yield batch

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
            # One task on each worker loads the side, so its counts would vary with the workers.
            attempt.built_in.clear()
            attempt.built_in.update(counts)
            return side

        return side_input(attempt, (part.node, index), load)

    def _input(self, part: Apply, index: int) -> Batches:
        """An input of a step, with nulls for a field that the step reads and a batch lacks."""
        reads = part.step.reads[index] if part.unchecked[index] else None
        for batch in self.batches(part.inputs[index]):
            if reads:
                names = set(batch.schema.names)
                nulls = {name: pa.nulls(len(batch)) for name in reads if name not in names}
                batch = with_fields(batch, nulls, reads)
            yield batch if part.step.dictionaries and not part.step.python else decoded(batch)

    def _tidy(self, batches: Iterable[Batch], part: Read | Apply) -> Batches:
        """At least one batch, each in the planned schema or, if there is none, in plain types."""
        fit = cast_batch if isinstance(part, Read) else conform  # a source declares its types
        given = schema = part.schema
        batch = None
        for batch in batches:
            self.attempt.tick()
            if given is None or batch.schema != given:
                given = batch.schema
                schema = as_schema(given) if part.schema is None else _checked(given, part)
                if isinstance(part, Read) or part.step.dictionaries:
                    schema = keeping_dictionaries(schema, given)
            yield batch if given == schema else fit(batch, schema)
        if batch is None:
            yield batch_of({}) if schema is None else empty(schema)

    def _noted(self, batches: Batches, node: int, partition: int) -> Batches:
        """Note the fields that the batches have."""
        names, last = self.names.setdefault((node, partition), {}), None
        for batch in batches:
            if last is None or batch.schema != last:
                last = batch.schema
                names.update(dict.fromkeys(name for name in last.names if name != OWN_FIELDS))
            if len(batch):
                self.with_records.add((node, partition))
            yield batch


def _whole_split(part: Read, fields: Sequence[str] | None) -> Iterable[Batch]:
    """A source may yield dicts in place of batches."""
    items = iter(part.source.read(part.split, fields))
    for first in items:
        items = itertools.chain([first], items)
        if hasattr(first, "schema"):
            return items
        size = min(current().memory // 16, 4 << 20)
        return to_batches(items, size, part.schema, made_by=part.source.read)
    return ()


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
