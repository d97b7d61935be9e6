"""How a `Job`'s keys and values ride the one shuffle.

The mapper groups pairs in a dict and combines them, and only then encodes each distinct key. A
row is a key's bytes, which sort, and a pickled run of its values.
"""

from __future__ import annotations

import itertools
import operator
import pickle
import sys
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

import numpy as np

from mrcore.api.functions import batch_bytes, blame
from mrcore.base.attempt import current, tally
from mrcore.base.errors import Error
from mrcore.kernels.keys import encode_key
from mrcore.planner.steps import Task
from mrcore.records.batches import Batch, Batches, Indices, batch_of, binary
from mrcore.records.python import Record, to_batches, to_records

if TYPE_CHECKING:
    from mrcore.api.job import Job

_KEY_BYTES = 350
"""About what a key costs in the mapper's dicts, besides its own bytes."""

_MOST_PAIRS = 1 << 16
"""The most pairs to take between two looks at the memory in use."""


class _Buffer:
    """Values by key. Keys that only the engine takes as equal, such as NaNs, share a list."""

    def __init__(self) -> None:
        self.values: dict[Any, list[Any]] = {}
        self.encoded: dict[bytes, tuple[Any, list[Any]]] = {}
        self.size = 0

    def add(self, pairs: Iterable[tuple[Any, Any]]) -> None:
        values = self.values
        for key, value in pairs:
            try:
                values[key].append(value)
            except KeyError:
                code = encode_key(key)
                self.size += _KEY_BYTES + 2 * len(code)
                values[key] = self.encoded.setdefault(code, (key, []))[1]
                values[key].append(value)


