"""The first few records of each group, in some order: the heart of `TopK` and `Sample`."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import numpy.typing as npt

import mrcore as mr
from mrcore import plan
from mrcore.plan import Batch, Batches, Groups, Task

Counts = npt.NDArray[np.int64]

MOST_COMBINED = 100_000
"""A combiner holds what it keeps of a group in memory. Past this many, the reducer cuts instead."""


@dataclass(frozen=True)
class Heads:
    """The first `k` records of each group of `by`, in the order of `field`. Ties keep theirs."""

    name: str
    k: int
    by: tuple[str, ...]
    field: str
    descending: bool = False

    def __call__(self, dataset: mr.Dataset) -> mr.Dataset:
        reads = [*self.by, self.field]
        candidates = plan.map_partitions(
            self.map, dataset, name=f"{self.name}.map", python=False, reads=reads, passes=True
        )
        combines = self.k <= MOST_COMBINED
        ranked = plan.shuffle(
            candidates,
            self.by,
            order_by=self.field,
            descending=[False] * len(self.by) + [self.descending],
            combine=self.combine if combines else None,
            reads=(),
            python=False,
        )
        return ranked if combines else cut(ranked, self.by, self._quotas, self.name)

    def map(self, task: Task, batches: Batches) -> Batches:
        """Drop what cannot win even in its own batch, so that it is never copied."""
        for batch in batches:
            if len(batch) > self.k:
                rows = plan.sort_order(plan.key_codes(batch, [self.field], [self.descending]))
                groups = plan.key_codes(batch, self.by)[rows]
                order = plan.sort_order(groups)
                ranked = plan.batch_of({"group": groups[order], "row": rows[order]})
                best = Groups(ranked, ["group"]).head(self.k)["row"]
                batch = batch if len(best) == len(batch) else batch.take(best)
            yield batch

    def combine(self, groups: Groups) -> Batch:
        return groups.head(self.k)

    def _quotas(self, keys: Batch, sizes: Counts) -> Counts:
        return np.minimum(sizes, min(self.k, 2**62))


def cut(
    ranked: mr.Dataset, by: tuple[str, ...], quotas: Callable[[Batch, Counts], Counts], name: str
) -> mr.Dataset:
    """The first `quotas(keys, sizes)` records of each shuffled group, which may exceed memory."""

    def reduce(task: Task, batches: Batches) -> Batches:
        for groups in plan.grouped(batches, by):
            sizes = np.sum([piece.sizes for piece in groups.pieces()], axis=0)
            left = quotas(groups.keys, sizes)
            for piece in groups.pieces():
                place = np.arange(len(piece.records)) - piece.starts[piece.ids]
                yield plan.take(piece.records, np.flatnonzero(place < left[piece.ids]))
                left = left - piece.sizes
                if (left <= 0).all():
                    break

    return plan.map_partitions(
        reduce, ranked, name=f"{name}.reduce", python=False, reads=by, passes=True
    )
