"""How a `Job`'s keys and values ride the one shuffle.

The mapper groups pairs in a dict and combines them, and only then encodes each distinct key. A
row is a key's bytes, which sort, and a pickled run of its values.

Where keys do not repeat, as in a secondary sort, the dict saves nothing. Each pair is then a row,
thousands are encoded at once, and plain values travel as a column that is named for their types.
"""

from __future__ import annotations

import itertools
import operator
import pickle
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from types import GeneratorType
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from mrcore.arrays.batches import Batch, Batches, array, batch_of, binary, numbers, slices
from mrcore.arrays.python import Record, to_batches, to_records
from mrcore.arrays.values.keys import encode_key
from mrcore.arrays.values.python_keys import encode_keys, joined
from mrcore.engine.attempt import current, tally
from mrcore.engine.job import slips
from mrcore.engine.job.functions import batch_bytes
from mrcore.engine.job.packing import dumps, side_by_side, unpack
from mrcore.engine.plan.steps import Task
from mrcore.errors import blame
from mrcore.tracebacks import point_at

if TYPE_CHECKING:
    from mrcore.api.job import Job

Pair = tuple[Any, Any]

_KEY_BYTES = 350
"""About what a key costs in the mapper's dicts, besides its own bytes."""

_MOST_PAIRS = 1 << 16
"""The most pairs to take between two looks at the memory in use."""

AT_ONCE = 4096
"""How many keys are encoded together, and how many show whether a job's keys repeat."""

_PACKED = "packed "
"""Begins the name of a column of (key, value). A row is in one of these, or else pickled."""


class _Buffer:
    """Values by key. Keys that only the engine takes as equal, such as NaNs, share a list."""

    def __init__(self, job: Job) -> None:
        self.job = job
        self.values: dict[Any, list[Any]] = {}
        self.encoded: dict[bytes, tuple[Any, list[Any]]] = {}
        self.size = 0

    def extend(self, pairs: Iterable[Pair]) -> None:
        values = self.values
        for key, value in pairs:
            try:
                values[key].append(value)
            except KeyError:
                code = encode_key(key)
                self.size += _KEY_BYTES + 2 * len(code)
                values[key] = self.encoded.setdefault(code, (key, []))[1]
                values[key].append(value)
            except TypeError:
                slips.check_key(self.job, key)
                raise


