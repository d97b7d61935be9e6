"""One order across all partitions, with every reducer doing a fair share."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from functools import partial

import numpy as np
import numpy.typing as npt
import pyarrow as pa

import mrcore as mr
from mrcore import plan
from mrcore.plan import Batch, Batches, Task
from mrpatterns._common import check_names, directions, draws

PLACE, WEIGHT = plan.temporary("place"), plan.temporary("weight")

SAMPLE = 1 << 16
"""The most keys that all the mappers sample together. Each may keep 256 all the same."""

QUANTILES = 1 << 12
"""The keys that are sent to each mapper, to pick the boundaries from."""

FEW = 1 << 12
"""Fewer records than this get one reducer, even if they summarize a large input."""

MOST_TOP = 10_000
"""A mapper holds the records of a top-k in memory, so a larger `limit` takes the whole sort."""


@dataclass(frozen=True)
class TotalOrderSort(mr.Pattern):
    """The records sorted by some fields, across partitions. Ties keep their order.

    The analyze phase samples the keys. The order phase cuts them into ranges that hold equally many
    records, and each reducer sorts one. A record's place in the input breaks ties between ranges,
    so that a key which most records share is divided among several reducers.

    >>> posts = mr.from_records([{"Id": n, "Score": s} for n, s in enumerate([0, None, 5, 0])])
    >>> [post["Id"] for post in posts | TotalOrderSort("Score", descending=True)]
    [2, 0, 3, 1]

    Args:
        fields: The field to sort by, or a list of them. Nulls come last in either direction, NaN is
            above all numbers, and text sorts by code point.
        descending: Whether the largest come first: one flag, or one for each field.

    Cost: a first pass reads only the keys, and then all records are shuffled. Memory follows the
    budget. Before a `limit` of up to 10,000, it costs only what `TopK` does.

    See also: `TopK` gives the first few of each group, and `Window` sorts within groups.

    SQL: `SELECT * FROM posts ORDER BY Score DESC NULLS LAST`

    Pig: `ORDER posts BY Score DESC`
    """

    fields: str | Sequence[str]
    _: KW_ONLY
    descending: bool | Sequence[bool] = False

    def __post_init__(self) -> None:
        directions(self.descending, check_names("fields", self.fields))

    def expand(self, dataset: mr.Dataset) -> mr.Dataset:
        fields = plan.field_names(self.fields)
        key, descending = (*fields, PLACE), directions(self.descending, fields)
        placed = plan.with_place(plan.annotate(dataset, compares=fields), PLACE)
        sample = plan.map_partitions(
            self.analyze, placed, name="TotalOrderSort.analyze", python=False, reads=key
        )

        def order(quantiles: Batch, sized_by: mr.Dataset = dataset) -> mr.Dataset:
            # More ranges change no order, so even a small input gets two for each 16 MB, up to 16.
            least = 2 * min(plan.source_size(sized_by) >> 24, 8)
            # The shuffle is stable, so the place is not needed as a sort field.
            return plan.shuffle(
                placed,
                fields,
                descending=descending,
                partitioner=partial(self.partition, quantiles),
                partitions=plan.reducers_for(sized_by, at_least=least),
                reads=key,
                python=False,
            ).drop(PLACE)

        def after_analysis(keys: mr.Dataset) -> mr.Dataset:
            sampled = keys.to_arrow()
            few = sum(plan.numbers(part[WEIGHT]).sum() for part in sampled.to_batches()) < FEW
            return order(_quantiles(sampled, key, descending), keys if few else dataset)

        return plan.defer(
            after_analysis,
            sample,
            like=order(plan.batch_of({})),
            first=partial(self.top, dataset),
        )

    def top(self, dataset: mr.Dataset, k: int) -> mr.Dataset | None:
        """The plan before a `limit`: as in `TopK`, each mapper sends only its first `k`."""
        if not 0 < k <= MOST_TOP:
            return None
        firsts = plan.shuffle(
            dataset,
            None,
            order_by=self.fields,
            descending=directions(self.descending, plan.field_names(self.fields)),
            combine=lambda groups: groups.head(k),
            reads=(),
            python=False,
        )
        return plan.take_first(firsts, None, k, name=f"top({k})")

    def analyze(self, task: Task, batches: Batches) -> Batches:
        """A sample of the keys, each with the number of records that it stands for."""
        key, limit = [*plan.field_names(self.fields), PLACE], max(SAMPLE // task.partitions, 256)
        kept: list[Batch] = []
        weight = size = 1
        for batch in batches:
            kept.append(_thinned(batch.select(key), weight))
            size += len(kept[-1])
            while size > limit:
                weight *= 2
                kept = [_thinned(plan.concat(kept), weight)]
                size = len(kept[0])
        sample = plan.concat(kept)
        yield plan.with_columns(sample, {WEIGHT: np.full(len(sample), weight)})

    def partition(self, quantiles: Batch, batch: Batch, partitions: int) -> npt.NDArray[np.int64]:
        """The range of each record, between bounds that are evenly spaced among the quantiles."""
        fields = plan.field_names(self.fields)
        bounds = plan.take(quantiles, np.arange(1, partitions) * QUANTILES // partitions)
        descending = directions(self.descending, fields)
        return plan.RangePartitioner((*fields, PLACE), bounds, descending)(batch, partitions)


def _thinned(keys: Batch, weight: int) -> Batch:
    return plan.take(keys, np.flatnonzero(draws(keys, [PLACE], "TotalOrderSort", 0) * weight < 1))


def _quantiles(sample: pa.Table, key: Sequence[str], descending: Sequence[bool]) -> Batch:
    """Sampled keys in order, with equally many records between neighbours."""
    if not (batches := sample.to_batches()):
        return plan.batch_of({})  # with no records, no partitioner runs
    keys = plan.concat(batches)
    rows = plan.sort_order(plan.key_codes(keys, key, descending))
    upto = np.cumsum(plan.numbers(keys[WEIGHT])[rows])
    steps = np.arange(QUANTILES) * upto[-1] // QUANTILES
    return plan.take(keys.select(key), rows[np.searchsorted(upto, steps, side="right")])
