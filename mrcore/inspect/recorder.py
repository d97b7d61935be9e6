"""A backend that keeps what passes through each task, and what each task's shuffle file holds."""

from __future__ import annotations

import itertools
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future
from dataclasses import replace
from typing import Any

from mrcore.arrays.batches import Batch, batch_of, concat, conform, empty
from mrcore.arrays.kernels.gather import take
from mrcore.arrays.python import concat_exactly, conform_exactly, to_records
from mrcore.engine.attempt import Attempt
from mrcore.engine.plan.nodes import only
from mrcore.engine.plan.tasks import Apply, Fetch, Part, Read, TaskPlan
from mrcore.engine.run.collaborators import ErrorText, Placement
from mrcore.engine.run.task_record import Outcome, TaskRecord
from mrcore.engine.shuffle.exchange import Exchange
from mrcore.engine.shuffle.files import Written
from mrcore.engine.shuffle.merge import sort
from mrcore.engine.shuffle.partitioners import RangePartitioner
from mrcore.errors import TEMPORARY
from mrcore.inspect.table import Table
from mrcore.inspect.text import plural, short
from mrcore.inspect.trace import Phase
from mrcore.inspect.trace_tables import JOB_KEY, Keys, Tables, has_own_order
from mrcore.job.mapper import Mapper
from mrcore.workers.inline import Inline

MOST_SPILLS = 3
"""The most spills that are shown of one shuffle in one task."""


class OneRun(Placement):
    """Notes the tasks of each pass of one run. A trace may hold many runs, as a loop's rounds."""

    def __init__(self, passes: list[tuple[OneRun, Sequence[TaskRecord]]]) -> None:
        self._passes = passes

    def add(self, tasks: Sequence[TaskRecord]) -> None:
        self._passes.append((self, tasks))