class Mapper:
    """One map task of a job. `defined` names the optional methods that the job has."""

    def __init__(self, job: Job, defined: set[str], task: Task) -> None:
        self.job, self.defined, self.task = job, defined, task
        self.buffer = _Buffer(job)
        self.record: Record | None = None
        self.results: Any = ()
        """The record that is being mapped, and what `map` gave for it."""
        self.counted = 0
        self.value_size = 1
        self.budget = task.memory // 3

    def run(self, batches: Batches) -> Batches:
        self.job.setup()
        pairs = iter(current().tap(self, itertools.chain.from_iterable(self._mapped(batches))))
        yield from self._by_key(pairs)
        yield from self._one_by_one(pairs)

    @staticmethod
    def runs(batch: Batch) -> Iterator[tuple[bytes, Pair]]:
        """For a trace: what mappers have made, as each row's group, key and run of values."""
        return ((group, _opened(payload)) for group, payload in _runs(batch))

    def _by_key(self, pairs: Iterator[Pair]) -> Batches:
        """Group the pairs in the buffer, until they end or it is clear that keys do not repeat."""
        count, taken, held = 1, 0, 0
        while self._take(pairs, count, self.buffer):
            taken += count
            held += count * self.value_size
            keys_differ = AT_ONCE <= taken < 1.02 * len(self.buffer.encoded)
            if keys_differ and "combine" not in self.defined:
                break
            count = min(count * 4, self._room(), _MOST_PAIRS)
            if held + self.buffer.size > self.budget:
                held = self._combine() * self.value_size
                if held + self.buffer.size > self.budget // 2:
                    yield from self._flush()
                    taken = held = 0
        self._combine()
        yield from self._flush()

    def _one_by_one(self, pairs: Iterator[Pair]) -> Batches:
        """A row for each pair."""
        taken: list[Pair] = []
        while self._take(pairs, min(self._room(), AT_ONCE), taken):
            keys, values = self._unzipped(taken)
            taken.clear()
            tally("MAP_OUTPUT_RECORDS", len(keys))
            columns, given = self._place(keys, encode_keys(keys))
            columns["count"] = np.ones(len(keys), np.int64)
            if (packed := side_by_side([given, values])) is not None:
                columns[f"{_PACKED}{packed.type}"] = packed
            else:
                runs = zip(given, zip(values), strict=True)
                columns["values"] = binary(list(map(dumps, runs)))
            yield from slices(batch_of(columns), batch_bytes(self.task))

    def _unzipped(self, pairs: list[Pair]) -> tuple[list[Any], list[Any]]:
        """The keys and the values. It raises for what the buffer would refuse too."""
        try:
            keys, values = [key for key, _ in pairs], [value for _, value in pairs]
            hash(tuple(keys))
        except (TypeError, ValueError):
            try:
                for pair in pairs:
                    slips.check_pair(self.job, pair)
                    slips.check_key(self.job, pair[0])
            except Exception as error:
                raise point_at(error, self.job.map) from None
            raise
        return keys, values

    def _room(self) -> int:
        """How many more pairs are safe to take without a look at the memory in use."""
        return max(self.budget // 8 // (self.value_size + _KEY_BYTES), 1)

    def _mapped(self, batches: Batches) -> Iterator[Iterable[Pair]]:
        tick, mapper = current().meter(self.task).tick, self.job.map
        for batch in batches:
            for self.record in to_records(batch):
                tick()
                self.results = results = mapper(self.record)
                yield results or ()
            self.record, self.results = None, ()
        yield self.job.teardown() or ()

    def _take(self, pairs: Iterator[Pair], count: int, into: _Buffer | list[Pair]) -> bool:
        """Take up to `count` pairs. False if there were none."""
        try:
            if not (first := list(itertools.islice(pairs, 1))):
                return False
            slips.check_pair(self.job, first[0], self.results)
            into.extend(first)
            into.extend(itertools.islice(pairs, count - 1))
            value = first[0][1]
            size = _size(value)
        except Exception as error:
            if self.record is not None:
                blame(error, self.record)
                point_at(error, self.job.map, self.results)
            raise
        self.value_size = max(size, self.value_size * 3 // 4)
        current().tick()
        return True

    def _combine(self) -> int:
        """Run the combiner on every key of several values, and return how many values are left."""
        groups, tick = self.buffer.encoded.values(), current().tick
        before = after = sum(len(values) for _, values in groups)
        tally("MAP_OUTPUT_RECORDS", before - self.counted)
        if "combine" in self.defined:
            reader, checked = slips.Reader(self.job, "combine"), False
            for key, values in groups:
                if len(values) > 1:
                    tick()
                    try:
                        if checked:
                            fewer = self.job.combine(key, iter(values))
                            if type(fewer) is not GeneratorType:
                                slips.check_results(self.job, "combine", fewer)
                            values[:] = list(fewer)
                        else:
                            values[:] = slips.combined_with_checks(reader, self.job, key, values)
                            checked = True
                    except Exception as error:
                        blame(error, key, "Key")
                        point_at(error, self.job.combine)
                        reader.explain(error)
                        raise
            after = sum(len(values) for _, values in groups)
            tally("COMBINE_INPUT_RECORDS", before)
            tally("COMBINE_OUTPUT_RECORDS", after)
        self.counted = after
        return after

    def _flush(self) -> Batches:
        """Empty the buffer, in rows and batches small enough for any merge."""
        groups, self.buffer, self.counted = self.buffer.encoded, _Buffer(self.job), 0
        limit = batch_bytes(self.task)
        step = max(limit // 8 // self.value_size, 1)
        given = _of_each(self.job.group_key, [key for key, _ in groups.values()])
        rows, size = [], 0
        for (code, (key, values)), group in zip(groups.items(), given, strict=True):
            for start in range(0, len(values), step):
                run = values[start : start + step]
                payload = dumps((group, run))
                rows.append((key, code, payload, len(run)))
                size += len(payload) + len(code)
                if size > limit:
                    yield self._batch(rows)
                    rows, size = [], 0
        yield self._batch(rows)

    def _batch(self, rows: list[tuple[Any, bytes, bytes, int]]) -> Batch:
        keys, codes, payloads, counts = zip(*rows, strict=True) if rows else [()] * 4
        columns, _ = self._place(keys, binary(codes))
        return batch_of(columns | {"values": binary(payloads), "count": np.array(counts, np.int64)})

    def _place(self, keys: Sequence[Any], codes: pa.Array) -> tuple[dict[str, Any], Any]:
        """The columns that partition and sort the rows, and the key that `reduce` gets for each."""
        if "sort_key" in self.defined:
            codes = joined(encode_keys(_of_each(self.job.sort_key, keys)), codes)
        columns, given = {"group": codes}, keys
        if "group_key" in self.defined:
            given = _of_each(self.job.group_key, keys)
            columns = {"group": encode_keys(given), "order": codes}
        if "partition" in self.defined:
            columns["key"] = binary(list(map(dumps, keys)))
        return columns, given


def _of_each(method: Callable[[Any], Any], keys: Sequence[Any]) -> list[Any]:
    results = []
    for key in keys:
        try:
            results.append(method(key))
        except Exception as error:
            blame(error, key, "Key")
            point_at(error, method)
            raise
    return results


def reduce_pairs(job: Job, types: pa.Schema | None, task: Task, batches: Batches) -> Batches:
    """One reduce task of a job. A key's values are unpickled only as the reducer asks for them."""
    tick, reader = current().meter(task).tick, slips.Reader(job, "reduce")
    rows = itertools.chain.from_iterable(map(_runs, batches))

    def runs(first: Sequence[Any], rest: Iterator[tuple[bytes, Any]]) -> Iterator[Sequence[Any]]:
        yield first
        for _, payload in rest:
            run = _opened(payload)[1]
            tick(len(run))
            yield run
        reader.ran_out = True

    def records() -> Iterator[Record]:
        job.setup()
        keys = 0
        for _, group in itertools.groupby(rows, operator.itemgetter(0)):
            _, payload = next(group)
            key, first = _opened(payload)
            keys += 1
            tick(len(first))
            try:
                results = job.reduce(key, reader.values(runs(first, group)))  # noqa: B031
                if type(results) is not GeneratorType:
                    slips.check_results(job, "reduce", results)
                for record in results or ():
                    if type(record) is not dict:
                        slips.check_record(job, record, results)
                    yield record
            except Exception as error:
                blame(error, key, "Key")
                point_at(error, job.reduce)
                raise
        tally("REDUCE_INPUT_GROUPS", keys)
        yield from slips.last_records(job)

    try:
        yield from to_batches(records(), batch_bytes(task), types, made_by=job.reduce)
    except Exception as error:
        reader.explain(error)
        raise


def _runs(batch: Batch) -> Iterable[tuple[bytes, Any]]:
    """Each row's group, with its key and a run of values, which may still be pickled."""
    payloads = batch["values"].to_pylist()
    for name in batch.schema.names:
        if name.startswith(_PACKED) and batch[name].null_count < len(batch):
            for row, run in _packed_runs(batch["group"], batch[name]):
                payloads[row] = run
    return itertools.compress(zip(batch["group"].to_pylist(), payloads, strict=True), payloads)


def _packed_runs(groups: pa.Array, packed: pa.Array) -> Iterator[tuple[int, Pair]]:
    """Neighbouring rows of one group as one run: its first row, then its key and values."""
    rows = np.flatnonzero(numbers(packed.is_valid()))
    groups, (keys, values) = groups.take(array(rows)), packed.take(array(rows)).flatten()
    ends = numbers(pc.not_equal(groups[1:], groups[:-1])) | (np.diff(rows) > 1)
    starts = np.append(0, np.flatnonzero(ends) + 1)
    unpacked = unpack(values)
    runs = [unpacked[a:b] for a, b in itertools.pairwise([*starts.tolist(), len(rows)])]
    pairs = zip(unpack(keys.take(array(starts))), runs, strict=True)
    return zip(rows[starts].tolist(), pairs, strict=True)


def _opened(payload: Any) -> Any:
    return pickle.loads(payload) if isinstance(payload, bytes) else payload


def _size(value: Any) -> int:
    """About how many bytes a value holds on to."""
    if type(value) is int and -5 <= value <= 256:
        return 8  # Python keeps one of each, so a list holds only a pointer
    simple = isinstance(value, str | bytes | int | float)
    return 8 + sys.getsizeof(value) + (0 if simple else 3 * len(dumps(value)))
