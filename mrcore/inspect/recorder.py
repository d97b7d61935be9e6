"""A backend that keeps what passes through each task, and what each task's shuffle file holds."""

from __future__ import annotations

import contextlib
import itertools
import operator
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future
from dataclasses import replace
from typing import Any

from mrcore.arrays.batches import (
    TEMPORARY,
    Batch,
    batch_of,
    columns_of,
    concat,
    conform,
    empty,
    with_columns,
    without,
)
from mrcore.arrays.kernels import totals
from mrcore.arrays.kernels.gather import take
from mrcore.arrays.pairs.pickling import Pickling
from mrcore.arrays.pairs.rows import each_row
from mrcore.arrays.python import concat_exactly, conform_exactly
from mrcore.arrays.values.keys import encode_key
from mrcore.engine.attempt import Attempt
from mrcore.engine.job.mapper import Mapper
from mrcore.engine.plan.nodes import only
from mrcore.engine.plan.tasks import Apply, Fetch, Part, Read, TaskPlan
from mrcore.engine.run.backend import Inline
from mrcore.engine.run.collaborators import ErrorText
from mrcore.engine.run.task_record import Outcome
from mrcore.engine.shuffle.exchange import Exchange
from mrcore.engine.shuffle.files import Written
from mrcore.engine.shuffle.merge import sort
from mrcore.errors import Error
from mrcore.inspect.table import Table
from mrcore.inspect.text import short
from mrcore.inspect.trace import Phase

FIELDS, WIDTH = 5, 28
"""The most fields of a record, and characters of a value, that are shown."""

Keys = Sequence[Sequence[str]]
"""The key fields of each shuffle that a task writes or reads."""

_ANY = "\0"
"""Stands for the key fields of a job, whose keys are not fields."""


