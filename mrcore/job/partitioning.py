"""A `Job`'s own partitioner: it gives one answer in every process, or the run stops."""

from __future__ import annotations

import datetime
import types
from collections.abc import Callable
from typing import Any

import numpy as np

from mrcore.arrays.batches import Batch, Batches, Indices
from mrcore.arrays.kernels.gather import take
from mrcore.arrays.kernels.numbering import number_texts
from mrcore.arrays.pairs import rows
from mrcore.arrays.values.hashing import hash_key
from mrcore.engine.plan.steps import Task
from mrcore.errors import Error, blame
from mrcore.job.template import Template
from mrcore.tracebacks import point_at

_INTEGERS = int, np.integer


def partition_pairs(template: Template, batch: Batch, partitions: int) -> Indices:
    """The reducer of each row. A group that is sent two ways is an error."""
    keys, targets = _ask_partitioner(template, batch, partitions)
    groups, first_rows = number_texts(batch["group"])
    _check(template.job, keys, targets, targets[first_rows][groups])
    return targets


def checked_arrivals(template: Template, task: Task, batches: Batches) -> Batches:
    """A reducer's input, checked by asking the partitioner again in the reducer's process."""
    for batch in batches:
        if len(batch) and task.partitions > 1:
            groups = take(batch, rows.first_rows(batch["group"]))
            keys, targets = _ask_partitioner(template, groups, task.partitions)
            _check(template.job, keys, targets, np.full(len(keys), task.partition))
        yield batch


def _ask_partitioner(template: Template, batch: Batch, n: int) -> tuple[list[Any], Indices]:
    """Each row's key, as `map` yielded it, and its reducer."""
    field = "whole key" if template.defines("group_key") else "key"
    keys, job = rows.unpacked(batch[field], template.pickling), template.job
    partition, targets = _with_stable_hash(job.partition), []
    for key in keys:
        try:
            target = partition(key, n)
            if not (isinstance(target, _INTEGERS) and 0 <= target < n):
                raise Error(
                    f"{type(job).__name__}.partition gives {target!r:.100} for the key "
                    f"{key!r:.100}, but must give an integer from 0 to n - 1, and n is {n}. "
                    "End it with `% n`, or set the job's `partitions`."
                )
        except Exception as error:
            blame(error, key, "Key")
            point_at(error, job.partition)
            raise
        targets.append(target)
    return keys, np.array(targets, np.int64)


def stable_hash(value: Any) -> int:
    """Python's `hash`, made the same in every process for text, times, None and NaN.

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


def _check(job: Any, keys: list[Any], targets: Indices, expected: Indices) -> None:
    for row in np.flatnonzero(targets != expected)[:1]:
        raise Error(
            f"{type(job).__name__}.partition sends the group of key {keys[row]!r:.100} to reducers "
            f"{expected[row]} and {targets[row]}, so `reduce` would get it in pieces. The answer "
            "must follow from the group's key alone: not from the rest of the key, from chance, or "
            "from `hash` in another function, which differs in each process. Without `partition`, "
            "groups are hashed and stay whole."
        )
