"""The records divided by value or by range, with the partitioner doing all the work."""

from __future__ import annotations

import functools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import numpy.typing as npt
import pyarrow as pa

import mrcore as mr
from mrcore import plan
from mrcore.plan import Batch, Batches, Task
from mrpatterns._common import check_names, check_whole

MOST_VALUES = 512
"""With more values than this, a partition each would only make many small tasks and files."""


@dataclass(frozen=True, kw_only=True)
class Partition(mr.Pattern):
    """The records, with each value of `by` in one partition, and so in one part file.

    By default each value has a partition to itself, in sorted order. More than 512 values are
    hashed, and so share partitions. Within a partition, records keep their order.

    >>> users = mr.from_records([{"Id": n, "year": y} for n, y in enumerate([2016, 2014, 2015])])
    >>> [user["Id"] for user in users | Partition(by="year")]
    [1, 2, 0]
    >>> [user["Id"] for user in users | Partition(by="year", bounds=[2015])]
    [1, 0, 2]

    Args:
        by: The field to divide the records by, or a list of them.
        bounds: A rising list of values, for a partition for each range [low, high). The first has
            all below the first bound. The last has all from the last bound on, and null. Times can
            be given as ISO text.
        partitions: A number of partitions to hash the values into.

    Cost: all records are shuffled, but none is sorted. By default, a first pass finds the values.
    Memory follows the budget.

    See also: `Binning` divides by conditions with no shuffle, and `Bucket` prepares for joins.

    SQL: `CREATE TABLE users (...) PARTITION BY RANGE (year)`

    Pig: `FOREACH (GROUP users BY year) GENERATE FLATTEN(users)`, which hashes the values. For
    ranges, its PARTITION BY names a partitioner in Java.
    """

    by: str | Sequence[str]
    bounds: Sequence[Any] | None = None
    partitions: int | None = None

    def __post_init__(self) -> None:
        by = check_names("by", self.by)
        if self.partitions is not None:
            check_whole("partitions", self.partitions, least=1)
        if self.bounds is None:
            return
        if isinstance(self.bounds, str) or not hasattr(self.bounds, "__len__"):
            raise TypeError(f"bounds is a list of values, not {self.bounds!r}.")
        if len(by) > 1:
            raise ValueError("bounds divide one field, and by names several.")
        if self.partitions not in (None, len(self.bounds) + 1):
            raise ValueError(f"These bounds make {len(self.bounds) + 1} partitions.")
        try:
            bounds = pa.record_batch({"bound": list(self.bounds)})
        except (pa.ArrowException, OverflowError):
            raise TypeError(f"bounds must be of one type, not {self.bounds!r}.") from None
        if bounds["bound"].null_count or (np.diff(plan.key_codes(bounds, ["bound"])) <= 0).any():
            raise ValueError(f"bounds must rise, and none may be null: {self.bounds!r}.")

    def expand(self, dataset: mr.Dataset) -> mr.Dataset:
        by = plan.field_names(self.by)
        # With no key to sort by, the shuffle only moves records to where the partitioner says.
        moved = functools.partial(plan.shuffle, dataset, None, reads=by, python=False)
        if self.bounds is not None:
            return moved(partitioner=self.by_range, partitions=len(self.bounds) + 1)
        hashed = moved(partitioner=plan.HashPartitioner(by), partitions=self.partitions)
        if self.partitions is not None:
            return hashed

        def by_value(found: mr.Dataset) -> mr.Dataset:
            batches = found.to_arrow().to_batches()
            if not batches or len(values := _distinct(batches, by)) > MOST_VALUES:
                return hashed
            return moved(partitioner=plan.RangePartitioner(by, values[1:]), partitions=len(values))

        found = plan.map_partitions(
            self.analyze, dataset, name="Partition.analyze", python=False, reads=by
        )
        return plan.defer(by_value, found, like=hashed)

    def analyze(self, task: Task, batches: Batches) -> Batches:
        """The distinct values, or enough to show that there are too many."""
        by = plan.field_names(self.by)
        values: list[Batch] = []
        for batch in batches:
            values = [_distinct([*values, batch.select(by)], by)]
            if len(values[0]) > MOST_VALUES:
                break
        yield values[0][: MOST_VALUES + 1]

    def by_range(self, batch: Batch, partitions: int) -> npt.NDArray[np.int64]:
        (name,) = plan.field_names(self.by)
        assert self.bounds is not None
        values, bounds = batch[name], pa.array(list(self.bounds))
        adapting = pa.types.is_date, pa.types.is_timestamp, pa.types.is_decimal, pa.types.is_float32
        if any(is_kind(values.type) for is_kind in adapting):
            # A bound means what it would in a filter: ISO text is a time, and 19.99 a decimal.
            below = [(mr.field(name) < bound).mask(batch) for bound in bounds.to_pylist()]
            return len(below) - sum(map(plan.numbers, below), np.zeros(len(batch), np.int64))
        sides = [batch, plan.batch_of({"bounds": bounds})]
        keys, limits = plan.joint_codes(sides, [[name], ["bounds"]])
        return np.searchsorted(limits, keys, side="right")


def _distinct(batches: Sequence[Batch], by: Sequence[str]) -> Batch:
    keys = plan.concat(batches)
    return plan.take(keys, np.unique(plan.key_codes(keys, by), return_index=True)[1])
