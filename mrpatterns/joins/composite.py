"""The join of datasets that are already partitioned and sorted alike."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial

import numpy as np

import mrcore as mr
from mrcore import plan
from mrcore.plan import Batch, Batches, Task
from mrpatterns.joins._equi_join import LEFT, RIGHT, SIDES, EquiJoin
from mrpatterns.joins.bucket import buckets_of, layout
from mrpatterns.joins.reduce_side import ReduceSideJoin


@dataclass(frozen=True)
class CompositeJoin(EquiJoin):
    """Joins datasets that `Bucket` has arranged on the key, with no shuffle.

    Each mapper merges a left bucket with the same right bucket. A side that is not bucketed on the
    key is bucketed first. So is the smaller side, if the two differ in their number of buckets.

    >>> from mrpatterns.joins import Bucket
    >>> posts = mr.from_records([{"Id": 7, "Owner": 1}]) | Bucket("Owner", 4)
    >>> users = mr.from_records([{"Owner": 1, "Karma": 40}]) | Bucket("Owner", 4)
    >>> CompositeJoin("Owner")(posts, users).collect()
    [{'Id': 7, 'Owner': 1, 'Karma': 40}]

    The arguments are those of `Join`.

    Cost: stored buckets are read once and not shuffled. Memory follows the budget. Unless
    unmatched right records are kept, the result is bucketed as the left side is.

    See also: `Bucket` prepares the inputs, and `ReduceSideJoin` needs no preparation.

    SQL: `SELECT * FROM posts JOIN users USING (Owner)`, as a sort-merge bucket join

    Pig: `JOIN posts BY Owner, users BY Owner USING 'merge'`
    """

    def expand(self, left: mr.Dataset, right: mr.Dataset) -> mr.Dataset:
        sides = [left, self._needed(right)]
        counts = list(map(buckets_of, sides, self._on))
        shuffling = ReduceSideJoin(*self._on, how=self.how, suffix=self.suffix)
        if not any(counts):
            return shuffling(left, right)
        bucketed = [side for side in (LEFT, RIGHT) if counts[side]]
        buckets = counts[max(bucketed, key=lambda side: plan.source_size(sides[side]))]
        for side, dataset in enumerate(sides):
            if counts[side] == buckets:
                sides[side] = plan.map_partitions(
                    partial(self.check, side, buckets),
                    dataset,
                    name="check buckets",
                    python=False,
                    reads=self._on[side],
                    passes=True,
                    filters=[0],
                )
            else:
                sides[side] = shuffling.send(side, dataset, partitions=buckets)
        joined = self._matcher.step(self.map, sides[LEFT], sides[RIGHT], name="composite join")
        if self._matcher.unmatched[RIGHT]:
            return joined
        return plan.annotate(joined, layout=layout(self._on[LEFT], buckets))

    def check(self, side: int, buckets: int, task: Task, batches: Batches) -> Batches:
        """A layout is only a claim, and a record out of place would miss its match unnoticed."""
        on = self._on[side]
        last: list[Batch] = []
        for batch in batches:
            if len(batch):
                codes = np.concatenate(plan.joint_codes([*last, batch], [on] * (len(last) + 1)))
                if task.partitions != buckets:
                    raise _altered(side, f"there are {task.partitions}, not {buckets}")
                if (plan.HashPartitioner(on)(batch, buckets) != task.partition).any():
                    raise _altered(side, f"bucket {task.partition} holds a key of another")
                if (np.diff(codes) < 0).any():
                    raise _altered(side, f"bucket {task.partition} is not sorted")
                last = [batch[-1:]]
            yield batch

    def map(self, task: Task, left: Batches, right: Batches) -> Batches:
        """Both buckets are sorted by key, so one pass over the two finds every match."""
        return self._matcher.merge(left, right)


def _altered(side: int, fault: str) -> mr.Error:
    return mr.Error(
        f"The {SIDES[side]} side's buckets are not as Bucket left them: {fault}. "
        "Write them again, or use ReduceSideJoin."
    )
