"""Phases that first summarize each partition, and then use the summaries. Part of `mrcore.plan`."""

from __future__ import annotations

import itertools
import math
import pickle
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from mrcore.api.building import defer, map_partitions
from mrcore.api.dataset import Dataset
from mrcore.api.phases import counting_from
from mrcore.arrays.batches import Batch, Batches, Numbers, batch_of, binary
from mrcore.engine.plan.nodes import Map
from mrcore.engine.plan.steps import Task


def after_counting(function: Callable[..., Dataset], *datasets: Dataset, like: Dataset) -> Dataset:
    """`defer`, for a function that needs only a count of each dataset's records.

    It gets a list for each dataset, with the number of records in each of its partitions.
    """

    def planned(*counted: Dataset) -> Dataset:
        return function(*map(_by_partition, counted))

    counts = [map_partitions(_count, d, name="count", python=False, reads=()) for d in datasets]
    return defer(planned, *map(_with_fixed_partitions, counts), like=like)


def _with_fixed_partitions(dataset: Dataset) -> Dataset:
    """The same, but its last step gets the same partitions whatever else a pass computes."""
    node = dataset._node
    assert isinstance(node, Map)
    return Dataset(replace(node, step=replace(node.step, counted=True)))


def _count(task: Task, batches: Batches) -> Batches:
    count = sum(map(len, batches))
    yield batch_of({"partition": np.array([task.partition]), "count": np.array([count])})


def _by_partition(counted: Dataset) -> list[int]:
    """A partition that `max_failed_maps` left out has no record here, and counts as empty."""
    counts = {record["partition"]: record["count"] for record in counted}
    return [counts.get(partition, 0) for partition in range(max(counts, default=-1) + 1)]


def numbered(dataset: Dataset, field: str, name: str, starts: Sequence[int]) -> Dataset:
    """With the records numbered from `starts`, in the partitions that `after_counting` counted."""
    return _with_fixed_partitions(counting_from(dataset, field, name, starts))


def with_position(dataset: Dataset, name: str) -> Dataset:
    """With each record's index in the dataset as a field. A first pass counts each partition."""

    def planned(counts: list[int]) -> Dataset:
        starts = [0, *itertools.accumulate(counts)]
        return numbered(dataset, name, "number", starts)

    return after_counting(planned, dataset, like=planned([]))


def after_averaging(
    function: Callable[[float], Dataset],
    dataset: Dataset,
    values: Callable[[Batch], Numbers],
    *,
    reads: Sequence[str],
    name: str,
) -> Dataset:
    """`defer`, for a function that needs only a mean: that of `values(batch)` over all records.

    The mean of no records is 0. The plan for a mean of 0 stands in until the real one is known.
    """

    def planned(sums: Dataset) -> Dataset:
        parts = sums.collect()
        records = sum(part["records"] for part in parts)
        return function(math.fsum(part["sum"] for part in parts) / max(records, 1))

    sums = map_partitions(partial(_sum, values), dataset, name=name, python=False, reads=reads)
    return defer(planned, sums, like=function(0))


def _sum(values: Callable[[Batch], Numbers], task: Task, batches: Batches) -> Batches:
    totals = np.sum([(values(batch).sum(), len(batch)) for batch in batches], axis=0)
    yield batch_of({"sum": totals[:1], "records": totals[1:]})


def scan_partitions(
    summarize: Callable[[Batches], Any],
    reduce: Callable[[Task, Batches, list[Any], list[Any]], Iterable[Batch]],
    dataset: Dataset,
    *,
    reads: Sequence[str],
    adds: Sequence[str],
    name: str,
) -> Dataset:
    """A parallel scan: each partition is read beside a small summary of every other partition.

    `summarize(batches)` returns any Python value. `reduce(task, batches, before, after)` gets those
    of the earlier and of the later partitions, and yields its records with the fields in `adds`.
    """
    step = partial(map_partitions, python=False, uniform=True)
    summaries = step(partial(_summary, summarize), dataset, name=f"{name}.summarize", reads=reads)
    return step(
        partial(_beside_summaries, reduce),
        dataset,
        name=f"{name}.reduce",
        sides=[summaries],
        reads=[reads, None],
        passes=True,
        adds=adds,
    )


def _summary(summarize: Callable[[Batches], Any], task: Task, batches: Batches) -> Batches:
    yield batch_of({"summary": binary([pickle.dumps((task.partition, summarize(batches)))])})


def _beside_summaries(
    reduce: Callable[..., Iterable[Batch]], task: Task, batches: Batches, summaries: list[Batch]
) -> Iterable[Batch]:
    found = [pickle.loads(data) for batch in summaries for data in batch["summary"].to_pylist()]
    # Each summary carries its partition's number, since `max_failed_maps` may leave some out.
    before = [summary for partition, summary in found if partition < task.partition]
    after = [summary for partition, summary in found if partition > task.partition]
    return reduce(task, batches, before, after)
