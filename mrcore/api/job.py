"""The job: classic MapReduce in any Python."""

from __future__ import annotations

import functools
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any, Literal

import pyarrow as pa

from mrcore.api.building import naming_keys, shuffle, source_size
from mrcore.api.dataset import Dataset, apply
from mrcore.api.pattern import Pattern
from mrcore.arrays.pairs import rows
from mrcore.arrays.python import Record
from mrcore.arrays.types import Types, as_schema
from mrcore.arrays.values.hashing import hash_key
from mrcore.arrays.values.python_keys import sort_code
from mrcore.engine.plan.nodes import Shuffle
from mrcore.engine.plan.splitting import python_reducers
from mrcore.engine.plan.steps import Function
from mrcore.job.mapper import map_task
from mrcore.job.partitioning import partition_pairs
from mrcore.job.reducer import reduce_task
from mrcore.job.template import Template


class Job(Pattern):
    """A mapper, an optional combiner and a reducer, over keys and values.

    >>> from mrcore import from_records
    >>> class Words(Job):
    ...     def map(self, record):
    ...         for word in record["line"].split():
    ...             yield word, 1
    ...     def combine(self, word, counts):
    ...         yield sum(counts)
    ...     def reduce(self, word, counts):
    ...         yield {"word": word, "count": sum(counts)}
    >>> (from_records([{"line": "to be or not to be"}]) | Words()).collect()[:2]
    [{'word': 'be', 'count': 2}, {'word': 'not', 'count': 1}]

    Keys are text, numbers, bytes, dates, times, None, or tuples of them. Text sorts before
    numbers, and None last. A value is any object that can be pickled, and is taken as it is when
    it is yielded. Each attempt at a task has its own copy of the job and of its class's attributes.
    """

    partitions: int | None = None
    """The number of reducers, if the job needs a certain one. With 0 there is no shuffle and no
    reducer: each pair becomes a record of `key` and `value`."""

    phase: Literal["map", "reduce"]
    """Which kind of task this copy is in, for `setup` and `teardown`."""

    types: Types | None = None
    """The types of some fields that the reducer yields, as `types=` of `Dataset.map`."""

    def setup(self) -> None:
        """Called before the first record of each map task and reduce task."""

    def map(self, record: Record) -> Iterable[tuple[Any, Any]]:
        """Yield (key, value) pairs. Every job must have this method."""
        raise NotImplementedError

    def combine(self, key: Any, values: Iterator[Any]) -> Iterable[Any]:
        """Yield fewer values to stand for some consecutive ones. It runs zero or more times."""
        return values

    def partition(self, key: Any, n: int) -> int:
        """Which of `n` reducers a key goes to. By default, the hash of its `group_key` decides.

        It must send all of a group one way. In this method, `hash` is the same in every process.
        """
        return hash_key(sort_code(self.group_key(key)))[0] % n

    def group_key(self, key: Any) -> Any:
        """What is hashed, and what `reduce` gets. The rest of the key only orders the values."""
        return key

    def sort_key(self, key: Any) -> Any:
        """What orders the keys: within their group, if there is a `group_key`.

        Wrap a part in `descending` to sort it the other way round.
        """
        return key

    def reduce(self, key: Any, values: Iterator[Any]) -> Iterable[Record]:
        """Yield records. Keys come sorted, and each key's values in input order."""
        return ({"key": key, "value": value} for value in values)

    def teardown(self) -> Iterable[Any] | None:
        """Called at a task's end. It may yield: pairs in a mapper, records in a reducer."""
        return None

    def expand(self, dataset: Dataset, *more: Dataset) -> Dataset:
        name, template = type(self).__name__, Template.of(self, Job, _declared(self))
        declared = tuple(template.types.names) if template.types else ()
        step = functools.partial(
            Function, reads=(None,), python=True, infer=False, declares=declared
        )
        mapper = step(functools.partial(map_task, template), name=f"{name}.map", by_record=True)
        mapped = apply(mapper, dataset.union(*more) if more else dataset)
        if not template.has_reducers:
            return mapped
        own_partitioner = functools.partial(partition_pairs, template)
        shuffled = shuffle(
            mapped,
            ["group"],
            order_by=["order"] if template.defines("group_key") else None,
            partitioner=own_partitioner if template.defines("partition") else None,
            partitions=self.partitions,
            weight="count",
        )
        reducer = step(functools.partial(reduce_task, template), name=f"{name}.reduce")
        shuffled = naming_keys(_with_more_reducers(shuffled), functools.partial(_key_of, template))
        return apply(reducer, shuffled)


def _with_more_reducers(shuffled: Dataset) -> Dataset:
    """Reducers in Python are slow, so by default even a small input is shared among several."""
    node = shuffled._node
    assert isinstance(node, Shuffle)
    reducers = max(node.default_partitions, python_reducers(source_size(shuffled)))
    return Dataset(replace(node, default_partitions=reducers))


def _key_of(template: Template, row: pa.RecordBatch) -> object:
    return rows.unpacked(row["key"], template.pickling)[0]


def _declared(job: Job) -> pa.Schema | None:
    """A job may use the name `types` for something else, such as a set of the posts' types."""
    types = job.types
    by_field = isinstance(types, Mapping) and all(isinstance(name, str) for name in types)
    return as_schema(types) if types and (by_field or isinstance(types, pa.Schema)) else None
