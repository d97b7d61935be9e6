"""The join that works for any two datasets: bring equal keys to one reducer."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial
from typing import Any

import mrcore as mr
from mrcore import plan
from mrcore.plan import Batch, Batches, Groups, Task
from mrpatterns.joins._meaning import LEFT, RIGHT, EquiJoin, has_key
from mrpatterns.joins._merge import merge


@dataclass(frozen=True)
class ReduceSideJoin(EquiJoin):
    """Shuffles both sides by key, and merges them in the reducers.

    `how` is `inner`, `left`, `right`, `full`, `semi` (left records with a match), `anti` (those
    with none) or `exclusive` (the unmatched records of both sides). Left fields come first, and a
    right one of the same name gets the `suffix`. A key named alike on both sides comes once.

    >>> posts = mr.from_records([{"Id": 7, "Owner": 1}, {"Id": 8, "Owner": None}])
    >>> users = mr.from_records([{"Id": 1, "Karma": 40}, {"Id": 2, "Karma": 5}])
    >>> ReduceSideJoin("Owner", "Id", how="left")(posts, users).collect()
    [{'Id': 7, 'Owner': 1, 'Id_right': 1, 'Karma': 40},
     {'Id': 8, 'Owner': None, 'Id_right': None, 'Karma': None}]

    Cost: both sides are shuffled. Memory follows the budget: a key that outgrows it, on one side
    or on both, is joined from disk. One reducer gets all of a key, which `SkewJoin` avoids.

    SQL: `SELECT * FROM posts LEFT JOIN users ON posts.Owner = users.Id`

    Pig: `JOIN posts BY Owner LEFT OUTER, users BY Id`
    """

    def expand(self, left: mr.Dataset, right: mr.Dataset) -> mr.Dataset:
        return self._join(left, self._needed(right), sized_by=[left, right])

    def map(self, side: int, task: Task, batches: Batches) -> Batches:
        """Leave out the records with a null key, on a side whose unmatched ones are not kept."""
        for batch in batches:
            complete = has_key(batch, self._on[side])
            yield batch if complete.all() else batch.filter(plan.array(complete))

    def combine(self, groups: Groups) -> Batch:
        """A semi or anti join needs each right key only once."""
        return groups.keys

    def reduce(self, task: Task, left: Batches, right: Batches) -> Batches:
        return merge(self, left, right)

    def _join(self, left: mr.Dataset, right: mr.Dataset, **placing: Any) -> mr.Dataset:
        sides = self._shuffled(LEFT, left, **placing), self._shuffled(RIGHT, right, **placing)
        return self._step(self.reduce, *sides, name="reduce-side join")

    def _shuffled(self, side: int, dataset: mr.Dataset, **placing: Any) -> mr.Dataset:
        on, keeps = self._on[side], self._keeps
        if not keeps.unmatched[side]:
            dataset = plan.map_partitions(
                partial(self.map, side),
                dataset,
                name="drop null keys",
                python=False,
                reads=on,
                passes=True,
                filters=[0],
            )
        combine = self.combine if side == RIGHT and not keeps.right_fields else None
        return plan.shuffle(dataset, on, combine=combine, reads=(), python=False, **placing)
