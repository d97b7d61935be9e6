"""How a `Job`'s keys and values ride the one shuffle.

The mapper groups pairs in a dict and combines them, and only then encodes each distinct key. A
row is a key's bytes, which sort, and a pickled run of its values. Where keys seldom repeat, as in
a secondary sort, they are encoded first, many at once.
"""

from __future__ import annotations

import itertools
import operator
import pickle
import sys
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa

from mrcore.api.functions import batch_bytes, blame
from mrcore.base.attempt import current, tally
from mrcore.base.errors import Error
from mrcore.kernels.keys import encode_key
from mrcore.kernels.python_keys import encode_keys
from mrcore.planner.steps import Task
from mrcore.records.batches import Batch, Batches, batch_of, binary
from mrcore.records.python import Record, to_batches, to_records

if TYPE_CHECKING:
    from mrcore.api.job import Job

_KEY_BYTES = 350
"""About what a key costs in the mapper's dicts, besides its own bytes."""

_MOST_PAIRS = 1 << 16
"""The most pairs to take between two looks at the memory in use."""

_KEYS_AT_ONCE = 4096

Entry = tuple[Any, list[Any]]
"""A key and its values."""


class _Buffer:
    """Values by key. Keys that only the engine takes as equal, such as NaNs, share a list."""

    def __init__(self) -> None:
        self.values: dict[Any, list[Any]] = {}
        self.encoded: dict[bytes, Entry] = {}
        self.size = 0
        self.mostly_new = False
        """Whether most of the last pairs had a key that the buffer did not."""

    def add(self, pairs: Iterator[tuple[Any, Any]], count: int) -> None:
        """Add up to `count` pairs."""
        before = len(self.encoded)
        if self.mostly_new:
            self._add_new(list(itertools.islice(pairs, count)))
        else:
            self.add_repeating(itertools.islice(pairs, count))
        self.mostly_new = len(self.encoded) - before > count // 2

    def _add_new(self, pairs: list[tuple[Any, Any]]) -> None:
        keys = tuple([key for key, _ in pairs])
        try:
            hash(keys)  # a list is no key here either
            codes = encode_keys(keys)
        except (Error, TypeError) as error:
            blame(error, None)  # the mapper has moved on from the record
            raise
        encoded, size = self.encoded, 0
        for code, (key, value) in zip(codes, pairs, strict=True):
            if code in encoded:
                encoded[code][1].append(value)
            else:
                encoded[code] = key, [value]
                size += _KEY_BYTES + 2 * len(code)
        self.size += size

    def add_repeating(self, pairs: Iterable[tuple[Any, Any]]) -> None:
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
        pairs = iter(current().tap(self, itertools.chain.from_iterable(self._mapped(batches))))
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
            self.buffer.add_repeating(first)
            self.buffer.add(pairs, count - 1)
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
        for (key, values), group, order, given in self._placed(groups):
            for run in [values] if len(values) <= step else _pieces(values, step):
                payload = _dumps((given, run))
                rows.append((group, order, payload, len(run), key))
                size += len(payload) + len(group)
                if size > limit:
                    yield self._batch(rows)
                    rows, size = [], 0
        yield self._batch(rows)

    def _placed(self, encoded: dict[bytes, Entry]) -> Iterator[tuple[Entry, bytes, bytes, Any]]:
        """Each entry with its group, its order in the group, and the key that the reducer gets."""
        pieces = _pieces(list(encoded), _KEYS_AT_ONCE), _pieces([*encoded.values()], _KEYS_AT_ONCE)
        for codes, entries in zip(*pieces, strict=True):
            keys = [key for key, _ in entries]
            if "sort_key" in self.defined:
                ranks = encode_keys(list(map(self.job.sort_key, keys)))
                codes = list(map(operator.add, ranks, codes))
            if "group_key" in self.defined:
                given = list(map(self.job.group_key, keys))
                yield from zip(entries, encode_keys(given), codes, given, strict=True)
            else:
                yield from zip(entries, codes, itertools.repeat(b""), keys)

    def _batch(self, rows: list[tuple[bytes, bytes, bytes, int, Any]]) -> Batch:
        groups, orders, payloads, counts, keys = zip(*rows, strict=True) if rows else [()] * 5
        columns = {"group": binary(groups), "values": binary(payloads)}
        columns["count"] = np.array(counts, np.int64)
        if "group_key" in self.defined:
            columns["order"] = binary(orders)
        if "partition" in self.defined:
            columns["key"] = binary(list(map(_dumps, keys)))
        return batch_of(columns)


def reduce_pairs(job: Job, types: pa.Schema | None, task: Task, batches: Batches) -> Batches:
    """One reduce task of a job. A key's values are unpickled only as the reducer asks for them."""
    tick = current().tick
    rows = itertools.chain.from_iterable(
        zip(batch["group"].to_pylist(), batch["values"].to_pylist(), strict=True)
        for batch in batches
    )

    def runs(first: list[Any], rest: Iterator[tuple[bytes, bytes]]) -> Iterator[list[Any]]:
        yield first
        for _, payload in rest:
            tick()
            yield pickle.loads(payload)[1]

    def records() -> Iterator[Record]:
        job.setup()
        keys = 0
        for _, group in itertools.groupby(rows, operator.itemgetter(0)):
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

    return to_batches(records(), batch_bytes(task), types)


def _pieces(items: list[Any], size: int) -> Iterator[list[Any]]:
    return (items[start : start + size] for start in range(0, len(items), size))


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
