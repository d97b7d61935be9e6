"""The join with no shuffle: every mapper holds all of the smaller side."""

from __future__ import annotations

from dataclasses import dataclass
from typing import ClassVar

import mrcore as mr
from mrcore import plan
from mrcore.plan import Batches, Task
from mrpatterns.joins._equi_join import RIGHT, EquiJoin


@dataclass(frozen=True)
class ReplicatedJoin(EquiJoin):
    """Joins a large left dataset with a small right one, with no shuffle. The left order is kept.

    Each mapper looks its records up in a copy of the right side. This is also called a broadcast or
    map-side join.

    >>> posts = mr.from_records([{"Id": 7, "Owner": 2}, {"Id": 8, "Owner": 1}])
    >>> users = mr.from_records([{"Owner": 1, "Karma": 40}, {"Owner": 2, "Karma": 5}])
    >>> ReplicatedJoin("Owner")(posts, users).collect()
    [{'Id': 7, 'Owner': 2, 'Karma': 5}, {'Id': 8, 'Owner': 1, 'Karma': 40}]

    Args:
        how: "inner" keeps the pairs that match, and "left" the unmatched left records too. "semi"
            keeps the left records that have a match, and "anti" those that have none. No mapper can
            tell that a right record has no match in any other, so "right", "full" and "exclusive"
            are refused.

    The other arguments are those of `Join`.

    Cost: nothing is shuffled, and several in a row run in one map. Each worker loads and indexes
    the right side once. The fields of it that are used must fit in the memory budget.

    See also: `ReduceSideJoin` and `BloomJoin` take a right side of any size.

    SQL: `SELECT /*+ BROADCAST(users) */ * FROM posts JOIN users USING (Owner)`

    Pig: `JOIN posts BY Owner, users BY Owner USING 'replicated'`
    """

    _allowance: ClassVar[int] = 0
    """The bytes that a worker may hold even if the budget is less."""
    _small: ClassVar[int] = RIGHT
    """The side that is replicated."""

    def __post_init__(self) -> None:
        super().__post_init__()
        if self._matcher.unmatched[self._small]:
            raise ValueError(
                f"ReplicatedJoin cannot do how={self.how!r}: no mapper sees every left record, so "
                "none knows which right ones are unmatched. Use ReduceSideJoin."
            )

    def expand(self, left: mr.Dataset, right: mr.Dataset) -> mr.Dataset:
        right, name = self._needed(right), "replicated join"
        return self._matcher.step(
            self.map, left, right, name=name, prepare=self.setup, whole=self._small
        )

    def setup(self, small: Batches) -> plan.Index:
        """Load the small side, once on each worker."""
        limit = max(Task().memory, self._allowance)
        held, size = [], 0
        for batch in small:
            held.append(batch)
            size += batch.nbytes
            if size > limit:
                raise mr.Error(
                    f"The right side of a replicated join is over the {plan.format_size(limit)} "
                    "that a worker may hold. Use ReduceSideJoin, select fewer of its fields, or "
                    "raise Engine(memory=)."
                )
        held = [plan.concat(held)]  # frees the pieces before the index makes its copy
        return plan.Index(held[0], self._on[self._small])

    def map(self, task: Task, large: Batches, small: plan.Index) -> Batches:
        for batch in large:
            yield from self._matcher.look_up(batch, small, side=1 - self._small)
