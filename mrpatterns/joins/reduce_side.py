"""The join that works for any two datasets: bring equal keys to one reducer."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import numpy.typing as npt

import mrcore as mr
from mrcore import plan
from mrcore.plan import Batch, Batches, Groups
from mrpatterns.joins._equi_join import LEFT, RIGHT, SIDES, EquiJoin


@dataclass(frozen=True)
class ReduceSideJoin(EquiJoin):
    """Joins two datasets of any size: it shuffles both by key, and pairs them in the reducers.

    Mappers tag each record with its side. A reducer gets two lists for each key, one of each tag,
    and pairs every record of one with every record of the other. All the records of a mapper have
    one tag, so the tag is kept with the shuffle's files and is not copied into each record.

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
        return self._matcher.reducer(self.reduce, lefts, rights, name="reduce-side join")

    def map(self, tag: int, batch: Batch) -> npt.NDArray[np.bool_]:
        """Which records to emit under a tag. A null key is sent only if an outer join keeps it."""
        if self._matcher.unmatched[tag]:
            return np.ones(len(batch), np.bool_)
        return self._matcher.can_match(tag, batch)

    def combine(self, groups: Groups) -> Batch:
        """A semi or anti join needs each right key only once. No other join has a combiner."""
        return groups.keys

    def reduce(self, lefts: Batch, rights: Batch) -> Batches:
        """The two lists of some keys: the records tagged left, and those tagged right."""
        matcher = self._matcher
        partners = matcher.partners(LEFT, lefts, rights)
        pairs = matcher.pairs(partners)
        # An outer join also keeps the records of one list where the other list is empty.
        if matcher.unmatched[LEFT]:
            pairs = pairs.with_lefts_alone(partners.counts == 0)
        if matcher.unmatched[RIGHT]:
            alone = matcher.partners(RIGHT, rights, lefts).counts == 0
            pairs = pairs.with_rights_alone(alone, partners.firsts)
        return matcher.records(lefts, rights, pairs)

    def send(self, tag: int, dataset: mr.Dataset, **placing: Any) -> mr.Dataset:
        """The map phase and the shuffle of one side. `placing` goes to `plan.shuffle`."""
        name = f"tag({SIDES[tag]})"
        tagged = plan.keep(dataset, partial(self.map, tag), reads=self._on[tag], name=name)
        return self._shuffled(tag, tagged, **placing)

    def _shuffled(self, tag: int, tagged: mr.Dataset, **placing: Any) -> mr.Dataset:
        combine = self.combine if tag == RIGHT and not self._matcher.right_fields else None
        on = self._on[tag]
        return plan.shuffle(tagged, on, combine=combine, reads=(), python=False, **placing)
