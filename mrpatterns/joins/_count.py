"""A first pass that counts records, for a join that plans by their number."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

import mrcore as mr
from mrcore import plan
from mrcore.plan import Batches, Task


def after_counting(
    function: Callable[..., mr.Dataset], *datasets: mr.Dataset, like: mr.Dataset
) -> mr.Dataset:
    """`plan.defer` for a function of the number of records in each dataset."""

    def totals(*counts: mr.Dataset) -> mr.Dataset:
        return function(*(sum(record["count"] for record in parts) for parts in counts))

    return plan.defer(totals, *map(partition_counts, datasets), like=like)


def partition_counts(dataset: mr.Dataset) -> mr.Dataset:
    """A record for each partition, with its `count`."""

    def count(task: Task, batches: Batches) -> Batches:
        yield plan.batch_of({"count": np.array([sum(map(len, batches))])})

    return plan.map_partitions(count, dataset, python=False, reads=())
