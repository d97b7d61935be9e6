"""Joining to records by their position, which moves none of them and keeps their order."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import numpy.typing as npt

import mrcore as mr
from mrcore import plan
from mrcore.plan import Batch, Batches, Task

POSITION = plan.temporary("position")


@dataclass(frozen=True)
class PositionJoin:
    """A map-side join. Only the right side is shuffled: to the partition that has each position."""

    counts: Sequence[int]
    """The number of records in each partition."""

    def __call__(
        self, placed: mr.Dataset, right: mr.Dataset, *, on: str, how: str = "inner"
    ) -> mr.Dataset:
        """`placed` may have lost records since it was numbered, but may not have been shuffled."""
        matcher = plan.Matcher(([POSITION], [on]), how)

        def partition(batch: Batch, partitions: int) -> npt.NDArray[np.int64]:
            return np.searchsorted(np.cumsum(self.counts), plan.numbers(batch[on]), "right")

        def merge(task: Task, lefts: Batches, rights: Batches) -> Batches:
            return matcher.merge(lefts, iter(rights))

        count = max(len(self.counts), 1)
        sent = plan.shuffle(
            right, on, partitioner=partition, partitions=count, reads=(), python=False
        )
        # `explain` has no counts to pair the partitions by, so each one gets all the right side.
        prepare = None if self.counts else list
        return matcher.step(merge, placed, sent, name="join by position", prepare=prepare)


def with_positions(
    function: Callable[[mr.Dataset, PositionJoin], mr.Dataset], dataset: mr.Dataset
) -> mr.Dataset:
    """Call `function` with the numbered records and their join. It may only drop records."""

    def planned(counts: list[int]) -> mr.Dataset:
        starts = np.cumsum([0, *counts]).tolist()
        return function(plan.numbered(dataset, POSITION, "number", starts), PositionJoin(counts))

    return plan.after_counting(planned, dataset, like=planned([]))
