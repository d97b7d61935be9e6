"""The join that works for any two datasets: bring equal keys to one reducer."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial
from typing import Any

import mrcore as mr
from mrcore import plan
from mrcore.plan import Batch, Batches, Groups, Task
from mrpatterns.joins._equi_join import LEFT, RIGHT, EquiJoin


@dataclass(frozen=True)
class ReduceSideJoin(EquiJoin):
    """Joins two datasets of any size: it shuffles both by key, and merges them in the reducers.

    >>> posts = mr.from_records([{"Id": 7, "Owner": 1}, {"Id": 8, "Owner": None}])
    >>> users = mr.from_records([{"Id": 1, "Karma": 40}, {"Id": 2, "Karma": 5}])
    >>> ReduceSideJoin("Owner", "Id", how="left")(posts, users).collect()
    [{'Id': 7, 'Owner': 1, 'Id_right': 1, 'Karma': 40},
     {'Id': 8, 'Owner': None, 'Id_right': None, 'Karma': None}]

    The arguments are those of `Join`.

    Cost: both sides are shuffled. Memory follows the budget: a key that outgrows it, on one side
    or on both, is joined from disk. One reducer gets all of a key, which `SkewJoin` avoids.

    See also: `ReplicatedJoin` suits a small right side, and `BloomJoin` suits few matches.

    SQL: `SELECT * FROM posts LEFT JOIN users ON posts.Owner = users.Id`

    Pig: `JOIN posts BY Owner LEFT OUTER, users BY Id`
    """

    def expand(self, left: mr.Dataset, right: mr.Dataset) -> mr.Dataset:
        # Both sides get the same number of reducers, so equal keys reach the same one.
        lefts = self.send(LEFT, left, sized_by=[left, right])
        rights = self.send(RIGHT, self._needed(right), sized_by=[left, right])
        return self._matcher.step(self.reduce, lefts, rights, name="reduce-side join")

    def send(self, side: int, dataset: mr.Dataset, **placing: Any) -> mr.Dataset:
        """The map phase and the shuffle of one side. `placing` goes to `plan.shuffle`."""
        on, matcher = self._on[side], self._matcher
        if not matcher.unmatched[side]:
            has_key = partial(matcher.can_match, side)
            dataset = plan.keep(dataset, has_key, reads=on, name="drop null keys")
        combine = self.combine if side == RIGHT and not matcher.right_fields else None
        return plan.shuffle(dataset, on, combine=combine, reads=(), python=False, **placing)

    def combine(self, groups: Groups) -> Batch:
        """A semi or anti join needs each right key only once."""
        return groups.keys

    def reduce(self, task: Task, left: Batches, right: Batches) -> Batches:
        """Both sides come sorted by key, so one pass over them finds every match."""
        return self._matcher.merge(left, right)