class Recorder(Inline):
    def __init__(self, rows: int) -> None:
        self.rows = rows
        self._batches: dict[Part, list[Batch]] = {}
        self._pairs: dict[int, Table] = {}
        self._mappers: dict[int, Mapper] = {}
        """By the id of their `Task`, as are the pairs."""
        self._jobs: dict[int, Pickling] = {}
        """For each shuffle that carries a job's pairs, by identity: how to unpack them."""
        self._phases: dict[TaskPlan, list[Phase]] = {}
        self._colours: dict[object, int] = {}
        self._keys: Keys = []
        self._used: list[str] = []
        """The fields that the task sorts by or looks at."""

    def submit(self, task: TaskPlan, attempt: Attempt, error_text: ErrorText) -> Future[Any]:
        self._batches, self._pairs, self._mappers = {}, {}, {}
        future = super().submit(task, attempt, error_text)
        if isinstance(outcome := future.result(), Outcome):
            self._phases[task] = list(self._task(task, attempt, outcome))
        return future

    def tap(self, place: Any, items: Iterable[Any]) -> Iterable[Any]:
        if isinstance(place, Part):
            return self._tap_batches(place, items)
        self._mappers[id(place.task)] = place
        return self._tap_pairs(place, items)

    def phases(self, task: TaskPlan) -> list[Phase]:
        """What a task did. One that a `limit` had no need of did nothing."""
        return self._phases.get(task, [])

    def output(self, batch: Batch) -> Table:
        return self._records(batch, self._keys, self.rows * 2)

    def _tap_batches(self, part: Part, batches: Iterable[Batch]) -> Iterator[Batch]:
        for batch in batches:
            self._batches.setdefault(part, []).append(batch)
            yield batch

    def _tap_pairs(self, mapper: Mapper, pairs: Iterable[Any]) -> Iterator[Any]:
        table = self._pairs[id(mapper.task)] = Table(["key", "value"], [], keys=[0])
        for key, value in pairs:
            if len(table.rows) < self.rows:
                with Attempt().running():  # so that this call adds to no counter
                    self._add(table, key, value, mapper.job.group_key(key))
            else:
                table.more += 1
            yield key, value

    def _task(self, task: TaskPlan, attempt: Attempt, outcome: Outcome) -> Iterator[Phase]:
        parts, writes = task.parts, task.writes
        exchanges = [output.exchange for _, output, _ in writes if output.exchange]
        for part, output, _ in writes:
            if output.exchange and (mapper := self._mapper_before(part)):
                self._jobs[id(output.exchange)] = mapper.pickling
        exchanges += [p.exchange for p in parts if isinstance(p, Fetch) and p.exchange]
        self._keys = [self._key_fields(exchange) for exchange in exchanges]
        reads = [names for p in parts if isinstance(p, Apply) for names in p.step.reads if names]
        self._used = list(itertools.chain(*reads, *(e.order.fields for e in exchanges)))
        sides = {
            side for p in parts if isinstance(p, Apply) for side in p.inputs[::-1][: p.step.sides]
        }
        depths: dict[Part, int] = {}
        for part in parts:
            depths[part] = max((depths[child] for child in part.inputs), default=0)
            if isinstance(part, Fetch):
                phases = self._fetched(part, attempt, part in sides)
            else:
                phases = self._computed(part)
            for phase in phases:
                yield replace(phase, depth=depths[part])
                depths[part] += 1
        for (part, output, _), file in zip(writes, outcome.results, strict=True):
            if output.exchange:
                yield from self._sent(output.exchange, file, part, depths[part])

    def _computed(self, part: Part) -> Iterator[Phase]:
        if isinstance(part, Read):
            yield Phase("split", self._records(self._seen(part), self._keys))
        elif isinstance(part, Apply) and id(part.task) in self._pairs:
            pairs = self._pairs[id(part.task)]
            yield Phase(part.step.name, pairs, noun="pair")
            template = self._mappers[id(part.task)].template
            if template.has_reducers and template.defines("combine"):
                fewer = self._unpacked(self._seen(part), template.pickling)
                yield Phase("combine", fewer, noun="pair", combined_from=pairs.count)
        elif isinstance(part, Apply) and part.step.name and not self._is_bookkeeping(part):
            yield Phase(part.step.name, self._records(self._seen(part), self._keys))

    def _is_bookkeeping(self, part: Apply) -> bool:
        """Whether a step changes only working fields, which are not shown."""
        if TEMPORARY in part.step.name:
            return True
        before, after = self._seen(part.inputs[0]), self._seen(part)
        changed = set(before.schema.names) ^ set(after.schema.names)
        return bool(changed) and len(before) == len(after) and all(TEMPORARY in n for n in changed)

    def _fetched(self, part: Fetch, attempt: Attempt, side: bool) -> Iterator[Phase]:
        """From the files, since a side is loaded only once, and a merge is combined as it goes."""
        segments, schema = attempt.inputs[part]
        if not (exchange := part.exchange):
            schema = only(schema, part.fields)
            batches = [conform_exactly(b, schema) for segment in segments for b in segment.read()]
            records = self._records(concat([empty(schema), *batches]), self._keys)
            yield Phase("side input" if side else "load", records)
            return
        fetched = (conform(batch, schema) for segment in segments for batch in segment.read())
        merged = concat([empty(schema), *sort(fetched, exchange.order)])
        name = "sorted input" if exchange.order.fields else "input"
        noun = "key" if id(exchange) in self._jobs else "record"
        yield Phase(name, self._shuffled(exchange, merged, grouped=True), noun=noun)
        if exchange.combiner:
            yield Phase("combine", self._shuffled(exchange, self._seen(part)))

    def _sent(self, exchange: Exchange, file: Written, part: Part, depth: int) -> Iterator[Phase]:
        partitions = [
            concat([empty(file.schema), *file.segment(at).read()])
            for at in range(exchange.partitions)
        ]
        if exchange.combiner:
            combined = concat(partitions)
            combined = take(combined, exchange.order.sort(combined)) if len(combined) else combined
            table = self._shuffled(exchange, combined)
            yield Phase("combine", table, depth, combined_from=len(self._seen(part)))
            depth += 1
        noun = "pair" if id(exchange) in self._jobs else "record"
        for at, batch in enumerate(partitions):
            yield Phase(f"to reducer {at}", self._shuffled(exchange, batch), depth, noun)

    def _mapper_before(self, part: Part) -> Mapper | None:
        """The job's mapper whose rows for its reducers a part holds, if it does."""
        if not isinstance(part, Apply):
            return None
        if mapper := self._mappers.get(id(part.task)):
            return mapper if mapper.template.has_reducers else None
        return None if part.step.name else self._mapper_before(part.inputs[0])

    def _key_fields(self, exchange: Exchange) -> Sequence[str]:
        if id(exchange) in self._jobs:
            return [_ANY]
        return getattr(exchange.partitioner, "fields", exchange.by)

    def _seen(self, part: Part) -> Batch:
        return concat_exactly(self._batches.get(part) or [batch_of({})])

    def _shuffled(self, exchange: Exchange, batch: Batch, grouped: bool = False) -> Table:
        if id(exchange) in self._jobs:
            return self._unpacked(batch, self._jobs[id(exchange)], grouped)
        return self._records(batch, [self._key_fields(exchange)])

    def _unpacked(self, batch: Batch, pickling: Pickling, grouped: bool = False) -> Table:
        """A job's rows as its own pairs or, if `grouped`, as each key with its values."""
        table = Table(["key", "values" if grouped else "value"], [], keys=[0])
        if not len(batch):
            return table
        rows = zip(batch["group"].to_pylist(), each_row(batch, pickling), strict=True)
        for _, group in itertools.groupby(rows, operator.itemgetter(0)):
            keys, runs = zip(*(run for _, run in group), strict=True)
            values = list(itertools.chain(*runs))
            for value in [values] if grouped else values:
                self._add(table, keys[0], value, keys[0])
        return table

    def _add(self, table: Table, key: object, value: object, group: object) -> None:
        if len(table.rows) < self.rows:
            table.rows.append([short(key, WIDTH), short(value, WIDTH + 12)])
            table.colours.append(self._colour(group))
        else:
            table.more += 1

    def _records(self, batch: Batch, candidates: Keys, rows: int = 0) -> Table:
        working = [name for name in batch.schema.names if TEMPORARY in name]
        batch = _with_plain_totals(without(batch, working))
        head = batch[: rows or self.rows]
        keys = next(filter(None, (self._find(head, fields) for fields in candidates)), [])
        # A single further field is shown, since to say that there is one takes as much room.
        fields = FIELDS + 1 if batch.num_columns == FIELDS + 1 else FIELDS
        table = Table.of(batch, len(head), fields, WIDTH, keys, self._used)
        # An aggregator's keys travel under other names, which only its own code needs.
        for at in table.keys:
            table.names[at] = table.names[at].removeprefix("key ")
        values = zip(*(head[name].to_pylist() for name in keys), strict=True)
        table.colours = [self._colour(key if len(key) > 1 else key[0]) for key in values]
        return table

    def _find(self, batch: Batch, fields: Sequence[str]) -> Sequence[str]:
        """The fields of a batch that hold a shuffle's key, if it has them."""
        names = batch.schema.names
        if _ANY in fields:  # a job's reducer puts its key in a field of its choice, or in none
            holds = (
                n for n in names if all(_code(v) in self._colours for v in batch[n].to_pylist())
            )
            return list(itertools.islice(holds, 1))
        found = [name if name in names else name.removeprefix("key ") for name in fields]
        return found if set(found) <= set(names) else []

    def _colour(self, key: object) -> int:
        return self._colours.setdefault(_code(key), len(self._colours))


def _with_plain_totals(batch: Batch) -> Batch:
    """A total travels in two halves, so that it cannot wrap. It is shown as the number it is."""
    values = {}
    for name, column in columns_of(batch).items():
        if totals.is_total(column):
            with contextlib.suppress(Error):  # it may be too large for one number
                values[name] = totals.value(column, name)
    return with_columns(batch, values) if values else batch


def _code(key: object) -> object:
    """Equal for keys that the engine takes as equal."""
    try:
        return encode_key(key)
    except (Error, TypeError):
        return repr(key)