class Recorder(Inline):
    def __init__(self, rows: int) -> None:
        self.passes: list[tuple[OneRun, Sequence[TaskRecord]]] = []
        self.phases: dict[TaskPlan, list[Phase]] = defaultdict(list)
        """What each task did. One that a `limit` had no need of did nothing."""
        self.notes: dict[TaskPlan, list[str]] = defaultdict(list)
        self._tables = Tables(rows)
        self._jobs: dict[int, Mapper] = {}
        """For each shuffle that carries a job's pairs, by its id: one of the job's mappers."""
        self._keys: Keys = []

    def placement(self) -> Placement:
        return OneRun(self.passes)

    def submit(self, task: TaskPlan, attempt: Attempt, error_text: ErrorText) -> Future[Any]:
        self._batches: dict[Part, list[Batch]] = defaultdict(list)
        self._mappers: dict[int, tuple[Mapper, Table]] = {}
        """By the id of its `Task`, each job's mapper and the pairs that it yielded."""
        self._spills: dict[int, list[Batch]] = defaultdict(list)
        """By the id of the exchange or the order that they are for."""
        self._notes = self.notes[task]
        attempt.tap, attempt.show = self._tap, self._show
        future = super().submit(task, attempt, error_text)
        if isinstance(outcome := future.result(), Outcome):
            self.phases[task] = list(self._task(task, attempt, outcome))
        return future

    def output(self, batch: Batch) -> Table:
        return self._tables.records(batch, self._keys, self._tables.rows * 2)

    # While the task runs

    def _tap(self, place: Any, items: Iterable[Any]) -> Iterator[Any]:
        if isinstance(place, Part):
            for batch in items:
                self._batches[place].append(batch)
                yield batch
            return
        table = self._tables.no_pairs(place)
        self._mappers[id(place.task)] = place, table
        for key, value in items:
            self._tables.add_pair(table, place, key, value)
            yield key, value

    def _show(self, owner: object, thing: Any) -> None:
        if isinstance(owner, RangePartitioner):
            self._notes += [note for note in _bounds(owner) if note not in self._notes]
        elif owner is not None:
            self._spills[id(owner)].append(concat([empty(thing.schema), *thing.segment().read()]))

    # When it has finished

    def _task(self, task: TaskPlan, attempt: Attempt, outcome: Outcome) -> Iterator[Phase]:
        parts = task.parts
        sent = [
            (part, output.exchange, file)
            for (part, output, _), file in zip(task.writes, outcome.results, strict=True)
            if output.exchange
        ]
        for part, exchange, _ in sent:
            if mapper := self._mapper_before(part):
                self._jobs[id(exchange)] = mapper
        exchanges = [exchange for _, exchange, _ in sent]
        exchanges += [p.exchange for p in parts if isinstance(p, Fetch) and p.exchange]
        steps = [part for part in parts if isinstance(part, Apply)]
        self._keys = [self._key_fields(exchange) for exchange in exchanges]
        self._tables.sorted_by = [name for e in exchanges for name in e.order.fields]
        reads = (names for part in steps for names in part.step.reads if names)
        self._tables.used = list(itertools.chain(*reads, self._tables.sorted_by))
        sides = {side for part in steps for side in part.inputs[::-1][: part.step.sides]}
        depths: dict[Part, int] = {}
        for part in parts:
            depths[part] = max((depths[child] for child in part.inputs), default=0)
            if isinstance(part, Fetch):
                columns = self._fetched(part, attempt, part in sides)
            else:
                columns = ([phase] for phase in self._computed(part))
            for column in filter(None, columns):
                yield from (replace(phase, depth=depths[part]) for phase in column)
                depths[part] += 1
            for exchange, file in (each[1:] for each in sent if each[0] is part):
                columns = filter(None, self._sent(exchange, file, part))
                # A task that feeds several shuffles shows which step each one takes.
                of = [f"of {name}"] if len(sent) > 1 and (name := getattr(part, "name", "")) else []
                for depth, column in enumerate(columns, depths[part]):
                    yield from (replace(p, depth=depth, remarks=[*of, *p.remarks]) for p in column)

    def _computed(self, part: Part) -> Iterator[Phase]:
        if isinstance(part, Read):
            yield Phase("split", self._tables.records(self._seen(part), self._keys))
        elif isinstance(part, Apply) and id(part.task) in self._mappers:
            mapper, pairs = self._mappers[id(part.task)]
            yield Phase(part.step.name, pairs, noun="pair")
            if mapper.template.has_reducers and mapper.template.defines("combine"):
                fewer = self._tables.pairs(self._seen(part), mapper)
                yield Phase("combine", fewer, noun="pair", combined_from=pairs.count)
        elif isinstance(part, Apply) and part.name and not self._is_bookkeeping(part):
            yield Phase(part.name, self._tables.records(self._seen(part), self._keys))

    def _is_bookkeeping(self, part: Apply) -> bool:
        """Whether a step changes only hidden working fields, and is no method of a pattern."""
        before, after = self._seen(part.inputs[0]), self._seen(part)
        changed = set(before.schema.names) ^ set(after.schema.names)
        all_hidden = bool(changed) and all(map(self._tables.is_hidden, changed))
        return all_hidden and len(before) == len(after) and "." not in part.name

    def _fetched(self, part: Fetch, attempt: Attempt, side: bool) -> Iterator[list[Phase]]:
        """From the files, since a side is loaded only once, and a merge is combined as it goes."""
        segments, schema = attempt.inputs[part]
        if not (exchange := part.exchange):
            schema = only(schema, part.fields)
            batches = [conform_exactly(b, schema) for segment in segments for b in segment.read()]
            records = self._tables.records(concat_exactly([empty(schema), *batches]), self._keys)
            yield [Phase("side input" if side else "load", records)]
            return
        yield self._spilled(exchange, exchange.order, "sorted spill")
        fetched = (conform(batch, schema) for segment in segments for batch in segment.read())
        merged = concat([empty(schema), *sort(fetched, exchange.order)])
        remarks = self._merged_from(exchange.order)
        if (mapper := self._jobs.get(id(exchange))) is None:
            name = "sorted input" if exchange.order.fields else "input"
            yield [
                Phase(name, self._shuffled(exchange, merged), remarks=_order(exchange) + remarks)
            ]
        elif has_own_order(mapper):
            yield [Phase("sorted input", self._tables.pairs(merged, mapper), 0, "pair", remarks)]
            yield [Phase("grouped", self._tables.groups(merged, mapper), noun="key")]
        else:
            yield [Phase("sorted input", self._tables.groups(merged, mapper), 0, "key", remarks)]
        if exchange.combiner:
            yield [Phase("combine", self._shuffled(exchange, self._seen(part)))]

    def _sent(self, exchange: Exchange, file: Written, part: Part) -> Iterator[list[Phase]]:
        partitions = [
            concat([empty(file.schema), *file.segment(at).read()])
            for at in range(exchange.partitions)
        ]
        if exchange.combiner:
            combined = concat(partitions)
            combined = take(combined, exchange.order.sort(combined)) if len(combined) else combined
            table = self._shuffled(exchange, combined)
            yield [Phase("combine", table, combined_from=len(self._seen(part)))]
        yield self._spilled(exchange, exchange, "spill")
        noun, remarks = self._noun(exchange), self._merged_from(exchange)
        yield [
            Phase(f"to reducer {at}", self._shuffled(exchange, batch), 0, noun, remarks)
            for at, batch in enumerate(partitions)
        ]

    def _spilled(self, exchange: Exchange, owner: object, name: str) -> list[Phase]:
        spills, noun = self._spills[id(owner)], self._noun(exchange)
        return [
            Phase(f"{name} {number} of {len(spills)}", self._shuffled(exchange, batch), noun=noun)
            for number, batch in enumerate(spills[:MOST_SPILLS], 1)
        ]

    def _merged_from(self, owner: object) -> list[str]:
        count = len(self._spills[id(owner)])
        return [f"merged from {plural(count, 'spill')} and the buffer"] if count else []

    def _mapper_before(self, part: Part) -> Mapper | None:
        """The job's mapper whose rows for its reducers a part holds, if it does."""
        if not isinstance(part, Apply):
            return None
        if id(part.task) in self._mappers:
            mapper, _ = self._mappers[id(part.task)]
            return mapper if mapper.template.has_reducers else None
        return None if part.step.name else self._mapper_before(part.inputs[0])

    def _key_fields(self, exchange: Exchange) -> Sequence[str]:
        if id(exchange) in self._jobs:
            return [JOB_KEY]
        return getattr(exchange.partitioner, "fields", exchange.by)

    def _noun(self, exchange: Exchange) -> str:
        return "pair" if id(exchange) in self._jobs else "record"

    def _seen(self, part: Part) -> Batch:
        return concat_exactly(self._batches.get(part) or [batch_of({})])

    def _shuffled(self, exchange: Exchange, batch: Batch) -> Table:
        if mapper := self._jobs.get(id(exchange)):
            return self._tables.pairs(batch, mapper)
        return self._tables.records(batch, [self._key_fields(exchange)])


def _order(exchange: Exchange) -> list[str]:
    """The sort key in words, if it is more than the shuffle's key, rising."""
    fields, descending = exchange.order.fields, exchange.order.descending
    key = getattr(exchange.partitioner, "fields", exchange.by)
    if len(fields) <= len(key) and not any(descending):
        return []
    words = [
        short(name.replace(TEMPORARY, "").removeprefix("key ")) + (" descending" if down else "")
        for name, down in itertools.zip_longest(fields, descending[: len(fields)])
    ]
    return [f"by {', then '.join(words)}"]


def _bounds(partitioner: RangePartitioner) -> list[str]:
    """A sentence for each bound. A working field among a bound's only breaks ties."""
    shown = [name for name in partitioner.bounds.schema.names if TEMPORARY not in name]
    sentences = []
    for reducer, bound in enumerate(to_records(partitioner.bounds.select(shown)), 1):
        key = ", ".join(f"{short(name)} = {short(value)}" for name, value in bound.items())
        sentences.append(f"chosen bound: reducer {reducer} begins at {key}")
    if sentences and len(shown) < partitioner.bounds.num_columns:
        sentences.append("records that equal a bound are divided by their place in the input")
    return sentences
