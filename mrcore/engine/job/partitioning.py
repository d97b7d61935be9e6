"""A `Job`'s own partitioner: it gives one answer in every process, or the run stops."""

from __future__ import annotations

import datetime
import operator
import pickle
import types
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np

from mrcore.arrays.batches import Batch, Batches, Indices
from mrcore.arrays.values.hashing import hash_key
from mrcore.engine.plan.steps import Task
from mrcore.errors import Error, blame
from mrcore.tracebacks import point_at

if TYPE_CHECKING:
    from mrcore.api.job import Job


def partition_pairs(job: Job, batch: Batch, partitions: int) -> Indices:
    """The reducer of each row. A group that is sent two ways is an error."""
    partition = _with_stable_hash(job.partition)
    targets, sent = [], dict[bytes, int]()
    for group, pickled in zip(batch["group"].to_pylist(), batch["key"].to_pylist(), strict=True):
        key = pickle.loads(pickled)
        try:
            target = operator.index(partition(key, partitions))
        except Exception as error:
            blame(error, key, "Key")
            point_at(error, job.partition)
            raise
        targets.append(target)
        if sent.setdefault(group, target) != target:
            raise _split(job, key, sent[group], target)
    return np.array(targets, np.int64)


def checked_arrivals(job: Job, task: Task, batches: Batches) -> Batches:
    """A reducer's input. It asks the partitioner again, to see that its process agrees."""
    partition = _with_stable_hash(job.partition)
    for batch in batches:
        if len(batch) and task.partitions > 1:
            groups = dict(zip(batch["group"].to_pylist(), batch["key"].to_pylist(), strict=True))
            for key in map(pickle.loads, groups.values()):
                if (target := partition(key, task.partitions)) != task.partition:
                    raise _split(job, key, task.partition, target)
        yield batch


def stable_hash(value: Any) -> int:
    """Python's `hash`, but for the values that each process hashes in its own way.

    >>> stable_hash((1, 2.5)) == hash((1, 2.5))
    True
    """
    if isinstance(value, tuple):
        return hash(tuple(map(stable_hash, value)))
    if isinstance(value, frozenset):
        return hash(frozenset(map(stable_hash, value)))
    seeded = str | bytes | datetime.date | datetime.time | np.datetime64 | None
    if isinstance(value, seeded) or value != value:
        return hash(hash_key(value)[0])
    return hash(value)


def _with_stable_hash(method: Callable[..., Any]) -> Callable[..., Any]:
    """A copy of the method in which the name `hash` means `stable_hash`.

    Textbooks write `hash(key[0]) % n`, and Python seeds the hash of text anew in each process.
    """
    function = getattr(method, "__func__", method)
    if not isinstance(function, types.FunctionType):
        return method
    names = {"hash": stable_hash} | function.__globals__
    copy = types.FunctionType(
        function.__code__, names, function.__name__, function.__defaults__, function.__closure__
    )
    copy.__kwdefaults__ = function.__kwdefaults__
    return types.MethodType(copy, method.__self__) if isinstance(method, types.MethodType) else copy


def _split(job: Job, key: Any, one: int, other: int) -> Error:
    return Error(
        f"{type(job).__name__}.partition sends the group of key {key!r:.100} to reducers {one} and "
        f"{other}, so `reduce` would get it in pieces. The answer must follow from the group's key "
        "alone: not from the rest of the key, from chance, or from `hash` in another function, "
        "which differs in each process. Without `partition`, groups are hashed and stay whole."
    )
