"""The job: classic MapReduce in any Python."""

from __future__ import annotations

import copy
import functools
from abc import abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import pyarrow as pa

from mrcore.api.building import map_partitions, shuffle
from mrcore.api.dataset import Dataset, apply
from mrcore.api.pattern import Pattern
from mrcore.arrays.batches import Batches
from mrcore.arrays.python import Record
from mrcore.arrays.types import Types, as_schema
from mrcore.arrays.values.hashing import hash_key
from mrcore.arrays.values.keys import encode_key
from mrcore.engine.job import slips
from mrcore.engine.job.pairs import Mapper, reduce_pairs
from mrcore.engine.job.partitioning import checked_arrivals, partition_pairs
from mrcore.engine.plan.steps import Function, Task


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

    Keys are numbers, text, bytes, dates, times, None, or tuples of them. Values are any objects
    that can be pickled, and must not be changed once yielded. Each attempt at a task has its own
    copy of the job.
    """

    partitions: int | None = None
    """The number of reducers, if the job needs a certain one."""

    types: Types | None = None
    """The types of some fields that the reducer yields, as `types=` of `Dataset.map`."""

    def setup(self) -> None:
        """Called before the first record of each map task and reduce task."""

    @abstractmethod
    def map(self, record: Record) -> Iterable[tuple[Any, Any]]:
        """Yield (key, value) pairs."""

    def combine(self, key: Any, values: Iterator[Any]) -> Iterable[Any]:
        """Yield fewer values to stand for some consecutive ones. It runs zero or more times."""
        return values

    def partition(self, key: Any, n: int) -> int:
        """Which of `n` reducers a key goes to. By default, the hash of its `group_key` decides.

        It must send all of a group one way. In this method, `hash` is the same in every process.
        """
        return hash_key(encode_key(self.group_key(key)))[0] % n

    def group_key(self, key: Any) -> Any:
        """What is hashed, and what `reduce` gets. The rest of the key only orders the values."""
        return key

    def sort_key(self, key: Any) -> Any:
        """What orders the keys: within their group, if there is a `group_key`."""
        return key

    def reduce(self, key: Any, values: Iterator[Any]) -> Iterable[Record]:
        """Yield records. Keys come sorted, and each key's values in input order."""
        return ({"key": key, "value": value} for value in values)

    def teardown(self) -> Iterable[Any] | None:
        """Called at a task's end. It may yield: pairs in a mapper, records in a reducer."""
        return None

    def expand(self, dataset: Dataset, *more: Dataset) -> Dataset:
        name = type(self).__name__
        try:
            job = copy.deepcopy(self)
        except TypeError as error:
            raise TypeError(
                f"{name} cannot be copied for each task: {error}. "
                "Open files, locks and connections in `setup`."
            ) from None
        slips.warn_of_lost_code(job, defines)
        reducer = functools.partial(_reduce, job, _declared(job))
        source = dataset.union(*more) if more else dataset
        mapper = Function(
            functools.partial(_map, job),
            name=f"{name}.map",
            reads=(None,),
            python=True,
            by_record=True,
            infer=False,
        )
        own_partitioner = functools.partial(partition_pairs, job)
        shuffled = shuffle(
            apply(mapper, source),
            ["group"],
            order_by=["order"] if defines(job, "group_key") else None,
            partitioner=own_partitioner if defines(job, "partition") else None,
            partitions=self.partitions,
            weight="count",
        )
        return map_partitions(reducer, shuffled, name=f"{name}.reduce")


def defines(job: Job, method: str) -> bool:
    return getattr(getattr(job, method), "__func__", None) is not getattr(Job, method)


def _map(job: Job, task: Task, batches: Batches) -> Batches:
    optional = ["combine", "partition", "group_key", "sort_key"]
    defined = {name for name in optional if defines(job, name)}
    return Mapper(copy.deepcopy(job), defined, task).run(batches)


def _reduce(job: Job, types: pa.Schema | None, task: Task, batches: Batches) -> Batches:
    if defines(job, "partition"):
        batches = checked_arrivals(copy.deepcopy(job), task, batches)
    return reduce_pairs(copy.deepcopy(job), types, task, batches)


def _declared(job: Job) -> pa.Schema | None:
    """A job may use the name `types` for something else, such as a set of the posts' types."""
    types = job.types
    by_field = isinstance(types, Mapping) and all(isinstance(name, str) for name in types)
    return as_schema(types) if types and (by_field or isinstance(types, pa.Schema)) else None