class Mapper:
    """One map task of a job. `defined` names the optional methods that the job has."""

    def __init__(self, job: Job, defined: set[str], task: Task) -> None:
        self.job, self.defined, self.task = job, defined, task
        self.buffer = _Buffer()
        self.record: Record | None = None
        self.counted = 0
        self.value_size = 1

    def run(self, batches: Batches) -> Batches:
        self.job.setup()
        pairs = iter(current().tap(self.task, itertools.chain.from_iterable(self._mapped(batches))))
        budget, count, held = self.task.memory // 3, 1, 0
        while self._take(pairs, count):
            held += count * self.value_size
            count = max(
                min(count * 4, budget // 8 // (self.value_size + _KEY_BYTES), _MOST_PAIRS), 1
            )
            if held + self.buffer.size > budget:
                held = self._combine() * self.value_size
                if held + self.buffer.size > budget // 2:
                    yield from self._flush()
                    held = 0
        self._combine()
        yield from self._flush()

    def _mapped(self, batches: Batches) -> Iterator[Iterable[tuple[Any, Any]]]:
        tick, mapper = current().tick, self.job.map
        for batch in batches:
            for self.record in to_records(batch):
                tick()
                yield mapper(self.record) or ()
            self.record = None
        yield self.job.teardown() or ()

    def _take(self, pairs: Iterator[tuple[Any, Any]], count: int) -> bool:
        """Add up to `count` pairs to the buffer. False if there were none."""
        try:
            if not (first := list(itertools.islice(pairs, 1))):
                return False
            if not isinstance(first[0], tuple | list) or len(first[0]) != 2:
                name = type(self.job).__name__
                raise Error(f"{name}.map must yield (key, value) pairs, not {first[0]!r:.100}.")
            self.buffer.add(first)
            self.buffer.add(itertools.islice(pairs, count - 1))
            value = first[0][1]
            size = 8 if type(value) is int and -5 <= value <= 256 else _size(value)
        except Exception as error:
            blame(error, self.record)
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
            for key, values in groups:
                if len(values) > 1:
                    tick()
                    try:
                        fewer = self.job.combine(key, iter(values))
                        if isinstance(fewer, str | bytes | dict):
                            name = type(self.job).__name__
                            raise Error(f"{name}.combine must yield its values, not return one.")
                        values[:] = list(fewer)
                    except Exception as error:
                        blame(error, key)
                        raise
            after = sum(len(values) for _, values in groups)
            tally("COMBINE_INPUT_RECORDS", before)
            tally("COMBINE_OUTPUT_RECORDS", after)
        self.counted = after
        return after

    def _flush(self) -> Batches:
        """Empty the buffer, in rows and batches small enough for any merge."""
        groups, self.buffer, self.counted = self.buffer.encoded, _Buffer(), 0
        limit = batch_bytes(self.task)
        step = max(limit // 8 // self.value_size, 1)
        rows, size = [], 0
        for code, (key, values) in groups.items():
            group, order, given = self._place(key, code)
            for start in range(0, len(values), step):
                run = values[start : start + step]
                payload = _dumps((given, run))
                rows.append((group, order, payload, len(run), key))
                size += len(payload) + len(group)
                if size > limit:
                    yield self._batch(rows)
                    rows, size = [], 0
        yield self._batch(rows)

    def _place(self, key: Any, code: bytes) -> tuple[bytes, bytes, Any]:
        """A key's group, its order in the group, and what the reducer gets for it."""
        job = self.job
        if "sort_key" in self.defined:
            code = encode_key(job.sort_key(key)) + code
        if "group_key" in self.defined:
            return encode_key(given := job.group_key(key)), code, given
        return code, b"", key

    def _batch(self, rows: list[tuple[bytes, bytes, bytes, int, Any]]) -> Batch:
        groups, orders, payloads, counts, keys = zip(*rows, strict=True) if rows else [()] * 5
        columns = {"group": binary(groups), "values": binary(payloads)}
        columns["count"] = np.array(counts, np.int64)
        if "group_key" in self.defined:
            columns["order"] = binary(orders)
        if "partition" in self.defined:
            columns["key"] = binary(list(map(_dumps, keys)))
        return batch_of(columns)


def partition_pairs(job: Job, batch: Batch, partitions: int) -> Indices:
    keys = map(pickle.loads, batch["key"].to_pylist())
    return np.array([operator.index(job.partition(key, partitions)) for key in keys], np.int64)


def reduce_pairs(job: Job, task: Task, batches: Batches) -> Batches:
    """One reduce task of a job. A key's values are unpickled only as the reducer asks for them."""
    tick = current().tick

    def rows() -> Iterator[tuple[bytes, bytes]]:
        for batch in batches:
            yield from zip(batch["group"].to_pylist(), batch["values"].to_pylist(), strict=True)

    def runs(first: list[Any], rest: Iterator[tuple[bytes, bytes]]) -> Iterator[list[Any]]:
        yield first
        for _, payload in rest:
            tick()
            yield pickle.loads(payload)[1]

    def records() -> Iterator[Record]:
        job.setup()
        keys = 0
        for _, group in itertools.groupby(rows(), operator.itemgetter(0)):
            key, first = pickle.loads(next(rest := group)[1])
            keys += 1
            tick()
            try:
                results = job.reduce(key, itertools.chain.from_iterable(runs(first, rest)))
                if isinstance(results, dict):
                    raise Error(
                        f"{type(job).__name__}.reduce must yield its records, not return one."
                    )
                yield from results or ()
            except Exception as error:
                blame(error, key)
                raise
        tally("REDUCE_INPUT_GROUPS", keys)
        yield from job.teardown() or ()

    return to_batches(records(), batch_bytes(task))


def _dumps(value: Any) -> bytes:
    try:
        return pickle.dumps(value, 5)
    except (pickle.PicklingError, AttributeError):  # a lambda, or a class from a notebook
        import cloudpickle

        return bytes(cloudpickle.dumps(value, 5))


def _size(value: Any) -> int:
    """About how many bytes a value holds on to."""
    simple = isinstance(value, str | bytes | int | float)
    return 8 + sys.getsizeof(value) + (0 if simple else 3 * len(_dumps(value)))
